// Measures ducat beside baselines in one run. docs/performance.md has the method.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "bench.hpp"

namespace bench {
namespace {

struct NamedPart {
  std::string_view name;
  Part* run;
};
const std::vector<NamedPart> parts{
    {"quotes", quotes},          {"personal", personal_quotes},
    {"contention", contention},  {"trades", trades},
    {"durability", durability},  {"large", large_economy},
    {"markets", many_markets},   {"soak", soak},
#ifdef DUCAT_BENCH_CLUSTER
    {"cluster", cluster_trades},
#endif
};

struct Goal {
  const char* key;
  double bound;
  bool at_least = false;
  bool in_json = true;  ///< the object has the same keys in every build
};
constexpr std::array<Goal, 11> goals{{{"quote_vs_floor", 4},
                                      {"personal_quote_vs_floor", 8},
                                      {"bulk_vs_single", 6},
                                      {"contended_vs_alone", 3},
                                      {"trade_vs_floor", 25},
                                      {"durable_vs_sqlite", 0.7, true},
                                      {"tick_large_vs_standard", 2},
                                      {"reopen_10x", 1.5},
                                      {"bytes_per_player", 200},
                                      {"cluster_rate_vs_publish", 0.5, true, false},
                                      {"cluster_latency_vs_publish", 2, false, false}}};

const Goal* goal_of(const Figure& measured) {
  const auto* const found =
      std::find_if(goals.begin(), goals.end(), [&](const Goal& goal) { return measured.key == goal.key; });
  return found != goals.end() ? found : nullptr;
}

void print_part(std::string_view name, const Figures& figures) {
  std::printf("%s\n", name.data());
  for (const Figure& each : figures) {
    std::printf("  %-28s %12.*f", each.key.c_str(), each.value >= 1000 ? 0 : 2, each.value);
    if (const Goal* const goal = goal_of(each)) {
      const bool met = goal->at_least ? each.value >= goal->bound : each.value <= goal->bound;
      std::printf("   goal %s %g: %s", goal->at_least ? "≥" : "≤", goal->bound, met ? "met" : "MISSED");
    }
    std::printf("\n");
  }
  std::fflush(stdout);
}

void print_json(const Figures& figures) {
  const char* separator = "";
  std::printf("{");
  for (const Figure& each : figures) {
    if (const Goal* const goal = goal_of(each); goal != nullptr && goal->in_json)
      std::printf("%s\"%s\":%.4g", std::exchange(separator, ","), each.key.c_str(), each.value);
  }
  std::printf("}\n");
}

int run(std::vector<std::string_view> words) {
  const bool json = std::erase(words, "--json") > 0;
  const bool quick = std::erase(words, "--quick") > 0;
  std::vector<NamedPart> chosen;
  for (const NamedPart& part : parts) {
    if (words.empty() || std::count(words.begin(), words.end(), part.name) > 0) chosen.push_back(part);
  }
  if (!words.empty() && chosen.size() != words.size()) {
    std::fprintf(stderr, "usage: ducat_bench [--json] [--quick] [PART...]\nparts:");
    for (const NamedPart& part : parts) std::fprintf(stderr, " %s", part.name.data());
    std::fprintf(stderr, "\n");
    return 2;
  }
  // Beside the command, because the temporary folder may be in memory, where a sync is free.
  const Setting setting{std::filesystem::path(DUCAT_COMMAND_FILE).replace_filename("bench-files"), quick};
  Figures all;
  for (const NamedPart& part : chosen) {
    std::filesystem::remove_all(setting.folder);
    std::filesystem::create_directories(setting.folder);
    const Figures figures = in_child([&] { return part.run(setting); });
    std::filesystem::remove_all(setting.folder);
    if (!json) print_part(part.name, figures);
    all.insert(all.end(), figures.begin(), figures.end());
  }
  if (json) print_json(all);
  return 0;
}

}  // namespace
}  // namespace bench

int main(int count, char** words) try {
  return bench::run({words + 1, words + count});
} catch (const std::exception& failure) {
  std::fprintf(stderr, "ducat_bench: %s\n", failure.what());
  std::_Exit(1);
}
