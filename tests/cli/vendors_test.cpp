// Vendors through the command, and as SQL shows them.
#include "../store/owner/sql.hpp"
#include "desk.hpp"

namespace ducat::test {
namespace {

struct VendorDesk : Desk {
  VendorDesk() {
    write("shop.toml", R"([economy]
      start = 2026-01-05
      timezone = "Europe/Berlin"
      listings = "listings.csv"
      [items]
      helm = { price = 1000 }
      bar = { price = 40 }
      [vendors.smith]
      buys = "all")");
    write("listings.csv",
          "vendor,item,listing,price,currency,cost,stock\n"
          "smith,helm,,900,,,5\nsmith,helm,barter,2,token,bar:3 badge:1,\nfence,bar,,,,,\n");
    results = replay(R"({"at":"2026-01-05T12:00:00","type":"account","player":"ann","account":"home"}
{"type":"buy","player":"ann","vendor":"smith","id":"a","lines":[{"item":"helm"},{"item":"helm","listing":"barter","quantity":2}]}
{"type":"sell","player":"ann","vendor":"fence","item":"bar","quantity":3,"base_price":10,"id":"b"}
{"type":"buy_back","id":"b","quantity":1}
{"type":"refund","id":"a","quantity":1}
{"type":"rename","player":"ann","to":"anna"}
)");
  }

  std::vector<Json> results;
};

}  // namespace

TEST_CASE("replay, quote, explain and prices show currencies, costs and stock") {
  const VendorDesk desk;
  CHECK(desk.results.at(1) == Json::parse(R"({"line":2,"ok":true,"total":900,"lines":[900,4],
      "totals":{"gold":900,"token":4},"costs":{"badge":2,"bar":6}})"));
  CHECK(desk.results.at(3).at("total") == 10);
  CHECK(contains(desk.text({"check", "shop.toml"}), "they are currencies: badge."));
  CHECK(contains(desk.text({"quote", "shop.toml", "helm", "--vendor", "smith", "--listing", "barter"}),
                 "2 token + 1 badge + 3 bar to buy"));
  CHECK(desk.ask({"explain", "helm", "--vendor", "smith"}).at("vendor") == "smith");
  CHECK(desk.error({"prices", "shop.toml", "--vendor", "smyth"}) == "unknown_vendor");
  const auto left = [&] {
    return desk.ask({"prices", "--vendor", "smith"}).at("wares").at(0).at("buy").at("left");
  };
  CHECK(left() == 4);
  desk.ask({"stock", "smith", "helm", "2"});
  CHECK(left() == 2);
  CHECK(desk.error(Desk::on_db({"stock", "fence", "bar", "1"})) == "not_traded");
  desk.ask({"rename", "anna", "anne"});
  desk.ask({"account", "anne", "away"});
  CHECK(desk.ask({"player", "anne"}).at("account") == "away");
  CHECK(desk.error(Desk::on_db({"rename", "anna", "x"})) == "bad_argument");
  CHECK(desk.ask_lines({"events", "--vendor", "fence"}).size() == 2);
  CHECK(desk.error(Desk::on_db({"events", "--vendor", "fense"})) == "unknown_vendor");
  CHECK(desk.error(Desk::on_db({"export", "trades", "--vendor", "fense"})) == "unknown_vendor");
  desk.ask({"verify"});
}

TEST_CASE("SQL and reports keep a listing's currency apart") {
  const VendorDesk desk;
  const auto rows = [&](const char* query) { return sql(desk.path("game.db"), query); };
  CHECK(
      rows(
          "SELECT time, player, vendor, listing, total, currency, base_price, costs ->> 'bar' FROM trades") ==
      "2026-01-05T11:00:00.000Z|anna|smith||900|gold||; "
      "2026-01-05T11:00:00.000Z|anna|smith|barter|4|token||6; "
      "2026-01-05T11:00:00.000Z|anna|fence||30|gold|10.0|");
  CHECK(rows("SELECT type, vendor, total, currency FROM refunds") ==
        "buy_back|fence|10|gold; refund|smith|2|token");
  CHECK(rows("SELECT player, account FROM account_events") == "anna|home");
  CHECK(rows("SELECT item, side, currency, gold, refunded_gold FROM candles ORDER BY 1, 3") ==
        "bar|sell|gold|30.0|10.0; helm|buy|gold|900.0|0.0; helm|buy|token|4.0|2.0");
  CHECK(contains(desk.text(Desk::on_db({"export", "trades"})), R"(2,1,1,4,"a","token","smith")"));
  CHECK(contains(desk.text(Desk::on_db({"history", "helm"})), "bought by players for token"));
}

TEST_CASE("a change of listings is previewed by vendor, and a bad row changes nothing") {
  const VendorDesk desk;
  desk.write("listings.csv", "vendor,item,price\nsmith,helm,800\nfence,bars,\n");
  CHECK(contains(desk.run(Desk::on_db({"apply", "shop.toml"})).err,
                 "listings.csv:3: error: fence.item names an unknown item"));
  CHECK(desk.ask({"quote", "helm", "--vendor", "smith"}).at("total") == 900);
  desk.write("listings.csv", "vendor,item,price\nsmith,helm,800\nfence,bar,\n");
  const Json first = desk.ask({"apply", "shop.toml"}).at("prices").at(0);
  CHECK((first.at("vendor") == "smith" && first.at("before") == 900 && first.at("after") == 800));
  desk.ask({"apply", "--revert"});
  CHECK(desk.ask({"quote", "helm", "--vendor", "smith"}).at("total") == 900);
}

}  // namespace ducat::test
