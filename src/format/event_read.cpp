#include <cmath>
#include <unordered_set>

#include "format/economy_file.hpp"
#include "format/event_json.hpp"
#include "format/limits.hpp"
#include "format/spelling.hpp"
#include "format/table.hpp"
#include "format/text_file.hpp"

namespace ducat::format {
namespace {

using model::Command;
using model::EventType;

constexpr Range stat_values{-model::limits::stat, model::limits::stat};
constexpr auto largest_count = static_cast<std::int64_t>(model::limits::count);

std::string name_in(const Field& field) { return field.name().value_or(""); }

std::optional<model::Time> read_event_time(const Field& field) {
  if (!field.is(Value::Type::integer) && !field.is(Value::Type::real)) return field.instant();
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
          line["quality"].number(above_zero).value_or(1)};
}

void read_order_lines(Table& event, Command& command) {
  const Field lines = event["lines"];
  if (!lines) return command.lines.push_back(read_order_line(event));
  for (const char* key : {"item", "quantity", "quality"}) event[key].error("belongs inside each of 'lines'");
  const std::vector<Field> cart = lines.list();
  if (lines.is(Value::Type::list) && (cart.empty() || cart.size() > model::limits::lines)) {
    return lines.error("must have from 1 to ", model::limits::lines, " entries, not ", cart.size());
  }
  command.lines.reserve(cart.size());
  for (const Field& entry : cart)
    entry.table([&](Table& line) { command.lines.push_back(read_order_line(line)); });
}

void read_order(Table& event, Command& command) {
  if (command.type == EventType::quote) {
    command.player = name_in(event["player"]);
    command.side = event["side"].choice(spelling::side, Side::buy);
  } else {
    command.player = name_in(event.need("player"));
    command.side = command.type == EventType::sell ? Side::sell : Side::buy;
    command.id = name_in(event["id"]);
    command.terms.paid = event["paid"].whole(0, model::limits::total);
  }
  read_order_lines(event, command);
  command.market = name_in(event["market"]);
  command.terms.modifier = event["modifier"].number().value_or(1);
  command.terms.flat = event["flat"].flag().value_or(false);
  command.terms.limit = event["limit"].whole();
  command.terms.bound = event["bound"].flag().value_or(false);
  if (command.terms.bound && command.side == Side::sell) event["bound"].error("is for buys only");
}

void read_stats(const Field& stats, bool add, Command& command) {
  const std::vector<Field> entries = stats.entries(model::limits::stat_name_bytes);
  if (entries.size() > model::limits::stats_per_player) {
    return stats.error("has more than the limit of ", model::limits::stats_per_player, " stats");
  }
  for (const Field& stat : entries)
    command.stats.push_back({stat.key(), stat.number(stat_values).value_or(0), add});
}

void read_import(Table& event, Command& command) {
  read_stats(event["set"], false, command);
  std::unordered_set<std::string> stated;
  for (const model::NamedStat& stat : command.stats) stated.insert(stat.name);
  for (const Field& mission : event["missions"].entries()) {
    const std::string stat = "missions." + mission.key();
    if (stated.contains(stat)) mission.error("is also in 'set'");
    command.stats.push_back({stat, static_cast<double>(mission.whole(0, largest_count).value_or(0))});
  }
  command.last_seen = read_event_time(event["last_seen"]);
}

void read_player_event(Table& event, Command& command) {
  command.player = name_in(event.need("player"));
  if (command.type == EventType::mission) {
    command.mission = name_in(event.need("mission"));
  } else if (command.type == EventType::stats) {
    read_stats(event["set"], false, command);
    read_stats(event["add"], true, command);
  } else if (command.type == EventType::import) {
    read_import(event, command);
  } else if (command.type == EventType::join) {
    const Field group = event.need("group");
    if (!group.is(Value::Type::null)) command.group = name_in(group);
  }
}

void read_targeted_event(Table& event, Command& command) {
  command.item = name_in(event["item"]);
  command.family = name_in(event["family"]);
  command.market = name_in(event["market"]);
  if (command.type == EventType::pin) {
    command.pin = {event["buy"].number(zero_or_more), event["sell"].number(zero_or_more)};
  } else if (command.type == EventType::reset_counters) {
    command.rule = name_in(event["rule"]);
    command.player = name_in(event["player"]);
  }
}

void read_keys_of_type(Table& event, Command& command, model::ConfigSource& files) {
  switch (command.type) {
    case EventType::buy:
    case EventType::sell:
    case EventType::quote: return read_order(event, command);
    case EventType::mission:
    case EventType::login:
    case EventType::logout:
    case EventType::forget:
    case EventType::stats:
    case EventType::join:
    case EventType::import: return read_player_event(event, command);
    case EventType::pin:
    case EventType::unpin:
    case EventType::freeze:
    case EventType::thaw:
    case EventType::reset_counters:
    case EventType::reset_marks: return read_targeted_event(event, command);
    case EventType::refund:
      command.id = name_in(event.need("id"));
      command.units = event["quantity"].whole(1, largest_count);
      return;
    case EventType::population:
      command.segment = name_in(event.need("segment"));
      command.value = static_cast<double>(event.need("count").whole(0, largest_count).value_or(0));
      return;
    case EventType::quota:
      command.rule = name_in(event.need("rule"));
      command.value = event.need("quota").number({0, model::limits::count}).value_or(0);
      return;
    case EventType::influence:
      command.group = name_in(event.need("group"));
      command.value = event.need("points").number(stat_values).value_or(0);
      command.market = name_in(event["market"]);
      return;
    case EventType::config:
      files = {event["file"].text().value_or("economy.toml"), event.need("toml").text().value_or(""),
               event["catalog"].text().value_or(""), event["path"].text().value_or("")};
      assign(files.format, event["format"].whole(1, files.format));
      return;
    case EventType::confirm_leap: command.value = event["leap_ms"].number(zero_or_more).value_or(0); return;
  }
}

void read_event(Table& event, bool by_operator, Command& command, model::ConfigSource& files) {
  const auto& types = spelling::names_up_to<EventType::confirm_leap>();
  event.describe_as("", "event");
  const std::optional<std::size_t> type = event.need("type").one_of(types);
  if (!type) return event.ignore_other_keys();
  command.type = static_cast<EventType>(*type);
  if (command.type >= EventType::config && !by_operator) {
    event["type"].error("cannot be '", types[*type],
                        "' in an events file: only an operator's command does that");
    return event.ignore_other_keys();
  }
  event.describe_as(types[*type], "event");
  command.at = read_event_time(event["at"]);
  event["note"].text();
  read_keys_of_type(event, command, files);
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

Result<Command> parse_any_event(std::string_view line, bool by_operator) {
  Report report("");
  std::optional<Value> root = parse_json(line, report);
  if (!root) return malformed_line(report);
  if (root->type != Value::Type::table) {
    return Error(Code::malformed,
                 R"(a line must be one JSON object, such as {"type":"login","player":"ann"})");
  }
  Command command;
  model::ConfigSource files;
  Field(&*root, report).table([&](Table& event) { read_event(event, by_operator, command, files); });
  if (report.errors() > 0) return malformed_line(report);
  if (command.type == EventType::config) {
    const auto config = parse_economy(std::move(files)).result();
    if (!config) return config.error();
    command.config = *config;
  }
  return command;
}

}  // namespace

Result<Command> parse_event(std::string_view line) {
  if (line.size() <= input_limits::line_bytes) return parse_any_event(line, false);
  return model::failure(Code::malformed, "the line is ", over_size_limit(input_limits::line_bytes));
}

Result<Command> parse_operator_event(std::string_view line) { return parse_any_event(line, true); }

}  // namespace ducat::format
