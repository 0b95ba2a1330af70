// Markets, spill and standing.
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// From the port, the keep is 10 away by the ford and the mine 20. Nothing leaves the mine or reaches the
/// isle.
Shop with_towns(const std::string& keys) {
  return Shop(R"(routes = [
    { from='port', to='keep', cost=25 }, { from='port', to='ford', cost=4 }, { from='ford', to='keep', cost=6 },
    { from='keep', to='mine', cost=10, one_way=true }, { from='port', to='far', cost=100 }]
    [places.ford]
    [markets]
    port = { influence_per_coin=0.01 }
    keep = {}
    mine = { families=['potions'], except=['elixir'] }
    far = {}
    isle = {}
  )" + plain("r = { " + keys + " }"));
}

/// The awards of the groups a, b and c, after they gain these points in turn.
std::vector<Money> awards_for(const std::string& keys, const std::vector<double>& points) {
  Shop shop = with_rule("type='standing', awards=[8, 4, 2], add=-1" + keys);
  const std::string groups[] = {"a", "b", "c", "d"};
  for (std::size_t i = 0; i < points.size(); ++i) {
    shop.given({join(groups[i], groups[i]), influence(groups[i], points[i])});
  }
  std::vector<Money> awards(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) awards[i] = 1000 - shop.price("potion", groups[i]).total;
  return awards;
}

}  // namespace

TEST_CASE("each market has its own counters and goods, and the first is the default") {
  Shop shop = with_towns("type='demand', per_buy=2");
  shop.given({buy("ann", "potion")});
  CHECK(shop.price("potion", "", "port") == 2000);
  CHECK(shop.price("potion", "", "mine") == 1000);
  CHECK(shop.price("elixir", "", "mine") == Code::not_traded);
  CHECK(shop.payout("rope", "", "mine") == Code::not_traded);
  CHECK(shop.price("potion", "", "ford") == Code::unknown_market);
  CHECK(shop.run(influence("red", 1, "main")) == Code::unknown_market);
}

TEST_CASE("each market may have its own guard") {
  Shop shop(
      "[items.potion]\nprice=100\nsell_price=90\nresale_scope='market'\n[markets.port]\n[markets.keep]");
  shop.given({buy("ann", "potion").modifier(0.5)});
  CHECK(shop.payout("potion", "", "port") == 50);
  CHECK(shop.payout("potion", "", "keep") == 90);
}

TEST_CASE("a global rule shares its counters among the markets that it lists") {
  Shop shop = with_towns("type='demand', per_buy=2, global=true, markets=['port', 'isle']");
  shop.given({buy("ann", "potion"), buy("ann", "potion", 5).in("keep")});
  CHECK(shop.price("potion", "", "isle") == 2000);
  CHECK(shop.price("potion", "", "keep") == 1000);
}

TEST_CASE("spill fades with the cheapest route, and a refund takes it back") {
  Shop shop = with_towns("type='demand', per_buy=2, per_sell=0.5, spill=0.5, spill_half_cost=10");
  shop.given({buy("ann", "potion", 8).id("a")});
  CHECK(shop.price("potion", "", "keep") == 4000);
  CHECK(shop.price("potion", "", "mine") == 2000);
  CHECK(shop.price("potion", "", "far") == 1000);
  CHECK(shop.price("potion", "", "isle") == 1000);
  shop.given({sell("ann", "potion", 8).in("mine")});
  CHECK(shop.price("potion", "", "keep") == 4000);
  shop.given({refund("a")});
  CHECK(shop.price("potion", "", "keep") == 1000);
}

TEST_CASE("standing: top down and bottom up") {
  CHECK(awards_for(", order='top_down'", {1, 5}) == std::vector<Money>{4, 8});
  CHECK(awards_for("", {1, 0, -3}) == std::vector<Money>{2, 0, 0});
  CHECK(awards_for("", {1, 5}) == std::vector<Money>{2, 4});
  CHECK(awards_for("", {1, 5, 3, 4}) == std::vector<Money>{0, 8, 2, 4});
}

TEST_CASE("standing: the three ways to break ties") {
  CHECK(awards_for("", {5, 5, 1}) == std::vector<Money>{8, 4, 2});
  CHECK(awards_for(", ties='last_in'", {5, 5, 1}) == std::vector<Money>{4, 8, 2});
  CHECK(awards_for(", ties='friendly'", {5, 5, 1}) == std::vector<Money>{8, 8, 2});
}

TEST_CASE("standing: it holds in one market, for members, and can be earned by buying") {
  Shop shop = with_towns("type='standing', awards=[10], slope=-0.01");
  shop.given({join("ann", "red"), join("bob", "blue"), influence("blue", 15), sell("ann", "elixir", 9),
              buy("ann", "potion")});
  CHECK(shop.price("potion", "bob") == 900);
  CHECK(shop.price("potion", "bob", "keep") == 1000);
  shop.given({buy("ann", "potion").id("a")});
  CHECK(shop.price("potion", "ann") == 900);
  shop.given({join("ann", "")});
  CHECK(shop.price("potion", "ann") == 1000);
  shop.given({refund("a")});
  CHECK(shop.price("potion", "bob") == 900);
}

}  // namespace ducat::model::test
