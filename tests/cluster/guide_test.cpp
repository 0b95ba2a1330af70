#include <filesystem>
#include <future>

#include "cluster.inc"
#include "cluster/realm.hpp"

namespace ducat::test {

TEST_CASE("the cluster guide's samples, with default options on three servers") {
  Realm realm(3);
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(realm.scratch.folder());
  Economy east = open_zone("east", realm.cluster.servers).value();
  Economy west = open_zone("west", realm.cluster.servers).value();
  std::filesystem::current_path(before);

  std::promise<Result<Receipt>> told;
  buy_without_waiting(east, *east.player("ann"), *east.item("potion"), 150, "first",
                      [&](const Result<Receipt>& outcome) { told.set_value(outcome); });
  CHECK(told.get_future().get()->total == 100);
  CHECK(west.receipt("first")->total == 100);
  CHECK(potion_price(west) == 101);
}

}  // namespace ducat::test
