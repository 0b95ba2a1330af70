#include <map>

#include "shop.hpp"

namespace ducat::model::test {
namespace {

Money potion_at(double exponent) { return up(1000 * std::pow(1.1, exponent)); }

Shop with_quota(const std::string& keys, const std::string& more = "") {
  return with_rule("type='quota', factor=1.1, " + keys, more);
}

}  // namespace

TEST_CASE("quota: reset starts each period afresh") {
  Shop shop = with_quota("quota=4, mode='reset', period='6h'");
  CHECK(shop.run(buy("ann", "potion", 7)) == up(series(1000 * std::pow(1.1, -4), 1.1, 7)));
  shop.wait(6 * hour - 1);
  CHECK(shop.price("potion") == potion_at(3));
  shop.wait(1);
  CHECK(shop.price("potion") == potion_at(-4));
}

TEST_CASE("quota: carry keeps the excess, also of a counter that nobody touched") {
  Shop shop = with_quota("quota=4");
  shop.given({buy("ann", "potion", 15)});
  shop.wait(2 * day);
  CHECK(shop.price("potion") == potion_at(15 - 3 * 4));
  CHECK(shop.price("rope") == up(500 * std::pow(1.1, -3 * 4)));
}

TEST_CASE("quota: bounds hold what is carried, but not a period's units") {
  Shop shop = with_rule("type='quota', factor=2, quota=1, min=0.25, max=8");
  shop.wait(100 * day);
  CHECK(shop.run(buy("ann", "potion", 4)) == 250 + 250 + 500 + 1000);
  shop.given({buy("ann", "potion", 50)});
  CHECK(shop.price("potion") == 8000);
  shop.wait(day);
  CHECK(shop.price("potion") == 4000);
}

TEST_CASE("quota: smooth drains continuously and stops at its bounds") {
  Shop shop = with_quota("quota=4, mode='smooth', min=0.5");
  CHECK(shop.run(buy("ann", "potion", 5)) == up(series(1000, 1.1, 5)));
  shop.wait(9 * hour);
  CHECK(shop.price("potion") == potion_at(5 - 1.5));
  shop.wait(100 * day);
  CHECK(shop.run(buy("ann", "potion", 2)) == 500 + 550);
}

TEST_CASE("quota: it can count sales to the shop instead") {
  Shop shop = with_rule("type='quota', factor=0.9, quota=0, counts='sell'");
  CHECK(shop.run(buy("ann", "potion", 3)) == 3000);
  CHECK(shop.run(sell("ann", "potion", 3)) == 500 + 450 + 405);
}

TEST_CASE("quota: per head of a segment, at each instant") {
  Shop shop = with_quota("quota=8, mode='smooth', per_players=2, segment='on'", "[segments.on]\nonline=true");
  shop.given({login("ann")});
  shop.wait(6 * hour);
  shop.given({login("bob"), login("cyd")});
  shop.wait(6 * hour);
  CHECK(shop.price("potion") == potion_at(-(4 + 12) / 4.0));
}

TEST_CASE("quota: a relative one counts units as shares of the quota at their time") {
  Shop shop = with_quota("quota=1, mode='reset', relative=true, per_players=10, segment='crowd'",
                         "[segments.crowd]\nreported=true");
  shop.given({report("crowd", 200), buy("ann", "potion", 10), report("crowd", 2), buy("ann", "potion", 3)});
  CHECK(shop.price("potion") == potion_at(10 / 20.0 + 3 - 1));
}

TEST_CASE("quota: an event changes it from then on") {
  Shop shop = with_quota("quota=4");
  shop.wait(day + hour);
  shop.given({set_quota("r", 1)});
  shop.wait(day);
  CHECK(shop.price("potion") == potion_at(-4 - 1 - 1));
  CHECK_FALSE(shop.run(set_quota("nothing", 1)).ok());
}

TEST_CASE("quota: a new player's counter has drained since the start") {
  Shop shop = with_quota("quota=2, per_player=true");
  shop.wait(3 * day);
  CHECK(shop.run(buy("ann", "potion")) == potion_at(-8));
  CHECK(shop.price("potion", "ann") == potion_at(-7));
  CHECK(shop.price("potion", "bob") == potion_at(-8));
}

TEST_CASE("quota: periods end at the anchor's hour") {
  Shop shop(plain("r = { type='quota', factor=1.1, quota=1 }", "period_anchor = 2030-06-01T04:00:00+01:00"));
  shop.wait(3 * hour - 1);
  CHECK(shop.price("potion") == potion_at(-1));
  shop.wait(1);
  CHECK(shop.price("potion") == potion_at(-2));
}

TEST_CASE("quota: each period with sales is reported against the quota at its end") {
  Shop shop(plain("r = { type='quota', factor=1.1, quota=4, mode='reset' }"), {.journal = true});
  shop.given({buy("ann", "potion", 3), buy("bob", "potion", 2), buy("ann", "rope"), sell("ann", "rope")});
  shop.wait(day);
  shop.given({buy("ann", "potion", 9).id("a"), refund("a", 2), set_quota("r", 6)});
  shop.wait(day);
  shop.given({buy("ann", "elixir"), set_quota("r", 50)});
  while (shop.engine.report_periods(1)) continue;
  Batch batch;
  shop.engine.take_batch(batch);

  using Report = std::map<std::pair<Time, ItemId>, std::pair<double, double>>;
  Report reported;
  for (const QuotaPeriodRow& row : batch.quota_periods) {
    CHECK(row.ends == row.starts + day);
    CHECK(row.rule == shop.engine.find(Kind::rule, "r"));
    if (row.sold > 0) reported[{row.starts, row.item}] = {row.sold, row.quota};
  }
  CHECK(reported == Report{{{monday, shop.item("potion")}, {5, 4}},
                           {{monday, shop.item("rope")}, {1, 4}},
                           {{monday + day, shop.item("potion")}, {7, 6}}});
}

}  // namespace ducat::model::test
