// Which item has whose state after a series of files.
#include "format/economy_file.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// Each unit that is bought doubles the price, so a price tells whose state an item has.
std::string doubling(const std::vector<std::string>& items) {
  std::string file = "[economy]\nresale_window = '0s'\n[rules.d]\ntype = 'demand'\nper_buy = 2\n[items]\n";
  for (const std::string& item : items)
    file += item.substr(0, 1) + " = { price = 100" + item.substr(1) + " }\n";
  return file;
}

}  // namespace

TEST_CASE("the second of two renames is taken back") {
  const std::string second = doubling({"b, renamed_from = 'a'"});
  Shop shop(doubling({"a"}));
  shop.given({buy("ann", "a")});
  shop.reconfigure(second);
  shop.reconfigure(doubling({"c, renamed_from = 'b'"}));
  CHECK(shop.price("c") == 200);
  SUBCASE("by the same text") { shop.reconfigure(second); }
  SUBCASE("by an edited one") { shop.reconfigure(second + "# again\n"); }
  CHECK(shop.price("b") == 200);
  CHECK(shop.price("c") == Code::unknown_item);
}

TEST_CASE("an old name is free for a new item once its key is gone") {
  Shop shop(doubling({"a"}));
  shop.given({buy("ann", "a")});
  shop.reconfigure(doubling({"b, renamed_from = 'a'"}));
  CHECK(!format::parse_economy({"e.toml", doubling({"b, renamed_from = 'a'", "a"})}).config);
  shop.reconfigure(doubling({"b", "a"}));
  CHECK(shop.price("a") == 100);
  CHECK(shop.price("b") == 200);
}

TEST_CASE("an id decides before a key, unless it is nobody's") {
  Shop shop(doubling({"a, id = 1", "b, id = 2"}));
  shop.given({buy("ann", "a"), buy("ann", "b", 2)});
  SUBCASE("a mistyped id") {
    shop.reconfigure(doubling({"c, id = 11, renamed_from = 'a'"}));
    CHECK(shop.price("c") == 200);
  }
  SUBCASE("a stale key, however long it stays") {
    for (const char* comment : {"", "# again\n"}) {
      shop.reconfigure(doubling({"c, id = 2, renamed_from = 'a'"}) + comment);
      CHECK(shop.price("c") == 400);
    }
  }
  SUBCASE("a key for an item that its id leads elsewhere") {
    shop.reconfigure(doubling({"c, renamed_from = 'a'", "e, id = 1"}));
    CHECK(shop.price("c") == 100);
    CHECK(shop.price("e") == 200);
  }
}

TEST_CASE("an item whose name is taken stops trading, and each going back undoes the one before") {
  const std::string right = doubling({"a, id = 1", "b, id = 2"});
  Shop shop(right);
  shop.given({buy("ann", "a"), buy("ann", "b", 2)});
  const ItemId replaced = shop.item("b");
  for (int round = 0; round < 2; ++round) {
    shop.reconfigure(doubling({"b, id = 1"}));
    CHECK(shop.price("b") == 200);
    CHECK(shop.engine.name(Kind::item, replaced) == "b (replaced 2)");
    CHECK(shop.engine.price(Side::buy, replaced, {}).code == Code::unknown_item);
    shop.reconfigure(right);
    CHECK(shop.price("a") == 200);
    CHECK(shop.price("b") == 400);
  }
}

TEST_CASE("a dormant item returns by its id under a name that another gives up") {
  Shop shop(doubling({"a, id = 1", "b, id = 2"}));
  shop.given({buy("ann", "a"), buy("ann", "b", 2)});
  shop.reconfigure(doubling({"a, id = 1"}));
  shop.reconfigure(doubling({"a, id = 2", "c, id = 1"}));
  CHECK(shop.price("a") == 400);
  CHECK(shop.price("c") == 200);
}

}  // namespace ducat::model::test
