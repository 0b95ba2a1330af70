#include "realm.hpp"

namespace ducat::test {

TEST_CASE("an economy of many messages is applied on every node, and its vendors are shared") {
  Realm realm;
  std::optional<Economy> absent = realm.open("absent");
  Economy east = realm.open("east"), west = realm.open("west");
  absent.reset();
  EconomySource source{.text = std::string(realm_file) + "\n#" + std::string(3 << 20, '-')};
  source.listings = Sheet::with_columns({"vendor", "item", "listing", "price", "stock", "cost"});
  for (int vendor = 0; vendor < 2000; ++vendor) source.listings.add({vendor, "ore", "rare", 7, 2, "badge:3"});
  const Result<ConfigChange> applied = east.apply(source);
  REQUIRE_MESSAGE(applied, std::string(applied ? "" : applied.error().message()));
  REQUIRE(comes_true([&] { return bool(west.vendor(1999)); }));

  const auto terms = [](Economy& node) { return at(*node.vendor(1999)).with_listing(*node.listing("rare")); };
  const Player ann = *east.player("ann");
  REQUIRE(east.login(ann));
  REQUIRE(east.set_account(ann, "home"));
  CHECK(east.buy(ann, *east.item("ore"), 1, terms(east).with_wallet(6)).code() == Code::cannot_afford);
  const Offer offer = east.offer_wares(Side::buy, ann, *east.vendor(1999)).value();
  CHECK(east.take(offer, {{offer.lines[0].item, 2, 1, offer.lines[0].listing}})->bill.costs.at(0).amount ==
        6);
  CHECK(west.buy(*west.player("bob"), *west.item("ore"), 1, terms(west)).code() == Code::limit_reached);
  REQUIRE(east.set_stock(*east.vendor(1999), *east.item("ore"), 1, *east.listing("rare")));
  CHECK(west.buy(*west.player("bob"), *west.item("ore"), 1, terms(west).with_base_price(44))->total == 44);
  const Money fetched = east.sell(ann, *east.item("potion"), 3, Terms{}.with_id("sale"))->total;
  REQUIRE(west.rename(*west.player("ann"), "anna"));
  CHECK(west.buy_back("sale")->total == fetched);
  CHECK(hashes_agree(east, west));
  CHECK(hashes_agree(realm.open("absent"), west));
  REQUIRE(east.close());
  CHECK(comes_true([&] { return west.status()->online == 0; }));
}

}  // namespace ducat::test
