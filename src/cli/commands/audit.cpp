#include "lab/audit/audit.hpp"

#include <filesystem>

#include "cli/base/command.hpp"
#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/study_input.hpp"
#include "cli/output/output_check.hpp"
#include "cli/output/print.hpp"
#include "cli/views/audit_output.hpp"
#include "cli/views/economy_copy.hpp"
#include "cli/views/witness_file.hpp"
#include "lab/tune/tune.hpp"
#include "system/files.hpp"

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

void check_outputs(const Arguments& arguments, const std::shared_ptr<const model::Config>& config) {
  const std::string witness = arguments.text("--witness");
  const std::string out = arguments.text("--out");
  if (arguments.has("--witness"))
    check_output(arguments, witness, {config},
                 holds_more_than_a_witness(witness) ? Replace::with_force : Replace::freely);
  if (arguments.has("--out")) check_output(arguments, out, {config});
  const auto resolved = [](const std::string& path) {
    return std::filesystem::absolute(system::to_path(path)).lexically_normal();
  };
  if (arguments.has("--witness") && arguments.has("--out") && resolved(witness) == resolved(out))
    fail_usage("--witness and --out name one file");
}

std::string fixed_text(const model::Config& config, const lab::audit::Fix& fix) {
  std::vector<std::pair<lab::tune::KeyPath, std::string>> values;
  values.reserve(fix.changes.size());
  for (const lab::audit::Change& change : fix.changes)
    values.emplace_back(
        lab::tune::parse_key_path(change.table + '.' + change.key).value_or(lab::tune::KeyPath{change.key}),
        change.value);
  return must(lab::tune::with_values(config, values))->source.toml;
}

Exit run_audit(const Arguments& arguments) {
  const lab::audit::Options options = audit_options(arguments);
  const std::size_t top = rows_asked(arguments, 5, 0);
  const auto config = load_economy(arguments.text("ECONOMY"));
  check_outputs(arguments, config);
  const lab::audit::Findings findings = audit_with_progress(config, options);

  const bool hauls_count = arguments.has("--fail-on-hauls") && findings.exploits.empty();
  const std::vector<lab::audit::Exploit>& faults = hauls_count ? findings.hauls : findings.exploits;
  const lab::audit::Fix& fix = arguments.has("--fail-on-hauls") ? findings.fix_with_hauls : findings.fix;
  for (const char* option_name : {"--witness", "--out"}) {
    if (arguments.has(option_name) && faults.empty())
      print_note("Nothing was found for ", option_name, ", so ", arguments.text(option_name),
                 " was not written.");
  }
  if (arguments.has("--witness") && !faults.empty())
    write_witness_file(arguments.text("--witness"), faults[0].loop);
  const bool writes = arguments.has("--out") && !faults.empty();
  if (writes) write_economy_copy(arguments, fixed_text(*config, fix));
  if (arguments.json()) {
    print_json(Json::object()
                   .set("ok", faults.empty())
                   .merge(findings_json(findings, fix, top))
                   .set("file", writes ? Json(arguments.text("--out")) : Json()));
  } else {
    print_findings(findings, fix, top, arguments.has("--all"));
    if (writes)
      print_line("Wrote ", arguments.text("--out"),
                 fix.sell_prices.empty() ? "." : ", without the changes to listings.");
  }
  return faults.empty() ? Exit::fine : Exit::failed;
}

}  // namespace

CommandSpec audit_command() {
  return {.summary = "Look for trades that end with the same goods and more money",
          .section = Section::design,
          .order = 10,
          .details = "Exits with 1 if it finds an exploit. Hauls between markets are listed apart.",
          .examples = {"ducat audit economy.toml",
                       "ducat audit economy.toml --witness loop.jsonl --out fixed.toml",
                       "ducat audit economy.toml --budget 1000000 --horizon 30d --fail-on-hauls"},
          .parameters =
              {positional("ECONOMY", "The economy file").required(),
               option("--witness", "FILE", "Write the best exploit as events for `ducat replay`"),
               option("--out", "FILE", "Write the economy with the changes that close its loops here"),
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
