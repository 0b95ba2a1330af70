#include <future>

#include "cluster/realm.hpp"

namespace ducat::test {
namespace {

TEST_CASE("a node refuses a limit that is meant for the other side") {
  Realm realm;
  Economy east = realm.open("east");
  const Player ann = *east.player("ann");
  const Item potion = *east.item("potion");
  const Offer offer = *east.offer(Side::buy, ann, {potion});
  CHECK(east.buy(ann, potion, 1, at_least(1000)).code() == Code::bad_argument);
  CHECK(east.sell(ann, potion, 1, at_most(1)).code() == Code::bad_argument);
  CHECK(east.take(offer, {{potion}}, at_least(1000).with_id("t")).code() == Code::bad_argument);
  const auto heard = std::make_shared<std::promise<Code>>();
  REQUIRE(east.sell_async(ann, {{potion}}, at_most(1),
                          [heard](const Result<Receipt>& receipt) { heard->set_value(receipt.code()); }));
  CHECK(heard->get_future().get() == Code::bad_argument);
  CHECK(east.take(offer, {{potion}}, at_most(100).with_id("t"))->total == 100);
}

}  // namespace
}  // namespace ducat::test
