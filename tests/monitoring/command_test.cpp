// `ducat alerts`, and the token starter at work.
#include "cli/server.hpp"

namespace ducat::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("alerts are listed by time and kind, while the server runs and after") {
  const Desk desk;
  desk.write("shop.toml", replaced(shop_toml, "[economy]", "[economy]\nmax_ratio = 1"));
  Economy server = open_server(desk);
  CHECK(desk.text(Desk::on_db({"alerts"})) == "There are no such alerts.\n");
  for (const auto& [item, later] : {std::pair("potion", 1h), {"elixir", 2h}}) {
    for (int order = 0; order < 2; ++order) REQUIRE(server.buy(*server.player("ann"), *server.item(item)));
    REQUIRE(server.tick(opening + later));
  }
  REQUIRE(server.tick(opening + 40 * 24h));
  REQUIRE(server.flush());
  const auto subjects = [&](Words words) {
    words.insert(words.begin(), "alerts");
    const Json answer = desk.ask(words);
    Json found = Json::array();
    for (const Json& alert : answer.at("alerts")) found.push_back(alert.at("subject"));
    return found.dump();
  };
  CHECK(subjects({}) == R"(["potion","elixir",null])");
  CHECK(subjects({"--kind", "clock_leap"}) == "[null]");
  CHECK(subjects({"--until", "2026-01-05T01:00:00Z"}) == R"(["potion"])");
  CHECK(subjects({"--since", "90m", "--kind", "price_at_bound"}) == R"(["elixir"])");
  CHECK(desk.error(Desk::on_db({"alerts", "--kind", "nope"}), 2) == "usage");
  REQUIRE(server.close());

  desk.write("new.toml",
             replaced(desk.read("shop.toml"), "[items.potion]", "[items.tonic]\nrenamed_from = 'potion'"));
  desk.text(Desk::on_db({"apply", "new.toml"}));
  CHECK(desk.ask({"alerts"})["alerts"][0] ==
        Json{{"at", "2026-01-05T00:00:00Z"},
             {"kind", "price_at_bound"},
             {"subject", "tonic"},
             {"message", "tonic was traded at its minimum or maximum price"}});
  CHECK(
      contains(desk.text(Desk::on_db({"alerts"})), "2026-01-05 01:00:00  price_at_bound  elixir was traded"));
}

TEST_CASE("a database of format 1 has no alerts") {
  const Desk desk;
  std::filesystem::copy(DUCAT_BUILD_DIR "/tests/release/databases/closed.db", desk.path("game.db"));
  CHECK(desk.ask({"alerts"}) == Json{{"alerts", Json::array()}});
}

TEST_CASE("the token starter sells only tokens that players have sold, at a price that floats") {
  const Desk desk;
  desk.text({"init", "shop.toml", "--template", "token", "--force"});
  Economy server = open_server(desk);
  const Item token = *server.item("token");
  const Terms bound = Terms{}.as_bound();
  CHECK(server.buy(*server.player("ann"), token, 1, bound).code() == Code::limit_reached);
  for (std::uint64_t seller = 1; seller <= 100; ++seller) {
    const auto paid = static_cast<double>(server.sell(*server.player(seller), token).value().total);
    CHECK(std::abs(paid - 95'000 * std::pow(0.9995, seller - 1)) <= 1);
  }
  REQUIRE(server.tick(opening + 3h));
  const auto charged = static_cast<double>(server.buy(*server.player("ann"), token, 1, bound).value().total);
  CHECK(std::abs(charged - 100'000 * std::pow(0.9995, 100)) <= 1);
}

}  // namespace
}  // namespace ducat::test
