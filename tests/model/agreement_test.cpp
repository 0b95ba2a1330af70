// The engine against the naive reference, and against itself by other routes, in random economies.
#include <algorithm>
#include <set>

#include "generate/generate.hpp"
#include "reference/reference.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// A coin a line and 1e-10 of the order's total are allowed.
bool agree(const Outcome& engine, const Outcome& reference, const Command& event) {
  const auto lines = static_cast<double>(event.type == EventType::refund ? 4 : event.lines.size());
  const double allowed = lines + 1e-10 * static_cast<double>(reference.total);
  return engine.code == reference.code && engine.duplicate == reference.duplicate &&
         static_cast<double>(std::abs(engine.total - reference.total)) <= allowed;
}

/// The same economy, but in another order and with every rule edited, so that all its state must be carried.
std::shared_ptr<const Config> reworded(const Config& config) {
  auto copy = std::make_shared<Config>(config);
  std::reverse(copy->items.begin(), copy->items.end());
  std::reverse(copy->rules.begin(), copy->rules.end());
  std::reverse(copy->segments.begin(), copy->segments.end());
  for (RuleDef& rule : copy->rules) rule.covers.except.emplace_back("no such item");
  return copy;
}

Command as_quote(Command order) {
  order.type = EventType::quote;
  order.id.clear();
  return order;
}

}  // namespace

TEST_CASE("the engine agrees with walking every unit and period, also through edits that mean nothing") {
  std::set<Code> codes;
  int modest = 0;
  int inexact = 0;
  for_seeds(250, [&](std::uint64_t seed) {
    const Story story = random_story(seed, {.random_rules = false}, 120);
    Shop shop(story.config);
    Reference reference(story.config);
    for (std::size_t i = 0; i < story.events.size(); ++i) {
      if (seed % 2 == 0 && i % 29 == 28) {
        REQUIRE(shop.engine.configure(reworded(*shop.engine.config()), shop.engine.now()).code() == Code::ok);
      }
      const Outcome got = shop.run(story.events[i]);
      const Outcome expected = reference.run(story.events[i]);
      INFO(story.files(i + 1), "engine: ", got, ", reference: ", expected);
      REQUIRE(agree(got, expected, story.events[i]));
      codes.insert(got.code);
      if (expected.total == 0 || expected.total > 1'000'000'000) continue;
      ++modest;
      inexact += got.total == expected.total ? 0 : 1;
    }
  });
  CHECK(codes.size() == static_cast<std::size_t>(Code::unknown_order) + 1);
  // The allowance is for sums that land next to a whole number. It must not hide a wrong rounding.
  CHECK(inexact * 1000 < modest);
}

TEST_CASE("a quote changes nothing and equals its trade, and a refused order changes nothing") {
  for_seeds(80, [](std::uint64_t seed) {
    const Story story = random_story(seed, {.operators = true}, 100);
    Shop shop(story.config);
    for (std::size_t i = 0; i < story.events.size(); ++i) {
      const Command& event = story.events[i];
      INFO(story.files(i + 1));
      if (!is_trade(event) || event.terms.paid || shop.engine.knows_order(event.id)) {
        shop.run(event);
        continue;
      }
      shop.engine.advance(*event.at);
      const std::uint64_t before = shop.engine.digest();
      const Outcome quoted = shop.run(as_quote(event));
      REQUIRE(shop.engine.digest() == before);
      REQUIRE(shop.run(event) == quoted);
      if (!quoted.ok()) REQUIRE(shop.engine.digest() == before);
    }
  });
}

TEST_CASE("a shop list, an explanation, an offer and a quote give one unit the same price") {
  for_seeds(80, [](std::uint64_t seed) {
    const Story story = random_story(seed, {.operators = true, .extreme = seed % 7 == 0}, 60);
    Shop shop(story.config);
    for (const Command& event : story.events) shop.run(event);
    INFO(story.files(story.events.size()));
    Dice dice(seed);
    for (const MarketId market : shop.engine.markets()) {
      for (const ItemId item : shop.engine.items()) {
        const Asker asker{shop.engine.find(Kind::player, dice.pick(story_players)), market,
                          dice.pick({1.0, 0.8}), dice.pick({1.0, 1.7})};
        Price bought;
        Price sold;
        shop.engine.price_both(item, asker, bought, sold);
        for (const Side side : {Side::buy, Side::sell}) {
          INFO(std::string(shop.engine.name(Kind::item, item)), " on side ", index_of(side));
          const OrderLine line{item, 1, asker.quality};
          const auto quote = shop.engine.quote({side, asker.player, market, {&line, 1}, {asker.modifier}});
          const Price listed = side == Side::buy ? bought : sold;
          REQUIRE(listed.code == quote.code());
          REQUIRE(shop.engine.price(side, item, asker) == listed);
          // Each specialisation of the kernel answers for itself, refusals included: none falls back on
          // another.
          const auto as_price = [](const Result<Quote>& of) { return Price{of.code(), of ? of->total : 0}; };
          const OrderLine one{item};
          REQUIRE(shop.engine.default_price(side, item, asker.player) ==
                  as_price(shop.engine.quote({side, asker.player, 0, {&one, 1}})));
          const OrderLine several{item, 2 + dice.below(300), asker.quality};
          const auto walked =
              shop.engine.quote({side, asker.player, market, {&several, 1}, {asker.modifier}});
          REQUIRE(shop.engine.price(side, item, asker, several.quantity) == as_price(walked));
          const OfferPrice held = shop.engine.offer_price(side, item, asker);
          REQUIRE(held.price == listed);
          const auto explained = shop.engine.explain(side, item, asker);
          REQUIRE((explained ? explained->refusal : explained.code()) == listed.code);
          if (!quote) continue;
          REQUIRE(listed.total == quote->total);
          REQUIRE(explained->total == quote->total);
          for (const std::int64_t units : {held.quantity, 1 + dice.below(held.quantity)}) {
            const OrderLine many{item, units, asker.quality};
            const auto flat =
                shop.engine.quote({side, asker.player, market, {&many, 1}, {asker.modifier, true}});
            REQUIRE(flat.code() == Code::ok);
            REQUIRE(flat->total == units * listed.total);
          }
        }
      }
    }
  });
}

TEST_CASE("a preview lists just the prices that a new configuration moves") {
  const auto all_prices = [](const Engine& engine) {
    std::vector<Price> prices;
    for (const MarketId market : engine.markets()) {
      for (const ItemId item : engine.items()) {
        for (const Side side : {Side::buy, Side::sell})
          prices.push_back(engine.price(side, item, {0, market}));
      }
    }
    return prices;
  };
  for_seeds(40, [&](std::uint64_t seed) {
    const Story story = random_story(seed, {}, 40);
    Shop shop(story.config);
    for (const Command& event : story.events) shop.run(event);
    const auto next = config_from(random_economy(seed, seed + 1, {}));
    INFO(story.files(story.events.size()), next->source.toml);
    const std::vector<Price> before = all_prices(shop.engine);
    const std::vector<PriceChange> changes = shop.engine.preview(next).value();
    shop.engine.configure(next, shop.engine.now()).value();
    const std::vector<Price> after = all_prices(shop.engine);
    auto change = changes.begin();
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (before[i] == after[i] || (!before[i] && !after[i])) continue;
      REQUIRE((change != changes.end() && change->before == before[i] && change->after == after[i]));
      ++change;
    }
    REQUIRE((change == changes.end()));
  });
}

TEST_CASE("splitting a walked order never favours the player") {
  int compared = 0;
  for_seeds(150, [&](std::uint64_t seed) {
    const Story story = random_story(seed, {}, 40);
    Shop shop(story.config);
    for (const Command& event : story.events) shop.run(event);
    // Online and in no group, so that the first part can change no segment and no standing.
    shop.given({login("ann"), join("ann", "")});
    INFO(story.files(story.events.size()));
    Dice dice(seed);
    for (int round = 0; round < 10; ++round) {
      const Side side = dice.pick({Side::buy, Side::sell});
      const std::string& item = dice.pick(story.config->items).name;
      const std::string& market = dice.pick(story.config->markets).name;
      const double first = dice.pick({1.0, 2.0, 17.0, 90.0});
      const double rest = dice.pick({1.0, 6.0, 55.0});
      const Outcome whole = shop.run(order(side, "ann", item, first + rest).in(market).quoted());
      if (!whole.ok()) continue;
      const Outcome one = shop.run(order(side, "ann", item, first).in(market));
      const Outcome two = shop.run(order(side, "ann", item, rest).in(market));
      if (two == Code::too_large) continue;
      INFO(item, " in ", market, ": ", one, " for ", first, " and ", two, " for ", rest, " against ", whole);
      REQUIRE((one.ok() && two.ok()));
      const Money extra = one.total + two.total - whole.total;
      REQUIRE((side == Side::buy ? extra : -extra) >= -whole.total / 10'000'000'000);
      ++compared;
    }
  });
  CHECK(compared > 500);
}

TEST_CASE("extreme economies give no NaN, and no negative or wrapped total") {
  int accepted = 0;
  for_seeds(200, [&](std::uint64_t seed) {
    const Story story = random_story(seed, {.operators = seed % 2 == 0, .extreme = true}, 60);
    Shop shop(story.config);
    for (std::size_t i = 0; i < story.events.size(); ++i) {
      const Command& event = story.events[i];
      INFO(story.files(i + 1));
      const Outcome outcome = shop.run(event);
      REQUIRE(outcome.code != Code::internal);
      REQUIRE(outcome.total >= 0);
      REQUIRE(outcome.total <= limits::total);
      if (!is_trade(event) || !outcome.ok() || outcome.duplicate) continue;
      ++accepted;
      const Asker asker{shop.engine.find(Kind::player, event.player),
                        shop.engine.find(Kind::market, event.market)};
      const auto why = shop.engine.explain(event.side, shop.item(event.lines.front().item), asker);
      if (!why) continue;
      REQUIRE(why->after_guard >= 0);
      REQUIRE_FALSE(std::isnan(why->after_rules));
      for (const RuleEffect& rule : why->rules) REQUIRE_FALSE(std::isnan(rule.multiplier + rule.addition));
    }
  });
  CHECK(accepted > 1000);
}

}  // namespace ducat::model::test
