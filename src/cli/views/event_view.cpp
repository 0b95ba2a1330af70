#include "cli/views/event_view.hpp"

#include <algorithm>

#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "format/diagnostics.hpp"
#include "format/event_json.hpp"
#include "format/spelling.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

/// The first few of a list, and how many more there are.
template <class Part, class Describe>
std::string first_few(const std::vector<Part>& parts, Describe describe) {
  constexpr std::size_t most = 3;
  std::string text;
  for (std::size_t index = 0; index < std::min(parts.size(), most); ++index) {
    text += (index == 0 ? "" : ", ") + describe(parts[index]);
  }
  return parts.size() > most ? model::text(text, " and ", parts.size() - most, " more") : text;
}

std::string in_market(const std::string& market) {
  return market.empty() || market == "main" ? "" : " in " + market;
}

std::string order_details(const model::Command& order) {
  const auto describe = [](const model::NamedLine& line) {
    return decimal(line.quantity) + " × " + line.item;
  };
  return first_few(order.lines, describe) + in_market(order.market);
}

std::string stat_details(const model::NamedStat& stat) {
  return model::text(stat.name, stat.add ? " += " : " = ", decimal(stat.value));
}

std::string reset_details(const model::Command& reset) {
  return model::text(target_text({reset.item, reset.family, reset.market}),
                     reset.rule.empty() ? "" : ", rule ", reset.rule);
}

std::string pinned_price(const store::EventLine& line) {
  return model::text(line.item, in_market(line.market), ' ', model::name_of(line.side), ' ',
                     decimal(line.price));
}

Json line_json(const store::EventLine& line, bool pin) {
  Json json = Json::object();
  json.set("item", line.item).set("market", Json::name(line.market)).set("side", model::name_of(line.side));
  return pin ? json.set("price", line.price) : json.set("quantity", line.quantity).set("total", line.total);
}

/// A config's files can be megabytes, so only their name is shown.
Json config_json(const model::Command& command) {
  Json json = Json::object();
  json.set("at", format::write_instant(command.at.value_or(0))).set("type", "config");
  if (command.config) json.set("file", command.config->source.file_name);
  if (!command.reason.who.empty()) json.set("who", command.reason.who);
  if (!command.reason.why.empty()) json.set("why", command.reason.why);
  return json;
}

std::string padded(const std::string& text, std::size_t width) {
  const std::string shown = model::printable(text);
  return shown + std::string(width - std::min(width, display_width(shown)) + 2, ' ');
}

}  // namespace

std::string target_text(const Target& target) {
  const std::string goods = !target.item.empty()     ? target.item
                            : !target.family.empty() ? "the family " + target.family
                                                     : "everything";
  return target.market.empty() ? goods : goods + " in " + target.market;
}

std::string event_details(const model::Command& command) {
  using Type = model::EventType;
  switch (command.type) {
    case Type::buy:
    case Type::sell: return order_details(command);
    case Type::quote: return model::text(model::name_of(command.side), ' ', order_details(command));
    case Type::refund: return "order " + command.id;
    case Type::mission: return command.mission;
    case Type::stats:
    case Type::import: return first_few(command.stats, stat_details);
    case Type::population: return command.segment + " = " + decimal(command.value);
    case Type::quota: return command.rule + " = " + decimal(command.value);
    case Type::join: return command.group.empty() ? "no group" : command.group;
    case Type::influence:
      return model::text(decimal(command.value), " points for ", command.group, in_market(command.market));
    case Type::config: return command.config ? command.config->source.file_name : "";
    case Type::pin:
    case Type::unpin:
    case Type::freeze:
    case Type::thaw:
    case Type::reset_counters:
    case Type::reset_marks: return reset_details(command);
    case Type::confirm_leap: return decimal(command.value / model::day) + " days";
    case Type::login:
    case Type::logout:
    case Type::forget: break;
  }
  return "";
}

std::string pinned_prices(const store::Event& pin) { return first_few(pin.lines, pinned_price); }

std::string event_details(const store::Event& event) {
  const model::Command& command = event.command;
  std::string text = command.type == model::EventType::pin ? pinned_prices(event) : event_details(command);
  if (event.total) text += " for " + grouped(*event.total);
  if (!command.id.empty() && command.type != model::EventType::refund) text += ", id " + command.id;
  const Reason& reason = command.reason;
  if (reason.who.empty() && reason.why.empty()) return text;
  const bool both = !reason.who.empty() && !reason.why.empty();
  return model::text(text, text.empty() ? "(" : " (", reason.who, both ? ": " : "", reason.why, ')');
}

Json event_json(const store::Event& event) {
  const model::Command& command = event.command;
  Json json = Json::object();
  json.set("event", event.number);
  json.merge(command.type == model::EventType::config ? config_json(command)
                                                      : Json::raw(format::write_event(command)));
  if (event.total) json.set("total", *event.total);
  if (event.offered) json.set("offered", true);
  if (event.lines.empty()) return json;
  Json lines = Json::array();
  for (const store::EventLine& line : event.lines)
    lines.push(line_json(line, command.type == model::EventType::pin));
  return json.set("priced", lines);
}

std::vector<Parameter> event_filter_options() {
  return {option("--type", "TYPE", "Only this type, such as buy or pin; may be repeated").repeated(),
          option("--player", "NAME", "Only this player's"),
          option("--item", "ITEM", "Only those with this item"),
          option("--market", "NAME", "Only those in this market")};
}

store::EventFilter event_filter_asked(store::Reader& reader, const Arguments& arguments) {
  const auto& types = format::spelling::names_up_to<model::EventType::confirm_leap>();
  store::EventFilter filter;
  for (const std::string& name : arguments.texts("--type")) {
    const auto type = model::event_type_named(name);
    if (!type)
      fail_usage("there is no type of event '", name, "'",
                 format::suggest(name, {types.begin(), types.end()}));
    filter.types.push_back(*type);
  }
  filter.player = arguments.text("--player");
  filter.item = stored_item(reader, arguments.text("--item"));
  filter.market = stored_market(reader, arguments);
  return filter;
}

std::vector<store::Event> latest_events(store::Reader& reader, store::EventFilter filter) {
  filter.newest_first = true;
  std::vector<store::Event> latest;
  must(reader.events(filter, [&](const std::vector<store::Event>& page) {
    latest.insert(latest.end(), page.begin(), page.end());
    return true;
  }));
  std::reverse(latest.begin(), latest.end());
  return latest;
}

void print_events(const std::vector<store::Event>& events, bool json) {
  for (const store::Event& event : events) {
    if (json) {
      print_json(event_json(event));
      continue;
    }
    const model::Command& command = event.command;
    // The long types are operators', which seldom name a player.
    const std::string what = padded(model::name_of(command.type), 9) + command.player;
    std::string line = padded(model::text('#', event.number), 8) + shown_time(command.at.value_or(0)) + "  " +
                       padded(what, 23) + event_details(event);
    line.erase(line.find_last_not_of(' ') + 1);
    print_line(line);
  }
}

}  // namespace ducat::cli
