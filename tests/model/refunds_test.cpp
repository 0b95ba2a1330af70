// Retries and refunds.
#include "shop.hpp"

namespace ducat::model::test {
namespace {

Outcome again(Money total) { return {Code::ok, total, true}; }

}  // namespace

TEST_CASE("a retry returns the first result for a day at least, and other contents conflict") {
  Shop shop = with_rule("type='demand', per_buy=2");
  const Ask first = buy("ann", "rope").id("a");
  CHECK(shop.run(first.limit(1)) == Code::price_changed);
  CHECK(shop.run(first) == 500);
  shop.wait(day);
  CHECK(shop.run(buy("ann", "77").id("a").in("main")) == again(500));
  for (const Ask& other :
       {buy("bob", "rope"), sell("ann", "rope"), buy("ann", "rope", 2), first.flat(), first.bound(),
        first.quality(2), first.modifier(2), first.limit(900), first.paid(500), first.plus("rope")}) {
    CHECK(shop.run(other.id("a")) == Code::id_conflict);
  }
  CHECK(shop.price("rope") == 1000);
  shop.wait(7 * day);
  CHECK(shop.engine.summary().order_ids == 0);
  CHECK(shop.run(refund("a")) == Code::unknown_order);
}

TEST_CASE("a refund takes back what the order really moved, less what has decayed") {
  Shop shop = with_rule("type='demand', per_buy=2, max=16, half_life='1d'");
  shop.given({buy("bob", "potion", 2)});
  CHECK(shop.run(buy("ann", "potion", 5).id("a")) == 4000 + 8000 + 3 * 16'000);
  shop.wait(day);
  CHECK(shop.run(refund("a")) == 60'000);
  CHECK(shop.price("potion") == 2000);
  CHECK(shop.run(refund("a")) == again(60'000));
  CHECK(shop.price("potion") == 2000);
}

TEST_CASE("a partial refund is of the last units, and counts from the end each time") {
  Shop shop = with_rule("type='demand', scope='family', per_buy=2");
  shop.given({buy("ann", "potion", 3).plus("elixir").id("a")});
  CHECK(shop.run(refund("a", 5)) == Code::bad_quantity);
  CHECK(shop.run(refund("a", 1)) == 16'000);
  CHECK(shop.run(refund("a", 2)) == 4000);
  CHECK(shop.run(refund("a", 2)) == again(4000));
  CHECK(shop.run(refund("a", 1)).duplicate);
  CHECK(shop.price("potion") == 4000);
  CHECK(shop.run(refund("a")) == 3000);
  CHECK(shop.price("potion") == 1000);
}

TEST_CASE("the refunds of a flat or paid order add up to its total") {
  Shop shop = with_rule("type='demand', per_buy=1.01");
  shop.given(
      {buy("ann", "potion", 4).flat().id("flat"), buy("ann", "rope", 3).plus("elixir").paid(100).id("paid")});
  CHECK(shop.run(refund("flat", 3)) == 3000);
  Money returned = 0;
  for (int units = 1; units <= 4; ++units) returned += shop.run(refund("paid", units)).total;
  CHECK(returned == 100);
}

TEST_CASE("counts in a period that has ended stay, and a smooth balance and a stock are returned in full") {
  Shop shop = with_rule("type='quota', factor=2, quota=1, items=['potion']", R"(
    smooth = { type='quota', mode='smooth', factor=2, quota=1, items=['elixir'] }
    shelf = { type='stock', target=3, items=['rope'] })");
  shop.given({buy("ann", "potion", 3).plus("elixir", 3).plus("rope", 3).id("a")});
  shop.wait(day);
  shop.given({refund("a")});
  CHECK(shop.price("potion") == 2000);
  CHECK(shop.price("elixir") == 1000);
  CHECK(shop.run(buy("ann", "rope", 3)) == 1500);
}

TEST_CASE("a refund takes nothing from counters that were reset after its order") {
  Shop shop = with_rule("type='demand', per_buy=2", "own = { type='ladder', curve='linear' }");
  Command reset_own = control(EventType::reset_counters);
  reset_own.player = "bob";
  shop.given({buy("ann", "potion", 3).plus("elixir").id("a"), buy("bob", "rope").id("b"),
              control(EventType::reset_counters, {.item = "potion"}), reset_own, buy("ann", "potion"),
              buy("ann", "potion").id("c"), buy("bob", "rope")});
  shop.wait(day);
  shop = shop.copy();
  shop.given({refund("a"), refund("b"), refund("c")});
  CHECK(shop.price("potion", "ann") == 1000 * 2 * 2);
  CHECK(shop.price("elixir", "ann") == 2000);
  CHECK(shop.price("rope", "bob") == 500 * 2 * 2);
}

TEST_CASE("a refund leaves the guard's lots") {
  Shop shop("[items.potion]\nprice=100\nsell_price=90");
  shop.given({buy("ann", "potion").modifier(0.5).id("a"), refund("a")});
  CHECK(shop.payout("potion") == 50);
}

TEST_CASE("a refund gives nothing to a new player of a forgotten name") {
  Shop shop = with_rule("type='ladder', curve='linear'");
  shop.given({buy("ann", "potion", 2).id("a"), forget("ann"), buy("ann", "potion", 3)});
  CHECK(shop.run(refund("a")) == 3000);
  CHECK(shop.price("potion", "ann") == 4000);
}

}  // namespace ducat::model::test
