#include <doctest/doctest.h>

#include "format/economy_file.hpp"
#include "lab/routes/survey.hpp"
#include "model/base/text.hpp"
#include "routes/maps.hpp"

using namespace ducat;
using namespace ducat::lab::routes;
using ducat::test::below;
using model::text;

namespace {

model::Engine engine_of(const std::string& toml) {
  model::Engine engine;
  engine.configure(format::parse_economy({"economy.toml", toml}).result().value(), 0).value();
  return engine;
}

Result<Receipt> order(model::Engine& engine, model::EventType type, const std::string& player,
                      std::size_t item, Place market, std::int64_t quantity) {
  return engine.run({.type = type,
                     .player = player,
                     .market = engine.config()->markets[market].name,
                     .lines = {{engine.config()->items[item].name, static_cast<double>(quantity)}}});
}

/// Really buys and sells each quantity up to `most`, every time in a new copy of the engine.
Peak slow_peak(const model::Engine& engine, std::size_t item, const Trip& trip, std::int64_t most) {
  Peak peak;
  for (std::int64_t quantity = 1; quantity <= most; ++quantity) {
    model::Engine copy = engine.clone();
    const auto bought = order(copy, model::EventType::buy, "newcomer", item, trip.from, quantity);
    if (!bought) continue;
    const auto sold = order(copy, model::EventType::sell, "newcomer", item, trip.to, quantity);
    if (sold && sold->total - bought->total > peak.outcome.profit()) {
      peak = {quantity, {Code::ok, bought->total, sold->total}};
    }
  }
  return peak;
}

Hauls hauls_of(const model::Engine& engine, const HaulQuery& query = {}) {
  return make_survey(engine, {query}).value().hauls;
}

/// Rope costs 100 in the port, and the keep pays 150.
const std::string two_towns = R"(
routes = [{ from = "port", to = "keep", cost = 4 }]
items.rope = { price = 100, resale_scope = "market" }
[markets.port]
[markets.keep]
[rules.duty]
type = "fixed"
side = "both"
factor = 3
markets = ["keep"]
)";

std::string random_economy(std::mt19937& random) {
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(below(random, 1000)) / 1000;
  };
  std::string toml =
      text("routes = [{ from = 'a', to = 'b', cost = ", below(random, 5), " }, ",
           "{ from = 'b', to = 'c', cost = 2, one_way = ", below(random, 3) == 0 ? "true" : "false",
           " }]\neconomy.sell_ratio = 0.8\neconomy.resale_scope = 'market'\nmarkets = { a = {}, b = {}, c = "
           "{} }\n");
  for (const char* item : {"ale", "bread"}) {
    toml += text("items.", item, " = { family = 'food', price = ", between(20, 300), " }\n");
  }
  const auto rule = [&](const char* name, const auto&... keys) {
    toml += text("rules.", name, " = { ", keys..., " }\n");
  };
  for (const char* market : {"a", "b", "c"}) {
    rule(market, "type = 'fixed', side = 'both', markets = ['", market, "'], factor = ", between(0.5, 2.5));
  }
  rule("local", "type = 'demand', per_buy = ", between(1.02, 1.06), ", per_sell = ", between(0.95, 0.99),
       below(random, 2) == 0 ? ", spill = 0.6, spill_half_cost = 3" : "");
  rule("stock", "type = 'stock', target = ", 10 + below(random, 25), ", capacity = 60");
  if (below(random, 2) == 0)
    rule("realm", "type = 'demand', global = true, scope = 'family', per_buy = 1.015");
  if (below(random, 3) == 0) rule("ration", "type = 'limit', global = true, side = 'both', units = 45");
  if (below(random, 3) == 0) rule("crowd", "type = 'population', measure = 'count', factor = 1.1");
  if (below(random, 3) == 0) rule("bounty", "type = 'fixed', side = 'sell', markets = ['b'], factor = 1.8");
  return toml;
}

}  // namespace

TEST_CASE("an item whose hauls the guard stops is only counted") {
  const Hauls hauls = hauls_of(engine_of("items.gem.price = 100\n" + two_towns));
  CHECK(hauls.guarded == 1);
  CHECK(std::ranges::count(hauls.best, 0, &Haul::item) == 0);
  CHECK(hauls.best.size() == 1);
}

TEST_CASE("hauls match real trades of every quantity, in random economies with a history") {
  std::mt19937 random(6);
  int by_price = 0;
  int by_limit = 0;
  for (int round = 0; round < 30; ++round) {
    const std::string toml = random_economy(random);
    CAPTURE(toml);
    model::Engine engine = engine_of(toml);
    if (round % 2 == 0)
      order(engine, model::EventType::buy, "hauler", below(random, 2), below(random, 3), 5).value();
    const std::uint64_t digest = engine.digest();
    const Hauls hauls = hauls_of(engine, {.top = 100});
    CHECK(engine.digest() == digest);
    CHECK(hauls.tried == hauls.possible);

    std::size_t profitable = 0;
    for (const Trip& trip : trips_between(3, test::slow_travel_costs(map_of(*engine.config()).value()))) {
      for (const std::size_t item : {0, 1}) {
        const Peak peak = slow_peak(engine, item, trip, 35);
        if (peak.quantity == 0) continue;
        ++profitable;
        const auto haul = std::find_if(hauls.best.begin(), hauls.best.end(), [&](const Haul& each) {
          return each.item == item && each.trip.from == trip.from && each.trip.to == trip.to;
        });
        REQUIRE(haul != hauls.best.end());
        CHECK(haul->peak.quantity == peak.quantity);
        CHECK(haul->peak.outcome.paid == peak.outcome.paid);
        CHECK(haul->peak.outcome.received == peak.outcome.received);
        CHECK(haul->trip.cost == trip.cost);
        ++(haul->peak.next_refusal == Code::ok ? by_price : by_limit);
      }
    }
    CHECK(hauls.best.size() == profitable);
    CHECK(std::is_sorted(hauls.best.begin(), hauls.best.end(), [](const Haul& a, const Haul& b) {
      return a.profit_per_cost() > b.profit_per_cost();
    }));
  }
  CHECK(by_price > 20);
  CHECK(by_limit > 10);
}

TEST_CASE("profit peaks where the next unit would cost more than it fetches") {
  // 100 × 1.1^n passes 150 at n = 4.25, so five units pay: 610.51 out and 750 back.
  const Hauls hauls = hauls_of(engine_of(two_towns + "[rules.demand]\ntype = 'demand'\nper_buy = 1.1\n"));
  REQUIRE(hauls.best.size() == 1);
  CHECK(hauls.best[0].peak.quantity == 5);
  CHECK(hauls.best[0].profit() == 750 - 611);
  CHECK(hauls.best[0].profit_per_cost() == 139.0 / 4);
}

TEST_CASE("prices that never move make the largest order the best") {
  const Haul haul = hauls_of(engine_of(two_towns)).best.at(0);
  CHECK(haul.peak.quantity == 1'000'000);
  CHECK(haul.profit() == 50'000'000);
  CHECK(haul.peak.next_refusal == Code::bad_quantity);

  const Haul capped = hauls_of(engine_of("economy.max_total = 15000\n" + two_towns)).best.at(0);
  CHECK(capped.peak.quantity == 100);
  CHECK(capped.peak.next_refusal == Code::too_large);
}

TEST_CASE("every haul of the towns template stops paying") {
  model::Engine engine;
  engine.configure(format::read_economy(DUCAT_SOURCE_DIR "/integration/economies/towns.toml").config, 0)
      .value();
  const Hauls hauls = hauls_of(engine);
  REQUIRE(!hauls.best.empty());
  for (const Haul& haul : hauls.best) CHECK(haul.peak.next_refusal == Code::ok);
}

TEST_CASE("a haul that loses on its first unit is found if buying lifts the far price") {
  const model::Engine engine = engine_of(R"(
routes = [{ from = "port", to = "keep", cost = 1, one_way = true }]
items.rope = { price = 100, resale_scope = "market" }
markets = { port = {}, keep = {} }
rules.realm = { type = "demand", global = true, per_buy = 1.05, max = 20 }
)");
  const Peak peak = slow_peak(engine, 0, {0, 1, 1}, 150);
  REQUIRE(peak.quantity > 50);
  const Haul haul = hauls_of(engine).best.at(0);
  CHECK(haul.peak.quantity == peak.quantity);
  CHECK(haul.profit() == peak.outcome.profit());
}

TEST_CASE("the higher of two humps is found, whichever comes first") {
  for (const Money far_height : {900, 1100}) {
    const Peak peak = find_peak([&](std::int64_t quantity) -> ducat::lab::routes::Outcome {
      if (quantity > 70'000) return {Code::limit_reached};
      const Money profit =
          std::max(1000 - 50 * std::abs(quantity - 13), far_height - 2 * std::abs(quantity - 5000));
      return {Code::ok, 1'000'000, 1'000'000 + profit};
    });
    CHECK(peak.quantity == (far_height > 1000 ? 5000 : 13));
  }
}

TEST_CASE("a short shortlist still tries every item, so a cheap one in bulk wins") {
  std::string toml = "economy.resale_scope = 'market'\nroutes = [";
  for (int town = 1; town < 8; ++town)
    toml += text("{ from = 't0', to = 't", town, "', cost = ", town, " },");
  toml += "]\nitems.sand.price = 2\nrules.scarce = { type = 'stock', target = 3, except = ['sand'] }\n";
  toml += "rules.duty = { type = 'fixed', side = 'both', factor = 4, markets = ['t3'] }\n";
  for (int gem = 0; gem < 20; ++gem) toml += text("items.gem", gem, ".price = 5000\n");
  for (int town = 0; town < 8; ++town) toml += text("[markets.t", town, "]\n");
  const model::Engine engine = engine_of(toml);

  const Hauls hauls = hauls_of(engine, {.top = 3, .shortlist = 10});
  CHECK(hauls.possible == 21 * 8 * 7);
  CHECK(hauls.tried == 21 + 10);
  REQUIRE(hauls.best.size() == 3);
  for (Place from = 0; from < 3; ++from) {
    CHECK(engine.config()->items[hauls.best[from].item].name == "sand");
    CHECK(hauls.best[from].trip.from == from);
    CHECK(hauls.best[from].profit() == 2'000'000);
  }
}

TEST_CASE("a teleporter changes a haul through spill-over as a real route would") {
  const std::string spill =
      "[rules.demand]\ntype = 'demand'\nper_buy = 1.03\nper_sell = 0.98\nspill = 0.9\nspill_half_cost = 2\n";
  const model::Engine engine = engine_of(two_towns + spill);
  std::string rebuilt = two_towns + spill;
  rebuilt.replace(rebuilt.find("cost = 4"), 8, "cost = 1");
  const Peak today = slow_peak(engine, 0, {0, 1}, 60);
  const Peak after = slow_peak(engine_of(rebuilt), 0, {0, 1}, 60);
  REQUIRE(today.quantity < after.quantity);

  const Survey survey = make_survey(engine, {.proposals = {{"", {{"port", "keep", 1}}}}}).value();
  const ChangedHaul& haul = survey.shortcuts.at(0).hauls.at(0);
  CHECK(haul.after.trip.cost == 1);
  CHECK(haul.after.peak.quantity == after.quantity);
  CHECK(haul.after.profit() == after.outcome.profit());
  CHECK(haul.before.value().trip.cost == 4);
  CHECK(haul.before.value().profit() == today.outcome.profit());
}
