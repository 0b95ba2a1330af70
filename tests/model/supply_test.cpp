// The rules that count whole units: stock, ladder and limit.
#include "shop.hpp"

namespace ducat::model::test {

TEST_CASE("stock: it refuses what it lacks and what it has no room for") {
  Shop shop = with_rule("type='stock', target=10, initial=3, capacity=12, side='buy'");
  CHECK(shop.run(buy("ann", "potion", 4)) == Code::limit_reached);
  CHECK(shop.run(buy("ann", "potion", 2).plus("potion", 2)) == Code::limit_reached);
  CHECK(shop.run(sell("ann", "potion", 10)) == Code::limit_reached);
  CHECK(shop.run(sell("ann", "potion", 9)) == 4500);
  CHECK(shop.run(buy("ann", "potion", 50).paid(7)) == 7);
  CHECK(shop.price("potion") == Code::limit_reached);
  CHECK(shop.run(sell("ann", "potion", 13)) == Code::limit_reached);
  CHECK(shop.run(sell("ann", "potion", 12)) == 6000);
}

TEST_CASE("stock: it restocks toward its target from either side") {
  Shop shop = with_rule("type='stock', target=10, restock=3, period='1h', add=-10");
  shop.given({buy("ann", "potion", 8), sell("ann", "rope", 4)});
  shop.wait(hour);
  CHECK(shop.price("potion") == 1000 + 10 * 5);
  CHECK(shop.price("rope") == 500 - 10 * 1);
  shop.wait(2 * hour);
  CHECK(shop.price("potion") == 1000);
  CHECK(shop.price("rope") == 500);
}

TEST_CASE("stock: each response is walked as the stock moves") {
  const auto cost_of_three = [](const std::string& response) {
    return with_rule("type='stock', target=4, " + response).run(buy("ann", "potion", 3));
  };
  CHECK(cost_of_three("factor=0.5, per=2") == up(1000 * (1 + std::sqrt(2) + 2)));
  CHECK(cost_of_three("factor=0.5, max=3") == 1000 + 2000 + 3000);
  CHECK(cost_of_three("slope=-0.1, pivot=3") == 900 + 1000 + 1100);
  CHECK(cost_of_three("elasticity=-1") == up(1000 * (1 + 4.0 / 3 + 2)));
  CHECK(cost_of_three("add=-7") == 1000 + 1007 + 1014);
  CHECK(with_rule("type='stock', target=4, initial=0, elasticity=-1").payout("potion") == 2000);
}

TEST_CASE("ladder: the five curves, by unit and as the worth of a set") {
  const std::pair<std::string, std::vector<Money>> curves[] = {
      {"'linear'", {1, 2, 3, 4, 5}},       {"'triangular'", {1, 3, 6, 10, 15}},
      {"'square'", {1, 4, 9, 16, 25}},     {"'fibonacci'", {1, 2, 3, 5, 8}},
      {"'exponential'", {1, 2, 4, 8, 16}}, {"'exponential', factor=3", {1, 3, 9, 27, 81}}};
  for (const auto& curve : curves) {
    CAPTURE(curve.first);
    Shop units = with_rule("type='ladder', curve=" + curve.first);
    Shop sets = with_rule("type='ladder', total=true, curve=" + curve.first);
    double count = 0;
    for (const Money rung : curve.second) {
      CHECK(units.run(buy("ann", "potion")) == 1000 * rung);
      CHECK(sets.run(buy("ann", "potion", ++count).quoted()) == 1000 * rung);
    }
    CHECK(units.price("potion", "bob") == 1000);
    CHECK(units.payout("potion", "ann") == 500);
  }
}

TEST_CASE("ladder: on both sides it keeps one count, which a period starts again") {
  Shop shop = with_rule("type='ladder', curve='linear', side='both', period='1d', max=3.5");
  CHECK(shop.run(buy("ann", "potion", 2)) == 1000 + 2000);
  CHECK(shop.run(sell("ann", "potion", 2)) == 1500 + 1750);
  shop.wait(day);
  CHECK(shop.price("potion", "ann") == 1000);
}

TEST_CASE("limit: for everyone or each player, in a period or ever") {
  Shop shop = with_rule("type='limit', units=3, per_player=true, period='1d'",
                        "ever = { type='limit', units=7, scope='family' }");
  CHECK(shop.run(buy("ann", "potion", 3)) == 3000);
  CHECK(shop.price("potion", "ann") == Code::limit_reached);
  CHECK(shop.run(sell("ann", "potion", 50)) == 25'000);
  CHECK(shop.run(buy("bob", "potion", 3)) == 3000);
  shop.wait(day);
  CHECK(shop.run(buy("ann", "potion").plus("elixir")) == Code::limit_reached);
  CHECK(shop.run(buy("ann", "potion")) == 1000);
}

TEST_CASE("a rule that does not act refuses nothing, but counts") {
  Shop shop = with_rule("type='limit', units=3, from=2026-01-06T00:00:00Z");
  CHECK(shop.run(buy("ann", "potion", 5)) == 5000);
  shop.wait(day);
  CHECK(shop.price("potion") == Code::limit_reached);
}

}  // namespace ducat::model::test
