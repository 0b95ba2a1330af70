// Measures ducat beside baselines in one run. docs/performance.md has the method.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "bench.hpp"
#include "report.hpp"

namespace bench {
namespace {

struct NamedPart {
  std::string_view name;
  Part* run;
};
const std::vector<NamedPart> parts{
    {"quotes", quotes},
    {"personal", personal_quotes},
    {"family", family_quotes},
    {"contention", contention},
    {"trades", trades},
    {"flows", flows},
    {"id_trades", id_trades},
    {"personal_trades", personal_trades},
    {"limit_trades", limit_trades},
    {"id_memory", id_memory},
    {"durability", durability},
    {"id_durability", id_durability},
    {"live_ids", live_ids},
    {"large", large_economy},
    {"markets", many_markets},
    {"sparse", sparse_markets},
    {"vendors", vendors},
    {"soak", soak},
#ifdef DUCAT_BENCH_CLUSTER
    {"cluster", cluster_trades},
    {"hashing", cluster_hashing},
#endif
};

int run(std::vector<std::string_view> words) {
  const bool json = std::erase(words, "--json") > 0;
  const bool quick = std::erase(words, "--quick") > 0;
  const bool small = std::erase(words, "--small") > 0;
  const std::size_t percent = quick ? 1 : small ? 20 : 100;
  std::vector<NamedPart> chosen;
  for (const NamedPart& part : parts) {
    if (words.empty() || std::count(words.begin(), words.end(), part.name) > 0) chosen.push_back(part);
  }
  if (!words.empty() && chosen.size() != words.size()) {
    std::fprintf(stderr, "usage: ducat_bench [--json] [--quick | --small] [PART...]\nparts:");
    for (const NamedPart& part : parts) std::fprintf(stderr, " %s", part.name.data());
    std::fprintf(stderr, "\n");
    return 2;
  }
  // Beside the command, because the temporary folder may be in memory, where a sync is free.
  const Setting setting{std::filesystem::path(DUCAT_COMMAND_FILE).replace_filename("bench-files"), percent,
                        quick};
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
