#include "cluster/realm.hpp"

namespace ducat::test {
namespace {

TEST_CASE("what one node charged holds what another pays, also one that joins later") {
  Realm realm;
  Economy east = realm.open("east");
  REQUIRE(east.buy(*east.player("ann"), *east.item("ore"), 10, Terms{}.with_modifier(0.5))->total == 25);
  Economy west = realm.open("west");
  const auto sell = [](Economy& node, std::int64_t units) {
    return node.sell(*node.player("bob"), *node.item("ore"), units, Terms{}.with_modifier(2))->total;
  };
  CHECK(sell(west, 6) == 15);
  CHECK(sell(east, 6) == 10 + 2 * 5);
}

}  // namespace
}  // namespace ducat::test
