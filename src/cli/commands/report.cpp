#include "lab/report/report.hpp"

#include <filesystem>

#include "cli/inputs/database_input.hpp"
#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/study_input.hpp"
#include "cli/output/files.hpp"
#include "cli/output/json.hpp"
#include "cli/output/output_check.hpp"
#include "cli/output/print.hpp"
#include "lab/report/history.hpp"
#include "system/files.hpp"

namespace ducat::cli {
namespace {

constexpr int reported_seeds = 4;
constexpr const char* no_report = "no report was written";

/// A simulation has an economy and a scenario. A database is shown as it happened, or under an economy.
struct ReportPlan {
  std::string economy;
  std::string scenario;
  std::string database;
  std::shared_ptr<const model::Config> config;  ///< of `economy`, once it is loaded
};

std::vector<ReportPlan> report_plans(const Arguments& arguments) {
  const std::vector<std::string> economies = arguments.texts("ECONOMY");
  const std::vector<std::string> scenarios = arguments.texts("--scenario");
  const std::vector<std::string> databases = arguments.texts("--db");
  if (economies.empty() && !scenarios.empty()) fail_usage("--scenario needs an ECONOMY");
  if (scenarios.empty() && databases.empty()) fail_usage("give --db FILE, or an ECONOMY and --scenario FILE");
  std::vector<ReportPlan> plans;
  plans.reserve(2);
  for (const std::string& database : databases) plans.push_back({.database = database});
  for (std::size_t i = 0; i < std::max(economies.size(), scenarios.size()); ++i) {
    const auto nth = [&](const std::vector<std::string>& paths) {
      return paths[std::min(i, paths.size() - 1)];
    };
    plans.push_back(scenarios.empty() ? ReportPlan{nth(economies), "", nth(databases)}
                                      : ReportPlan{nth(economies), nth(scenarios)});
  }
  if (plans.size() > 2) fail_usage("a report shows one source or two, and these make ", plans.size());
  return plans;
}

/// A report is passed around, so it leaves out the author's folders where it can.
std::string report_name(const std::string& path, const std::string& other) {
  const std::filesystem::path name = system::to_path(path).filename();
  return path != other && name == system::to_path(other).filename() ? path : system::to_text(name);
}

lab::audit::Findings audit_for_report(const std::shared_ptr<const model::Config>& economy,
                                      model::Time start) {
  return with_progress("Auditing", no_report, [&](const lab::simulate::KeepGoing& keep_going) {
    const auto on_progress = [&](double done) {
      if (!keep_going(done)) stop_if_interrupted(no_report);
    };
    return lab::audit::audit(economy, {.start = start, .on_progress = on_progress});
  });
}

/// Reads the plan's other files at once, so that a mistake in the second plan does not wait for the first's
/// work.
std::function<lab::report::Source()> prepare_source(const Arguments& arguments, const ReportPlan& plan,
                                                    const ReportPlan& other) {
  const auto economy = plan.config;
  const std::string economy_name = report_name(plan.economy, other.economy);
  const auto audited = [&arguments](lab::report::Source source,
                                    const std::shared_ptr<const model::Config>& config) {
    if (!arguments.has("--no-audit")) source.findings = audit_for_report(config, source.study.timeline.start);
    return source;
  };
  if (plan.database.empty()) {
    const std::string scenario_name = report_name(plan.scenario, other.scenario);
    const lab::simulate::Seeds seeds = seeds_asked(arguments, reported_seeds);
    const bool by_scenario = plan.economy == other.economy && plan.scenario != other.scenario;
    lab::report::Source source{
        by_scenario ? scenario_name : economy_name,
        model::text(by_scenario ? "played on " + economy_name : "playing " + scenario_name, ", ",
                    seeds_text(seeds.first, seeds.count))};
    return [=, setup = load_setup(economy, plan.scenario)]() mutable {
      source.study = with_progress("Simulating " + source.name, no_report, [&](const auto& keep_going) {
        return study_seeds(setup, seeds, keep_going);
      });
      return audited(std::move(source), economy);
    };
  }
  const auto reader = std::make_shared<store::Reader>(must(store::Reader::open(plan.database)));
  const std::string database_name = report_name(plan.database, other.database);
  return [=, &arguments, premise = premise_asked(arguments, *reader, economy)] {
    lab::report::Source source{economy ? economy_name : database_name,
                               economy ? "the journal of " + database_name + ", re-priced" : "as it happened",
                               true, economy != nullptr};
    source.study.add(with_progress("Reading " + database_name, no_report, [&](const auto& keep_going) {
      const std::string wallet_stat = arguments.text("--wallet-stat");
      return economy ? lab::report::repriced_history(*reader, premise, wallet_stat, keep_going)
                     : lab::report::stored_history(*reader, premise.period, wallet_stat, keep_going);
    }));
    if (!economy) source.balances = must(reader->balances(premise.period));
    return audited(std::move(source), economy ? economy : must(reader->config()));
  };
}

Exit run_report(const Arguments& arguments) {
  std::vector<ReportPlan> plans = report_plans(arguments);
  if (!arguments.has("--db"))
    refuse_options(arguments, {"--since", "--until", "--wallet-stat"}, " needs --db");
  if (!arguments.has("--scenario"))
    refuse_options(arguments, {"--seeds", "--seed", "--threads"}, " needs --scenario");
  Economies economies;
  for (ReportPlan& plan : plans) {
    if (!plan.economy.empty()) economies.push_back(plan.config = load_economy(plan.economy));
  }
  const std::string out = arguments.text("--out", "report.html");
  check_output(arguments, out, economies);
  std::vector<std::function<lab::report::Source()>> makers;
  for (std::size_t i = 0; i < plans.size(); ++i)
    makers.push_back(prepare_source(arguments, plans[i], plans[plans.size() - 1 - i]));
  std::vector<lab::report::Source> sources;
  sources.reserve(makers.size());
  for (const auto& make : makers) sources.push_back(make());

  const std::string names = sources.front().name + (sources.size() > 1 ? " and " + sources.back().name : "");
  const std::string page = lab::report::write_page(arguments.text("--title", names), sources);
  stop_if_interrupted(no_report);
  write_file(out, page);
  if (arguments.json()) {
    print_json(Json::object().set("ok", true).set("file", out).set("bytes", page.size()));
  } else {
    print_line("Wrote ", out, " (", grouped(std::ssize(page) / 1000),
               " kB). It opens in any browser, with no network.");
  }
  return Exit::fine;
}

}  // namespace

CommandSpec report_command() {
  return {
      .summary = "Write an HTML page of charts from a database or a simulation, or two side by side",
      .section = Section::design,
      .order = 50,
      .details = "With --db and an ECONOMY but no --scenario, the journal is shown beside itself re-priced.",
      .examples = {"ducat report --db economy.db --since 30d",
                   "ducat report economy.toml --scenario scenario.toml",
                   "ducat report economy.toml tuned.toml --scenario scenario.toml --out tuning.html",
                   "ducat report proposal.toml --db economy.db"},
      .parameters = with_seed_options(
          {positional("ECONOMY", "An economy file, or two").repeated(),
           option("--scenario", "FILE", "Simulate this; may be given twice").repeated(),
           option("--db", "FILE", "Show this database; may be given twice").repeated(),
           option("--out", "FILE", "Where to write the page (default: report.html)"),
           flag("--force", "Replace that file if it exists"), option("--title", "TEXT", "The page's heading"),
           flag("--no-audit", "Leave out the audit"), since_option(), until_option(),
           option("--wallet-stat", "NAME",
                  "The stat in which the game reports wallets (default: the economy's `wallets`)")},
          reported_seeds),
      .run = run_report};
}

}  // namespace ducat::cli
