// An economy opened through the C API.
#pragma once

#include <doctest/doctest.h>
#include <ducat/ducat.h>

#include <string>

#define CHECK_OK(call) CHECK_MESSAGE((call) == DUCAT_OK, std::string(ducat_last_error()))

namespace ducat::test {

inline constexpr const char* c_economy_file = DUCAT_SOURCE_DIR "/tests/hosts/economy.toml";
inline constexpr int64_t c_start_ms = 1767571200000;

inline ducat_options c_options() {
  return {.size = sizeof(ducat_options),
          .economy_file = c_economy_file,
          .flags = DUCAT_MANUAL_TICKS,
          .clock = [](void*) { return c_start_ms; }};
}

inline ducat_line c_line(ducat_item item, int64_t quantity) {
  ducat_line line;
  CHECK_OK(ducat_make_line(&line, sizeof line, item, quantity));
  return line;
}

struct CShop {
  explicit CShop(const ducat_options& options = c_options()) {
    REQUIRE_MESSAGE(ducat_open(&options, &economy) == DUCAT_OK, std::string(ducat_last_error()));
    CHECK_OK(ducat_find_player(economy, "alice", &alice));
    CHECK_OK(ducat_find_item(economy, "potion", &potion));
  }
  CShop(const CShop&) = delete;
  CShop& operator=(const CShop&) = delete;
  ~CShop() { ducat_close(economy); }

  ducat_item item(const char* name) const {
    ducat_item found{};
    CHECK_OK(ducat_find_item(economy, name, &found));
    return found;
  }
  /// Alice's price for one, or minus the code.
  int64_t price(const char* name, const ducat_terms* asked = nullptr) const {
    int64_t total = 0;
    const ducat_code code = ducat_quote(economy, DUCAT_BUY, alice, item(name), 1, asked, &total);
    return code == DUCAT_OK ? total : -code;
  }
  ducat_code buy(int64_t quantity) { return ducat_buy(economy, alice, potion, quantity, &terms, &receipt); }
  ducat_status status() const {
    ducat_status now{.size = sizeof now};
    CHECK_OK(ducat_get_status(economy, &now));
    return now;
  }

  ducat_economy economy{};
  ducat_player alice{};
  ducat_item potion{};
  ducat_terms terms{.size = sizeof(ducat_terms)};
  ducat_receipt receipt{.size = sizeof(ducat_receipt)};
};

}  // namespace ducat::test
