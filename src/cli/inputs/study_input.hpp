// What simulate, backtest, tune and report share: scenarios, seeds, journals and long work.
#pragma once

#include "cli/base/command.hpp"
#include "cli/output/progress.hpp"
#include "lab/backtest/rerun.hpp"
#include "lab/simulate/simulate.hpp"

namespace ducat::cli {

/// Prints what the scenario leaves untried to standard error.
lab::simulate::Setup load_setup(std::shared_ptr<const model::Config> economy,
                                const std::string& scenario_path);

/// The command's `own` parameters, then `--seeds`, `--seed` and `--threads`.
std::vector<Parameter> with_seed_options(std::vector<Parameter> own, int default_count);
lab::simulate::Seeds seeds_asked(const Arguments& arguments, int default_count);
/// As "seeds 1 to 4".
std::string seeds_text(std::uint64_t first, int count);

/// `--since`, `--until` and `--keep-admin`, as far as the command has them.
lab::backtest::Premise premise_asked(const Arguments& arguments, store::Reader& reader,
                                     std::shared_ptr<const model::Config> economy);

/// `--top`. Without it, text has the `usual` number of rows, and JSON has all.
std::size_t rows_asked(const Arguments& arguments, std::size_t usual, std::int64_t least = 1);

/// Fails if any of the options was given, with its name and then `why`.
void refuse_options(const Arguments& arguments, std::initializer_list<const char*> names, const char* why);

/// Runs `work` with a progress bar, and gives its value. Ctrl-C ends the command, saying `outcome`.
template <class Work>
auto with_progress(const std::string& label, const char* outcome, const Work& work) {
  catch_interrupts();
  Progress progress(label);
  auto result = work(lab::simulate::KeepGoing([&](double done) {
    progress.show(done);
    return !interrupted();
  }));
  stop_if_interrupted(outcome);
  return must(std::move(result));
}

}  // namespace ducat::cli
