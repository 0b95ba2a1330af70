#include <cmath>

#include "format/event_json.hpp"
#include "format/time_text.hpp"
#include "format/value.hpp"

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
  void flag(std::string_view key, bool value) {
    if (value) raw(key, "true");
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
}

void write_order(ObjectWriter& out, const model::Command& command) {
  if (command.type == model::EventType::quote) out.text("side", model::name_of(command.side));
  if (command.lines.size() == 1) {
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
  out.number("modifier", command.terms.modifier, 1);
  out.flag("flat", command.terms.flat);
  out.flag("bound", command.terms.bound);
  out.whole("limit", command.terms.limit);
  out.whole("paid", command.terms.paid);
}

void write_stats(ObjectWriter& out, const std::vector<model::NamedStat>& stats) {
  ObjectWriter set;
  ObjectWriter add;
  for (const model::NamedStat& stat : stats) (stat.add ? add : set).number(stat.name, stat.value);
  if (!set.empty()) out.raw("set", set.json());
  if (!add.empty()) out.raw("add", add.json());
}

void write_keys_of_type(ObjectWriter& out, const model::Command& command) {
  switch (command.type) {
    case model::EventType::buy:
    case model::EventType::sell:
    case model::EventType::quote: return write_order(out, command);
    case model::EventType::refund: return out.whole("quantity", command.units);
    case model::EventType::population: return out.number("count", command.value);
    case model::EventType::quota: return out.number("quota", command.value);
    case model::EventType::influence: return out.number("points", command.value);
    case model::EventType::confirm_leap: return out.number("leap_ms", command.value, 0);
    case model::EventType::stats:
    case model::EventType::import:
      write_stats(out, command.stats);
      return out.instant("last_seen", command.last_seen);
    case model::EventType::join:
      if (command.group.empty()) out.raw("group", "null");
      return;
    case model::EventType::pin:
      out.number("buy", command.pin.buy);
      return out.number("sell", command.pin.sell);
    case model::EventType::config:
      if (!command.config) return;
      out.raw("file", write_json_string(command.config->source.file_name));
      out.raw("toml", write_json_string(command.config->source.toml));
      out.text("path", command.config->source.path);
      if (command.config->source.format != model::ConfigSource().format)
        out.raw("format", std::to_string(command.config->source.format));
      return out.text("catalog", command.config->source.catalog);
    default: return;
  }
}

}  // namespace

std::string write_event(const model::Command& command) {
  ObjectWriter out;
  out.instant("at", command.at);
  out.text("type", model::name_of(command.type));
  out.text("player", command.player);
  out.text("mission", command.mission);
  out.text("segment", command.segment);
  out.text("rule", command.rule);
  out.text("group", command.group);
  out.text("item", command.item);
  out.text("family", command.family);
  out.text("market", command.market);
  out.text("id", command.id);
  write_keys_of_type(out, command);
  out.text("who", command.reason.who);
  out.text("why", command.reason.why);
  return out.json();
}

}  // namespace ducat::format
