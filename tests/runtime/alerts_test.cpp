#include "runtime/game.hpp"

namespace ducat::test {
namespace {

TEST_CASE("an item at a bound raises an alert once an hour") {
  Game game(shop_file("max_ratio = 1.05"));
  const auto alerts_after = [&](int bought, Duration time) {
    REQUIRE(game->buy(game.ann, game.potion, bought));
    game.pass(time);
    return game.alerts(AlertKind::price_at_bound).size();
  };
  CHECK(alerts_after(6, 1min) == 0);  // from 100 to past the bound
  CHECK(alerts_after(1, 1min) == 1);
  CHECK(alerts_after(1, 1h) == 1);
  CHECK(alerts_after(1, 1min) == 2);
  CHECK(game.alerts(AlertKind::price_at_bound).at(0).subject == "potion");
  CHECK(std::string(to_string(AlertKind::price_at_bound)) == "price_at_bound");
}

TEST_CASE("an hour that pays out far more than usual raises one alert") {
  Game game;
  const auto alerts_after = [&](int sold, Duration time) {
    REQUIRE(game->sell(game.ann, game.pelt, sold));
    game.pass(time);
    return game.alerts(AlertKind::payout_spike).size();
  };
  for (int hour = 0; hour < 6; ++hour) CHECK(alerts_after(10, 1h) == 0);
  CHECK(alerts_after(50, 1min) == 0);  // five times the usual, and no more
  CHECK(alerts_after(1, 1min) == 1);
  CHECK(alerts_after(100, 1min) == 1);
  CHECK(game.alerts(AlertKind::payout_spike).at(0).subject == "gold");
}

TEST_CASE("callbacks may call ducat and may throw, and log lines are printable") {
  Game game(shop_file("max_ratio = 1"));
  game.options.on_alert = [&](const Alert&) {
    CHECK(game->buy(game.bob, game.sword));
    throw std::runtime_error("red \x1b[31m");
  };
  game.reopen();
  for (int order = 0; order < 2; ++order) REQUIRE(game->buy(game.ann, game.potion));
  game.pass(1s);
  CHECK(has(game.log(), "on_alert threw: red \\x1b[31m\n"));

  game.options.on_log = [](LogLevel, std::string_view) { throw 1; };
  game.options.log_level = LogLevel::info;
  game.reopen();
  CHECK(game.price(game.potion) == 100);
}

TEST_CASE("the log level decides which lines the host gets") {
  Game game;
  CHECK(game.log().empty());
  game.options.log_level = LogLevel::info;
  game.reopen();
  REQUIRE(game->freeze({}, {"cy", "{} a dupe"}));
  CHECK(eventually([&] { return has(game.log(), "event 2: freeze by cy: {} a dupe\n"); }));
}

TEST_CASE("metrics count orders, refusals, the guard and money") {
  Game game(shop_file(R"(currency = 'say "hi" \')"));
  REQUIRE(game->buy(game.ann, game.sword, 1, Terms{}.with_modifier(0.5)));
  REQUIRE(game->sell(game.ann, game.sword, 2, Terms{}.with_modifier(2)));  // the first is held to 500
  REQUIRE(game->buy(game.ann, game.potion, 1, Terms{}.already_paid(123'456'789'000)));
  CHECK(!game->buy(game.ann, game.pelt));
  game.pass(1s);
  const std::string text = game->metrics().value();
  for (const std::string line :
       {"# TYPE ducat_orders_total counter", "ducat_orders_total 3", "ducat_guard_interventions_total 1",
        R"(ducat_gold_in_total{currency="say \"hi\" \\"} 123456789500)",
        R"(ducat_gold_out_total{currency="say \"hi\" \\"} 1500)",
        R"(ducat_refusals_total{code="not_traded"} 1)", "ducat_queue_depth 0", "ducat_commit_lag_seconds 0",
        "ducat_tick_seconds_count 1", "ducat_available 1"}) {
    CHECK_MESSAGE(has(text, '\n' + line + '\n'), line);
  }
}

}  // namespace
}  // namespace ducat::test
