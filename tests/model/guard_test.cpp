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

/// From its 200th day, both prices are four times as high.
std::string booming(const std::string& keys = "") {
  return "[rules]\nboom = { type='fixed', side='both', factor=4, from=2026-07-24T00:00:00Z "
         "}\n[items.gem]\nprice=100\n" +
         keys;
}

}  // namespace

TEST_CASE("the shop pays no more than it charged, however long the players wait") {
  Shop shop(booming());
  shop.given({buy("ann", "gem", 10)});
  const EventNumber bought = shop.engine.last_event();
  CHECK(shop.run(sell("looter", "gem", 100)) == 100 * 50);
  shop.wait(300 * day);
  const Explanation why = shop.explain(Side::sell, "gem");
  CHECK(why.guard == Hold::resale_window);
  CHECK(why.guard_event == bought);
  CHECK(why.guard_units == 10);
  CHECK(shop.run(sell("bob", "gem", 4)) == 4 * 100);
  CHECK(shop.explain(Side::sell, "gem").guard_units == 6);
  CHECK(shop.run(sell("bob", "gem", 4).plus("gem", 4)) == 6 * 100 + 2 * 200);
  CHECK(shop.payout("gem") == 200);
  const std::vector<GuardedItem> held = shop.engine.guarded_items();
  REQUIRE(held.size() == 1);
  CHECK(held[0].side == Side::sell);
  CHECK(held[0].lines == 3);
  CHECK(held[0].coins == 10 * (200 - 100));
}

TEST_CASE("a stated window keeps a lot through its own window and the next") {
  Shop shop = pumpable("min_sell_price=150\nresale_window='1d'");
  shop.wait(day - 1);
  shop.given({buy("ann", "potion")});
  shop.wait(day);
  CHECK(shop.payout("potion") == 100);
  shop.wait(1);
  CHECK(shop.payout("potion") == 150);
}

TEST_CASE("the shop charges no less than it paid, for as many units and about an hour") {
  Shop shop("[items.gem]\nprice=100\nsell_price=80");
  shop.given({sell("ann", "gem", 3).modifier(2)});
  CHECK(shop.run(buy("bob", "gem", 2)) == 2 * 160);
  CHECK(shop.engine.activity().guarded_lines == 1);
  shop.wait(2 * hour - 1);
  CHECK(shop.run(buy("bob", "gem", 3).quoted()) == 160 + 2 * 100);
  shop.wait(1);
  CHECK(shop.price("gem") == 100);
}

TEST_CASE("one cheap unit holds one unit, and stops a flat line or an offer there") {
  Shop shop("[items.gem]\nprice=100\nsell_price=80");
  shop.given({buy("ann", "gem", 3).modifier(0.5)});
  CHECK(shop.run(sell("bob", "gem", 4).flat()) == Code::too_many);
  CHECK(shop.run(sell("bob", "gem", 3).flat().quoted()) == 3 * 50);
  const OfferPrice offered = shop.engine.offer_price(Side::sell, shop.item("gem"), {});
  CHECK(offered.unit == 50);
  CHECK(offered.quantity == 3);
  CHECK(shop.take(Side::sell, "bob", {shop.item("gem"), 2, 1, offered.unit}) == 2 * 50);
  CHECK(shop.run(sell("bob", "gem", 1000)) == 50 + 999 * 80);
}

TEST_CASE("a lot at the rules' own price stops no flat line, and is used up") {
  Shop shop("[items.gem]\nprice=100\nsell_price=100");
  shop.given({buy("ann", "gem", 3)});
  CHECK(shop.run(sell("bob", "gem", 1000).flat()) == 1000 * 100);
  CHECK(shop.run(sell("bob", "gem").modifier(2)) == 200);
  CHECK(shop.engine.guarded_items().empty());
}

TEST_CASE("lots are measured in units times quality") {
  Shop shop("[items.gem]\nprice=100\nsell_price=80");
  shop.given({buy("ann", "gem").quality(10).modifier(0.5)});
  CHECK(shop.run(sell("bob", "gem", 5).quality(0.1)) == 25);
  // 9.5 of the lot are left.
  CHECK(shop.run(sell("ann", "gem").quality(10).quoted()) == 475 + 40);
  const OfferPrice offered = shop.engine.offer_price(Side::sell, shop.item("gem"), {.quality = 10});
  CHECK(offered.quantity == 1);
  CHECK(shop.take(Side::sell, "ann", {shop.item("gem"), 1, 9, offered.unit}) == Code::price_changed);
  CHECK(shop.take(Side::sell, "ann", {shop.item("gem"), 1, 10, offered.unit}) == 475 + 40);
  CHECK(shop.payout("gem") == 80);
}

TEST_CASE("a price of 0 is never raised, and what was free is never paid for") {
  Shop shop("[items.water]\nprice=0\nsell_price=5");
  CHECK(shop.run(sell("ann", "water", 4)) == 20);
  CHECK(shop.run(buy("ann", "water", 3)) == 0);
  CHECK(shop.run(sell("ann", "water", 4)) == 5);
}

TEST_CASE("a seventh price merges the two neighbours that lose least, at the lower price") {
  Shop shop("[economy]\nmodifier_range=[0, 10]\n[items.gem]\nprice=100");
  // Moving three units from 51 to 50 loses 3, and any other pair more.
  for (const double modifier : {0.1, 0.9, 0.5, 0.3, 0.7, 0.2})
    shop.given({buy("ann", "gem").modifier(modifier)});
  shop.given({buy("ann", "gem", 3).modifier(0.51)});
  CHECK(shop.run(sell("ann", "gem", 9).modifier(10)) == 10 + 20 + 30 + 4 * 50 + 70 + 90);
}

TEST_CASE("a long line leaves a lot for each band of prices") {
  Shop shop(
      "[economy]\nmodifier_range=[1, 1000]\n[items.gem]\nprice=100\n[rules]\nr={ type='ladder', "
      "curve='linear' }");
  // They cost 100, 200, ... 800, and a band is a quarter of that range.
  shop.given({buy("ann", "gem", 8)});
  CHECK(shop.run(sell("ann", "gem", 8).modifier(1000)) == 2 * (100 + 300 + 500 + 700));
}

TEST_CASE("a haul pays only where the scope is the market, and lots follow a change of scope") {
  const std::string towns =
      "\n[markets.port]\n[markets.keep]\n[rules]\ndear={ type='fixed', side='both', factor=4, "
      "markets=['keep'] }";
  const std::string by_world = "[items.gem]\nprice=100" + towns;
  const std::string by_market = "[items.gem]\nprice=100\nresale_scope='market'" + towns;
  Shop shop(by_market);
  shop.given({buy("ann", "gem", 5)});
  CHECK(shop.payout("gem", "", "keep") == 200);
  CHECK(shop.engine.preview(config_from("[economy]\nstart=2026-01-05T00:00:00Z\n" + by_world))->size() == 1);
  shop.reconfigure(by_world);
  CHECK(shop.run(sell("ann", "gem", 6).in("keep").quoted()) == 5 * 100 + 200);
  shop.reconfigure(by_market);
  CHECK(shop.payout("gem", "", "keep") == 200);
}

TEST_CASE("lots that hold go on under another window") {
  Shop shop(booming("resale_window='1h'"));
  shop.given({buy("ann", "gem")});
  shop.reconfigure(booming());
  shop.wait(300 * day);
  CHECK(shop.payout("gem") == 100);
  shop.reconfigure(booming("resale_window='1d'"));
  CHECK(shop.payout("gem") == 100);
  shop.wait(2 * day);
  CHECK(shop.payout("gem") == 200);
}

TEST_CASE(
    "sales, quotas and ageing gear reach their prices where players sell a hundred times what they buy") {
  const std::string rules = R"(
[items]
sword = { price = 9000, family = "arms" }
ore = { price = 30 }
[rules]
sale = { type = "fixed", families = ["arms"], factor = 0.85, from = 2026-01-10T00:00:00Z, until = 2026-01-12T00:00:00Z, every = "1w" }
old_gear = { type = "time", families = ["arms"], factor = 0.98, period = "1w", min = 0.4 }
sales = { type = "quota", items = ["ore"], quota = 30, factor = 1.002, min = 0.2, max = 3 }
)";
  Shop guarded(rules);
  Shop free("[economy]\nresale_window='0s'\n" + rules);
  for (int hours = 0; hours < 50 * 7 * 24; hours += 3) {
    for (const char* item : {"sword", "ore"}) {
      for (const Command& order : std::vector<Command>{sell("ann", item, 100), buy("bob", item)})
        REQUIRE(guarded.run(order) == free.run(order));
    }
    for (Shop* shop : {&guarded, &free}) shop->wait(3 * hour);
  }
  CHECK(guarded.price("sword") == 9000 * 4 / 10);
  CHECK(guarded.price("ore") == 30 / 5);
}

TEST_CASE("lots wait for an item that is out of the file for a year") {
  const std::string mount = "[items.mount]\nprice=15\nsell_price=60";
  Shop shop(mount);
  shop.given({buy("ann", "mount", 100)});
  for (int month = 1; month <= 12; ++month) {
    shop.reconfigure("[items.rope]\nprice=" + std::to_string(month));
    shop.wait(31 * day);
  }
  shop.engine = shop.engine.clone();
  shop.reconfigure(mount);
  CHECK(shop.run(sell("ann", "mount", 101)) == 100 * 15 + 60);
}

TEST_CASE("a bound order is not guarded and leaves no lot, and a paid one does") {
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
