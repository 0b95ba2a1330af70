#include "format/economy_file.hpp"
#include "runtime/game.hpp"
#include "runtime/handles.hpp"
#include "runtime/offer_book.hpp"

namespace ducat::test {
namespace {

TEST_CASE("an offer holds its price up to its quantity, whatever others buy") {
  Game game;
  const Offer offer = game->offer(Side::buy, game.ann, {game.pelt, game.potion}).value();
  CHECK(offer.expires == monday + 1min);
  CHECK((offer.lines[0].price.code == Code::not_traded && offer.lines[0].quantity == 0));
  CHECK(offer.lines[1].price.total == 100);
  CHECK(offer.lines[1].quantity == 19);  // (1.01^n - 1) / 0.01 <= 1.1 n
  REQUIRE(game->buy(game.bob, game.potion, 50));

  CHECK(game->take(offer, {{game.potion, 10}}, at_most(999)).code() == Code::price_changed);
  CHECK(game->take(offer, {{game.potion, 10}})->total == 1000);
  CHECK(game.price(game.potion) == 182);  // 100 x 1.01^60
  CHECK(game->take(offer, {{game.potion, 5}, {game.potion, 5}}).code() == Code::too_many);
  CHECK(game->take(offer, {{game.potion, -1}}).code() == Code::bad_quantity);
  CHECK(game->take(offer, {{game.sword}}).code() == Code::not_traded);
  CHECK(game->take(offer, {{game.pelt}}).code() == Code::not_traded);
  CHECK(game->take(offer, {{game.potion, 9}}, Terms{}.with_quality(2))->total == 1800);
  CHECK(game->take(offer, {{game.potion}}).code() == Code::too_many);
}

TEST_CASE("an offer ends when it expires or is replaced") {
  Game game;
  Game other;
  const Offer replaced = game->offer(Side::buy, game.ann, {game.sword}).value();
  const Offer selling = game->offer(Side::sell, game.ann, {game.pelt}).value();
  const Offer bobs = game->offer(Side::buy, game.bob, {game.sword}).value();
  REQUIRE(game->offer(Side::buy, game.ann, {game.potion}, Terms{}.in(game->market("main").value())));
  CHECK(game->take(replaced, {{game.sword}}).code() == Code::offer_expired);
  CHECK(game->take(other->offer(Side::buy, other.bob, {other.sword}).value(), {{game.sword}}).code() ==
        Code::offer_expired);
  game.pass(1min - 1ms);
  CHECK(game->take(selling, {{game.pelt, 2}})->total == 20);
  CHECK(game->take(bobs, {{game.sword}})->total == 1000);
  game.pass(1ms);
  CHECK(game->take(bobs, {{game.sword}}).code() == Code::offer_expired);
  game.pass(1ms);
  CHECK(has(game->metrics().value(), "\nducat_offers 0\n"));
}

TEST_CASE("a retry of a take gets its first result after the offer has gone") {
  Game game;
  const Offer offer = game->offer(Side::buy, game.ann, {game.potion}, Terms{}.with_modifier(0.9)).value();
  const Terms terms = Terms{}.with_id("t1");
  const Receipt first = game->take(offer, {{game.potion, 19}}, terms).value();
  const Offer bobs = game->offer(Side::buy, game.bob, {game.potion}).value();
  CHECK(game->take(bobs, {{game.potion, 19}}, terms).code() == Code::id_conflict);
  for (int hours = 0; hours < 3; ++hours) {
    const Receipt again = game->take(offer, {{game.potion, 19}}, terms).value();
    CHECK((again.duplicate && again.total == 1710 && again.event == first.event));
    game.pass(1h);
  }
  CHECK(game->take(offer, {{game.potion, 1}}, terms).code() == Code::id_conflict);
  CHECK(game->take(offer, {{game.potion, 1}}, Terms{}.with_id("t2")).code() == Code::offer_expired);
  CHECK(game->refund("t1")->total == 1710);
}

TEST_CASE("an offer gives way to the guard and to a freeze") {
  Game game;
  const Offer offer =
      game->offer(Side::buy, game.ann, {game.sword, game.potion}, Terms{}.with_modifier(0.5)).value();
  REQUIRE(game->sell(game.bob, game.sword, 1, Terms{}.with_modifier(1.5)));  // the shop pays 750
  CHECK(game->take(offer, {{game.sword}}).code() == Code::price_changed);
  REQUIRE(game->freeze({.item = "potion"}));
  CHECK(game->take(offer, {{game.potion}}).code() == Code::frozen);
  CHECK(game->offer(Side::buy, game.ann, {game.sword}, Terms{}.with_modifier(0.1)).code() ==
        Code::bad_modifier);
}

TEST_CASE("an offer gives way where a corrected price would make it a loop") {
  Game game(shop_file({}, 10'000));
  const Offer offer = game->offer(Side::sell, game.bob, {game.potion, game.sword}).value();
  SUBCASE("by a new file") { REQUIRE(game->apply(game.write(shop_file({}, 100)))); }
  SUBCASE("by a pin") { REQUIRE(game->pin({.item = "potion"}, {.buy = 100})); }
  CHECK(game->take(offer, {{game.potion}}).code() == Code::price_changed);
  CHECK(game.price(game.potion) == 100);
  CHECK(game->take(offer, {{game.sword}})->total == 500);
}

TEST_CASE("an offer and its taking refuse the terms that they would not use") {
  Game game;
  for (const Terms& terms :
       {Terms{}.with_quality(0.5), at_most(5), Terms{}.already_paid(1), Terms{}.with_id("a")})
    CHECK(game->offer(Side::buy, game.ann, {game.sword}, terms).code() == Code::bad_argument);
  const Offer offer = game->offer(Side::buy, game.ann, {game.sword}).value();
  for (const Terms& terms : {Terms{}.with_modifier(0.5), Terms{}.already_paid(1), Terms{}.as_bound(),
                             Terms{}.in(game->markets()->front())}) {
    CHECK(game->take(offer, {{game.sword}}, terms).code() == Code::bad_argument);
    CHECK(game->take_async(offer, {{game.sword}}, terms, [](const Result<Receipt>&) {}).code() ==
          Code::bad_argument);
  }
  CHECK(game->take(offer, {{game.sword}}, at_most(500).with_quality(0.5))->total == 500);
}

TEST_CASE("a refused cart leaves all its lines on offer") {
  Game game;
  const Offer offer = game->offer(Side::buy, game.ann, {game.potion}).value();
  CHECK(game->take(offer, {{game.potion, 10}, {game.potion, 10}}).code() == Code::too_many);
  CHECK(game->take(offer, {{game.potion, 10}, {game.sword}}).code() == Code::not_traded);
  CHECK(game->take(offer, {{game.potion, 19}})->total == 1900);
}

static_assert(runtime::OfferLimits{}.offers >= std::size_t{2} * 100'000);
static_assert(runtime::OfferLimits{}.lines >= std::size_t{2} * 100'000 * 150);

TEST_CASE("an offer holds however many are made after it") {
  Game game;
  std::vector<Item> wares(150, game.pelt);  // has no price, which keeps this quick
  wares.front() = game.sword;
  const Offer first = game->offer(Side::buy, game.ann, wares).value();
  for (int player = 0; player < 30'000; ++player)
    game->offer(Side::buy, game->player(std::to_string(player)).value(), wares).value();
  CHECK(has(game->metrics().value(), "\nducat_offers 30001\n"));
  CHECK(game->take(first, {{game.sword}}).code() == Code::ok);
}

TEST_CASE("past a limit the new offer is refused, and those that are held stay") {
  const auto economy = [](const std::string& lifetime) {
    return format::parse_economy({"e.toml", shop_file("offer_lifetime = '" + lifetime + "'"), ""}).config;
  };
  model::Engine engine;
  REQUIRE(engine.configure(economy("1h"), 0));
  const model::ItemId sword = engine.find(model::Kind::item, "sword");
  runtime::OfferBook book(1, {.offers = 2, .lines = 10});
  const auto offer = [&](const char* player, std::size_t lines) -> Result<std::uint64_t> {
    Offer made{.lines = std::vector<OfferLine>(lines, {runtime::Handles().make<Item>(sword)})};
    const Result<void> held =
        book.hold(engine, Side::buy, {*engine.intern(model::Kind::player, player)}, made);
    if (!held) return held.error();
    return made.number;
  };
  const auto holds = [&](std::uint64_t number) {
    std::array cart{model::OrderLine{sword, 1}};
    return book.take(engine, number, {}, cart).code() == Code::ok;
  };
  const std::uint64_t anns = offer("ann", 6).value();
  REQUIRE(engine.configure(economy("1m"), 0));
  const std::uint64_t bobs = offer("bob", 3).value();

  const auto longer = offer("bob", 5);
  REQUIRE(longer.code() == Code::unavailable);
  CHECK(has(longer.error().message(), "limit of 10 lines"));
  const auto third = offer("cy", 1);
  REQUIRE(third.code() == Code::unavailable);
  CHECK(has(third.error().message(), "limit of 2 offers"));
  CHECK((holds(anns) && holds(bobs)));

  CHECK(holds(offer("bob", 4).value()));  // what it replaces does not count
  REQUIRE(engine.configure(economy("1m"), model::minute));
  CHECK(holds(offer("cy", 4).value()));  // nor does one that has expired, behind an older one that has not
  CHECK(holds(anns));
}

}  // namespace
}  // namespace ducat::test
