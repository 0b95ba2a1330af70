// The resale guard and offers, by example.
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// Buying pumps the sell price of 60 past what was charged, and selling sinks the buy price.
Shop pumpable(const std::string& keys = "") {
  return Shop(
      "[rules]\nr = { type='demand', per_buy=2, per_sell=0.5 }\n"
      "[items.potion]\nprice=100\nsell_price=60\n" +
      keys);
}

}  // namespace

TEST_CASE("the shop pays no more than it charged, in this window and the next") {
  Shop shop = pumpable("min_sell_price=150");
  shop.wait(59 * minute);
  shop.given({buy("ann", "potion", 3)});
  CHECK(shop.run(sell("bob", "potion", 2).quality(2).quoted()) == 400);
  const Explanation why = shop.explain(Side::sell, "potion");
  CHECK(why.guard == Hold::resale_window);
  CHECK(why.guard_event == shop.engine.last_event());
  shop.wait(61 * minute - 1);
  CHECK(shop.payout("potion") == 100);
  shop.wait(1);
  CHECK(shop.payout("potion") == 480);
}

TEST_CASE("the shop charges no less than it paid") {
  Shop shop = pumpable();
  shop.given({sell("ann", "potion", 3).modifier(1.5).quality(0.1)});
  CHECK(shop.run(buy("bob", "potion", 5)) == 90 + 90 + 90 + 100 + 200);
  CHECK(shop.engine.activity().guarded_lines == 1);
}

TEST_CASE("a bound order is not guarded and leaves no mark, and a paid one does") {
  Shop shop = pumpable("par_ratio=0.9");
  CHECK(shop.run(buy("ann", "potion").bound().modifier(0.01)) == 1);
  CHECK(shop.payout("potion") == 90);
  Shop paid = pumpable();
  paid.given({buy("ann", "potion", 2).paid(1)});
  CHECK(paid.payout("potion") == 100);
}

TEST_CASE("par holds without a window") {
  Shop shop = pumpable("par_ratio=0.7\nresale_window='0s'");
  CHECK(shop.run(sell("ann", "potion", 2)) == 60 + 30);
  CHECK(shop.explain(Side::buy, "potion").guard == Hold::par);
  CHECK(shop.run(buy("ann", "potion", 4)) == 70 + 70 + 100 + 200);
  CHECK(shop.payout("potion") == 70);
}

TEST_CASE("an offer is charged the price that it held, and moves counters") {
  Shop shop = pumpable();
  const ItemId potion = shop.item("potion");
  const OfferPrice held = shop.engine.offer_price(Side::buy, potion, {});
  shop.given({buy("bob", "potion", 2)});
  CHECK(shop.take(Side::buy, "ann", {potion, 1, 1.5, held.unit}) == 150);
  CHECK(shop.price("potion") == 800);
}

TEST_CASE("an offer gives way to the guard and to a limit") {
  Shop shop = pumpable("[rules.cap]\ntype='limit'\nunits=1");
  const ItemId potion = shop.item("potion");
  const OfferPrice held = shop.engine.offer_price(Side::buy, potion, {});
  shop.given({sell("bob", "potion").modifier(2)});
  CHECK(shop.take(Side::buy, "ann", {potion, 1, 1, held.unit}) == Code::price_changed);
  shop.wait(2 * hour);
  CHECK(shop.take(Side::buy, "ann", {potion, 1, 1, held.unit}) == 100);
  CHECK(shop.take(Side::buy, "ann", {potion, 1, 1, held.unit}) == Code::limit_reached);
}

}  // namespace ducat::model::test
