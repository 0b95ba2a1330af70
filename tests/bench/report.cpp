#include "report.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace bench {
namespace {

struct Goal {
  const char* key;
  double bound;
  bool at_least = false;

  bool is_met(double value) const { return at_least ? value >= bound : value <= bound; }
};
const std::vector<Goal> goals{
    {"quote_vs_floor", 2.5},
    {"personal_quote_vs_floor", 5},
    {"family_quote_vs_floor", 12},
    {"bulk_vs_floor", 20},
    {"bulk_vs_single", 6},
    {"shop_list_vs_floor", 600},
    {"contended_vs_alone", 3},
    {"trade_vs_floor", 25},
    {"flow_vs_floor", 25},
    {"id_trade_vs_floor", 60},
    {"id_trade_allocations", 0.01},  // none, but for a table that grows now and then
    {"personal_trade_vs_floor", 100},
    {"limit_trade_vs_floor", 100},
    {"bytes_per_live_id", 96},
    {"bytes_per_expired_id", 10},  // a tenth of a live one
    {"bytes_per_player", 128},
    {"durable_vs_sqlite", 1, true},
    {"durable_ids_vs_sqlite", 0.4, true},
    {"status_running_ms", 500},
    {"quote_running_ms", 500},
    {"explain_running_ms", 500},
    {"player_running_ms", 500},
    {"freeze_running_ms", 500},
    {"status_stopped_ms", 3000},
    {"quote_stopped_ms", 3000},
    {"explain_stopped_ms", 3000},
    {"player_stopped_ms", 3000},
    {"freeze_stopped_ms", 3000},
    {"reopen_live_ids_ms", 2000},
    {"reopen_10x", 1.5},
    {"tick_large_vs_standard", 2},
    {"longest_trade_in_apply_ms", 10},
    {"longest_trade_in_hash_ms", 10},
    {"sparse_markets_mb", 100},
    {"sparse_markets_open_ms", 1000},
    {"vendors_open_ms", 2000},
    {"vendors_open_10x", 12},
    {"bytes_per_listing", 200},
    {"vendors_memory_10x", 12},
    {"vendor_quote_vs_plain", 1.5},
    {"window_allocations", 0},
    {"tick_vendors_10x", 1.5},
    {"cluster_rate_vs_publish", 0.5, true},
    {"cluster_latency_vs_publish", 2},
};

const Goal* goal_of(const Figure& measured) {
  const auto found =
      std::find_if(goals.begin(), goals.end(), [&](const Goal& goal) { return measured.key == goal.key; });
  return found != goals.end() ? &*found : nullptr;
}

}  // namespace

void print_part(std::string_view name, const Figures& figures) {
  std::printf("%s\n", name.data());
  for (const Figure& each : figures) {
    if (std::isinf(each.value)) {
      std::printf("  %-27s %13s", each.key.c_str(), "out of memory");
    } else {
      std::printf("  %-28s %12.*f", each.key.c_str(), each.value >= 1000 ? 0 : 2, each.value);
    }
    if (const Goal* const goal = goal_of(each))
      std::printf("   goal %s %g: %s", goal->at_least ? "≥" : "≤", goal->bound,
                  goal->is_met(each.value) ? "met" : "MISSED");
    std::printf("\n");
  }
  std::fflush(stdout);
}

void print_json(const Figures& figures) {
  std::printf("{");
  for (const Figure& each : figures) {
    if (goal_of(each) == nullptr) continue;
    if (std::isfinite(each.value)) {
      std::printf(R"("%s":%.4g,)", each.key.c_str(), each.value);
    } else {
      std::printf(R"("%s":null,)", each.key.c_str());
    }
  }
  std::printf(R"("goals":{)");
  const char* separator = "";
  for (const Figure& each : figures) {
    if (const Goal* const goal = goal_of(each)) {
      std::printf(R"(%s"%s":{"%s":%g,"met":%s})", std::exchange(separator, ","), goal->key,
                  goal->at_least ? "at_least" : "at_most", goal->bound,
                  goal->is_met(each.value) ? "true" : "false");
    }
  }
  std::printf("}}\n");
}

}  // namespace bench
