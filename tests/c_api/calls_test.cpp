// Each call, used as it should be. Five potions cost 100 × (1.01^5 − 1) ÷ 0.01 = 510.1, and the next 105.1.
#include <atomic>
#include <cmath>
#include <vector>

#include "c_api/shop.hpp"
#include "support/scratch.hpp"

using ducat::test::c_line;
using ducat::test::CShop;
using namespace std::string_literals;

TEST_CASE_FIXTURE(CShop, "names and ids resolve, and lists outlive other calls") {
  ducat_item by_id{};
  CHECK_OK(ducat_find_item_id(economy, 7, &by_id));
  CHECK(by_id.bits == potion.bits);
  ducat_player numbered{}, spelled{};
  CHECK_OK(ducat_find_player_id(economy, UINT64_MAX, &numbered));
  CHECK_OK(ducat_find_player(economy, "18446744073709551615", &spelled));
  CHECK(numbered.bits == spelled.bits);

  const ducat_item* items = nullptr;
  const ducat_market* markets = nullptr;
  size_t item_count = 0, market_count = 0;
  CHECK_OK(ducat_items(economy, nullptr, &items, &item_count));
  CHECK_OK(ducat_markets(economy, &markets, &market_count));
  REQUIRE(item_count == 4);
  REQUIRE(market_count == 2);
  const char *item_name = "", *market_name = "";
  CHECK_OK(ducat_item_name(economy, items[1], &item_name));
  CHECK_OK(ducat_market_name(economy, markets[1], &market_name));
  CHECK(item_name == "pelt"s);
  CHECK(market_name == "port"s);
  CHECK_OK(ducat_items(economy, "drinks", &items, &item_count));
  CHECK(item_count == 1);
}

TEST_CASE_FIXTURE(CShop, "trades, retries and refunds") {
  terms.flags = DUCAT_HAS_LIMIT;
  terms.limit = 510;
  CHECK(buy(5) == DUCAT_PRICE_CHANGED);
  terms.limit = 511;
  terms.id = "a";
  CHECK_OK(buy(5));
  CHECK((receipt.total == 511 && receipt.duplicate == 0 && receipt.event == status().last_event));
  CHECK_OK(buy(5));
  CHECK(receipt.duplicate == 1);
  CHECK(price("potion") == 106);
  CHECK_OK(ducat_refund(economy, "a", DUCAT_ALL_UNITS, nullptr, &receipt));
  CHECK(receipt.total == 511);
  CHECK(price("potion") == 100);

  ducat_line cart[] = {c_line(potion, 2), c_line(item("sword"), 1)};
  cart[1].quality = 0.5;
  cart[1].flags = DUCAT_HAS_QUALITY;
  int64_t total = 0;
  CHECK_OK(ducat_quote_cart(economy, DUCAT_BUY, alice, cart, 2, nullptr, &total));
  CHECK_OK(ducat_buy_cart(economy, alice, cart, 2, nullptr, &receipt));
  CHECK((total == 701 && receipt.total == 701));
  CHECK_OK(ducat_sell_cart(economy, alice, &cart[1], 1, nullptr, &receipt));
  CHECK(receipt.total == 250);
  CHECK_OK(ducat_sell(economy, alice, item("pelt"), 3, nullptr, &receipt));
  CHECK(receipt.total == 75);
}

TEST_CASE_FIXTURE(CShop, "every term arrives") {
  terms.flags = DUCAT_HAS_MODIFIER | DUCAT_HAS_QUALITY;
  terms.modifier = 0.75;
  terms.quality = 2;
  CHECK(price("potion", &terms) == 150);
  terms.modifier = 0;
  CHECK(price("potion", &terms) == -DUCAT_BAD_MODIFIER);
  terms.flags |= DUCAT_BOUND;
  CHECK(price("potion", &terms) == 0);

  CHECK_OK(ducat_default_terms(&terms, sizeof terms));
  terms.flags = DUCAT_FLAT;
  CHECK_OK(ducat_find_market(economy, "port", &terms.market));
  CHECK_OK(buy(5));
  CHECK((receipt.total == 500 && price("potion") == 100 && price("potion", &terms) == 106));
  terms.flags |= DUCAT_HAS_PAID;
  terms.paid = 3;
  CHECK_OK(buy(1));
  CHECK(receipt.total == 3);
}

TEST_CASE_FIXTURE(CShop,
                  "zeros in terms and lines give the plain price, unless a flag says that they are meant") {
  const ducat_line line{.size = sizeof line, .item = potion, .quantity = 1};
  CHECK_OK(ducat_buy_cart(economy, alice, &line, 1, &terms, &receipt));
  CHECK(receipt.total == 100);
  terms = {.size = sizeof terms, .modifier = 1, .quality = 1, .limit = 5000, .flags = DUCAT_HAS_LIMIT};
  CHECK_OK(buy(1));
  CHECK(receipt.total == 101);
  terms.limit = 0;
  CHECK(buy(1) == DUCAT_PRICE_CHANGED);
  terms.flags = DUCAT_HAS_PAID;
  CHECK_OK(buy(1));
  CHECK(receipt.total == 0);
}

TEST_CASE_FIXTURE(CShop, "a long shop list shows what changed") {
  std::vector<ducat_item_prices> list(150, {.size = sizeof(ducat_item_prices), .item = item("pelt")});
  list.back().item = potion;
  CHECK_OK(ducat_prices(economy, {}, list.data(), list.size(), nullptr));
  CHECK((list[70].buy_code == DUCAT_NOT_TRADED && list[70].sell == 25 && list[70].changed == 1));
  CHECK_OK(buy(5));
  CHECK_OK(ducat_prices(economy, {}, list.data(), list.size(), nullptr));
  CHECK((list[70].changed == 0 && list.back().changed == 1 && list.back().buy == 106 &&
         list.back().sell == 52));
}

TEST_CASE_FIXTURE(CShop, "an offer holds its price until it expires") {
  ducat_offer_line lines[] = {{sizeof(ducat_offer_line), potion}, {sizeof(ducat_offer_line), item("pelt")}};
  ducat_offer offer{};
  CHECK_OK(ducat_make_offer(economy, DUCAT_BUY, alice, lines, 2, nullptr, &offer));
  CHECK((lines[0].price == 100 && lines[0].quantity >= 4 && lines[1].code == DUCAT_NOT_TRADED));
  CHECK(lines[0].expires_ms == ducat::test::c_start_ms + 60'000);
  CHECK_OK(buy(5));
  const ducat_line two = c_line(potion, 2);
  CHECK_OK(ducat_take(economy, offer, &two, 1, nullptr, &receipt));
  CHECK(receipt.total == 200);
  CHECK_OK(ducat_tick_to(economy, lines[0].expires_ms + 1));
  CHECK(ducat_take(economy, offer, &two, 1, nullptr, &receipt) == DUCAT_OFFER_EXPIRED);
}

TEST_CASE_FIXTURE(CShop, "an explanation") {
  CHECK_OK(buy(5));
  ducat_explanation why{.size = sizeof why};
  CHECK_OK(ducat_explain(economy, DUCAT_SELL, alice, potion, nullptr, &why));
  REQUIRE(why.rule_count == 1);
  CHECK((why.item == "potion"s && why.market == "town"s && why.currency == "gold"s && why.guard == "none"s));
  CHECK((why.side == DUCAT_SELL && why.base == 50 && why.total == 52 && why.rules[0]->type == "demand"s));
  CHECK(why.rules[0]->multiplier == doctest::Approx(std::pow(1.01, 5)));
}

TEST_CASE_FIXTURE(CShop, "what players do moves prices") {
  ducat_stat gold{};
  ducat_mission raid{};
  ducat_group guild{};
  CHECK_OK(ducat_find_stat(economy, "gold", &gold));
  CHECK_OK(ducat_find_mission(economy, "raid", &raid));
  CHECK_OK(ducat_find_group(economy, "guild", &guild));
  CHECK_OK(ducat_login(economy, alice));
  CHECK(status().online == 1);
  CHECK_OK(ducat_set_stat(economy, alice, gold, 100));
  CHECK_OK(ducat_add_stat(economy, alice, gold, 200));
  CHECK(price("sword") == 1003);
  const ducat_stat_change changes[] = {{sizeof *changes, gold, 400, 0}, {sizeof *changes, gold, 100, 1}};
  CHECK_OK(ducat_change_stats(economy, alice, changes, 2));
  CHECK_OK(ducat_complete(economy, alice, raid));
  CHECK(price("sword") == 505);
  CHECK_OK(ducat_join(economy, alice, guild));
  CHECK_OK(ducat_add_influence(economy, guild, 1, {}));
  CHECK(price("sword") == 455);
  CHECK_OK(ducat_report_population(economy, "crowd", 7));
  CHECK(price("ticket") == 17);
  CHECK_OK(ducat_logout(economy, alice));
  CHECK(status().online == 0);
  CHECK_OK(ducat_forget(economy, alice));
  CHECK(buy(1) == DUCAT_BAD_HANDLE);
}

TEST_CASE_FIXTURE(CShop, "players are imported") {
  const char *stat = "gold", *mission = "raid";
  const double gold = 700;
  const int64_t raids = 2;
  const ducat_imported_player player{sizeof player, "alice", 0, &stat, &gold, 1, &mission, &raids, 1};
  CHECK_OK(ducat_import_players(economy, &player, 1));
  CHECK(price("sword") == 257);
}

TEST_CASE_FIXTURE(CShop, "operators steer") {
  const ducat_target drinks{.size = sizeof drinks, .family = "drinks"};
  const ducat_reason reason{sizeof reason, "gm", "testing"};
  const double pinned = 42;
  CHECK_OK(ducat_pin(economy, &drinks, &pinned, nullptr, &reason));
  CHECK(price("potion") == 42);
  CHECK_OK(ducat_unpin(economy, &drinks, &reason));
  CHECK_OK(ducat_freeze(economy, &drinks, nullptr));
  CHECK(buy(5) == DUCAT_FROZEN);
  CHECK_OK(ducat_thaw(economy, &drinks, nullptr));
  CHECK_OK(buy(5));
  CHECK_OK(ducat_reset_counters(economy, &drinks, "demand", {}, nullptr));
  CHECK(price("potion") == 100);
  CHECK_OK(ducat_reset_marks(economy, &drinks, nullptr));
  CHECK_OK(ducat_set_quota(economy, "tickets", 1, nullptr));
  CHECK(price("ticket") == 5);
  const char* metrics = "";
  CHECK_OK(ducat_metrics(economy, &metrics));
  CHECK(std::string(metrics).find("# TYPE ducat_") != std::string::npos);

  const ducat::test::Scratch scratch;
  const std::string file = scratch.write("new.toml", "[markets.town]\n[items.potion]\nprice = 300\n");
  ducat_config_change change{.size = sizeof change};
  CHECK_OK(ducat_preview(economy, file.c_str(), &change));
  REQUIRE((change.price_count > 0 && change.difference_count > 0));
  CHECK((change.prices[0]->item == "potion"s && change.prices[0]->before == 100 &&
         change.prices[0]->after == 300));
  CHECK(price("potion") == 100);
  CHECK_OK(ducat_apply(economy, file.c_str(), &reason, nullptr));
  CHECK(price("potion") == 300);
}

TEST_CASE("callbacks get their user, and prices outlive a close") {
  struct Heard {
    std::atomic<int64_t> durable{0};
    std::atomic<int> warnings{0}, leaps{0}, close_code{0};
    ducat_economy economy{};
  } heard;
  const ducat::test::Scratch scratch;
  const std::string database = scratch.path("economy.db");
  ducat_options options = ducat::test::c_options();
  options.database_file = database.c_str();
  options.user = &heard;
  options.on_durable = [](void* user, int64_t event) { static_cast<Heard*>(user)->durable = event; };
  options.on_log = [](void* user, int64_t level, const char*) {
    static_cast<Heard*>(user)->warnings += level == DUCAT_LOG_WARNING;
  };
  options.on_alert = [](void* user, const ducat_alert* alert) {
    auto* self = static_cast<Heard*>(user);
    self->leaps += alert->kind == "clock_leap"s;
    self->close_code = ducat_close(self->economy);
  };
  CShop shop(options);
  heard.economy = shop.economy;
  CHECK_OK(shop.buy(5));
  int64_t durable = 0, now = 0;
  CHECK_OK(ducat_wait_durable(shop.economy, shop.receipt.event, 60'000));
  CHECK_OK(ducat_durable_event(shop.economy, &durable));
  CHECK(durable == shop.receipt.event);

  const int64_t next_year = ducat::test::c_start_ms + 365 * 86'400'000LL;
  CHECK_OK(ducat_tick_to(shop.economy, next_year));
  CHECK(shop.status().held_leap_ms > 0);
  CHECK_OK(ducat_confirm_leap(shop.economy, nullptr));
  CHECK_OK(ducat_tick(shop.economy));
  CHECK_OK(ducat_now(shop.economy, &now));
  CHECK(now == next_year);
  CHECK_OK(ducat_flush(shop.economy));
  CHECK_OK(ducat_close(shop.economy));
  CHECK((heard.durable >= durable && heard.warnings >= 1 && heard.leaps == 1));
  CHECK(heard.close_code == DUCAT_BAD_ARGUMENT);
  CHECK(CShop(options).price("potion") == 106);
}
