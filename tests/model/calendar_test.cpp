// The rules that follow the clock alone, and the keys that say what a rule covers and when.
#include <set>

#include "shop.hpp"

namespace ducat::model::test {

TEST_CASE("fixed: it changes the buy price unless told otherwise") {
  CHECK(with_rule("type='fixed', factor=1.2").price("potion") == 1200);
  CHECK(with_rule("type='fixed', factor=1.2").payout("potion") == 500);
  CHECK(with_rule("type='fixed', factor=1.2, side='sell'").price("potion") == 1000);
  CHECK(with_rule("type='fixed', factor=1.2, side='both'").payout("potion") == 600);
}

TEST_CASE("a rule covers what any of its lists names, less its exceptions") {
  const auto doubled = [](const std::string& keys) {
    Shop shop = with_rule("type='fixed', factor=2, " + keys);
    return std::vector{shop.price("potion") == 2000, shop.price("elixir") == 4000,
                       shop.price("rope") == 1000};
  };
  CHECK(doubled("items=['elixir']") == std::vector{false, true, false});
  CHECK(doubled("families=['potions']") == std::vector{true, true, false});
  CHECK(doubled("items=['potion'], tags=['tools']") == std::vector{true, false, true});
  CHECK(doubled("except=['elixir']") == std::vector{true, false, true});
}

TEST_CASE("a weekend sale comes back every week") {
  Shop shop = with_rule(
      "type='fixed', factor=0.8, from=2026-01-10T00:00:00Z, until=2026-01-12T00:00:00Z, every='1w'");
  for (int week = 0; week < 3; ++week) {
    CHECK(shop.price("potion") == 1000);
    shop.wait(5 * day - 1);
    CHECK(shop.price("potion") == 1000);
    shop.wait(1);
    CHECK(shop.price("potion") == 800);
    shop.wait(2 * day - 1);
    CHECK(shop.price("potion") == 800);
    shop.wait(1);
  }
}

TEST_CASE("time: it compounds from the start or from its own date, fractions too") {
  Shop shop = with_rule("type='time', factor=1.1, period='2d', items=['potion'], max=2",
                        "late = { type='time', factor=0.5, from=2026-01-07T00:00:00Z, items=['rope'] }");
  shop.wait(day);
  CHECK(shop.payout("potion") == down(500 * std::sqrt(1.1)));
  CHECK(shop.price("rope") == 500);
  shop.wait(3 * day);
  CHECK(shop.price("rope") == 125);
  shop.wait(100 * day);
  CHECK(shop.price("potion") == 2000);
}

TEST_CASE("the clock never goes back, and a refused order moves it") {
  Shop shop = with_rule("type='time', factor=2");
  Command order = buy("ann", "moon");
  order.at = monday + day;
  CHECK(shop.run(order) == Code::unknown_item);
  order = buy("ann", "potion");
  order.at = monday;
  CHECK(shop.run(order) == 2000);
}

TEST_CASE("random: it takes one fair step a period, within its bounds") {
  Shop shop = with_rule("type='random', factor=2, min=0.125, max=8, scope='family'");
  CHECK(shop.price("potion") == 1000);
  int rises = 0;
  int falls = 0;
  int apart = 0;
  std::set<Money> seen;
  for (int period = 0; period < 2000; ++period) {
    const Money before = shop.price("potion").total;
    shop.wait(day - 1);
    REQUIRE(shop.price("potion") == before);
    shop.wait(1);
    const Money after = shop.price("potion").total;
    const bool rose = after == std::min<Money>(2 * before, 8000);
    REQUIRE((rose || after == std::max<Money>(before / 2, 125)));
    REQUIRE(shop.price("elixir") == 2 * after);
    ++(rose ? rises : falls);
    apart += shop.price("rope") == up(static_cast<double>(after) / 2) ? 0 : 1;
    seen.insert(after);
  }
  CHECK(std::abs(rises - falls) < 4 * std::sqrt(2000));
  CHECK(seen.size() == 7);
  CHECK(apart > 1000);
}

TEST_CASE("random: the seed, or else the rule's name, picks the path") {
  const auto path = [](const std::string& name, const std::string& seed) {
    Shop shop(plain(name + " = { type='random', factor=1.1" + seed + " }\n[markets.port]\n[markets.keep]"));
    std::vector<Money> prices;
    for (int period = 0; period < 40; ++period, shop.wait(day)) {
      REQUIRE(shop.price("potion", "", "keep") == prices.emplace_back(shop.price("potion").total));
    }
    return prices;
  };
  CHECK(path("a", ", seed=7") == path("b", ", seed=7"));
  CHECK(path("a", ", seed=7") != path("a", ", seed=8"));
  CHECK(path("a", "") != path("b", ""));
}

TEST_CASE("random: one long leap ends where daily steps do") {
  Shop leaping = with_rule("type='random', factor=1.2, min=0.5, max=2, period='1h'");
  Shop stepping = leaping.copy();
  for (int days = 0; days < 400; ++days) stepping.wait(day);
  leaping.wait(400 * day);
  for (const char* item : {"potion", "elixir", "rope"}) CHECK(leaping.price(item) == stepping.price(item));
}

}  // namespace ducat::model::test
