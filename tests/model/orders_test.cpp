// From base price to total: bounds, rounding, carts, flat orders and refusals.
#include "shop.hpp"

namespace ducat::model::test {

TEST_CASE("bounds come before the modifier and the quality") {
  Shop shop(plain(R"(
    up = { type='fixed', factor=10, side='both', items=['potion', 'gem'] }
    down = { type='fixed', factor=0.01, side='both', items=['elixir'] }
    [items.gem]
    price = 100
    max_price = 150
    max_sell_price = 60)",
                  "min_ratio=0.2\nmax_ratio=3\nsell_ratio=0.4"));
  CHECK(shop.run(buy("ann", "potion").modifier(2).quality(1.5)) == 9000);
  CHECK(shop.payout("potion") == 1200);
  CHECK(shop.price("elixir") == 400);
  CHECK(shop.payout("elixir") == 160);
  CHECK(shop.price("gem") == 150);
  CHECK(shop.payout("gem") == 60);
}

TEST_CASE("a line is rounded once, against the player") {
  Shop shop("[economy]\nresale_window='0s'\n[items]\nseed.price=0.7\nair.price=0\nrope.price=100");
  CHECK(shop.run(buy("ann", "seed", 3)) == 3);
  CHECK(shop.run(buy("ann", "seed", 10)) == 7);
  CHECK(shop.run(buy("ann", "seed", 10).flat()) == 10);
  CHECK(shop.run(sell("ann", "seed", 5).plus("seed", 5)) == 2);
  CHECK(shop.run(buy("ann", "rope").modifier(1.1)) == 110);
  CHECK(shop.run(sell("ann", "rope").modifier(1.14)) == 57);
  CHECK(shop.run(buy("ann", "rope").modifier(1.00000000001)) == 101);
  CHECK(shop.run(buy("ann", "rope").quality(1e-300)) == 1);
  CHECK(shop.run(buy("ann", "air", 9)) == 0);
  CHECK(shop.run(buy("ann", "rope").bound().modifier(0)) == 0);
}

TEST_CASE("a cart's lines see those before them, and it happens whole or not at all") {
  Shop shop = with_rule("type='demand', scope='family', per_buy=2");
  const Ask cart = buy("ann", "potion", 2).plus("elixir").plus("77").plus("potion");
  const Money total = 1000 + 2000 + 8000 + 500 + 8000;
  CHECK(shop.run(cart.plus("moon")) == Code::unknown_item);
  CHECK(shop.run(cart.limit(total - 1)) == Code::price_changed);
  CHECK(shop.run(cart.limit(total)) == total);
  CHECK(shop.price("potion") == 16'000);
}

TEST_CASE("a flat line costs its first unit's price, up to the slippage") {
  Shop shop = with_rule("type='demand', per_buy=1.01");
  int most = 1;
  while (series(1, 1.01, most + 1) <= 1.1 * (most + 1)) ++most;
  const Outcome refused = shop.run(buy("ann", "potion", 500).flat());
  CHECK(refused == Code::too_many);
  CHECK(refused.message.find(std::to_string(most)) != std::string::npos);
  CHECK(shop.engine.offer_price(Side::buy, shop.item("potion"), {}).quantity == most);
  CHECK(shop.run(buy("ann", "potion", most + 1).flat()) == Code::too_many);
  CHECK(shop.run(buy("ann", "potion", most).flat()) == 1000 * most);
  CHECK(shop.price("potion") == up(1000 * std::pow(1.01, most)));
}

TEST_CASE("a flat line passes at a tie, and when walking would be better for the player") {
  CHECK(with_rule("type='demand', per_buy=1.2").run(buy("ann", "potion", 2).flat()) == 2000);
  CHECK(with_rule("type='demand', per_buy=0.5").run(buy("ann", "potion", 9).flat()) == 9000);
  CHECK(with_rule("type='demand', per_sell=0.7").run(sell("ann", "potion", 2).flat()) == Code::too_many);
  Shop lax(plain("r = { type='demand', per_buy=2 }", "flat_slippage=inf"));
  CHECK(lax.run(buy("ann", "potion", 5000).flat()) == 5'000'000);
}

TEST_CASE("an offer stops where the slippage first grows too large, though it shrinks again later") {
  Shop shop = with_rule("type='demand', per_buy=1.1, max=1.21", "glut = { type='demand', per_buy=0.99 }");
  int most = 2;
  while (1 + 1.1 * 0.99 + series(1.21 * 0.99 * 0.99, 0.99, most - 1) <= 1.1 * (most + 1)) ++most;
  CHECK(shop.engine.offer_price(Side::buy, shop.item("potion"), {}).quantity == most);
  CHECK(shop.run(buy("ann", "potion", most + 1).flat()) == Code::too_many);
  CHECK(shop.run(buy("ann", "potion", 500).flat()) == 500'000);
}

TEST_CASE("refusals come in their stated order") {
  Shop shop(plain(R"(
    cap = { type='limit', units=100, items=['potion'] }
    steep = { type='demand', per_buy=1.01, items=['potion'] }
    [items.gem]
    price = 5
    currency = 'tokens'
    [items.pelt]
    sell_price = 5)",
                  "max_total=5000\nmodifier_range=[0.9, 1.1]"));
  shop.given({buy("ann", "rope").id("a"), control(EventType::freeze, {.item = "elixir"})});
  const Ask faulty = buy("ann", "potion", 101).flat().limit(1).plus("elixir").plus("gem");
  CHECK(shop.run(faulty.plus("moon").modifier(2).id("a").in("atlantis")) == Code::unknown_market);
  CHECK(shop.run(faulty.plus("moon").modifier(2).id("a")) == Code::id_conflict);
  CHECK(shop.run(faulty.plus("moon").modifier(2)) == Code::bad_modifier);
  CHECK(shop.run(faulty.plus("moon", 0).plus("pelt")) == Code::unknown_item);
  CHECK(shop.run(faulty.plus("pelt", 0).plus("moon")) == Code::not_traded);
  CHECK(shop.run(faulty.plus("rope", 1.5).plus("moon")) == Code::bad_quantity);
  CHECK(shop.run(faulty) == Code::mixed_currency);
  CHECK(shop.run(buy("ann", "potion", 101).plus("elixir")) == Code::frozen);
  CHECK(shop.run(buy("ann", "potion", 90).plus("potion", 11).flat()) == Code::limit_reached);
  CHECK(shop.run(buy("ann", "rope", 50).plus("potion", 100).flat()) == Code::too_many);
  CHECK(shop.run(buy("ann", "rope", 11).limit(1)) == Code::too_large);
  CHECK(shop.run(buy("ann", "rope", 10).limit(4999)) == Code::price_changed);
  CHECK(shop.run(sell("ann", "rope").limit(251)) == Code::price_changed);
  CHECK(shop.run(refund("b")) == Code::unknown_order);
  CHECK(shop.run(buy("ann", "rope").modifier(0.9)) == 450);
  CHECK(shop.run(buy("ann", "rope").modifier(1.1)) == 550);
}

TEST_CASE("a line holds a million units, or ten thousand if they are walked one by one") {
  Shop shop = with_rule("type='ladder', curve='linear', items=['potion']", R"(
    shaped = { type='stock', target=2000000, slope=-1e-9, items=['elixir'] }
    straight = { type='stock', target=2000000, factor=1, items=['rope'] })");
  CHECK(shop.run(buy("ann", "rope", 1e6)) == 500'000'000);
  CHECK(shop.run(buy("ann", "rope", 1e6 + 1)) == Code::bad_quantity);
  CHECK(shop.run(buy("ann", "potion", 1e4)) == Money{1000} * 10'000 * 10'001 / 2);
  CHECK(shop.run(sell("ann", "potion", 1e4 + 1)) == Code::bad_quantity);
  CHECK(shop.run(buy("ann", "elixir", 1e4 + 1)) == Code::bad_quantity);
}

TEST_CASE("a paid order is recorded at the host's total, past any limit") {
  Shop shop = with_rule("type='demand', per_buy=2", "cap = { type='limit', units=1 }");
  CHECK(shop.run(buy("ann", "potion", 3).flat().limit(1).paid(42)) == 42);
  CHECK(shop.payout("potion") == 4000);
  CHECK(shop.run(buy("ann", "moon").paid(42)) == Code::unknown_item);
}

TEST_CASE("numbers that no total can hold are refused") {
  Shop shop = with_rule("type='demand', per_buy=1e300, per_sell=1e-300");
  CHECK(shop.run(buy("ann", "potion", 1e6)) == Code::too_large);
  CHECK(Shop(plain("", "quality_range = [0, 1e308]")).run(sell("ann", "rope").quality(1e308)) ==
        Code::too_large);
  CHECK(shop.run(sell("ann", "potion", 1e6)) == 500);
  CHECK(shop.price("potion") == 1);
  const std::uint64_t before = shop.engine.digest();
  for (const double wild : {std::nan(""), infinity, -infinity, -1e300}) {
    CAPTURE(wild);
    CHECK(shop.run(buy("bob", "rope", wild)) == Code::bad_quantity);
    CHECK(shop.run(buy("bob", "rope").modifier(wild)) == Code::bad_modifier);
    CHECK_FALSE(shop.run(buy("bob", "rope").bound().modifier(wild)).ok());
    CHECK_FALSE(shop.run(buy("bob", "rope").quality(wild)).ok());
    CHECK_FALSE(shop.run(set_stat("bob", "gold", wild)).ok());
    CHECK_FALSE(shop.run(influence("red", wild)).ok());
    CHECK_FALSE(shop.run(control(EventType::pin, {.item = "rope"}, {.buy = wild})).ok());
  }
  CHECK_FALSE(shop.run(buy("bob", "rope").paid(-1)).ok());
  CHECK(shop.engine.digest() == before);
}

TEST_CASE("an explanation gives each step") {
  Shop shop(plain(R"(
    rush = { type='demand', per_buy=2, max=3 }
    later = { type='fixed', factor=9, from=2027-01-01T00:00:00Z }
    other = { type='fixed', factor=9, items=['rope'] }
    wealth = { type='player', stat='gold', add=2 })",
                  "max_ratio=3.1"));
  shop.given({buy("ann", "potion", 2), set_stat("ann", "gold", 80)});
  const Asker asker{shop.asker("ann").player, 0, 0.5, 1.5};
  const Explanation why = shop.engine.explain(Side::buy, shop.item("potion"), asker).value();
  REQUIRE(why.rules.size() == 3);
  CHECK(why.rules[0].multiplier == doctest::Approx(3));
  CHECK(why.rules[0].at_bound);
  CHECK_FALSE(why.rules[1].acts);
  CHECK(why.rules[2].rule == "wealth");
  CHECK(why.rules[2].addition == 160);
  CHECK(why.after_rules == doctest::Approx(3160));
  CHECK(why.bound == Hold::max_price);
  CHECK(why.after_guard == 1550);
  CHECK(why.total == 2325);
}

}  // namespace ducat::model::test
