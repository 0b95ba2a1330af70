// Wrong use gets an error and changes nothing.
#include <algorithm>
#include <atomic>
#include <fstream>
#include <sstream>
#include <thread>
#include <vector>

#include "c_api/shop.hpp"

using ducat::test::c_line;
using ducat::test::CShop;

namespace {

/// With every argument after the economy zero or null.
template <class... Arguments>
ducat_code call_with_zeros(ducat_code (*function)(ducat_economy, Arguments...), ducat_economy economy) {
  return function(economy, Arguments{}...);
}

template <class... Functions>
void check_all_give(const std::vector<ducat_code>& allowed, ducat_economy economy, Functions... functions) {
  int place = 0;
  for (const ducat_code code : {call_with_zeros(functions, economy)...}) {
    CHECK_MESSAGE(std::count(allowed.begin(), allowed.end(), code) == 1, "function ", place, " gave ", code);
    ++place;
  }
}

void check_calls_with_arguments(const std::vector<ducat_code>& allowed, ducat_economy economy) {
  check_all_give(
      allowed, economy, ducat_find_item, ducat_find_item_id, ducat_find_player, ducat_find_player_id,
      ducat_find_market, ducat_find_stat, ducat_find_mission, ducat_find_group, ducat_items, ducat_markets,
      ducat_item_name, ducat_market_name, ducat_quote, ducat_quote_cart, ducat_explain, ducat_buy, ducat_sell,
      ducat_buy_cart, ducat_sell_cart, ducat_make_offer, ducat_take, ducat_refund, ducat_login, ducat_logout,
      ducat_forget, ducat_complete, ducat_set_stat, ducat_add_stat, ducat_change_stats,
      ducat_report_population, ducat_join, ducat_add_influence, ducat_now, ducat_durable_event, ducat_apply,
      ducat_preview, ducat_set_quota, ducat_pin, ducat_unpin, ducat_freeze, ducat_thaw, ducat_reset_counters,
      ducat_reset_marks, ducat_get_status, ducat_metrics, ducat_find_vendor, ducat_find_vendor_id,
      ducat_find_listing, ducat_vendors, ducat_vendor_name, ducat_listing_name, ducat_quote_bill, ducat_wares,
      ducat_ware_cost, ducat_make_purchase, ducat_offer_wares, ducat_buy_back, ducat_set_stock,
      ducat_set_account, ducat_rename, ducat_apply_source, ducat_preview_source);
}

void check_every_call(ducat_code expected, ducat_economy economy) {
  check_calls_with_arguments({expected}, economy);
  check_all_give({expected}, economy, ducat_prices, ducat_import_players, ducat_tick, ducat_tick_to,
                 ducat_flush, ducat_wait_durable, ducat_confirm_leap, ducat_close);
}

}  // namespace

TEST_CASE_FIXTURE(CShop, "nulls") {
  const int64_t before = status().last_event;
  check_calls_with_arguments({DUCAT_BAD_ARGUMENT, DUCAT_BAD_HANDLE}, economy);
  CHECK(ducat_buy(economy, alice, potion, 1, nullptr, nullptr) == DUCAT_BAD_ARGUMENT);
  CHECK(ducat_last_error() == std::string("receipt is NULL"));
  CHECK(ducat_buy_cart(economy, alice, nullptr, 1, nullptr, &receipt) == DUCAT_BAD_ARGUMENT);
  CHECK(ducat_refund(economy, nullptr, 1, nullptr, &receipt) == DUCAT_BAD_ARGUMENT);
  CHECK(ducat_prices(economy, alice, nullptr, 1, nullptr) == DUCAT_BAD_ARGUMENT);
  CHECK(ducat_find_item(economy, nullptr, &potion) == DUCAT_BAD_ARGUMENT);
  const ducat_imported_player no_stats{.size = sizeof no_stats, .name = "bob", .stat_count = 1};
  CHECK(ducat_import_players(economy, &no_stats, 1) == DUCAT_BAD_ARGUMENT);
  CHECK(status().last_event == before);

  const ducat_options options = ducat::test::c_options();
  ducat_economy other{};
  CHECK(ducat_open(nullptr, &other) == DUCAT_BAD_ARGUMENT);
  CHECK(ducat_open(&options, nullptr) == DUCAT_BAD_ARGUMENT);
}

TEST_CASE_FIXTURE(CShop, "stale, foreign and made-up handles") {
  for (const uint64_t bits : {uint64_t{0}, uint64_t{1}, potion.bits, economy.bits + 4096, UINT64_MAX}) {
    check_every_call(DUCAT_BAD_HANDLE, {bits});
  }
  CHECK(ducat_buy(economy, alice, {alice.bits}, 1, nullptr, &receipt) == DUCAT_BAD_HANDLE);
  CHECK(ducat_buy(economy, alice, {potion.bits + 1000}, 1, nullptr, &receipt) != DUCAT_OK);
  const ducat_line line = c_line(potion, 1);
  CHECK(ducat_take(economy, {12345}, &line, 1, nullptr, &receipt) != DUCAT_OK);

  CHECK_OK(ducat_close(economy));
  CShop successor;  // in the same slot
  check_every_call(DUCAT_CLOSED, economy);
  CHECK(ducat_buy(successor.economy, successor.alice, potion, 1, nullptr, &receipt) == DUCAT_BAD_HANDLE);
  CHECK(successor.price("potion") == 100);
}

TEST_CASE_FIXTURE(CShop, "values out of range") {
  int64_t total = 0;
  CHECK(ducat_quote(economy, 256, alice, potion, 1, nullptr, &total) == DUCAT_BAD_ARGUMENT);
  const ducat_line line = c_line(potion, 1);
  CHECK(ducat_buy_cart(economy, alice, &line, SIZE_MAX, nullptr, &receipt) == DUCAT_BAD_ARGUMENT);
  CHECK(buy(INT64_MIN) == DUCAT_BAD_QUANTITY);
  terms.flags = 256;
  CHECK(buy(1) == DUCAT_BAD_ARGUMENT);
  CHECK(ducat_code_name(256) == std::string("unknown"));

  ducat_options options = ducat::test::c_options();
  ducat_economy other{};
  options.queue_limit = -1;
  CHECK(ducat_open(&options, &other) == DUCAT_BAD_ARGUMENT);
  std::string long_name;
  while (long_name.size() < 5000) long_name += "€";
  options = {.size = sizeof options, .economy_file = long_name.c_str()};
  CHECK(ducat_open(&options, &other) != DUCAT_OK);
  CHECK(std::string_view(ducat_last_error()).ends_with("€"));
}

TEST_CASE_FIXTURE(CShop, "a term without its flag") {
  for (ducat_terms unflagged : {ducat_terms{.modifier = 0.9},
                                {.quality = 0.5},
                                {.limit = 5000},
                                {.paid = 3},
                                {.base_price = 9},
                                {.wallet = 5000}}) {
    unflagged.size = sizeof unflagged;
    CHECK(ducat_buy(economy, alice, potion, 1, &unflagged, &receipt) == DUCAT_BAD_ARGUMENT);
    CHECK(std::string_view(ducat_last_error()).find("flags lacks DUCAT_HAS_") != std::string_view::npos);
  }
  ducat_line line = c_line(potion, 1);
  line.quality = 0.5;
  CHECK(ducat_buy_cart(economy, alice, &line, 1, nullptr, &receipt) == DUCAT_BAD_ARGUMENT);
  line.flags = DUCAT_HAS_QUALITY | DUCAT_FLAT;
  CHECK(ducat_buy_cart(economy, alice, &line, 1, nullptr, &receipt) == DUCAT_BAD_ARGUMENT);
  CHECK(ducat_make_line(&line, 1, potion, 1) == DUCAT_BAD_ARGUMENT);
  CHECK(ducat_default_terms(nullptr, sizeof terms) == DUCAT_BAD_ARGUMENT);
}

TEST_CASE_FIXTURE(CShop, "empty text means neither everything nor nothing") {
  const int64_t before = status().last_event;
  for (ducat_target target : {ducat_target{.item = ""}, {.family = ""}, {.market = ""}}) {
    target.size = sizeof target;
    CHECK(ducat_freeze(economy, &target, nullptr) == DUCAT_BAD_ARGUMENT);
  }
  const ducat_target everything{.size = sizeof everything};
  CHECK(ducat_reset_counters(economy, &everything, "", {}, nullptr) == DUCAT_BAD_ARGUMENT);
  terms.id = "";
  CHECK(buy(1) == DUCAT_BAD_ARGUMENT);
  CHECK(status().last_event == before);

  ducat_economy other{};
  ducat_options options = ducat::test::c_options();
  for (const char* servers : {"", static_cast<const char*>(nullptr)}) {
    const ducat_cluster_options cluster{.size = sizeof cluster, .servers = servers};
    options.cluster = &cluster;
    CHECK(ducat_open(&options, &other) == DUCAT_BAD_ARGUMENT);
    CHECK(ducat_last_error() == std::string("cluster.servers names no server"));
  }
  options.cluster = nullptr;
  options.database_file = "";
  CHECK(ducat_open(&options, &other) == DUCAT_BAD_ARGUMENT);
}

TEST_CASE_FIXTURE(CShop, "structs of a later release work until they use what this one lacks") {
  struct {
    ducat_line known;
    int64_t added = 0;
  } cart[] = {{c_line(potion, 2)}, {c_line(item("sword"), 1)}};
  struct {
    ducat_receipt known{.size = sizeof(ducat_receipt) + sizeof(int64_t)};
    int64_t added = -1;
  } later;
  cart[0].known.size = sizeof cart[0];
  CHECK_OK(ducat_buy_cart(economy, alice, &cart[0].known, 2, nullptr, &later.known));
  CHECK((later.known.total == 1201 && later.known.size == sizeof later && later.added == 0));
  cart[1].added = 1;
  CHECK(ducat_buy_cart(economy, alice, &cart[0].known, 2, nullptr, &later.known) == DUCAT_BAD_ARGUMENT);
  receipt.size = 0;
  CHECK(buy(1) == DUCAT_BAD_ARGUMENT);
  CHECK(status().last_event == later.known.event);
}

TEST_CASE("the header's codes are the library's") {
  std::ostringstream header;
  header << std::ifstream(DUCAT_SOURCE_DIR "/include/ducat/ducat.h").rdbuf();
  for (ducat_code code = 0; ducat_code_name(code) != std::string("unknown"); ++code) {
    std::string name = ducat_code_name(code);
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    CHECK_MESSAGE(header.str().find("DUCAT_" + name + " = " + std::to_string(code)) != std::string::npos,
                  name);
  }
}

TEST_CASE("closing with calls in flight") {
  for (int round = 0; round < 20; ++round) {
    const CShop shop;
    std::atomic<int> started = 0, surprises = 0;
    const auto shopper = [&](bool buys) {
      ducat_receipt receipt{.size = sizeof receipt};
      ducat_code code = DUCAT_OK;
      for (++started; code == DUCAT_OK || code == DUCAT_TOO_LARGE;) {
        code =
            buys ? ducat_buy(shop.economy, shop.alice, shop.potion, 1, nullptr, &receipt)
                 : ducat_quote(shop.economy, DUCAT_BUY, shop.alice, shop.potion, 1, nullptr, &receipt.total);
      }
      surprises += code != DUCAT_CLOSED;
    };
    std::thread buyer(shopper, true), browser(shopper, false);
    while (started < 2) std::this_thread::yield();
    CHECK_OK(ducat_close(shop.economy));
    buyer.join();
    browser.join();
    CHECK(surprises == 0);
  }
}
