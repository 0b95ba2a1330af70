#include "cli/views/event_view.hpp"

#include <algorithm>

#include "cli/inputs/unknown_names.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "format/diagnostics.hpp"
#include "format/event_json.hpp"
#include "format/time_text.hpp"
#include "model/spec/event_rows.hpp"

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

std::string line_details(const model::NamedLine& line) { return decimal(line.quantity) + " × " + line.item; }

std::string stat_details(const model::NamedStat& stat) {
  return model::text(stat.name, stat.add ? " += " : " = ", decimal(stat.value));
}

/// What a {word} stands for in the summary of an event's type.
std::string summary_part(std::string_view word, const model::Command& command) {
  if (word == "lines") return first_few(command.lines, line_details);
  if (word == "stats") return first_few(command.stats, stat_details);
  if (word == "in") return command.vendor.empty() ? in_market(command.market) : " at " + command.vendor;
  if (word == "coins")
    return grouped(command.coins) + (command.currency.empty() ? "" : ' ' + command.currency);
  if (word == "item") return "× " + command.item;
  if (word == "side") return model::name_of(command.side);
  if (word == "id") return command.id;
  if (word == "value") return decimal(command.value);
  if (word == "days") return decimal(command.value / model::day);
  if (word == "file") return command.config ? command.config->source.file_name : "";
  if (word == "target") {
    return model::text(target_text({command.item, command.family, command.market}),
                       command.rule.empty() ? "" : ", rule ", command.rule);
  }
  const std::optional<model::Kind> kind = model::subject_kind(command.type);
  if (word != "subject" || !kind) return model::text('{', word, '}');
  const std::string& subject = command.*model::name_field(*kind).text;
  return subject.empty() ? model::text("no ", model::name_field(*kind).key) : subject;
}

std::string pinned_price(const store::EventLine& line) {
  return model::text(line.item, in_market(line.market), ' ', model::name_of(line.side), ' ',
                     decimal(line.price));
}

Json line_json(const store::EventLine& line, bool pin) {
  Json json = Json::object();
  json.set("item", line.item).set("market", Json::name(line.market)).set("side", model::name_of(line.side));
  return pin ? json.set("price", line.price)
             : json.set("quantity", line.quantity).set("total", line.total).set("currency", line.currency);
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
  std::string text;
  std::string_view rest = model::spec_of(command.type).summary;
  for (std::size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
    const std::size_t close = rest.find('}');
    text.append(rest.substr(0, open)).append(summary_part(rest.substr(open + 1, close - open - 1), command));
    rest.remove_prefix(close + 1);
  }
  text.append(rest);
  return command.seller.empty() ? text : text + " from " + command.seller;
}

std::string pinned_prices(const store::Event& pin) { return first_few(pin.lines, pinned_price); }

std::string event_details(const store::Event& event) {
  const model::Command& command = event.command;
  std::string text = command.type == model::EventType::pin ? pinned_prices(event) : event_details(command);
  if (event.total) text += " for " + grouped(*event.total);
  if (!command.id.empty() && !model::is_reversal(command.type)) text += ", id " + command.id;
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
          option("--market", "NAME", "Only those in this market"),
          option("--vendor", "NAME", "Only those at this vendor")};
}

store::EventFilter event_filter_asked(store::Reader& reader, const Arguments& arguments) {
  const auto& types = model::event_type_names;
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
  filter.vendor = arguments.text("--vendor");
  if (filter.vendor.empty()) return filter;
  const auto config = must(reader.config());
  if (model::find_named(config->vendors, filter.vendor) == nullptr &&
      latest_events(reader, {.limit = 1, .vendor = filter.vendor}).empty())
    fail_unknown_vendor(*config, filter.vendor);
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
