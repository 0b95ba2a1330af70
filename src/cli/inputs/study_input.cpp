#include "cli/inputs/study_input.hpp"

#include <thread>

#include "cli/inputs/database_input.hpp"
#include "cli/output/print.hpp"

namespace ducat::cli {

lab::simulate::Setup load_setup(std::shared_ptr<const model::Config> economy,
                                const std::string& scenario_path) {
  lab::simulate::Scenario scenario = must(lab::simulate::read_scenario(scenario_path, *economy));
  for (const std::string& gap : lab::simulate::find_gaps(scenario, *economy))
    print_note(scenario_path, ": warning: ", gap);
  return {std::move(economy), std::move(scenario)};
}

std::vector<Parameter> with_seed_options(std::vector<Parameter> own, int default_count) {
  own.push_back(option("--seeds", "N", model::text("How many seeds to play (default: ", default_count, ')')));
  own.push_back(option("--seed", "N", "The first of them (default: 1)"));
  own.push_back(
      option("--threads", "N", "How many to play at once; results stay the same (default: one a core)"));
  return own;
}

lab::simulate::Seeds seeds_asked(const Arguments& arguments, int default_count) {
  const std::int64_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  return {static_cast<std::uint64_t>(arguments.integer("--seed", 0, std::int64_t{1} << 52).value_or(1)),
          static_cast<int>(arguments.integer("--seeds", 1, 10'000).value_or(default_count)),
          static_cast<int>(arguments.integer("--threads", 1, 1024).value_or(cores))};
}

std::string seeds_text(std::uint64_t first, int count) {
  if (count == 1) return model::text("seed ", first);
  return model::text("seeds ", first, " to ", first + static_cast<std::uint64_t>(count) - 1);
}

lab::backtest::Premise premise_asked(const Arguments& arguments, store::Reader& reader,
                                     std::shared_ptr<const model::Config> economy) {
  return {std::move(economy), arguments.has("--keep-admin"),
          period_asked(arguments, must(reader.facts()).clock)};
}

std::size_t rows_asked(const Arguments& arguments, std::size_t usual, std::int64_t least) {
  if (const std::optional<std::int64_t> top = arguments.integer("--top", least))
    return static_cast<std::size_t>(*top);
  return arguments.json() ? std::numeric_limits<std::size_t>::max() : usual;
}

void refuse_options(const Arguments& arguments, std::initializer_list<const char*> names, const char* why) {
  for (const char* name : names) {
    if (arguments.has(name)) fail_usage(name, why);
  }
}

}  // namespace ducat::cli
