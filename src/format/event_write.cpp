#include <cmath>

#include "format/event_json.hpp"
#include "format/time_text.hpp"
#include "format/value.hpp"
#include "model/spec/event_rows.hpp"

namespace ducat::format {
namespace {

/// Leaves out what the reader would fill in.
class ObjectWriter {
 public:
  void raw(std::string_view key, std::string_view json) {
    members_ += model::text(members_.empty() ? "" : ",", write_json_string(key), ':', json);
  }
  void text(std::string_view key, std::string_view value) {
    if (!value.empty()) raw(key, write_json_string(value));
  }
  void number(std::string_view key, std::optional<double> value, std::optional<double> usual = {}) {
    if (value && value != usual) raw(key, std::isfinite(*value) ? write_number(*value) : "null");
  }
  void whole(std::string_view key, std::optional<std::int64_t> value) {
    if (value) raw(key, std::to_string(*value));
  }
  void instant(std::string_view key, std::optional<model::Time> value) {
    if (value) text(key, write_instant(*value));
  }

  bool empty() const { return members_.empty(); }
  std::string json() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};

void write_order_line(ObjectWriter& out, const model::NamedLine& line) {
  out.text("item", line.item);
  out.number("quantity", line.quantity);
  out.number("quality", line.quality, 1);
  out.text("listing", line.listing);
  out.number("base_price", line.base_price);
  out.whole("limit", line.limit);
}

void write_order(ObjectWriter& out, const model::Command& command) {
  if (command.lines.size() == 1 && !command.lines.front().limit) {
    write_order_line(out, command.lines.front());
  } else {
    std::string cart;
    for (const model::NamedLine& line : command.lines) {
      ObjectWriter entry;
      write_order_line(entry, line);
      cart += (cart.empty() ? "" : ",") + entry.json();
    }
    out.raw("lines", '[' + cart + ']');
  }
  model::each_term([&]<class Type>(const model::Term<Type>& term) {
    if (term.scope == model::TermScope::nowhere) return;
    const Type& value = command.terms.*term.field;
    if constexpr (std::same_as<Type, bool>) {
      if (value) out.raw(term.key, "true");
    } else if constexpr (std::same_as<Type, double>) {
      out.number(term.key, value, model::OrderTerms{}.*term.field);
    } else {
      out.whole(term.key, value);
    }
  });
}

void write_stats(ObjectWriter& out, const std::vector<model::NamedStat>& stats) {
  ObjectWriter set;
  ObjectWriter add;
  for (const model::NamedStat& stat : stats) (stat.add ? add : set).number(stat.name, stat.value);
  if (!set.empty()) out.raw("set", set.json());
  if (!add.empty()) out.raw("add", add.json());
}

/// What follows the names and the id.
void write_key(ObjectWriter& out, const model::EventKey& key, const model::Command& command) {
  using model::Form;
  switch (key.form) {
    case Form::name:
      if (key.need == model::Need::or_null && (command.*model::name_field(key.kind).text).empty())
        out.raw(model::name_field(key.kind).key, "null");
      return;
    case Form::number:
    case Form::count:
    case Form::amount:
      if (key.need == model::Need::required || command.value != 0) out.number(key.key, command.value);
      return;
    case Form::coins: return out.whole(key.key, command.coins);
    case Form::seller: return out.text(key.key, command.seller);
    case Form::currency: return out.text(key.key, command.currency);
    case Form::new_name: return out.text(key.key, command.new_name);
    case Form::units: return out.whole(key.key, command.units);
    case Form::stats:
    case Form::history: write_stats(out, command.stats); return out.instant("last_seen", command.last_seen);
    case Form::prices: out.number("buy", command.pin.buy); return out.number("sell", command.pin.sell);
    case Form::side: return out.text("side", model::name_of(command.side));
    case Form::lines: return write_order(out, command);
    case Form::files:
      if (!command.config) return;
      out.raw("file", write_json_string(command.config->source.file_name));
      out.raw("toml", write_json_string(command.config->source.toml));
      out.text("path", command.config->source.path);
      if (command.config->source.format != model::ConfigSource().format)
        out.raw("format", std::to_string(command.config->source.format));
      out.text("listings", command.config->source.listings);
      out.text("zone", command.config->source.zone);
      return out.text("catalog", command.config->source.catalog);
    case Form::terms:
      if (!model::has_lines(command.type)) out.whole("wallet", command.terms.wallet);
      return;
    case Form::id: return;
  }
}

}  // namespace

std::string write_event(const model::Command& command) {
  ObjectWriter out;
  out.instant("at", command.at);
  out.text("type", model::name_of(command.type));
  for (const model::NameField& field : model::name_fields) out.text(field.key, command.*field.text);
  out.text("id", command.id);
  for (const model::EventKey& key : model::spec_of(command.type).keys()) write_key(out, key, command);
  out.text("who", command.reason.who);
  out.text("why", command.reason.why);
  return out.json();
}

}  // namespace ducat::format
