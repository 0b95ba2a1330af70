#include "cli/inputs/database_input.hpp"

#include "cli/inputs/unknown_names.hpp"

namespace ducat::cli {
namespace {

/// Finds what the configuration no longer has, and costs less than parsing a large catalog.
bool has_candles(store::Reader& reader, const store::CandleFilter& filter) {
  bool found = false;
  must(reader.candles(filter, [&](const std::vector<store::Candle>& page) {
    found = found || !page.empty();
    return !found;
  }));
  return found;
}

}  // namespace

Parameter database_option() { return option("--db", "FILE", "The economy's database").required(); }

store::Reader open_database(const Arguments& arguments) {
  return must(store::Reader::open(arguments.text("--db")));
}

Parameter since_option(const std::string& fallback) {
  return option("--since", "TIME",
                "From this time, or this long ago, such as 7d (default: " + fallback + ")");
}

Parameter until_option() { return option("--until", "TIME", "Up to this time, or this long ago"); }

store::Period period_asked(const Arguments& arguments, model::Time clock) {
  const store::Period period{arguments.instant_or_ago("--since", clock).value_or(model::long_ago),
                             arguments.instant_or_ago("--until", clock).value_or(model::never)};
  if (period.until <= period.since) fail_usage("--until must be later than --since");
  return period;
}

std::optional<model::Span> interval_asked(const Arguments& arguments) {
  const auto interval = arguments.duration("--interval");
  if (interval && *interval % model::hour != 0) fail_usage("--interval must be a whole number of hours");
  return interval;
}

Parameter side_option(const std::string& fallback) {
  return option("--side", "buy|sell", "As the player sees it (default: " + fallback + ")");
}

std::optional<Side> side_asked(const Arguments& arguments) {
  if (!arguments.has("--side")) return std::nullopt;
  return arguments.choice("--side", {"buy", "sell"}) == "buy" ? Side::buy : Side::sell;
}

std::string stored_item(store::Reader& reader, const std::string& given) {
  if (given.empty() || has_candles(reader, {.item = given})) return given;
  const auto config = must(reader.config());
  if (model::find_named(config->items, given) != nullptr) return given;
  for (const model::ItemDef& item : config->items) {
    if (item.id == given) return item.name;
  }
  fail_unknown_item(*config, given);
}

std::string stored_market(store::Reader& reader, const Arguments& arguments) {
  std::string given = arguments.text("--market");
  if (given.empty() || has_candles(reader, {.market = given})) return given;
  const auto config = must(reader.config());
  if (model::find_named(config->markets, given) != nullptr) return given;
  fail_unknown_market(*config, given);
}

model::PlayerId stored_player(store::Reader& reader, const std::string& name) {
  const model::PlayerId player = must(reader.find_player(name));
  if (player == 0) fail(Code::bad_argument, "the player '", name, "' is not known");
  return player;
}

}  // namespace ducat::cli
