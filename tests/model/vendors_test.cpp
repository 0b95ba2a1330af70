// Listings: their prices, bundles, costs, stock and times.
#include "shop.hpp"

namespace ducat::model::test {
namespace {

std::string with_vendors(const std::string& more, const std::string& settings = "") {
  return "[economy]\nstart = 2026-01-05T00:00:00Z\n" + settings + R"(
    [items]
    ink = { price = 20, sell_price = 9, min_price = 10, max_price = 30 }
    arrow = { price = 0.05 }
    helm = { price = 1000, family = "armour" }
    bar = { price = 40, tags = ["raw"] }
    pelt = { price = 30, for_sale = false }
    relic = {}
  )" + more;
}

std::string one_vendor(const std::string& listings, const std::string& more = "") {
  return with_vendors("[vendors.v]\nlistings = [" + listings + "]\n" + more);
}

Ask buy_at(const std::string& item, double quantity = 1) { return buy("ann", item, quantity).at("v"); }
Ask sell_at(const std::string& item, double quantity = 1) { return sell("ann", item, quantity).at("v"); }

}  // namespace

TEST_CASE("a vendor trades what it lists or buys, at its own prices and markup") {
  Shop shop(
      one_vendor("{ item = 'ink', price = 10, sell_price = false }, { item = 'helm' }, { item = 'relic', "
                 "sell_price = 77 }",
                 "markup = 1.5\nbuys = ['raw']\n[vendors.w]\nbuys = 'all'\n[markets.port]\nitems = "
                 "['arrow']\n[markets.keep]"));
  CHECK(shop.run(sell_at("helm")) == 500);
  CHECK(shop.run(buy_at("helm")) == 1500);
  CHECK(shop.run(buy_at("ink", 3)) == 45);
  CHECK(shop.run(sell_at("relic")) == 77);
  CHECK(shop.run(sell_at("bar")) == 20);
  CHECK(shop.run(sell("ann", "pelt").at("w")) == 15);
  for (const Ask& refused :
       {sell_at("ink"), buy_at("bar"), buy_at("relic"), sell_at("pelt"), sell("ann", "relic").at("w")})
    CHECK(shop.run(refused) == Code::not_traded);
  CHECK(shop.run(buy_at("ink").at("nobody")) == Code::unknown_vendor);
  CHECK(shop.run(buy_at("ink").in("keep")) == Code::unknown_vendor);
  CHECK(shop.run(buy_at("ink").in("port")) == 15);
}

TEST_CASE("an item's bounds scale with the listing's price, and a rule can name vendors") {
  Shop shop(one_vendor("{ item = 'ink', price = 100 }", R"([vendors.w]
    listings = [{ item = 'ink', price = 200 }]
    [rules]
    dear = { type = 'fixed', factor = 10, vendors = ['v'] }
    rush = { type = 'demand', per_buy = 1.1, vendors = ['w'] })"));
  CHECK(shop.run(buy_at("ink")) == 100 * 30 / 20);
  CHECK(shop.run(buy("ann", "ink", 2).at("w")) == 200 + 220);
  CHECK(shop.price("ink") == 20);
}

TEST_CASE("bundles are whole, and a flat line rounds each") {
  Shop shop(one_vendor("{ item = 'arrow', price = 10.2, bundle = 200 }, { item = 'bar', bundle = 5 }",
                       "[rules.r]\ntype = 'demand'\nitems = ['bar']\nper_buy = 1.01"));
  CHECK(shop.run(buy_at("arrow", 150)) == Code::bad_quantity);
  CHECK(shop.run(buy_at("arrow")) == Code::bad_quantity);
  CHECK(shop.run(buy_at("arrow", 600)) == 31);
  CHECK(shop.run(buy_at("arrow", 600).flat()) == 33);
  CHECK(shop.run(sell_at("arrow", 41)) == 1);
  CHECK(shop.run(buy_at("bar", 50).flat()) == Code::too_many);
  CHECK(shop.run(buy_at("bar", 10).flat()) == 2 * up(series(40, 1.01, 5)));
  CHECK(shop.wares("v").at("bar").buy.price.total == up(series(40 * std::pow(1.01, 10), 1.01, 5)));
}

TEST_CASE("costs come with each bundle, and go back with whole ones") {
  Shop shop(
      one_vendor("{ item = 'helm', price = 100, cost = { badge = 3, bar = 2 } }, { item = 'relic', bundle = "
                 "2, cost = { bar = 5 } }",
                 "[rules.r]\ntype = 'fixed'\nfactor = 2"));
  const Ask cart = buy_at("helm").plus("relic", 6).id("a");
  CHECK(shop.bill(cart) == "gold:200 badge:3 bar:17");
  CHECK(shop.bill(cart) == "gold:200 badge:3 bar:17");
  CHECK(shop.bill(refund("a", 3)) == "gold:0 bar:5");
  CHECK(shop.bill(refund("a", 3)) == "gold:0 bar:5");
  CHECK(shop.bill(refund("a")) == "gold:200 badge:3 bar:12");
  CHECK(shop.bill(buy_at("helm")) == "gold:200 badge:3 bar:2");
  CHECK(shop.bill(sell_at("helm")) == "gold:500");  // no lot was left
  CHECK(shop.run(buy_at("helm")) == 200);           // and none is met
  const Ware ware = shop.wares("v").at("helm");
  REQUIRE(ware.cost_count == 2);
  CHECK((!ware.costs[0].is_item && ware.costs[1].is_item));
}

TEST_CASE("a line picks a listing by name, and one that leaves doubt is refused") {
  Shop shop(one_vendor(
      "{ item = 'helm', listing = 'a', price = 600 }, { item = 'helm', listing = 'b', price = 700 },"
      "{ item = 'ink', listing = 'a', price = 12 }, { item = 'bar', listing = 'b', price = 50 }, { item = "
      "'bar' }"));
  CHECK(shop.run(buy_at("helm")) == Code::not_traded);
  CHECK(shop.run(buy_at("helm").listing("b").id("x")) == 700);
  CHECK(shop.run(buy_at("helm").listing("a").id("x")) == Code::id_conflict);
  CHECK(shop.run(sell_at("helm")) == 500);
  CHECK(shop.run(buy_at("ink")) == 12);
  CHECK(shop.run(buy_at("bar")) == 40);
  for (const char* const name : {"b", "c"}) CHECK(shop.run(buy_at("ink").listing(name)) == Code::not_traded);
}

TEST_CASE("a cart may mix currencies, and each has its own lots") {
  Shop shop(
      one_vendor("{ item = 'helm', price = 3, sell_price = 5, currency = 'token' }, { item = 'ink' },"
                 "{ item = 'bar', price = 2, currency = 'token' }"));
  const Ask cart = buy_at("ink", 2).plus("helm").plus("bar", 2);
  CHECK(shop.run(cart.limit(1000)) == Code::mixed_currency);
  CHECK(shop.run(cart.line_limit(3)) == Code::price_changed);
  const Receipt receipt = shop.engine.run(cart.line_limit(4).id("a")).value();
  CHECK(receipt.total == 40);
  CHECK(std::vector(receipt.bill.lines.begin(), receipt.bill.lines.end()) == std::vector<Money>{40, 3, 4});
  CHECK(shop.bill(cart.id("a")) == "gold:40 token:7");
  CHECK(shop.payout("helm") == 500);
  CHECK(shop.run(sell_at("helm", 2)) == 3 + 5);
  CHECK(shop.run(sell_at("bar")) == Code::not_traded);
}

TEST_CASE("lots last through a new vendor, but not through a new best price") {
  const std::string cheap = "{ item = 'relic', price = 10, sell_price = 15 }";
  Shop shop(one_vendor(cheap));
  shop.given({buy_at("relic", 2)});
  shop.reconfigure(one_vendor(cheap, "[vendors.w]\nlistings = [{ item = 'relic', price = 20 }]"));
  CHECK(shop.run(sell_at("relic")) == 10);
  shop.reconfigure(one_vendor("{ item = 'relic', price = 1000, sell_price = 500 }"));
  CHECK(shop.run(sell_at("relic")) == 500);
}

TEST_CASE("a pin holds both sides at vendors, in the item's own currency") {
  Shop shop(
      one_vendor("{ item = 'relic', price = 100, sell_price = 60 }, { item = 'relic', listing = 't', price = "
                 "3, currency = 'token' }"));
  shop.given({control(EventType::pin, {"relic"}, {.buy = 10})});
  CHECK(shop.run(buy_at("relic")) == 10);
  CHECK(shop.run(sell_at("relic")) == 10);
  CHECK(shop.run(buy_at("relic").listing("t")) == 3);
}

TEST_CASE("stock returns on a timer that the first buy starts") {
  Shop shop(one_vendor(
      "{ item = 'bar', stock = 10, restock = 3, restock_every = '1h' }, { item = 'helm', stock = 1 }"));
  const auto left = [&] { return shop.wares("v").at("bar").buy.left; };
  shop.wait(20 * minute);
  CHECK(shop.run(buy_at("bar", 6).plus("bar", 5)) == Code::limit_reached);
  shop.given({buy_at("bar", 4), buy_at("helm").id("h")});
  shop.wait(30 * minute);
  shop.given({buy_at("bar", 4), sell_at("bar", 9)});
  CHECK(shop.wares("v").at("bar").buy.more_at == to_instant(monday + 80 * minute));
  shop.wait(30 * minute - 1);
  CHECK(left() == 2);
  shop.wait(1 + hour);
  CHECK(left() == 8);
  shop.reconfigure(
      one_vendor("{ item = 'bar', stock = 20, restock_every = '1h' }, { item = 'helm', stock = 1 }"));
  CHECK(left() == 8);
  shop.wait(day);
  CHECK(left() == 20);
  CHECK(!shop.wares("v").at("bar").buy.more_at);
  CHECK(shop.run(set_stock("v", "bar", 21)) == Code::bad_quantity);
  shop.given({set_stock("v", "bar", 1), buy_at("bar", 5).paid(9)});
  CHECK(left() == 0);
  CHECK(shop.run(buy_at("helm")) == Code::limit_reached);
  shop.given({refund("h"), buy_at("helm")});
}

TEST_CASE("a stock drives its listing's price") {
  Shop shop(
      one_vendor("{ item = 'helm', stock = 10, factor = 0.5, per = 4, max = 2.5 }, { item = 'bar', stock = "
                 "16, elasticity = -0.5 }"));
  CHECK(shop.run(buy_at("helm", 4)) == up(series(1000, std::pow(2, 0.25), 4)));
  CHECK(shop.run(sell_at("helm").quoted()) == 1000);
  shop.given({buy_at("helm", 5), set_stock("v", "bar", 4)});
  CHECK(shop.run(buy_at("helm")) == 2500);
  CHECK(shop.run(buy_at("bar", 2)) == up(80 + 40 * std::sqrt(16 / 3.0)));
}

TEST_CASE("a vendor resells what players bring, for a time") {
  Shop shop(one_vendor("{ item = 'helm', stock = 1 }", "buys = 'all'\nresells = '1h'\nmarkup = 2"));
  CHECK(shop.run(buy_at("pelt")) == Code::not_traded);
  shop.given({sell_at("pelt", 3).id("p"), sell_at("helm", 2)});
  CHECK(shop.wares("v").at("pelt").buy.left == 3);
  CHECK(shop.run(buy_at("pelt", 4)) == Code::limit_reached);
  CHECK(shop.run(buy("bob", "pelt", 2).at("v")) == 120);
  CHECK(shop.run(buy_back("p")) == Code::limit_reached);
  shop.given({buy_at("helm")});
  CHECK(shop.wares("v").at("helm").buy.left == 2);
  shop.wait(hour);
  CHECK(shop.wares("v").size() == 1);
  CHECK(shop.wares("v").at("helm").buy.left == 1);
}

TEST_CASE("a vendor sells goods that it does not list, without a stock") {
  Shop shop(
      one_vendor("{ item = 'helm', price = false }, { item = 'ink', listing = 'old', price = 7, stock = 1 }",
                 "sells = 'all'\nmarkup = 2\n[vendors.w]\nsells = ['raw']"));
  CHECK(shop.run(buy_at("bar", 1000)) == 1000 * 40 * 2);
  CHECK(shop.run(sell_at("bar")) == Code::not_traded);
  CHECK(shop.run(buy_at("pelt")) == Code::not_traded);
  CHECK(shop.run(buy_at("helm")) == Code::not_traded);
  CHECK(shop.run(buy_at("ink")) == 7 * 2);
  CHECK(shop.run(buy_at("ink")) == Code::limit_reached);
  CHECK(shop.wares("v").size() == 4);
  CHECK(shop.wares("v").at("bar").buy.price.total == 40 * 2);
  CHECK(!shop.wares("v").at("bar").buy.left);
  CHECK(shop.run(buy("ann", "bar").at("w")) == 40);
  CHECK(shop.run(buy("ann", "ink").at("w")) == Code::not_traded);
  CHECK(shop.wares("w").size() == 1);
}

TEST_CASE("a listing is open to its segment, on its dates and by chance") {
  Shop shop(
      one_vendor("{ item = 'helm', for_segment = 'rich' }, { item = 'bar', chance = 0.3 },"
                 "{ item = 'ink', from = 2026-01-10, until = 2026-01-12, every = '1w' }",
                 "[segments.rich]\nat_least.gold = 5"));
  CHECK(shop.run(buy_at("helm")) == Code::not_traded);
  shop.given({buy_at("helm").paid(1), set_stat("ann", "gold", 5), buy_at("helm")});
  CHECK(!shop.wares("v", "bob").contains("helm"));
  int open = 0;
  for (int days = 0; days < 1000; ++days, shop.wait(hour)) {
    const bool is_open = shop.wares("v").contains("bar");
    open += is_open ? 1 : 0;
    shop.wait(23 * hour);
    REQUIRE(shop.run(buy_at("bar")).ok() == is_open);
    REQUIRE(shop.run(buy_at("ink")).ok() == (days % 7 >= 5));
  }
  CHECK(std::abs(open - 300) < 4 * std::sqrt(1000 * 0.3 * 0.7));
}

TEST_CASE("what a closed listing would buy goes for the item's sell price, but never in another currency") {
  Shop shop(
      one_vendor("{ item = 'helm', sell_price = 900, from = 2027-01-01 },"
                 "{ item = 'bar', sell_price = 2, currency = 'token', from = 2027-01-01 }",
                 "buys = 'all'"));
  CHECK(shop.run(sell_at("helm")) == 500);
  CHECK(shop.run(sell_at("bar")) == Code::not_traded);
}

TEST_CASE("a line's own base price is moved in proportion, and guarded as quality") {
  Shop shop(one_vendor("{ item = 'helm', price = 4000 }, { item = 'relic', price = 0 }",
                       "[vendors.w]\nlistings = [{ item = 'helm', sell_price = 10 }]\n"
                       "[rules.boom]\ntype = 'fixed'\nside = 'both'\nfactor = 3\nfrom = 2026-01-06"));
  CHECK(shop.run(buy_at("helm").base_price(250).id("a")) == 250);
  CHECK(shop.run(buy_at("helm").base_price(251).id("a")) == Code::id_conflict);
  CHECK(shop.run(buy_at("helm").base_price(250).id("a")).duplicate);
  CHECK(shop.run(buy_at("relic").base_price(5)) == Code::bad_argument);
  CHECK(shop.run(buy_at("helm").base_price(-1)) == Code::bad_argument);
  shop.wait(day);
  CHECK(shop.run(buy("ann", "helm").base_price(70).quality(0.5).quoted()) == 105);
  CHECK(shop.run(sell("ann", "helm").base_price(125).at("w")) == 250);
  CHECK(shop.run(sell("ann", "helm").base_price(125).at("w")) == 375);
}

TEST_CASE("a wallet that is too small is told from a price that moved") {
  Shop shop(one_vendor("{ item = 'helm' }"));
  CHECK(shop.run(buy_at("helm").limit(999).wallet(5)) == Code::price_changed);
  CHECK(shop.run(buy_at("helm").limit(1000).wallet(999)) == Code::cannot_afford);
  CHECK(shop.run(buy_at("helm").wallet(1000).id("a")) == 1000);
  CHECK(shop.run(buy_at("helm").wallet(0).id("a")).duplicate);
}

TEST_CASE("a window shows the change over the last day, whatever moved the price") {
  Shop shop(one_vendor("{ item = 'helm', price = 300 }, { item = 'bar' }", R"([rules]
    always = { type = 'fixed', factor = 0.5 }
    rush = { type = 'demand', items = ['helm'], per_buy = 1.1 }
    sale = { type = 'fixed', items = ['bar'], factor = 0.8, from = 2026-01-07 })"));
  const auto change = [&](const char* item) { return shop.wares("v").at(item).buy.change; };
  const auto pass = [&](int hours) {
    for (int i = 0; i < 6 * hours; ++i) shop.wait(10 * minute);
  };
  CHECK(change("helm") == 0);
  shop.given({buy("ann", "helm", 2)});
  pass(23);
  CHECK(change("helm") == doctest::Approx(0.21));
  CHECK(shop.copy().wares("v").at("helm").sell.change == doctest::Approx(0.21));
  pass(5);
  CHECK(change("helm") == 0);
  pass(30);
  CHECK(change("bar") == doctest::Approx(-0.2));
  shop.wait(2 * day);
  CHECK(change("bar") == 0);
}

TEST_CASE("a line's own base price is one amount at all vendors, even where the item has no price") {
  for (const std::string item : {"{}", "{ price = 7, currency = 'gems' }"}) {
    Shop shop("items.gem = " + item + R"(
      vendors.v.listings = [{ item = "gem", price = 100, sell_price = 50, currency = "gold" }]
      vendors.w.listings = [{ item = "gem", price = false, sell_price = 5, currency = "gold" }]
      rules.boom = { type = "fixed", side = "sell", factor = 3 })");
    CHECK(shop.run(buy("ann", "gem").at("v").base_price(1000)) == 1000);
    CHECK(shop.run(sell("ann", "gem").at("w").base_price(500)) == 1000);
  }
}

TEST_CASE("a line that names no listing does not slip past the named ones") {
  Shop shop(R"(items.ore.price = 100
    [vendors.v]
    buys = "all"
    resells = "1d"
    listings = [{ item = "ore", listing = "a", price = 900, sell_price = false },
                { item = "ore", listing = "b", price = 800, sell_price = false }])");
  CHECK(shop.run(sell("ann", "ore").at("v")) == Code::not_traded);
  CHECK(shop.run(buy("ann", "ore").at("v")) == Code::not_traded);
}

TEST_CASE("a pin without a price never moves a vendor's") {
  Shop shop(R"(items = { gem.price = 100, ore.price = 10 }
    vendors.v.listings = [{ item = "gem", price = 1000 }, { item = "ore" }])");
  CHECK(shop.run(control(EventType::pin, {"gem"})) == Code::bad_argument);
  shop.given({control(EventType::pin, {"ore"}), control(EventType::pin, {"gem"}, {.buy = 70})});
  CHECK(shop.run(buy("ann", "gem").plus("ore").at("v")) == 80);
}

}  // namespace ducat::model::test
