#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/study_input.hpp"
#include "cli/output/output_check.hpp"
#include "cli/output/print.hpp"
#include "cli/views/study_output.hpp"
#include "format/event_json.hpp"
#include "system/files.hpp"

namespace ducat::cli {
namespace {

constexpr int simulated_seeds = 4;

/// Leaves no half-written file behind.
void write_simulated_events(const lab::simulate::Setup& setup, std::uint64_t seed, const std::string& path) {
  const std::filesystem::path place = system::to_path(path);
  std::ofstream file(place, std::ios::binary);
  with_progress("Writing events", "no events were written", [&](const lab::simulate::KeepGoing& keep_going) {
    auto played = lab::simulate::play(
        setup, seed, [&](double done) { return file.good() && keep_going(done); },
        [&](const model::Command& event) { file << format::write_event(event) << '\n'; });
    if (file) file.close();
    if (!file) played = model::failure(Code::io_error, "cannot write ", path, ": ", std::strerror(errno));
    std::error_code ignored;
    if ((!played || interrupted()) && std::filesystem::is_regular_file(place, ignored))
      std::filesystem::remove(place, ignored);
    return played;
  });
}

Exit run_simulate(const Arguments& arguments) {
  const lab::simulate::Seeds seeds = seeds_asked(arguments, simulated_seeds);
  const std::size_t top = rows_asked(arguments, 12);
  const lab::simulate::Setup setup =
      load_setup(load_economy(arguments.text("ECONOMY")), arguments.text("SCENARIO"));
  if (arguments.has("--events")) check_output(arguments, arguments.text("--events"), {setup.economy});
  const lab::simulate::Study study = with_progress(
      "Simulating", "there are no results",
      [&](const auto& keep_going) { return lab::simulate::study_seeds(setup, seeds, keep_going); });
  if (arguments.has("--events")) write_simulated_events(setup, seeds.first, arguments.text("--events"));

  if (arguments.has("--series")) {
    print_series(study, !arguments.json());
  } else if (arguments.json()) {
    Json json = Json::object()
                    .set("ok", true)
                    .set("days", setup.scenario.days)
                    .set("step_days", study.timeline.step / model::day);
    print_json(json.set("first_seed", seeds.first).set("seeds", seeds.count).merge(study_json(study, top)));
  } else {
    print_line(counted(setup.scenario.days, "day"), " of ", arguments.text("SCENARIO"), " on ",
               arguments.text("ECONOMY"), ", with ", seeds_text(seeds.first, seeds.count), '.');
    print_study(study, top);
  }
  return Exit::fine;
}

}  // namespace

CommandSpec simulate_command() {
  return {.summary = "Play a scenario on an economy, and sum up its prices, money and players",
          .section = Section::design,
          .order = 20,
          .examples = {"ducat simulate economy.toml scenario.toml",
                       "ducat simulate economy.toml scenario.toml --seeds 50 --json",
                       "ducat simulate economy.toml scenario.toml --series > days.csv"},
          .parameters = with_seed_options(
              {positional("ECONOMY", "The economy file").required(),
               positional("SCENARIO", "Who plays, and how").required(),
               option("--top", "N", "Rows in each table (default: 12; all in JSON)"),
               flag("--series", "Print every day's figures instead, as CSV or JSON Lines"),
               option("--events", "FILE", "Also write the first seed's events, for `ducat replay`"),
               flag("--force", "Replace that file if it exists")},
              simulated_seeds),
          .run = run_simulate};
}

}  // namespace ducat::cli
