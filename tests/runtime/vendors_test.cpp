// Vendors through the public API, and through a restart.
#include "game.hpp"

namespace ducat::test {
namespace {

const std::string smithy = shop_file() + R"(
[vendors.smith]
buys = "all"
listings = [{ item = "sword", stock = 3, restock_every = "1h" },
            { item = "sword", listing = "barter", price = 5, currency = "token", cost = { pelt = 4 } },
            { item = "potion", price = 50, sell_price = false, bundle = 5 }]
)";

Sheet one_listing(Sheet::Cell price) {
  Sheet sheet = Sheet::with_columns({"vendor", "item", "price"});
  sheet.add({"a \"b\", c", 7, std::move(price)});
  return sheet;
}

}  // namespace

TEST_CASE("stock, bills, accounts and buy-backs outlast a restart") {
  Game game(smithy, Storage::database);
  const auto cart = [&] {
    return std::vector<Line>{{game.sword, 2}, {game.sword, 3, 1, *game->listing("barter")}};
  };
  const auto smith = [&] { return *game->vendor("smith"); };
  REQUIRE(game->set_account(game.ann, "home"));
  REQUIRE(game->set_account(game.bob, "home"));
  CHECK(game->bill(Side::buy, game.ann, cart(), at(smith()))->totals[1].amount == 15);
  REQUIRE(game->buy(game.ann, cart(), at(smith()).with_id("a")));
  REQUIRE(game->sell(game.ann, game.potion, 1, Terms{}.with_id("b")));
  REQUIRE(game->sell(game.ann, game.pelt, 2, at(smith()).with_id("c").with_base_price(21)));
  REQUIRE(game->buy(game.bob, game.potion));
  game.pass(30min);
  game.reopen();

  const Receipt again = game->buy(game.ann, cart(), at(smith()).with_id("a")).value();
  CHECK((again.duplicate && again.total == 2000 && again.bill.lines[1] == 15 &&
         again.bill.totals[1].name == "token"));
  CHECK((again.bill.costs.at(0).name == "pelt" && again.bill.costs[0].amount == 12));
  CHECK(game->buy_back("b").code() == Code::price_changed);
  CHECK(game->buy_back("c", {}, 41).code() == Code::cannot_afford);
  CHECK(game->buy_back("c")->total == 42);
  const std::vector<Ware> wares = game->wares(game.ann, smith()).value();
  REQUIRE(wares.size() == 3);
  CHECK((wares[0].item == game.sword && wares[0].buy.left == 1 && wares[0].buy.more_at == monday + 1h));
  CHECK(*game->name(wares[1].listing) == "barter");
  REQUIRE(game->set_stock(smith(), game.sword, 0));
  REQUIRE(game->apply(game.write(smithy + "[items.new]\nprice = 1")));
  game.pass(1s);
  CHECK(std::string(wares[1].buy.currency) + wares[1].costs[0].name == "tokenpelt");
  game.reopen();
  CHECK(game->buy(game.ann, game.sword, 1, at(smith())).code() == Code::limit_reached);
  CHECK(game->wares(game.ann, {}).code() == Code::bad_handle);
}

TEST_CASE("an offer holds a vendor's bundles and listings") {
  Game game(smithy);
  const Vendor smith = *game->vendor("smith");
  const Offer offer = game->offer_wares(Side::buy, game.ann, smith).value();
  REQUIRE(offer.lines.size() == 3);
  CHECK(offer.lines[0].quantity == 3);
  CHECK((offer.lines[2].bundle == 5 && offer.lines[2].price.total == 52 && offer.lines[2].quantity % 5 == 0));
  REQUIRE(game->buy(game.bob, game.potion, 50));
  REQUIRE(game->offer(Side::buy, game.ann, {game.potion}));
  CHECK(game->take(offer, {{game.potion, 3}}).code() == Code::bad_quantity);
  CHECK(game->take(offer, {{game.potion, 10}}, Terms{}.with_wallet(103)).code() == Code::cannot_afford);
  CHECK(game->take(offer, {{game.potion, 10}})->total == 104);
  CHECK(game->take(offer, {{game.sword}}, Terms{}.with_listing(offer.lines[1].listing))
            ->bill.costs.at(0)
            .amount == 4);
}

TEST_CASE("a purchase charges only for what fits, and tells its costs once") {
  Game game(smithy);
  Money tokens = 20;
  Purchase purchase{"p", game.sword, 3, 15,
                    at(*game->vendor("smith")).with_listing(*game->listing("barter"))};
  const Delivery delivery = game->purchase(game.ann, purchase, tokens, 2).value();
  CHECK((delivery.units == 2 && delivery.costs.at(0).amount == 8 && tokens == 10 && !purchase.is_open()));
  const Delivery again = game->purchase(game.ann, purchase, tokens, 2).value();
  CHECK((again.units == 0 && again.costs.empty() && tokens == 10));

  Money gold = 200;
  Purchase bundles{"b", game.potion, 10, 200, at(*game->vendor("smith"))};
  CHECK(game->purchase(game.ann, bundles, gold, 7)->units == 5);
  CHECK(gold == 200 - 52);
}

TEST_CASE("the host's rows are checked as a file's are, stored, and kept by a later file") {
  Game game(shop_file(), Storage::database,
            [](Options& options) { options.source.listings = one_listing(1.125); });
  const auto price = [&] {
    return game->quote(Side::buy, {}, game.potion, 1, at(*game->vendor("a \"b\", c")).with_quality(1000))
        ->total;
  };
  CHECK(price() == 1125);
  EconomySource source{.text = shop_file(), .listings = one_listing("much")};
  CHECK(has(game->apply(source).error().message(), "the host's listings:2: error: "));
  source.listings = one_listing(3);
  source.listings.add({"b"});
  CHECK(has(game->apply(source).error().message(), "line 3 has 1 cells"));
  CHECK(has(game->apply(EconomySource{.listings = Sheet::with_columns({"vendor", "item"})}).error().message(),
            "has no rows"));
  CHECK(has(game->apply(EconomySource{.text = "#"}).error().message(), "has no items"));
  CHECK(price() == 1125);

  source.listings = one_listing(3);
  const ConfigChange change = game->apply(EconomySource{.listings = source.listings}).value();
  CHECK((change.prices.size() == 1 && change.prices[0].vendor == "a \"b\", c" &&
         change.prices[0].after.total == 3));
  REQUIRE(game->apply(game.write(shop_file() + "[items.new]\nprice = 1")));
  game.options.economy_file.clear();
  game.options.source = {};
  game.reopen();
  CHECK(price() == 3000);
  source.text = shop_file("listings = 'l.csv'");
  CHECK(has(game->apply(source).error().message(), "the host supplies those rows too"));
}

TEST_CASE("a renamed player keeps the handle, and leaves no name once forgotten") {
  Game game(shop_file(), Storage::database);
  const Player player = *game->player("mallory");
  REQUIRE(game->login(player));
  REQUIRE(game->login(game.bob));
  REQUIRE(game->flush());
  CHECK(game->rename(player, "bob").code() == Code::bad_argument);
  REQUIRE(game->rename(player, "mallory the second"));
  REQUIRE(game->rename(player, "mallory the third"));
  CHECK(*game->player("mallory the third") == player);
  game.reopen();
  REQUIRE(game->forget(*game->player("mallory the third")));
  CHECK(game->status()->players == 1);
  game.reopen();
  REQUIRE(game->close());
  CHECK(!has(game.scratch.read("game.db") + game.scratch.read("game.db-wal"), "mallory"));
}

TEST_CASE("windows are whole while stock is traded and files are applied") {
  Game game(smithy);
  const Vendor smith = *game->vendor("smith");
  std::atomic<bool> done = false;
  std::atomic<int> torn = 0;
  on_threads(3, [&](int index) {
    for (int round = 0; index == 0 && round < 300; ++round) {
      game->set_stock(smith, game.sword, 3).value();
      game->buy(game.ann, {{game.sword}, {game.sword}}, at(smith)).value();
      game.pass(1s);
      if (round % 30 == 0)
        game->apply(EconomySource{.text = smithy + "[items.x]\nprice = " + std::to_string(round)}).value();
    }
    if (index == 0) done = true;
    while (!done) {
      const std::vector<Ware> wares = game->wares(game.bob, smith).value();
      const std::int64_t left = wares.size() == 3 ? wares[0].buy.left.value_or(0) : 0;
      torn += left == 3 || left == 1 ? 0 : 1;
    }
  });
  CHECK(torn == 0);
}

TEST_CASE("an offer does not keep the price of a sale that is bought back") {
  Game game;
  REQUIRE(game->sell(game.ann, game.potion, 50, Terms{}.with_id("a")));
  const Offer offer = game->offer(Side::buy, game.ann, {game.potion, game.sword}).value();
  REQUIRE(game->buy_back("a"));
  CHECK(game->take(offer, {{game.potion, 1}}).code() == Code::price_changed);
  CHECK(game->take(offer, {{game.sword, 1}})->total == 1000);
}

}  // namespace ducat::test
