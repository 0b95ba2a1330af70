#include "runtime/game.hpp"

#include <cmath>
#include <filesystem>

namespace ducat::test {
namespace {

TEST_CASE("names resolve to handles and back") {
  Game game;
  CHECK(game->item(7).value() == game.potion);
  CHECK(game->player(42).value() == game->player("42").value());
  CHECK(game->name(game.sword).value() == "sword");
  CHECK(game->items().value() == std::vector{game.potion, game.sword, game.pelt});
  CHECK(game->items("potions").value() == std::vector{game.potion});
  CHECK(game->markets().value() == std::vector{game->market("main").value()});
  CHECK(game->name(game->market("main").value()).value() == "main");
  CHECK(game->item("elixir").code() == Code::unknown_item);
  CHECK(game->market("port").code() == Code::unknown_market);
  CHECK(game->items("hats").code() == Code::bad_argument);
  CHECK(game->player("").code() == Code::bad_argument);
  CHECK(game->status()->players == 0);
  CHECK(has(version(), "."));
}

TEST_CASE("handles that are empty, foreign, of another kind or of a forgotten player are refused") {
  Game game;
  Game other;
  CHECK(game->quote(Side::buy, {}, other.potion).code() == Code::bad_handle);
  CHECK(game->quote(Side::buy, other.ann, game.potion).code() == Code::bad_handle);
  CHECK(game->quote(Side::buy, {}, Item{}).code() == Code::bad_handle);
  CHECK(game->quote(Side::buy, {}, Item{game.ann.bits}).code() == Code::bad_handle);
  CHECK(game->buy({}, game.potion).code() == Code::bad_handle);
  CHECK(game->buy(game.ann, game.potion, 1, Terms{}.in(other->market("main").value())).code() ==
        Code::bad_handle);
  CHECK(game->sell(game.ann, {{game.potion}, {other.potion}}).code() == Code::bad_handle);
  CHECK(game->prices({}, {other.potion}).code() == Code::bad_handle);
  CHECK(game->complete(game.ann, {}).code() == Code::bad_handle);
  CHECK(game->set_stat(game.ann, other->stat("gold").value(), 1).code() == Code::bad_handle);
  CHECK(game->name(other.potion).code() == Code::bad_handle);

  REQUIRE(game->login(game.ann));
  REQUIRE(game->forget(game.ann));
  CHECK(game->buy(game.ann, game.potion).code() == Code::bad_handle);
  CHECK(game->login(game.ann).code() == Code::bad_handle);
  CHECK(game->offer(Side::buy, game.ann, {game.potion}).code() == Code::bad_handle);
  CHECK(game->explain(Side::buy, game.ann, game.potion).code() == Code::bad_handle);
  CHECK(game->login(game->player("ann").value()));
}

TEST_CASE("a quote equals its trade, which moves only its own economy") {
  Game game;
  Game other;
  CHECK(game->quote(Side::buy, game.ann, game.potion, 3)->total == 304);  // 100 + 101 + 102.01
  CHECK(game->buy(game.ann, game.potion, 3, at_most(303)).code() == Code::price_changed);
  CHECK(game->buy(game.ann, game.potion, 3, at_most(304))->total == 304);
  CHECK(game.price(game.potion) == 104);                  // 103.03
  CHECK(game->sell(game.bob, game.potion)->total == 51);  // half of that
  CHECK(other.price(other.potion) == 100);
  CHECK(std::string(game->quote(Side::buy, {}, game.pelt).error().message()).find("pelt") !=
        std::string::npos);
}

TEST_CASE("terms and carts reach the engine") {
  Game game(shop_file("resale_window = '0s'"));
  const Terms terms = Terms{}.with_modifier(0.5).with_quality(0.5);
  const std::vector<Line> cart{{game.sword, 2, 0.5}, {game.sword}};
  CHECK(game->quote(Side::buy, {}, game.sword, 1, terms)->total == 250);
  CHECK(game->quote(Side::buy, {}, cart, terms)->total == 500);
  CHECK(game->buy(game.ann, cart, terms)->total == 500);
  CHECK(game->sell(game.ann, {{game.pelt, 3}, {game.sword}}, at_least(530))->total == 530);
  CHECK(game->buy(game.ann, game.potion, 5, Terms{}.as_flat())->total == 500);
  CHECK(game->buy(game.ann, game.sword, 1, Terms{}.already_paid(3))->total == 3);
  CHECK(game->buy(game.ann, game.sword, 1, Terms{}.as_bound().with_modifier(0.1))->total == 100);

  CHECK(game->buy(game.ann, game.sword, 1, Terms{}.with_modifier(0.1)).code() == Code::bad_modifier);
  CHECK(game->buy(game.ann, game.sword, 0).code() == Code::bad_quantity);
  CHECK(game->buy(game.ann, game.sword, 1, Terms{}.with_quality(NAN)).code() == Code::bad_argument);
  CHECK(game->buy(game.ann, {{game.sword, 1, -1}}, Terms{}.with_quality(-1)).code() == Code::bad_argument);
  CHECK(game->buy(game.ann, std::vector<Line>{}).code() == Code::bad_argument);
  CHECK(game->sell(game.ann, game.sword, 1, Terms{}.as_bound()).code() == Code::bad_argument);
}

TEST_CASE("shop lists, explanations and watches") {
  Game game;
  const auto list = game->prices({}, {game.sword, game.pelt}, Terms{}.with_modifier(2)).value();
  CHECK(list[0].buy == Price{Code::ok, 2000});
  CHECK(list[1].buy.code == Code::not_traded);
  CHECK(list[1].sell == Price{Code::ok, 20});
  CHECK(game->prices({}, {game.sword}, Terms{}.with_modifier(9)).code() == Code::bad_modifier);
  CHECK(game->prices({}, {game.sword}, Terms{}.with_quality(0)).code() == Code::bad_argument);
  CHECK(game->prices({}, nullptr, 1).code() == Code::bad_argument);

  PriceWatch watch = game->watch(game.ann, game->items().value()).value();
  CHECK(game->changes(watch)->empty());
  REQUIRE(game->buy(game.bob, game.potion));
  const auto changed = game->changes(watch).value();
  REQUIRE(changed.size() == 1);
  CHECK((changed[0].item == game.potion && changed[0].buy.total == 101));
  CHECK(game->changes(watch)->empty());

  const Explanation why = game->explain(Side::buy, game.ann, game.potion).value();
  CHECK(why.total == 101);
  CHECK(why.rules.at(0).multiplier == doctest::Approx(1.01));
}

TEST_CASE("what players do moves prices") {
  Game game(shop_file(R"(
[segments]
here = { online = true }
crowd = { reported = true }
[rules]
here = { type = "population", measure = "count", segment = "here", add = 1 }
crowd = { type = "population", measure = "count", segment = "crowd", add = 10 }
mine = { type = "mission", mission = "mine", add = 100 }
rich = { type = "player", stat = "gold", add = 1000 }
guild = { type = "standing", awards = [5], add = -100 }
)"));
  const auto after = [&](const Result<void>& event) { return event ? game.price(game.sword, game.ann) : -1; };
  const Stat gold = game->stat("gold").value();
  const Group guild = game->group("guild").value();
  CHECK(after(game->login(game.bob)) == 1001);
  CHECK(after(game->logout(game.bob)) == 1000);
  CHECK(after(game->report_population("crowd", 3)) == 1030);
  CHECK(after(game->complete(game.bob, game->mission("mine").value())) == 1130);
  CHECK(after(game->set_stat(game.ann, gold, 2)) == 3130);
  CHECK(after(game->add_stat(game.ann, gold, 1)) == 4130);
  CHECK(after(game->change_stats(game.ann, {{gold, 5}, {gold, -4, true}})) == 2130);
  CHECK(after(game->change_stats(game.ann, {})) == 2130);
  CHECK(after(game->join(game.ann, guild)) == 2130);
  CHECK(after(game->add_influence(guild, 1)) == 1630);
  CHECK(after(game->join(game.ann, {})) == 2130);
  CHECK(game->set_stat(game.ann, gold, NAN).code() == Code::bad_argument);
  CHECK(game->add_influence(guild, INFINITY).code() == Code::bad_argument);
  CHECK(game->report_population("here", 3).code() == Code::bad_argument);

  std::vector<ImportedPlayer> old{{"cy", {{"gold", 4}}, {{"mine", 2}}, monday - 1h}, {"di", {{"gold", NAN}}}};
  const Result<void> refused = game->import_players(old);
  CHECK(has(refused.error().message(), "player 2 (di)"));
  CHECK(game->status()->players == 2);
  old.pop_back();
  CHECK(after(game->import_players(old)) == 2330);
  CHECK(after(game->import_players(old)) == 2330);
  CHECK(game.price(game.sword, game->player("cy").value()) == 5330);
}

TEST_CASE("an id makes a retry harmless and a refund possible, across a restart") {
  Game game(shop_file(), Storage::database);
  const Terms terms = Terms{}.with_id("a1");
  const Receipt first = game->buy(game.ann, game.sword, 3, terms).value();
  game.reopen();
  const Receipt again = game->buy(game.ann, game.sword, 3, terms).value();
  CHECK((again.duplicate && again.total == 3000 && again.event == first.event));
  CHECK(game->buy(game.ann, game.sword, 2, terms).code() == Code::id_conflict);
  CHECK(game->refund("a1", 1)->total == 1000);
  CHECK(game->refund("b2").code() == Code::unknown_order);
}

TEST_CASE("an operator's calls") {
  Game game(
      shop_file("[rules.quota]\ntype = 'quota'\nitems = ['sword']\nmode = 'reset'\nquota = 0\nfactor = 2"));
  REQUIRE(game->set_quota("quota", 1));
  CHECK(game.price(game.sword) == 500);
  REQUIRE(game->pin({.item = "potion"}, {.buy = 77}));
  CHECK(game.price(game.potion) == 77);
  REQUIRE(game->unpin({.item = "potion"}));
  REQUIRE(game->freeze({.family = "potions"}));
  CHECK(game->buy(game.ann, game.potion).code() == Code::frozen);
  REQUIRE(game->thaw({.family = "potions"}));
  CHECK(game->buy(game.ann, game.potion)->total == 100);
  REQUIRE(game->reset_counters({}, "demand", game.ann));
  CHECK(game.price(game.potion) == 101);  // the counter is not hers
  REQUIRE(game->reset_counters({}, "demand"));
  CHECK(game.price(game.potion) == 100);

  REQUIRE(game->buy(game.ann, game.potion, 1, Terms{}.with_modifier(0.5)));
  const Terms haggler = Terms{}.with_modifier(1.5);
  CHECK(game->quote(Side::sell, {}, game.potion, 1, haggler)->total == 50);
  REQUIRE(game->reset_marks({}));
  CHECK(game->quote(Side::sell, {}, game.potion, 1, haggler)->total == 75);  // 50 x 1.01 x 1.5
  CHECK(game->freeze({.item = "hat"}).code() == Code::unknown_item);
}

TEST_CASE("a pin for a side that is not traded leaves the other side's price alone") {
  Game game;
  CHECK(game->pin({.item = "pelt"}, {.buy = 5}).code() == Code::not_traded);
  REQUIRE(game->pin({}, {.buy = 5}));
  CHECK(game->quote(Side::sell, {}, game.pelt)->total == 10);
  CHECK(game->quote(Side::sell, {}, game.sword)->total == 5);
}

TEST_CASE("an import with one impossible player brings in nobody") {
  Game game;
  for (const ImportedPlayer& bad : {ImportedPlayer{"cid"}, ImportedPlayer{"dan", {}, {{"mine", -1}}},
                                    ImportedPlayer{"dan", {}, {}, Instant::max()}}) {
    CHECK(game->import_players({{"cid"}, bad}).code() == Code::bad_argument);
  }
  CHECK(game->status()->players == 0);
}

TEST_CASE("terms keep an id that was made for them") {
  Game game;
  const Terms terms = at_most(100).with_id("a long name for order number " + std::to_string(17));
  REQUIRE(game->buy(game.ann, game.potion, 1, terms));
  CHECK(game->receipt("a long name for order number 17")->total == 100);
}

TEST_CASE("a cluster's settings without servers open no private economy") {
  const Scratch scratch;
  Options options(scratch.write("shop.toml", shop_file()));
  options.cluster.node = "zone1";
  CHECK(Economy::open(options).code() == Code::bad_argument);
}

TEST_CASE("apply keeps handles and counters, and rejects a bad file whole") {
  Game game;
  REQUIRE(game->buy(game.ann, game.potion));
  const std::string file = game.write(shop_file("[items.axe]\nprice = 5", 200));
  const ConfigChange preview = game->preview(file).value();
  CHECK(!preview.differences.empty());
  CHECK(std::any_of(preview.prices.begin(), preview.prices.end(), [](const PriceChange& change) {
    return change.item == "potion" && change.before.total == 101 && change.after.total == 202;
  }));
  CHECK(game.price(game.potion) == 101);
  CHECK(game->apply(file)->differences == preview.differences);
  CHECK(game.price(game.potion) == 202);
  const EventNumber applied = game->status()->last_event;
  CHECK(game->apply(file)->differences.empty());
  CHECK(game->apply(game.write(shop_file("sell_ration = 1", 300))).code() == Code::bad_config);
  CHECK(game->status()->last_event == applied);
  CHECK(game.price(game.potion) == 202);
}

TEST_CASE("opening names what is wrong, and leaves no database behind") {
  const Scratch scratch;
  Options options(scratch.write("bad.toml", "[items.a]\nprice = -1"), scratch.path("game.db"));
  const Result<Economy> bad = Economy::open(options);
  CHECK(bad.code() == Code::bad_config);
  CHECK(has(bad.error().message(), "bad.toml:2"));
  CHECK(!Economy::open({"", options.database_file}));
  CHECK(Economy::open({}).code() == Code::bad_argument);
  options.economy_file = scratch.write("good.toml", shop_file());
  options.clock = []() -> Instant { throw std::runtime_error("no time"); };
  CHECK(has(Economy::open(options).error().message(), "no time"));
  options.tick_interval = 0ms;
  CHECK(Economy::open(options).code() == Code::bad_argument);
  CHECK(!std::filesystem::exists(options.database_file));
}

TEST_CASE("copies share an economy, and calls after close are refused") {
  Game game;
  game.pass(1h);
  Economy copy = *game.economy;
  REQUIRE(copy.buy(game.ann, game.potion));
  CHECK(game.price(game.potion) == 101);
  REQUIRE(game->close());
  for (const Code code :
       {copy.quote(Side::buy, {}, game.potion).code(), copy.buy(game.ann, game.potion).code(),
        copy.prices({}, {game.potion}).code(), copy.item("potion").code(), copy.login(game.ann).code(),
        copy.tick().code(), copy.flush().code(), copy.status().code(), copy.metrics().code(),
        copy.apply("none").code(), copy.confirm_leap().code(), copy.import_players({}).code(),
        copy.close().code()}) {
    CHECK(code == Code::closed);
  }
  CHECK(copy.now() == monday + 1h);
  CHECK(copy.durable_event() == 2);
}

}  // namespace
}  // namespace ducat::test
