#include "realm.hpp"

namespace ducat::test {

TEST_CASE("flows, players' trades and signals reach every node, and a retry elsewhere counts once") {
  Realm realm;
  Economy east = realm.open("east"), west = realm.open("west");
  for (Economy* const node : {&east, &west}) {
    const Player ann = *node->player("ann");
    REQUIRE(node->report_flow({.source = *node->source("quests"), .amount = 40, .player = ann, .id = "a"}));
    REQUIRE(node->report_flow({*node->source("mail"), -3, ann}));
    REQUIRE(node->add_stat(ann, *node->stat("gold"), 5, "b"));
    for (int trade = 0; trade < 4; ++trade) REQUIRE(node->report_trade({*node->item("ore"), 2, 90}));
  }
  CHECK(west.report_flow({.source = *west.source("quests"), .amount = 41, .id = "a"}).code() ==
        Code::id_conflict);
  REQUIRE(east.set_signal("war", 1));
  CHECK(hashes_agree(east, west));
  Economy late = realm.open("late");
  CHECK(hashes_agree(late, west));
  CHECK(*late.player_price(*late.item("ore")) == 45);
  CHECK(late.metrics()->find("source=\"quests\"") != std::string::npos);
}

}  // namespace ducat::test
