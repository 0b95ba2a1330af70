#include <future>

#include "runtime/game.hpp"

namespace ducat::test {
namespace {

/// Every way to quote or trade one sword, which costs 1,000 and fetches 500.
std::vector<Result<Money>> every_order(Game& game, Side side, const Terms& terms) {
  std::vector<Result<Money>> totals;
  const auto note = [&](const auto& outcome) {
    totals.push_back(outcome ? Result<Money>(outcome->total) : outcome.error());
  };
  const bool buys = side == Side::buy;
  const std::vector<Line> cart{{game.sword}};
  const Offer offer = game->offer(side, game.ann, {game.sword}).value();
  note(game->quote(side, game.ann, game.sword, 1, terms));
  note(game->quote(side, game.ann, cart, terms));
  note(buys ? game->buy(game.ann, game.sword, 1, terms) : game->sell(game.ann, game.sword, 1, terms));
  note(buys ? game->buy(game.ann, cart, terms) : game->sell(game.ann, cart, terms));
  note(game->take(offer, cart, terms));
  for (const bool takes : {false, true}) {
    const auto heard = std::make_shared<std::promise<Result<Receipt>>>();
    const OnReceipt done = [heard](const Result<Receipt>& receipt) { heard->set_value(receipt); };
    REQUIRE((takes  ? game->take_async(offer, cart, terms, done)
             : buys ? game->buy_async(game.ann, cart, terms, done)
                    : game->sell_async(game.ann, cart, terms, done)));
    note(heard->get_future().get());
  }
  return totals;
}

TEST_CASE("at_most on a sell and at_least on a buy are refused") {
  Game game;
  for (const Side side : {Side::buy, Side::sell}) {
    const Terms terms = side == Side::buy ? at_least(2000).as_flat() : at_most(100).with_quality(1);
    for (const Result<Money>& total : every_order(game, side, terms)) {
      REQUIRE(total.code() == Code::bad_argument);
      CHECK(has(total.error().message(), side == Side::buy ? "use at_most" : "use at_least"));
    }
  }
}

TEST_CASE("a plain limit suits both sides") {
  Game game;
  Terms plain;
  plain.limit = 1000;
  for (const Terms& terms : {at_most(1000), plain, at_least(1).with_limit(1000)}) {
    for (const Result<Money>& total : every_order(game, Side::buy, terms)) CHECK(total.value() == 1000);
  }
  plain.limit = 500;
  for (const Terms& terms : {at_least(500), plain, at_most(1).with_limit(500)}) {
    for (const Result<Money>& total : every_order(game, Side::sell, terms)) CHECK(total.value() == 500);
  }
}

}  // namespace
}  // namespace ducat::test
