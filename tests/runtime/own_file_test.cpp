// Opening with an economy file that has changed.
#include "runtime/game.hpp"
#include "store/reader.hpp"

namespace ducat::test {
namespace {

/// Why the game cannot be opened with its file as it is now.
std::string refusal(Game& game) {
  game.economy.reset();
  const Result<Economy> opened = Economy::open(game.options);
  REQUIRE(opened.code() == Code::bad_config);
  return opened.error().message();
}

void check_sound(const Game& game) {
  const store::Verification verification = store::Reader::open(game.options.database_file)->verify().value();
  CHECK(verification.problems == std::vector<std::string>());
  CHECK(verification.repriced.empty());
}

TEST_CASE("opening names the items whose hauls the guard stops") {
  const std::string towns =
      "[markets.port]\n[markets.keep]\n[rules.duty]\ntype = 'fixed'\nitems = ['sword']\n"
      "markets = ['keep']\nside = 'both'\nfactor = 3\n";
  Game game(shop_file() + towns);
  CHECK(eventually([&] { return has(game.log(), "a haul of 'sword' between markets pay"); }));
}

TEST_CASE("a file without items is refused, and applying it loses nothing") {
  Game game(shop_file(), Storage::database);
  REQUIRE(game->buy(game.ann, game.potion, 10));
  game.write("\n");
  CHECK(has(refusal(game), "has no items, and the database has 3"));
  game.write(shop_file());
  game.reopen();
  REQUIRE(game->apply(game.write("\n")));
  game.economy.reset();
  CHECK(Economy::open(game.options)->items()->empty());
  game.write(shop_file());
  game.clock = monday + 29 * 24h;
  game.reopen();
  CHECK(game.price(game.potion) == 111);  // 100 × 1.01^10
  REQUIRE(game->close());
  check_sound(game);
}

TEST_CASE("a file or catalog that is cut off in mid-line is refused") {
  const std::string file = shop_file("catalog = 'items.csv'") + "max = 1.75\n";
  Game game(shop_file(), Storage::database);
  game.scratch.write("items.csv", "name,price\nelixir,25000\nrope,3\n");
  game.write(file);
  game.reopen();
  SUBCASE("the catalog") {
    game.scratch.write("items.csv", "name,price\nelixir,25");
    CHECK(game->apply(game.options.economy_file).code() == Code::bad_config);
    CHECK(has(refusal(game), "its catalog is the stored one cut off in the middle of line 2"));
    game.scratch.write("items.csv", "name,price\nelixir,25\n");
    game.reopen();
    CHECK(game.price(*game->item("elixir")) == 25);
    const std::vector<Alert> alerts = game.alerts(AlertKind::economy_changed);
    REQUIRE(alerts.size() == 1);
    CHECK(has(alerts[0].message, "item 'elixir': price 25000 -> 25"));
    CHECK(has(alerts[0].message, "item 'rope': removed"));
  }
  SUBCASE("the file") {
    game.write(file.substr(0, file.size() - 2));
    CHECK(has(refusal(game), "it is the stored one cut off"));
  }
}

TEST_CASE("every change is logged, and a mild one raises no alert") {
  Game game(shop_file(), Storage::database);
  game.write(shop_file({}, 999));
  game.reopen();
  CHECK(has(game.log(), "item 'potion': price 100 -> 999"));
  CHECK(game.alerts(AlertKind::economy_changed).empty());
}

TEST_CASE("an edit never undoes an applied change that it did not touch") {
  Game game(shop_file(), Storage::database);
  REQUIRE(game->apply(game.scratch.write("hotfix.toml", shop_file({}, 200))));
  game.write(shop_file("# a comment"));
  game.reopen();
  CHECK(game.price(game.potion) == 200);
  CHECK(has(game.log(), "differs from the economy in force"));
  game.write(shop_file("max_total = 5000"));
  CHECK(has(refusal(game), "item 'potion': price 100 -> 200"));
  game.write(shop_file("max_total = 5000", 150));
  game.reopen();
  CHECK(game.price(game.potion) == 150);
}

TEST_CASE("a sell price that follows an edited price does not touch one that was applied") {
  const auto file = [](const std::string& keys) { return shop_file("[items.axe]\n" + keys); };
  Game game(file("price = 100"), Storage::database);
  REQUIRE(game->apply(game.scratch.write("hotfix.toml", file("price = 100\nsell_price = 5"))));
  game.write(file("price = 120"));
  CHECK(has(refusal(game), "sell_price 50 -> 5"));
}

TEST_CASE("the server's own file, once applied, is what later edits start from") {
  Game game(shop_file(), Storage::database);
  REQUIRE(game->apply(game.write(shop_file({}, 200))));
  SUBCASE("an edit may take it back") { game.write(shop_file()); }
  SUBCASE("a comment does not bring it back") {
    REQUIRE(game->apply(game.scratch.write("back.toml", shop_file())));
    game.write(shop_file("# a comment", 200));
  }
  game.reopen();
  CHECK(game.price(game.potion) == 100);
}

TEST_CASE("a new live economy has a secret of its own, and keeps it") {
  const std::string file = shop_file("[rules.drift]\ntype = 'random'\nfactor = 1.01\nitems = ['sword']");
  const auto path = [](Game& game, bool restarts) {
    std::vector<Money> prices;
    for (int days = 0; days < 40; ++days) {
      game.pass(24h);
      prices.push_back(game->buy(game.ann, game.sword)->total);
      if (!restarts || days % 13 != 0) continue;
      game.reopen();
      CHECK(game.price(game.sword) == prices.back());
    }
    return prices;
  };
  Game one(file, Storage::database);
  Game other(file, Storage::database);
  CHECK(path(one, true) != path(other, false));
  REQUIRE(one->close());
  check_sound(one);
}

}  // namespace
}  // namespace ducat::test
