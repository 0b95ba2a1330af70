// A player's own undoing of a sale.
#include "shop.hpp"

namespace ducat::model::test {
namespace {

Shop pawn_shop(const std::string& more = "") {
  return Shop(R"(
    economy.start = 2026-01-05T00:00:00Z
    [items]
    sword = { price = 1000, family = "arms" }
    axe = { price = 800, family = "arms" }
    pelt = { sell_price = 12 }
    rope = { price = 50 }
    [rules]
    demand = { type = "demand", scope = "family", per_sell = 0.9 }
  )" + more);
}

}  // namespace

TEST_CASE("a buy-back costs what the goods fetched, and puts prices back") {
  Shop shop = pawn_shop();
  CHECK(shop.run(sell("ann", "pelt").id("junk")) == 12);
  CHECK(shop.run(buy_back("junk")) == 12);
  CHECK(shop.run(sell("ann", "sword", 3).id("a")) == 500 + 450 + 405);
  CHECK(shop.run(buy_back("a", 1)) == 405);
  CHECK(shop.price("axe") == up(800 * 0.81));
  CHECK(shop.run(buy_back("a", 1)).duplicate);
  CHECK(shop.run(buy_back("a", 4)) == Code::bad_quantity);
  Command rest = buy_back("a");
  rest.terms.wallet = 949;
  CHECK(shop.run(rest) == Code::cannot_afford);
  rest.terms.wallet = 950;
  CHECK(shop.run(rest) == 950);
  CHECK(shop.run(refund("a")).duplicate);
  CHECK(shop.run(buy("bob", "sword").modifier(0.5).quoted()) == 500);
  for (int cycle = 0; cycle < 100; ++cycle)
    shop.given({sell("ann", "sword", 20).id(std::to_string(cycle)), buy_back(std::to_string(cycle))});
  CHECK(shop.price("sword") == 1000);
  CHECK(shop.payout("sword") == 500);
}

TEST_CASE("a buy-back is refused once the seller's account has bought under its counters") {
  Shop shop = pawn_shop();
  shop.given({set_account("ann", "home"), set_account("alt", "home"), buy("ann", "axe"),
              sell("ann", "sword", 2).id("a"), buy("ann", "rope"), buy("friend", "axe")});
  CHECK(shop.copy().run(buy_back("a")) == 950);
  for (const Command& since :
       std::vector<Command>{buy("ann", "sword"), buy("alt", "axe").id("b"), set_account("ann", "away")}) {
    Shop later = shop.copy();
    later.given({since, buy("alt", "rope")});
    CHECK(later.copy().run(buy_back("a")) == Code::price_changed);
  }
  shop.given({buy("ann", "rope").id("c"), control(EventType::freeze, {"sword"})});
  CHECK(shop.run(buy_back("c")) == Code::unknown_order);
  CHECK(shop.run(buy_back("a")) == Code::frozen);
  shop.wait(2 * day);
  CHECK(shop.run(buy_back("a")) == Code::unknown_order);
}

TEST_CASE("no way through accounts gets a buy past that") {
  Shop shop = pawn_shop();
  shop.given({set_account("ann", "home"), login("old"), sell("ann", "sword", 2).id("a")});
  for (const std::vector<Command>& since : std::vector<std::vector<Command>>{
           {set_account("ann", "away"), buy("ann", "axe"), set_account("ann", "home")},
           {buy("alt", "axe"), set_account("alt", "home")}}) {
    Shop later = shop.copy();
    later.given(since);
    CHECK(later.copy().run(buy_back("a")) == Code::price_changed);
  }
  shop.given({set_account("old", "home"), set_account("new", "home")});
  CHECK(shop.run(buy_back("a")) == 950);
}

TEST_CASE("after any wait, a sale and its buy-back leave prices as if neither had happened") {
  for (const std::string keys :
       {"type='stock', target=200, restock=70, elasticity=-1",
        "type='stock', target=200, initial=20, restock=70, factor=0.99",
        "type='quota', counts='sell', quota=50, factor=0.99, min=0.1, max=2",
        "type='quota', mode='smooth', counts='sell', quota=50, factor=0.99, min=0.1, max=2"}) {
    for (const Span wait : {hour, day, 2 * day + hour, 5 * day}) {
      Shop quiet(plain("r = {" + keys + "}", "id_lifetime = '7d'"));
      Shop shop = quiet.copy();
      shop.given({sell("ann", "rope", 120).id("a")});
      shop.wait(wait);
      quiet.wait(wait);
      shop = shop.copy();
      shop.given({buy_back("a", 30), buy_back("a")});
      CHECK_MESSAGE(shop.price("rope") == quiet.price("rope"), keys, " after ", wait);
    }
  }
}

TEST_CASE("a buy-back minds the stock of a vendor who resells") {
  Shop shop(R"(items = { ore = { price = 100, sell_price = 10 }, sword = { price = 50 } }
    vendors.v = { buys = "all", resells = "1d", listings = [{ item = "ore", stock = 10, elasticity = -1 }] })");
  shop.given({sell("bob", "ore", 10).at("v"), sell("ann", "ore", 200).at("v").id("a"),
              buy("ann", "ore", 10).at("v")});
  CHECK(shop.run(buy_back("a")) == Code::price_changed);
  shop.given({sell("cat", "sword").plus("sword").at("v").id("b"), buy("bob", "sword").at("v")});
  CHECK(shop.run(buy_back("b")) == Code::limit_reached);
  CHECK(shop.run(buy_back("b", 1)) == 25);
}

TEST_CASE("a cart's buy-back needs a stock rule to have all its lines") {
  Shop shop = with_rule("type='stock', target=0");
  shop.given({sell("ann", "rope").plus("rope").id("a"), buy("bob", "rope")});
  CHECK(shop.run(buy_back("a")) == Code::limit_reached);
}

TEST_CASE("an order is undone in the currency that it was made in") {
  Shop shop(plain(""));
  shop.given({sell("ann", "rope").id("a"), buy("ann", "potion").id("b")});
  shop.reconfigure(plain("", "currency = 'gems'"));
  shop.given({buy("ann", "potion").id("c")});
  shop.reconfigure(plain("", "currency = 'shells'"));
  shop = shop.copy();
  CHECK(shop.bill(buy("ann", "potion").id("b")) == "gold:1000");
  CHECK(shop.bill(buy_back("a")) == "gold:250");
  CHECK(shop.bill(refund("b")) == "gold:1000");
  CHECK(shop.bill(refund("c")) == "gems:1000");
}

TEST_CASE("a buy-back restores the lots that its sale used, and takes away those that it left") {
  Shop shop = pawn_shop("boom = { type = 'fixed', side = 'sell', factor = 10 }");
  shop.given({buy("ann", "rope", 2)});
  CHECK(shop.run(sell("ann", "rope", 3).id("a")) == down(50 + 50 + 250 * 0.81));
  CHECK(shop.run(buy_back("a", 2)) == down(50 + 250 * 0.81));
  CHECK(shop.copy().run(sell("ann", "rope", 2)) == down(50 + 250 * 0.81));
  CHECK(shop.run(buy_back("a")) == 50);
  CHECK(shop.run(buy("bob", "rope").modifier(0.5).quoted()) == 25);
  CHECK(shop.run(sell("ann", "rope", 2)) == 100);
}

}  // namespace ducat::model::test
