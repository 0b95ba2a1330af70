#include <cmath>

#include "c_api/shop.hpp"

namespace ducat::test {
namespace {

struct MoneyShop : CShop {
  static ducat_options options() {
    ducat_options options = c_options();
    options.economy_file = DUCAT_SOURCE_DIR "/tests/hosts/money.toml";
    return options;
  }
  MoneyShop() : CShop(options()) {}

  ducat_player player(uint64_t id) const {
    ducat_player found{};
    CHECK_OK(ducat_find_player_id(economy, id, &found));
    return found;
  }
};

TEST_CASE_FIXTURE(MoneyShop, "flows reach a rule, and one with an id counts once") {
  ducat_flow flow{.size = sizeof flow, .amount = 70, .player = alice};
  CHECK(ducat_report_flow(economy, &flow) == DUCAT_BAD_HANDLE);
  CHECK(ducat_find_flow_source(economy, "shops", &flow.source) == DUCAT_BAD_ARGUMENT);
  CHECK_OK(ducat_find_flow_source(economy, "quests", &flow.source));
  CHECK_OK(ducat_report_flow(economy, &flow));
  flow.amount = -20;
  flow.id = "fee";
  for (int attempt = 0; attempt < 2; ++attempt) CHECK_OK(ducat_report_flow(economy, &flow));
  flow.amount = -21;
  CHECK(ducat_report_flow(economy, &flow) == DUCAT_ID_CONFLICT);
  flow.id = nullptr;
  for (const char* currency : {"", "shells"}) {
    flow.currency = currency;
    CHECK(ducat_report_flow(economy, &flow) == DUCAT_BAD_ARGUMENT);
  }
  CHECK(ducat_report_flow(economy, nullptr) == DUCAT_BAD_ARGUMENT);
  CHECK_OK(ducat_tick_to(economy, c_start_ms + 3'600'000));
  CHECK(price("ticket") == 10 + 70 - 20);
}

TEST_CASE_FIXTURE(MoneyShop, "trades between players give a price, once there are enough") {
  double unit = 0;
  CHECK_OK(ducat_player_price(economy, potion, &unit));
  CHECK(std::isnan(unit));
  ducat_player_trade trade{.size = sizeof trade, .item = potion, .total = 300};
  CHECK(ducat_report_trade(economy, &trade) == DUCAT_BAD_QUANTITY);
  trade.quantity = 4;
  for (uint64_t pair = 0; pair < 20; ++pair) {
    trade.buyer = player(2 * pair);
    trade.seller = player(2 * pair + 1);
    CHECK_OK(ducat_report_trade(economy, &trade));
  }
  CHECK(status().players == 40);
  CHECK_OK(ducat_player_price(economy, potion, &unit));
  CHECK(unit == 300.0 / 4);
  CHECK(ducat_player_price(economy, potion, nullptr) == DUCAT_BAD_ARGUMENT);
}

TEST_CASE_FIXTURE(MoneyShop, "a signal is the world's, or a market's own") {
  CHECK_OK(ducat_find_market(economy, "port", &terms.market));
  CHECK_OK(ducat_set_signal(economy, "war", 30, {}));
  CHECK_OK(ducat_set_signal(economy, "war", 5, terms.market));
  CHECK(price("sword") == 1030);
  CHECK(price("sword", &terms) == 1005);
  CHECK(ducat_set_signal(economy, "war", std::nan(""), {}) == DUCAT_BAD_ARGUMENT);
  CHECK(ducat_set_signal(economy, nullptr, 1, {}) == DUCAT_BAD_ARGUMENT);
}

TEST_CASE_FIXTURE(MoneyShop, "a governor says what it saw and did") {
  const ducat_governor_status* const* governors = nullptr;
  size_t count = 0;
  CHECK_OK(ducat_governors(economy, &governors, &count));
  REQUIRE(count == 1);
  CHECK(governors[0]->rule == std::string("steady"));
  CHECK(governors[0]->state == std::string("no_data"));
  CHECK(std::isnan(governors[0]->measure));

  ducat_stat gold{};
  CHECK_OK(ducat_find_stat(economy, "gold", &gold));
  CHECK_OK(ducat_set_stat(economy, alice, gold, 9000));
  for (const std::int64_t day : {1, 2}) {  // it takes two readings to see a drift
    for (int i = 0; i < 50; ++i) CHECK_OK(ducat_buy(economy, alice, item("bread"), 1, nullptr, &receipt));
    CHECK_OK(ducat_tick_to(economy, c_start_ms + day * 86'400'000));
  }
  CHECK_OK(ducat_governors(economy, &governors, &count));
  CHECK(governors[0]->state == std::string("steering"));
  CHECK(governors[0]->measure == 9000);
  CHECK(governors[0]->target == 50);
  CHECK(governors[0]->step == doctest::Approx(0.05));  // all of the default `max_step`
  CHECK(governors[0]->multiplier == doctest::Approx(1.05));
}

TEST_CASE_FIXTURE(CShop, "an event that adds happens once for each id") {
  ducat_stat_change change{.size = sizeof change, .value = 300, .add = 1};
  ducat_mission raid{};
  ducat_group guild{};
  CHECK_OK(ducat_find_stat(economy, "gold", &change.stat));
  CHECK_OK(ducat_find_mission(economy, "raid", &raid));
  CHECK_OK(ducat_find_group(economy, "guild", &guild));
  const int64_t before = status().last_event;
  for (int attempt = 0; attempt < 2; ++attempt) {
    CHECK_OK(ducat_complete_once(economy, alice, raid, "a"));
    CHECK_OK(ducat_add_stat_once(economy, alice, change.stat, 200, "b"));
    CHECK_OK(ducat_change_stats_once(economy, alice, &change, 1, "c"));
    CHECK_OK(ducat_add_influence_once(economy, guild, 5, {}, "d"));
  }
  CHECK(status().last_event == before + 4);
  CHECK(price("sword") == 1000 / 2 + 500 / 100);
  CHECK(ducat_complete_once(economy, alice, raid, "") == DUCAT_BAD_ARGUMENT);
}

}  // namespace
}  // namespace ducat::test
