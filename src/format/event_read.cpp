#include <cmath>
#include <unordered_set>

#include "format/economy_file.hpp"
#include "format/event_json.hpp"
#include "format/limits.hpp"
#include "format/spelling.hpp"
#include "format/table.hpp"
#include "format/text_file.hpp"
#include "model/spec/event_rows.hpp"

namespace ducat::format {
namespace {

using model::Command;
using model::EventType;
using model::Form;

constexpr Range stat_values{-model::limits::stat, model::limits::stat};
constexpr auto largest_count = static_cast<std::int64_t>(model::limits::count);

std::string name_in(const Field& field) { return field.name().value_or(""); }

std::optional<model::Time> read_event_time(const Field& field, const model::TimeZone& zone) {
  if (!field.is(Value::Type::integer) && !field.is(Value::Type::real)) return field.instant(zone);
  const double seconds = field.number().value_or(0);
  // Digits past the millisecond are dropped, though 0.123 as a double is a little under it.
  double time = std::round(seconds * 1000);
  if (time / 1000 > seconds) --time;
  if (time < static_cast<double>(model::limits::earliest) ||
      time > static_cast<double>(model::limits::latest)) {
    return field.mismatch("Unix seconds (not milliseconds) in the years 1 to 9999");
  }
  return static_cast<model::Time>(time);
}

model::NamedLine read_order_line(Table& line) {
  return {name_in(line.need("item")), line["quantity"].number().value_or(1),
          line["quality"].number(above_zero).value_or(1), name_in(line["listing"]),
          line["base_price"].number({0, static_cast<double>(model::limits::total), true})};
}

void read_order_lines(Table& event, Command& command) {
  const Field lines = event["lines"];
  if (!lines) return command.lines.push_back(read_order_line(event));
  for (const char* key : {"item", "quantity", "quality", "listing", "base_price"})
    event[key].error("belongs inside each of 'lines'");
  const std::vector<Field> cart = lines.list();
  if (lines.is(Value::Type::list) && (cart.empty() || cart.size() > model::limits::lines)) {
    return lines.error("must have from 1 to ", model::limits::lines, " entries, not ", cart.size());
  }
  command.lines.reserve(cart.size());
  for (const Field& entry : cart) {
    entry.table([&](Table& line) {
      command.lines.emplace_back(read_order_line(line)).limit = line["limit"].whole();
    });
  }
}

void read_terms(Table& event, model::TermScope scope, Command& command) {
  model::each_term([&]<class Type>(const model::Term<Type>& term) {
    if (term.scope != scope) return;
    const Field field = event[term.key];
    Type& value = command.terms.*term.field;
    if constexpr (std::same_as<Type, bool>) {
      assign(value, field.flag());
    } else if constexpr (std::same_as<Type, double>) {
      assign(value, field.number());
    } else {
      value = field.whole(term.low, term.high);
    }
    if ((scope == model::TermScope::buys || scope == model::TermScope::payments) &&
        command.side == Side::sell && value != model::OrderTerms{}.*term.field)
      field.error("is for buys only");
  });
}

void read_stats(const Field& stats, bool add, Command& command) {
  const std::vector<Field> entries = stats.entries(model::limits::stat_name_bytes);
  if (entries.size() > model::limits::stats_per_player) {
    return stats.error("has more than the limit of ", model::limits::stats_per_player, " stats");
  }
  for (const Field& stat : entries)
    command.stats.push_back({stat.key(), stat.number(stat_values).value_or(0), add});
}

void read_import(Table& event, const model::TimeZone& zone, Command& command) {
  read_stats(event["set"], false, command);
  std::unordered_set<std::string> stated;
  for (const model::NamedStat& stat : command.stats) stated.insert(stat.name);
  for (const Field& mission : event["missions"].entries()) {
    const std::string stat = "missions." + mission.key();
    if (stated.contains(stat)) mission.error("is also in 'set'");
    command.stats.push_back({stat, static_cast<double>(mission.whole(0, largest_count).value_or(0))});
  }
  command.last_seen = read_event_time(event["last_seen"], zone);
}

void read_key(Table& event, const model::EventKey& key, const model::TimeZone& zone, Command& command,
              model::ConfigSource& files) {
  const auto field = [&] {
    const char* const spelled = key.form == Form::name ? model::name_field(key.kind).key : key.key;
    return key.need == model::Need::optional ? event[spelled] : event.need(spelled);
  };
  const auto whole = [&] {
    return field().whole(static_cast<std::int64_t>(key.low), static_cast<std::int64_t>(key.high));
  };
  switch (key.form) {
    case Form::name:
      if (const Field name = field(); key.need != model::Need::or_null || !name.is(Value::Type::null))
        command.*model::name_field(key.kind).text = name_in(name);
      return;
    case Form::number:
    case Form::amount: return assign(command.value, field().number({key.low, key.high}));
    case Form::count: command.value = static_cast<double>(whole().value_or(0)); return;
    case Form::id: return assign(command.id, field().name());
    case Form::coins: return assign(command.coins, whole());
    case Form::seller: return assign(command.seller, field().name());
    case Form::currency: return assign(command.currency, field().name());
    case Form::new_name: return assign(command.new_name, field().name());
    case Form::units: return assign(command.units, whole());
    case Form::stats:
      read_stats(event["set"], false, command);
      return read_stats(event["add"], true, command);
    case Form::history: return read_import(event, zone, command);
    case Form::prices:
      command.pin = {event["buy"].number(zero_or_more), event["sell"].number(zero_or_more)};
      return;
    case Form::files:
      files = {event["file"].text().value_or("economy.toml"), event.need("toml").text().value_or(""),
               event["catalog"].text().value_or(""), event["path"].text().value_or("")};
      assign(files.listings, event["listings"].text());
      assign(files.zone, event["zone"].text());
      return assign(files.format, event["format"].whole(1, files.format));
    case Form::side: command.side = event["side"].choice(spelling::side, Side::buy); return;
    case Form::lines: return read_order_lines(event, command);
    case Form::terms: return read_terms(event, key.scope, command);
  }
}

void read_event(Table& event, bool by_operator, const model::TimeZone& zone, Command& command,
                model::ConfigSource& files) {
  event.describe_as("", "event");
  const std::optional<std::size_t> place = event.need("type").one_of(model::event_type_names);
  if (!place) return event.ignore_other_keys();
  const model::EventSpec& spec = model::event_specs.at(*place);
  if (model::is_for_operators(spec.type) && !by_operator) {
    event["type"].error("cannot be '", spec.name,
                        "' in an events file: only an operator's command does that");
    return event.ignore_other_keys();
  }
  command.type = spec.type;
  command.side = spec.type == EventType::sell ? Side::sell : Side::buy;
  event.describe_as(spec.name, "event");
  command.at = read_event_time(event["at"], zone);
  event["note"].text();
  for (const model::EventKey& key : spec.keys()) read_key(event, key, zone, command, files);
  if (!by_operator) return;
  command.reason = {event["who"].text(model::limits::reason_bytes).value_or(""),
                    event["why"].text(model::limits::reason_bytes).value_or("")};
}

Error malformed_line(const Report& report) {
  constexpr std::size_t shown = 3;
  const std::vector<Diagnostic> faults = report.diagnostics();
  std::string message = faults.front().message;
  for (std::size_t i = 1; i < std::min(shown, faults.size()); ++i) message += "; also " + faults[i].message;
  if (report.errors() > shown) message += model::text("; and ", report.errors() - shown, " more");
  return {Code::malformed, message};
}

Result<Command> parse_any_event(std::string_view line, bool by_operator, const model::TimeZone& zone) {
  Report report("");
  std::optional<Value> root = parse_json(line, report);
  if (!root) return malformed_line(report);
  if (root->type != Value::Type::table) {
    return Error(Code::malformed,
                 R"(a line must be one JSON object, such as {"type":"login","player":"ann"})");
  }
  Command command;
  model::ConfigSource files;
  Field(&*root, report).table([&](Table& event) { read_event(event, by_operator, zone, command, files); });
  if (report.errors() > 0) return malformed_line(report);
  if (command.type == EventType::config) {
    const auto config = parse_economy(std::move(files)).result();
    if (!config) return config.error();
    command.config = *config;
  }
  return command;
}

}  // namespace

Result<Command> parse_event(std::string_view line, const model::TimeZone& zone) {
  if (line.size() <= input_limits::line_bytes) return parse_any_event(line, false, zone);
  return model::failure(Code::malformed, "the line is ", over_size_limit(input_limits::line_bytes));
}

Result<Command> parse_operator_event(std::string_view line) { return parse_any_event(line, true, {}); }

}  // namespace ducat::format
