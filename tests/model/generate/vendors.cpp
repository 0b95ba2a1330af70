// Random economies of vendors, and histories of all that can be done with them.
#include <algorithm>

#include "../shop.hpp"
#include "generate.hpp"
#include "model/base/text.hpp"

namespace ducat::model::test {
namespace {

const std::vector<std::string> vendor_items{"herb", "ore", "gem", "pelt"};
const std::vector<std::string> vendor_names{"v0", "v1", "v2", "v3"};

std::string random_listing(Dice& dice, const std::string& item, const std::string& name) {
  std::string keys = text("item = '", item, "', price = ", dice.pick({"0", "7", "40", "95.5", "300"}));
  const auto maybe = [&](int percent, std::initializer_list<const char*> choices) {
    const bool given = dice.percent(percent);
    if (given) keys += text(", ", dice.pick(choices));
    return given;
  };
  if (!name.empty()) keys += text(", listing = '", name, "'");
  maybe(70, {"sell_price = false", "sell_price = 3", "sell_price = 60", "sell_price = 200"});
  maybe(20, {"currency = 'token'"});
  maybe(25, {"bundle = 5", "bundle = 10"});
  maybe(15, {"cost = { badge = 2 }", "cost = { ore = 1, badge = 1 }"});
  if (maybe(40, {"stock = 20", "stock = 60"})) {
    maybe(70, {"restock_every = '30m'", "restock_every = '5h', restock = 7"});
    maybe(40, {"factor = 0.98", "elasticity = -0.5", "add = -0.2"});
  }
  maybe(10, {"for_segment = 'rich'", "chance = 0.6, every = '6h'",
             "from = 2026-01-05T06:00:00, until = 2026-01-05T20:00:00, every = '1d'"});
  return "{ " + keys + " }";
}

std::string random_vendor_economy(std::uint64_t seed, const Flavor& flavor) {
  Dice dice(seed);
  std::string toml = text("[economy]\nstart = 2026-01-05T00:00:00Z\n",
                          flavor.guard == Flavor::Guard::off ? "resale_window = '0s'\n" : "",
                          dice.percent(30) ? "timezone = 'America/New_York'\n" : "", R"(
[items]
herb = { price = 20, family = 'raw', min_price = 5 }
ore = { price = 50, family = 'raw' }
gem = {}
pelt = { price = 30, for_sale = false }
[markets.port]
[markets.keep]
[segments.rich]
at_least.gold = 100
)");
  for (const std::string& vendor : vendor_names) {
    toml += text("[vendors.", vendor, "]\nmarket = '", dice.pick({"port", "port", "keep"}), "'\n",
                 dice.pick({"", "buys = 'all'\n", "buys = ['raw']\n"}),
                 dice.pick({"", "", "markup = 1.25\n", "markup = 0.5\n"}),
                 dice.pick({"", "sells = 'all'\n", "resells = '8h'\n"}), "listings = [\n");
    for (const std::string& item : vendor_items) {
      if (dice.percent(20)) toml += random_listing(dice, item, dice.pick({"a", "b"})) + ",\n";
      if (dice.percent(70)) toml += random_listing(dice, item, "") + ",\n";
    }
    toml += "]\n";
  }
  toml += "[rules]\n";
  for (const char* const rule :
       {"demand = { type = 'demand', per_buy = 1.01, per_sell = 0.98, half_life = '1d', min = 0.2, max = 5 }",
        "family = { type = 'demand', scope = 'family', per_buy = 0.998, per_sell = 1.003, min = 0.3, max = "
        "3, spill = 0.5 }",
        "own = { type = 'demand', per_account = true, side = 'both', per_buy = 1.02, per_sell = 0.99, "
        "half_life = '6h', max = 4 }",
        "boom = { type = 'fixed', vendors = ['v1'], side = 'both', factor = 3, from = 2026-01-05T12:00:00, "
        "until = 2026-01-06, every = '1d' }",
        "ration = { type = 'limit', per_account = true, units = 150, period = '1d' }",
        "purse = { type = 'limit', per_account = true, scope = 'all', side = 'sell', coins = 9000, period = "
        "'1mo' }"}) {
    if (dice.percent(60)) toml += text(rule, '\n');
  }
  return toml;
}

Command random_vendor_order(Dice& dice, const Config& config, std::vector<std::string>& ids) {
  const VendorDef& vendor = dice.pick(config.vendors);
  const Side side = dice.percent(55) ? Side::buy : Side::sell;
  Command made = order(side, dice.pick(story_players), "");
  made.vendor = dice.percent(90) ? vendor.name : "";
  made.lines.resize(dice.percent(20) ? 2 : 1);
  for (NamedLine& line : made.lines) {
    line = {dice.pick(vendor_items), dice.pick({1.0, 1.0, 2.0, 5.0, 10.0}),
            dice.pick({1.0, 1.0, 1.0, 0.5, 2.0})};
    if (dice.percent(5)) line.base_price = dice.pick({12.5, 800.0});
    if (vendor.listings.empty() || made.vendor.empty() || dice.percent(25)) continue;
    const ListingDef& listing = dice.pick(vendor.listings);
    line.item = listing.item;
    line.listing = listing.terms().name;
    if (side == Side::buy && line.quantity < 5) line.quantity *= static_cast<double>(listing.terms().bundle);
  }
  made.terms.flat = dice.percent(20);
  if (dice.percent(20)) made.terms.modifier = side == Side::buy ? 0.5 : 2;
  if (dice.percent(60)) made.id = ids.emplace_back(text("order", ids.size()));
  return made;
}

}  // namespace

Story random_vendor_story(std::uint64_t seed, const Flavor& flavor, std::size_t length) {
  Story story{config_from(random_vendor_economy(seed, flavor))};
  std::shared_ptr<const Config> config = story.config;
  Dice dice(seed + 1);
  std::vector<std::string> ids{"none"};
  const auto next = [&]() -> Command {
    const std::int64_t roll = dice.below(flavor.operators ? 100 : 90);
    const std::string& who = dice.pick(story_players);
    const std::string id =
        ids[ids.size() - 1 -
            static_cast<std::size_t>(dice.below(std::min<std::int64_t>(4, std::ssize(ids))))];
    const std::optional<std::int64_t> units =
        dice.percent(50) ? std::optional(1 + dice.below(3)) : std::nullopt;
    if (roll < 65) return random_vendor_order(dice, *config, ids);
    if (roll < 80) return buy_back(id, units);
    if (roll < 83) return set_account(who, dice.pick({"home", "away"}));
    if (roll < 86) return set_stat(who, "gold", dice.pick({0.0, 500.0}));
    const std::string& item = dice.pick(vendor_items);
    if (roll < 90) return set_stock(dice.pick(vendor_names), item, 4);
    if (roll < 94) return refund(id, units);
    if (roll < 95) return forget(who);
    if (roll < 96)
      return control(dice.pick({EventType::pin, EventType::unpin, EventType::reset_counters}), {item});
    config = config_from(random_vendor_economy(seed + static_cast<std::uint64_t>(dice.below(3)), flavor));
    return {.type = EventType::config, .config = config};
  };
  for (Time now = monday; story.events.size() < length;
       now += dice.pick<Span>({0, 0, 0, minute, 20 * minute, 4 * hour}))
    story.events.emplace_back(next()).at = now;
  return story;
}

}  // namespace ducat::model::test
