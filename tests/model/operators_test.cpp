// Pins, freezes, resets and new configurations.
#include "shop.hpp"

namespace ducat::model::test {
namespace {

const std::string potion_with_guard = "[items.potion]\nsell_price=90\nprice=";

}  // namespace

TEST_CASE("a pin is an exact unit price, while counters go on counting") {
  Shop shop(plain("r = { type='demand', per_buy=2 }", "min_ratio=0.9\npar_ratio=0.8"));
  shop.given({control(EventType::pin, {.item = "potion"}, {.buy = 10.5})});
  CHECK(shop.run(buy("ann", "potion", 2).modifier(2).quality(3)) == 63);
  CHECK(shop.run(buy("ann", "potion", 2).bound().modifier(2).quoted()) == 42);
  CHECK(shop.explain(Side::buy, "potion").guard == Hold::pin);
  shop.given({control(EventType::unpin, {.family = "potions"})});
  CHECK(shop.price("potion") == 4000);
  CHECK(shop.engine.controls().empty());
}

TEST_CASE("a pin without prices holds each market where it is") {
  Shop shop = with_rule("type='demand', per_buy=2", "[markets.port]\n[markets.keep]");
  shop.given({buy("ann", "potion"), control(EventType::pin, {.family = "potions"})});
  CHECK(shop.run(buy("ann", "potion", 3)) == 6000);
  CHECK(shop.run(buy("ann", "potion", 3).in("keep")) == 3000);
  CHECK(shop.run(buy("ann", "rope", 2)) == 1500);
}

TEST_CASE("a pin never has the shop pay more than it charges") {
  const auto pinned = [](Pin pin) {
    Shop shop(plain(""));
    shop.given({control(EventType::pin, {.item = "potion"}, pin)});
    return std::vector{shop.price("potion").total, shop.payout("potion").total};
  };
  CHECK(pinned({.buy = 800}) == std::vector<Money>{800, 500});
  CHECK(pinned({.buy = 300}) == std::vector<Money>{300, 300});
  CHECK(pinned({.sell = 1200}) == std::vector<Money>{1200, 1200});
  CHECK(Shop(plain("")).run(control(EventType::pin, {}, {.buy = 1, .sell = 2})) == Code::bad_argument);
}

TEST_CASE("a pin clears the guard's lots and leaves none") {
  Shop shop(potion_with_guard + "100");
  shop.given({buy("ann", "potion").modifier(0.5), control(EventType::pin, {.item = "potion"}, {.buy = 1}),
              buy("ann", "potion"), control(EventType::unpin)});
  CHECK(shop.payout("potion") == 90);
}

TEST_CASE("the most specific freeze or thaw wins, and a paid order passes") {
  Shop shop(plain("[markets.port]\n[markets.keep]"));
  shop.given({control(EventType::freeze), control(EventType::thaw, {.family = "potions"}),
              control(EventType::freeze, {.item = "elixir", .market = "keep"})});
  CHECK(shop.payout("rope") == Code::frozen);
  CHECK(shop.price("elixir") == 2000);
  CHECK(shop.price("potion", "", "keep") == 1000);
  CHECK(shop.run(buy("ann", "potion").plus("elixir").in("keep")) == Code::frozen);
  CHECK(shop.run(buy("ann", "rope").paid(5).id("a")) == 5);
  CHECK(shop.run(refund("a")) == 5);
  CHECK(shop.engine.controls().size() == 3);
  shop.given({control(EventType::thaw)});
  CHECK(shop.price("rope") == 500);
}

TEST_CASE("an operator's target must exist") {
  Shop shop(plain(""));
  CHECK(shop.run(control(EventType::freeze, {.item = "moon"})) == Code::unknown_item);
  CHECK(shop.run(control(EventType::pin, {.market = "moon"})) == Code::unknown_market);
  CHECK_FALSE(shop.run(control(EventType::reset_marks, {.family = "moons"})).ok());
  CHECK(shop.engine.last_event() == 1);
}

TEST_CASE("counters are reset by item, rule or player") {
  Shop shop = with_rule("type='demand', per_buy=2", "own = { type='ladder', curve='triangular' }");
  shop.given({buy("ann", "potion").plus("rope"), buy("bob", "potion")});
  Command reset = control(EventType::reset_counters);
  reset.player = "bob";
  shop.given({reset});
  CHECK(shop.price("potion", "bob") == 4000);
  reset = control(EventType::reset_counters, {.item = "potion"});
  reset.rule = "r";
  shop.given({reset});
  CHECK(shop.price("potion", "ann") == 3000);
  CHECK(shop.price("rope", "ann") == 3000);
  shop.given({control(EventType::reset_counters)});
  CHECK(shop.price("rope", "ann") == 500);
}

TEST_CASE("lots go with a reset or a changed base price, and with no other change") {
  Shop shop(potion_with_guard + "100");
  shop.given({buy("ann", "potion").modifier(0.5)});
  shop.reconfigure(potion_with_guard + "100\nmax_price=500");
  CHECK(shop.payout("potion") == 50);
  Shop reset = shop.copy();
  reset.given({control(EventType::reset_marks, {.item = "potion"})});
  CHECK(reset.payout("potion") == 90);
  shop.reconfigure(potion_with_guard + "1000");
  CHECK(shop.payout("potion") == 90);
}

TEST_CASE("a new configuration keeps a rule's counters if it is still the same kind of rule") {
  const auto price_under = [](const std::string& rule) {
    Shop shop = with_rule("type='demand', per_buy=2");
    shop.given({buy("ann", "potion", 2)});
    shop.reconfigure(plain(rule));
    return shop.price("potion", "ann");
  };
  CHECK(price_under("r = { type='demand', per_buy=1.01, half_life='1d' }") == 4000);
  CHECK(price_under("r = { type='demand', per_buy=2, max=3 }") == 3000);
  CHECK(price_under("renamed = { type='demand', per_buy=2 }") == 1000);
  CHECK(price_under("r = { type='quota', factor=2, quota=0 }") == 1000);
  for (const std::string change : {"scope='family'", "per_player=true", "global=true"}) {
    CHECK(price_under("r = { type='demand', per_buy=2, " + change + " }") == 1000);
  }
}

TEST_CASE("a new half-life applies only from then on") {
  Shop shop = with_rule("type='demand', per_buy=2, half_life='1d'");
  shop.given({buy("ann", "potion", 4)});
  shop.wait(day);
  shop.reconfigure(plain("r = { type='demand', per_buy=2, half_life='1h' }"));
  CHECK(shop.price("potion") == 4000);
  shop.wait(hour);
  CHECK(shop.price("potion") == 2000);
}

TEST_CASE("a quota set by an event stays until the file's own changes") {
  const std::string rule = "r = { type='quota', mode='reset', factor=2, quota=";
  Shop shop(plain(rule + "1 }"));
  shop.given({set_quota("r", 2)});
  shop.reconfigure(plain(rule + "1, max=9 }"));
  CHECK(shop.price("potion") == 250);
  shop.reconfigure(plain(rule + "3 }"));
  CHECK(shop.price("potion") == 125);
}

TEST_CASE("new rules and segments see the players who are already known") {
  Shop shop(plain(""));
  shop.given({set_stat("ann", "gold", 70), set_stat("bob", "gold", 5), complete("bob", "mine")});
  shop.reconfigure(plain(R"(
    wealth = { type='population', measure='sum', stat='gold', segment='rich', add=1 }
    ore = { type='mission', mission='mine', add=100 }
    [segments.rich]
    at_least.gold = 10)"));
  CHECK(shop.price("potion") == 1170);
}

TEST_CASE("an item keeps its id through configurations, and a preview changes nothing") {
  Shop shop("[items]\npotion.price=100\nrope.price=8");
  const ItemId rope = shop.item("rope");
  const std::uint64_t before = shop.engine.digest();
  const auto changes =
      shop.engine.preview(config_from("[items]\npotion={price=120,sell_price=50}\nrope.price=8"));
  REQUIRE(changes->size() == 1);
  CHECK(changes->front().item == "potion");
  CHECK(changes->front().before.total == 100);
  CHECK(changes->front().after.total == 120);
  CHECK(shop.engine.digest() == before);

  shop.reconfigure("[items]\npotion.price=100");
  CHECK(shop.engine.price(Side::buy, rope, {}).code == Code::unknown_item);
  shop.reconfigure("[items]\ngem.price=1\nrope.price=9");
  CHECK(shop.engine.price(Side::buy, rope, {}).total == 9);
}

}  // namespace ducat::model::test
