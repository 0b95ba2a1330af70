#include "cli/inputs/database_input.hpp"
#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/study_input.hpp"
#include "cli/output/output_check.hpp"
#include "cli/output/print.hpp"
#include "cli/views/economy_copy.hpp"
#include "cli/views/tune_output.hpp"

namespace ducat::cli {
namespace {

constexpr int tuning_seeds = 3;

/// Writes `toml` if there is one and a place for it, and ends the output.
void finish_tune(const Arguments& arguments, const std::optional<std::string>& toml, Json json) {
  const bool writes = toml && arguments.has("--out");
  if (writes) write_economy_copy(arguments, *toml);
  const std::string out = arguments.text("--out");
  if (arguments.json()) {
    print_json(json.set("file", writes ? Json(out) : Json()));
  } else if (writes) {
    print_line("Wrote ", out, ". New values can open new loops, so run `ducat audit ", out, "`.");
  } else if (arguments.has("--out")) {
    print_line("Nothing was written; --closest writes these values anyway.");
  }
}

std::shared_ptr<const model::Config> economy_to_tune(const Arguments& arguments) {
  auto economy = load_economy(arguments.text("ECONOMY"));
  if (arguments.has("--out")) check_output(arguments, arguments.text("--out"), {economy});
  return economy;
}

Exit tune_quotas(const Arguments& arguments) {
  refuse_options(arguments,
                 {"SCENARIO", "--trials", "--check-seeds", "--closest", "--seeds", "--seed", "--threads"},
                 " does not go with --db");
  const auto economy = economy_to_tune(arguments);
  store::Reader reader = open_database(arguments);
  const lab::backtest::Premise premise = premise_asked(arguments, reader, economy);
  const auto all_advice = with_progress(
      "Reading the journal", "nothing was written",
      [&](const auto& keep_going) { return lab::tune::suggest_quotas(reader, premise, keep_going); });
  if (all_advice.empty()) fail(Code::bad_argument, arguments.text("ECONOMY"), " has no quota rule");
  std::vector<std::pair<lab::tune::KeyPath, std::string>> values;
  for (const lab::tune::QuotaAdvice& advice : all_advice) {
    if (advice.suggested)
      values.emplace_back(lab::tune::KeyPath{"rules", advice.rule, "quota"}, model::text(*advice.suggested));
  }
  if (!arguments.json()) print_quota_advice(all_advice);
  finish_tune(arguments, must(lab::tune::with_values(*economy, values))->source.toml,
              quota_advice_json(all_advice));
  return Exit::fine;
}

Exit tune_to_goals(const Arguments& arguments) {
  if (!arguments.has("GOALS")) fail_usage("give a SCENARIO and GOALS, or --db for quotas");
  refuse_options(arguments, {"--since", "--until"}, " needs --db");
  lab::tune::Effort effort{seeds_asked(arguments, tuning_seeds)};
  effort.check_seeds =
      static_cast<int>(arguments.integer("--check-seeds", 1, 10'000).value_or(effort.check_seeds));
  effort.trials = static_cast<int>(arguments.integer("--trials", 3, 100'000).value_or(effort.trials));
  const lab::simulate::Setup setup = load_setup(economy_to_tune(arguments), arguments.text("SCENARIO"));
  const lab::tune::Goals goals =
      must(lab::tune::read_goals(arguments.text("GOALS"), *setup.economy, setup.scenario));
  for (const format::Diagnostic& warning : goals.warnings) print_note(format::to_string(warning));

  const lab::tune::Tuning tuning = with_progress(
      "Tuning", "nothing was written",
      [&](const auto& keep_going) { return lab::tune::tune(setup, goals, effort, keep_going); });
  if (!arguments.json()) print_tuning(goals, effort, tuning);
  const bool keep = tuning.met || arguments.has("--closest");
  finish_tune(arguments, keep ? std::optional(tuning.toml) : std::nullopt,
              tuning_json(goals, effort, tuning));
  return tuning.met ? Exit::fine : Exit::failed;
}

Exit run_tune(const Arguments& arguments) {
  return arguments.has("--db") ? tune_quotas(arguments) : tune_to_goals(arguments);
}

}  // namespace

CommandSpec tune_command() {
  return {
      .summary = "Search for values that meet your goals, or suggest quotas from a journal",
      .section = Section::design,
      .order = 40,
      .details =
          "The result is judged on seeds that the search never saw. Exits with 1 if a goal is not met.",
      .examples = {"ducat tune economy.toml scenario.toml goals.toml --out tuned.toml",
                   "ducat tune economy.toml --db economy.db --since 14d --out tuned.toml"},
      .parameters = with_seed_options(
          {positional("ECONOMY", "The economy file").required(), positional("SCENARIO", "Who plays, and how"),
           positional("GOALS", "What should hold, and which keys may change"),
           option("--out", "FILE", "Write the economy with its new values here"),
           flag("--force", "Replace that file if it exists"),
           flag("--closest", "Write it even if a goal is not met"),
           option("--db", "FILE", "Suggest quotas from this database's journal instead"), since_option(),
           until_option(), option("--trials", "N", "The most values to try (default: 150)"),
           option("--check-seeds", "N", "How many further seeds judge the result (default: 8)")},
          tuning_seeds),
      .run = run_tune};
}

}  // namespace ducat::cli
