#include "lab/audit/audit.hpp"

#include <filesystem>

#include "cli/base/command.hpp"
#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/study_input.hpp"
#include "cli/output/output_check.hpp"
#include "cli/output/print.hpp"
#include "cli/views/audit_output.hpp"
#include "cli/views/witness_file.hpp"

namespace ducat::cli {
namespace {

lab::audit::Options audit_options(const Arguments& arguments) {
  // Midnight, so that a file without a `start` gives the same findings all day.
  lab::audit::Options options{.start = system_time() / model::day * model::day,
                              .budget = arguments.integer("--budget"),
                              .effort = arguments.real("--effort", 0.1, 1000).value_or(1)};
  options.horizon = arguments.duration("--horizon").value_or(options.horizon);
  return options;
}

lab::audit::Findings audit_with_progress(const std::shared_ptr<const model::Config>& config,
                                         lab::audit::Options options) {
  Progress progress("Looking for loops");
  options.on_progress = [&](double fraction) {
    stop_if_interrupted("the audit is incomplete, and nothing was written");
    progress.show(fraction);
  };
  catch_interrupts();
  lab::audit::Findings findings = must(lab::audit::audit(config, options));
  options.on_progress(1);
  return findings;
}

void write_witness(const Arguments& arguments, const char* option_name, const lab::audit::Loop* loop) {
  if (!arguments.has(option_name)) return;
  const std::string path = arguments.text(option_name);
  if (loop == nullptr)
    return print_note("Nothing was found for ", option_name, ", so ", path, " was not written.");
  write_witness_file(path, *loop);
}

void check_witness_paths(const Arguments& arguments, const std::shared_ptr<const model::Config>& config) {
  std::vector<std::filesystem::path> resolved;
  for (const char* option_name : {"--witness", "--pin-witness"}) {
    if (!arguments.has(option_name)) continue;
    const std::string path = arguments.text(option_name);
    check_output(arguments, path, {config},
                 holds_more_than_a_witness(path) ? Replace::with_force : Replace::freely);
    resolved.push_back(std::filesystem::absolute(path).lexically_normal());
  }
  if (resolved.size() == 2 && resolved[0] == resolved[1])
    fail_usage("--witness and --pin-witness name one file");
}

Exit run_audit(const Arguments& arguments) {
  const lab::audit::Options options = audit_options(arguments);
  const std::size_t top = rows_asked(arguments, 5, 0);
  const auto config = load_economy(arguments.text("ECONOMY"));
  check_witness_paths(arguments, config);
  const lab::audit::Findings findings = audit_with_progress(config, options);

  const bool hauls_count = arguments.has("--fail-on-hauls") && findings.exploits.empty();
  const std::vector<lab::audit::Exploit>& faults = hauls_count ? findings.hauls : findings.exploits;
  write_witness(arguments, "--witness", faults.empty() ? nullptr : &faults[0].loop);
  write_witness(arguments, "--pin-witness", findings.pins.empty() ? nullptr : &findings.pins[0].loop);
  if (arguments.json()) {
    print_json(Json::object().set("ok", faults.empty()).merge(findings_json(findings, top)));
  } else {
    print_findings(findings, top, arguments.has("--all"));
  }
  return faults.empty() ? Exit::fine : Exit::failed;
}

}  // namespace

CommandSpec audit_command() {
  return {.summary = "Look for trades that end with the same goods and more money",
          .section = Section::design,
          .order = 10,
          .details = "Exits with 1 if it finds an exploit. Hauls between markets are listed apart.",
          .examples = {"ducat audit economy.toml", "ducat audit economy.toml --witness loop.jsonl",
                       "ducat audit economy.toml --budget 1000000 --horizon 30d --fail-on-hauls"},
          .parameters =
              {positional("ECONOMY", "The economy file").required(),
               option("--witness", "FILE", "Write the best exploit as events for `ducat replay`"),
               option("--pin-witness", "FILE", "The same for the cheapest pin"),
               flag("--force", "Let those replace a file that is not an earlier witness"),
               option("--budget", "COINS", "The most that players can stake (default: any amount)"),
               option("--horizon", "DURATION", "How long they wait for prices to drift (default: 365d)"),
               option("--effort", "FACTOR", "Let each search try this many times as much (default: 1)"),
               flag("--fail-on-hauls", "Exit with 1 for a haul too"),
               option("--top", "N", "How many exploits and hauls to show in full (default: 5; all in JSON)"),
               flag("--all", "List every item's verdict, however many there are")},
          .run = run_audit};
}

}  // namespace ducat::cli
