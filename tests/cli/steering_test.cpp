#include "cli/server.hpp"

using namespace ducat::test;

namespace {

/// Ann has bought 10 potions as order "a", and Cat a sword at half price.
class Operator : public Desk {
 public:
  explicit Operator(bool live) : live_(live), server_(open_server(*this)) {
    using ducat::Terms;
    server_.buy(server_.player("ann").value(), server_.item("potion").value(), 10, Terms{}.with_id("a"))
        .value();
    server_.buy(server_.player("cat").value(), server_.item("sword").value(), 1, Terms{}.with_modifier(0.5))
        .value();
    server_.flush().value();
    if (!live_) server_.close().value();
  }

  /// Runs a change, which must be journaled with who and why.
  Json steer(Words words) const {
    words.insert(words.end(), {"--why", "a test", "--who", "gm"});
    Json reply = ask(words);
    CHECK(reply["live"] == live_);
    const Json event = ask_lines({"events", "--from", reply["event"].dump(), "--limit", "1"}).at(0);
    CHECK(event["why"] == "a test");
    CHECK(contains(event["who"], "gm"));
    return reply;
  }

  /// A unit's price or refusal, on which the command and a running server must agree.
  Json price(const std::string& item, const std::string& side = "buy",
             const std::string& market = "town") const {
    const Json row = ask({"prices", item, "--market", market})["prices"].at(0);
    Json stored = row[side].is_null() ? row[side + "_error"] : row[side];
    if (!live_) return stored;
    const auto quote =
        server_.quote(side == "buy" ? ducat::Side::buy : ducat::Side::sell, {}, server_.item(item).value(), 1,
                      ducat::Terms{}.in(server_.market(market).value()));
    CHECK(stored == (quote ? Json(quote->total) : Json(ducat::to_string(quote.code()))));
    return stored;
  }

 private:
  bool live_;
  ducat::Economy server_;
};

void pins_and_freezes(const Operator& desk) {
  desk.steer({"pin", "elixir", "--buy", "900", "--sell", "300"});
  CHECK(desk.price("elixir") == 900);
  CHECK(desk.price("elixir", "sell", "port") == 300);
  CHECK(desk.ask({"explain", "elixir"})["buy"]["guard"] == "pin");
  CHECK(desk.ask({"status"})["controls"].at(0)["item"] == "elixir");
  desk.steer({"unpin", "--all"});
  CHECK(desk.price("elixir") == 1000);

  desk.steer({"freeze", "--family", "potions", "--market", "port"});
  CHECK(desk.price("elixir", "buy", "port") == "frozen");
  CHECK(desk.ask({"status", "--market", "port"})["controls"].size() == 1);
  CHECK(desk.ask({"status", "--market", "town"})["controls"].empty());
  CHECK(desk.price("elixir") == 1000);
  desk.steer({"thaw", "--all"});
  CHECK(desk.price("elixir", "buy", "port") == 1000);
  CHECK(desk.error(Desk::on_db({"freeze", "nothing"})) == "unknown_item");
  CHECK(contains(desk.run(Desk::on_db({"freeze", "elixr"})).err, "did you mean 'elixir'"));
  CHECK(contains(desk.text(Desk::on_db({"pin", "pelt"})), "pelt in town sell 25"));
}

void refunds_and_resets(const Operator& desk) {
  CHECK(desk.steer({"refund", "a", "--units", "1"})["total"] == walked(100, 0, 10) - walked(100, 0, 9));
  CHECK(desk.ask({"refund", "a", "--units", "1"})["duplicate"] == true);
  CHECK(desk.price("potion") == walked(100, 9, 1));
  CHECK(desk.error(Desk::on_db({"refund", "b"})) == "unknown_order");

  CHECK(desk.price("sword", "sell") == 250);
  desk.steer({"reset", "sword", "--marks"});
  CHECK(desk.price("sword", "sell") == 275);
  desk.steer({"quota", "daily", "1"});
  CHECK(desk.price("sword") == 500);
  CHECK(desk.run(Desk::on_db({"quota", "demand", "1"})).exit_code == 1);
}

void applies_a_file(const Operator& desk) {
  desk.write("dearer.toml", replaced(shop_toml, "price = 100\n", "price = 200\n"));
  const Json preview = desk.ask({"apply", "dearer.toml", "--dry-run"});
  CHECK(!preview["differences"].empty());
  CHECK(preview["prices"].at(0)["item"] == "potion");
  CHECK(contains(desk.text(Desk::on_db({"apply", "dearer.toml", "--dry-run"})), "+100%"));
  CHECK(desk.ask({"apply", "dearer.toml", "--dry-run", "--market", "port"})["prices"].size() == 2);
  CHECK(desk.error(Desk::on_db({"apply", "dearer.toml", "--market", "port"}), 2) == "usage");
  desk.write("bad.toml", replaced(shop_toml, "price = 100\n", "prize = 200\n"));
  CHECK(desk.error(Desk::on_db({"apply", "bad.toml"})) == "bad_config");
  CHECK(desk.price("potion") == walked(100, 9, 1));

  desk.steer({"apply", "dearer.toml"});
  CHECK(desk.price("potion") == walked(200, 9, 1));
  desk.steer({"reset", "--rule", "demand"});
  CHECK(desk.price("potion") == 200);
}

void imports_and_forgets(const Operator& desk) {
  desk.write("old.csv", "name,gold\ndan,70\neve,80\n");
  CHECK(desk.steer({"import", "old.csv"})["players"] == 2);
  CHECK(desk.ask({"player", "eve"})["stats"]["gold"] == 80);
  desk.steer({"forget", "ann"});
  CHECK(desk.run(Desk::on_db({"player", "ann"})).exit_code == 1);
  CHECK(!contains(desk.text(Desk::on_db({"export", "events", "--json"})), "\"ann\""));
  CHECK(desk.ask({"forget", "nobody"})["event"].is_null());
}

}  // namespace

TEST_CASE("every admin command works on a running server and on a stopped database") {
  for (const bool live : {true, false}) {
    CAPTURE(live);
    const Operator desk(live);
    pins_and_freezes(desk);
    refunds_and_resets(desk);
    applies_a_file(desk);
    imports_and_forgets(desk);

    const Json status = desk.ask({"status"});
    CHECK(status["running"] == live);
    CHECK(status["server"].is_object() == live);
    CHECK(status["players"] == 3);
    const std::string metrics = desk.text(Desk::on_db({"metrics"}));
    CHECK(contains(metrics, live ? "\nducat_up 1\n" : "\nducat_up 0\n"));
    CHECK(contains(metrics, "\nducat_players 3\n") == live);
    CHECK(desk.ask({"metrics"})["metrics"]["ducat_stored_events"] == status["events"]);
    CHECK(desk.ask({"top", "volume"})["volume"].at(0)["bought"] == 9);
    CHECK(desk.ask({"flow"})["totals"].at(0)["sunk"] == walked(100, 0, 9) + 250);
    CHECK(desk.ask({"history", "potion"})["candles"].at(0)["refunded_units"] == 1);

    CHECK(desk.ask({"backup", "copy.db"})["events"] == status["events"]);
    CHECK(desk.ask({"verify"})["events"] == status["events"]);
    CHECK(desk.json({"verify", "--db", "copy.db"})["ok"] == true);
    if (live) CHECK(desk.error(Desk::on_db({"replay", "shop.toml", "-"})) == "database_in_use");
  }
}

TEST_CASE("a refund says who gets what") {
  const Desk desk;
  desk.replay(R"({"type":"sell","player":"ann","item":"pelt","quantity":4,"id":"a"})");
  CHECK(contains(desk.text(Desk::on_db({"refund", "a"})), "ann gets 4 × pelt and gives back 100."));
}

TEST_CASE("watch shows a running server's trades") {
  const Desk desk;
  ducat::Economy server = open_server(desk);
  DucatProcess watch(Desk::on_db({"watch"}), {desk.folder()});
  REQUIRE(watch.wait_for_output("config"));
  server.buy(server.player("ann").value(), server.item("elixir").value(), 2).value();
  CHECK(watch.wait_for_output("2 × elixir in town for 2,010"));
}
