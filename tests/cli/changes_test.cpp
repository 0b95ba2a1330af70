// Renames, `apply --revert` and a wrong clock, as an operator sees them.
#include "cli/server.hpp"

namespace ducat::test {
namespace {

const std::string two_potions = R"({"type":"buy","player":"ann","item":7,"quantity":2})";

TEST_CASE("a renamed item and market keep their history, through a revert too") {
  const Desk desk;
  desk.replay(two_potions);
  std::string renamed = replaced(shop_toml, "[items.potion]", "[items.tonic]");
  renamed = replaced(renamed, "[markets.town]", "[markets.city]\nrenamed_from = 'town'");
  desk.write("renamed.toml", renamed);
  CHECK(contains(desk.ask({"apply", "renamed.toml"}).at("differences").dump(),
                 "item 'potion': renamed to 'tonic'"));
  desk.write("shop.toml", renamed + "[items.potion]\nprice = 3");
  CHECK(desk.replay(two_potions).at(0).at("total") == walked(100, 2, 2));
  desk.replay(R"({"type":"buy","player":"ann","item":"potion"})");

  CHECK(desk.ask_lines({"events", "--item", "tonic", "--market", "city"}).size() == 2);
  CHECK(desk.ask_lines({"events", "--item", "potion"}).size() == 1);
  CHECK(contains(desk.ask({"flow", "--by", "family"}).dump(), "potions"));
  const Json backtest = desk.ask({"backtest", "shop.toml"});
  CHECK(backtest.at("orders") == 3);
  CHECK(backtest.at("changed") == 0);
  desk.text(Desk::on_db({"report", "--out", "report.html"}));
  CHECK(desk.ask({"verify"}).at("ok") == true);

  desk.write("shop.toml", shop_toml);
  desk.ask({"apply", "shop.toml"});
  CHECK(desk.ask({"quote", "potion"}).at("total") == walked(100, 4, 1));
  desk.ask({"apply", "--revert"});
  CHECK(desk.ask({"quote", "tonic"}).at("total") == walked(100, 4, 1));
  CHECK(desk.ask({"verify"}).at("ok") == true);
}

TEST_CASE("a revert on a running server outlasts its restart") {
  const Desk desk;
  std::optional<Economy> server = open_server(desk);
  CHECK(desk.error(Desk::on_db({"apply", "--revert"})) == "bad_argument");
  desk.write("shop.toml", replaced(shop_toml, "price = 100\n", "price = 200\n"));
  desk.ask({"apply", "shop.toml"});
  CHECK(desk.ask({"apply", "--revert"}).at("live") == true);
  server.reset();
  server = open_server(desk);
  CHECK(server->quote(Side::buy, {}, *server->item("potion"))->total == 100);
}

TEST_CASE("status fails while the host's clock is behind") {
  const Desk desk;
  Economy server = open_server(desk);
  REQUIRE(server.tick(opening + std::chrono::hours(48)));
  REQUIRE(server.tick(opening));
  const Outcome status = desk.run(Desk::on_db({"status"}));
  CHECK(status.exit_code == 1);
  CHECK(contains(status.out, "2 days behind"));
}

}  // namespace
}  // namespace ducat::test
