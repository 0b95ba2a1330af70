// Limits that a player cannot dodge with another character, name or item.
#include "shop.hpp"

namespace ducat::model::test {

TEST_CASE("an account shares its characters' use, earlier use too, and none of it is freed") {
  Shop shop = with_rule("type='limit', per_account=true, units=10, period='1d'");
  const auto has_left = [&](const char* player, double units) {
    return shop.run(buy(player, "rope", units).quoted()).ok() &&
           shop.run(buy(player, "rope", units + 1).quoted()) == Code::limit_reached;
  };
  shop.given({buy("ann", "rope", 3), buy("alt", "rope", 2).id("a")});
  CHECK(has_left("ann", 7));
  shop.given({set_account("ann", "home"), set_account("alt", "home"), set_account("alt", "home"),
              set_account("new", "home")});
  CHECK(has_left("new", 5));
  CHECK(has_left("home", 10));
  shop.given({refund("a", 1), buy("alt", "rope", 3), forget("ann")});
  CHECK(has_left("new", 3));
  shop.given({set_account("alt", "away")});
  CHECK(has_left("new", 3));
  CHECK(has_left("alt", 6));
  CHECK(shop.engine.player(shop.asker("new").player)->counters.at(0).value == 7);
  CHECK(shop.engine.summary().players == 2);
  shop.wait(day);
  CHECK(has_left("new", 10));
}

TEST_CASE("an account's prices follow all its characters") {
  Shop shop = with_rule("type='demand', per_account=true, per_buy=1.1");
  shop.given({buy("ann", "potion"), set_account("ann", "home"), set_account("alt", "home")});
  CHECK(shop.run(buy("alt", "potion").plus("potion")) == 1100 + 1210);
  CHECK(shop.price("potion", "ann") == 1331);
  CHECK(shop.price("potion", "bob") == 1000);
}

TEST_CASE("a renamed player keeps all, and frees the old name") {
  Shop shop = with_rule("type='demand', per_player=true, per_buy=1.1");
  shop.given({buy("ann", "potion").id("a"), login("bob"), rename_player("ann", "anna")});
  CHECK(shop.price("potion", "anna") == 1100);
  CHECK(shop.price("potion", "ann") == 1000);
  CHECK(shop.run(buy("anna", "potion").id("a")).duplicate);
  CHECK(shop.run(rename_player("anna", "bob")) == Code::bad_argument);
  CHECK(shop.run(rename_player("anna", "")) == Code::bad_argument);
}

TEST_CASE("a limit in coins counts each line's total") {
  Shop shop = with_rule("type='limit', scope='all', side='sell', per_player=true, coins=2000");
  CHECK(shop.run(sell("ann", "potion", 3).plus("rope", 3)) == Code::limit_reached);
  CHECK(shop.run(sell("ann", "potion", 3).plus("rope").id("a")) == 1750);
  CHECK(shop.run(sell("ann", "potion")) == Code::limit_reached);
  CHECK(shop.run(buy("ann", "elixir", 5)) == 10'000);
  CHECK(shop.run(sell("ann", "potion").quality(0.5)) == 250);
  shop.given({refund("a", 2)});
  CHECK(shop.engine.offer_price(Side::sell, shop.item("rope"), shop.asker("ann")).quantity == 3);
  shop.given({sell("ann", "rope").paid(700)});
  CHECK(shop.run(sell("ann", "rope").quality(0.21)) == Code::limit_reached);
  CHECK(shop.run(sell("ann", "rope").quality(0.2)) == 50);
}

}  // namespace ducat::model::test
