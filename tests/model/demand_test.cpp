// The demand rule, and the keys that every counter rule has.
#include "shop.hpp"

namespace ducat::model::test {

TEST_CASE("demand: each unit bought or sold multiplies both prices") {
  Shop shop = with_rule("type='demand', per_buy=1.01, per_sell=0.98");
  CHECK(shop.run(buy("ann", "potion")) == 1000);
  CHECK(shop.run(buy("bob", "potion", 20)) == up(series(1010, 1.01, 20)));
  CHECK(shop.run(sell("ann", "potion", 5)) == down(series(500 * std::pow(1.01, 21), 0.98, 5)));
  CHECK(shop.price("potion") == up(1000 * std::pow(1.01, 21) * std::pow(0.98, 5)));
  CHECK(shop.price("elixir") == 2000);
}

TEST_CASE("demand: both sides count, whichever it prices") {
  Shop shop = with_rule("type='demand', side='sell', per_buy=1.1");
  CHECK(shop.run(buy("ann", "potion", 2)) == 2000);
  CHECK(shop.payout("potion") == 605);
}

TEST_CASE("demand: its logarithm halves in a half-life") {
  Shop shop = with_rule("type='demand', per_buy=2, half_life='3d'");
  shop.given({buy("ann", "potion", 4)});
  shop.wait(3 * day);
  CHECK(shop.price("potion") == 4000);
  shop.wait(day);
  CHECK(shop.price("potion") == up(1000 * std::pow(4, std::exp2(-1.0 / 3))));
}

TEST_CASE("demand: it stops at its bounds and does not wind up") {
  Shop shop = with_rule("type='demand', per_buy=2, per_sell=0.5, min=0.25, max=3");
  CHECK(shop.run(buy("ann", "potion", 1'000'000)) == 1000 + 2000 + Money{3000} * 999'998);
  CHECK(shop.run(sell("ann", "potion", 100)) == down(1500 + 750 + 375 + 187.5 + 125 * 96));
  CHECK(shop.run(buy("ann", "potion", 2)) == 250 + 500);
}

TEST_CASE("demand: a million tiny steps sum precisely") {
  Shop shop = with_rule("type='demand', per_buy=1.000000001");
  const double step = 1.000000001 - 1;
  CHECK(shop.run(buy("ann", "elixir", 1e6)) == up(2000 * std::expm1(1e6 * std::log1p(step)) / step));
}

TEST_CASE("scope: a counter for each item, each family or all") {
  const auto after_one_potion = [](const std::string& scope) {
    Shop shop = with_rule("type='demand', per_buy=1.5, scope='" + scope + "'");
    shop.given({buy("ann", "potion")});
    return std::vector{shop.price("potion").total, shop.price("elixir").total, shop.price("rope").total};
  };
  CHECK(after_one_potion("item") == std::vector<Money>{1500, 2000, 500});
  CHECK(after_one_potion("family") == std::vector<Money>{1500, 3000, 500});
  CHECK(after_one_potion("all") == std::vector<Money>{1500, 3000, 750});
}

TEST_CASE("item, family and personal rules multiply") {
  Shop shop = with_rule("type='demand', per_buy=1.1", R"(
    family = { type='demand', per_buy=1.02, scope='family' }
    own = { type='demand', per_buy=1.5, per_player=true })");
  CHECK(shop.run(buy("ann", "potion", 3)) == up(series(1000, 1.1 * 1.02 * 1.5, 3)));
  CHECK(shop.price("potion", "bob") == up(1000 * std::pow(1.1 * 1.02, 3)));
  CHECK(shop.price("elixir", "ann") == up(2000 * std::pow(1.02, 3)));
  CHECK(shop.payout("potion", "ann") == down(500 * std::pow(1.1 * 1.02, 3)));
}

TEST_CASE("per_value: a unit counts as its worth") {
  Shop shop = with_rule("type='demand', scope='all', per_buy=2, per_sell=0.5, per_value=2000", R"(
    [items.pelt]
    sell_price = 4000
    [items.relic]
    price = 6000
    for_sale = false)");
  shop.given({buy("ann", "rope", 4)});
  CHECK(shop.price("potion") == 2000);
  shop.given({sell("ann", "pelt")});
  CHECK(shop.price("potion") == 500);
  shop.given({sell("ann", "relic")});
  CHECK(shop.price("elixir") == 125);
}

TEST_CASE("per_value: a line with its own base price counts in proportion") {
  for (const std::string scope : {"", ", per_player=true"}) {
    Shop shop = with_rule("type='demand', per_buy=2, per_sell=0.5, per_value=1000" + scope);
    // A quarter of a potion's price, so each unit doubles the price a quarter of a time.
    CHECK(shop.run(buy("ann", "potion", 2).base_price(250)) == up(250 + 250 * std::pow(2, 0.25)));
    CHECK(shop.price("potion", "ann") == up(1000 * std::pow(2, 0.5)));
    // Three times what a potion fetches.
    shop.given({sell("ann", "potion").base_price(1500).id("a")});
    CHECK(shop.price("potion", "ann") == up(1000 * std::pow(2, 0.5 - 3)));
    shop.given({refund("a")});
    CHECK(shop.price("potion", "ann") == up(1000 * std::pow(2, 0.5)));
  }
}

TEST_CASE("a player's counters are dropped once they have faded, and when the player is forgotten") {
  Shop shop = with_rule("type='demand', per_player=true, per_buy=1.1, half_life='1h'", R"(
    daily = { type='limit', per_player=true, units=5, period='1d', items=['rope'] }
    ever = { type='limit', per_player=true, units=5, items=['elixir'] })");
  shop.given({buy("ann", "potion"), buy("bob", "rope"), buy("cyd", "elixir")});
  CHECK(shop.engine.summary().player_counters == 5);
  shop.wait(30 * day);
  CHECK(shop.engine.summary().player_counters == 1);
  CHECK(shop.price("potion", "ann") == 1000);
  CHECK(shop.run(buy("cyd", "elixir", 5)) == Code::limit_reached);
  shop.given({forget("cyd")});
  CHECK(shop.engine.summary().player_counters == 0);
  CHECK(shop.run(buy("cyd", "elixir", 5)) == Code::ok);
}

}  // namespace ducat::model::test
