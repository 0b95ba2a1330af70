#include <filesystem>

#include "cli/base/command.hpp"
#include "cli/changes/recorder.hpp"
#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/event_file.hpp"
#include "cli/inputs/unknown_names.hpp"
#include "cli/output/print.hpp"
#include "cli/output/progress.hpp"
#include "cli/views/replay_results.hpp"
#include "format/economy_file.hpp"
#include "format/event_json.hpp"
#include "system/console.hpp"
#include "system/files.hpp"

namespace ducat::cli {
namespace {

class Replay {
 public:
  explicit Replay(const Arguments& arguments)
      : database_(arguments.text("--db")),
        market_(arguments.text("--market")),
        skip_bad_(arguments.has("--skip-bad")),
        json_(arguments.json()),
        config_(load_economy(arguments.text("ECONOMY"))),
        file_(arguments.text("EVENTS")),
        results_(file_.name(), json_, arguments.integer("--limit").value_or(30)),
        checker_(start_engine(config_)),
        engine_({.journal = !database_.empty()}) {
    if (!market_.empty() && checker_.find(model::Kind::market, market_) == 0)
      fail_unknown_market(*config_, market_);
  }

  Exit run() {
    catch_interrupts();
    // A database that is not there yet is made only once the events have passed.
    std::error_code unknown;
    if (std::filesystem::exists(system::to_path(database_), unknown)) recorder_.emplace(database_, engine_);
    if (!skip_bad_ && !check_all()) return Exit::failed;
    const EventNumber stored_before = engine_.last_event();
    if (engine_.config()) apply_changed_economy();
    if (!engine_.config() && config_->settings.start) start_at(*config_->settings.start);
    try {
      run_all();
      results_.print_summary();
      flush_out();
    } catch (const Failure& failure) {
      if (!recorder_ || failure.exit() == Exit::interrupted) throw;
      throw Failure(failure.exit(), failure.error(), model::text(failure.what(), "; nothing was stored"));
    }
    if (!recorder_) return Exit::fine;
    recorder_->finish();
    if (!json_)
      print_line("Stored ", counted(engine_.last_event() - stored_before, "event"), " in ", database_, '.');
    return Exit::fine;
  }

 private:
  Result<model::Command> read(std::string_view text, bool has_clock) const {
    Result<model::Command> command = format::parse_event(text, config_->settings.zone);
    if (!command) return command;
    const bool has_market = model::has_lines(command->type) || command->type == model::EventType::influence;
    if (has_market && command->market.empty() && command->vendor.empty()) command->market = market_;
    if (const Result<void> checked = checker_.check(*command); !checked) return checked.error();
    if (has_clock || command->at) return command;
    return Error(Code::malformed, "the first event needs an 'at', unless the economy file has a 'start'");
  }

  bool check_all() {
    Progress progress("Checking");
    bool has_clock = engine_.config() || config_->settings.start;
    file_.each_line([&](std::uint64_t number, std::string_view text, double done) {
      stop_if_interrupted("nothing was stored");
      progress.show(done);
      const Result<model::Command> command = read(text, std::exchange(has_clock, true));
      if (command) return;
      progress.clear();
      results_.add_malformed(number, command.error());
    });
    if (results_.malformed() == 0) return true;
    progress.clear();
    print_note("ducat: ", counted(results_.malformed(), "malformed line"),
               results_.malformed() > 1 ? ", from line " : ", line ", results_.first_malformed_line(),
               "; nothing was ", database_.empty() ? "replayed" : "stored",
               ". --skip-bad leaves such lines out.");
    return false;
  }

  void apply_changed_economy() {
    if (format::describe_differences(*engine_.config(), *config_).empty()) return;
    must(format::check_not_damaged(*engine_.config(), *config_));
    print_note("ducat: applying ", config_->source.file_name, ", which differs from the economy in ",
               database_);
    must(engine_.configure(config_, engine_.now(), {.why = "replay with a changed file"}));
  }

  void start_at(model::Time time) {
    if (!database_.empty() && !recorder_) recorder_.emplace(database_, engine_);
    must(engine_.configure(config_, time));
  }

  void run_all() {
    Progress progress("Replaying");
    const bool bar_fits = !json_ || !output_is_terminal();
    bool started = engine_.config() != nullptr;
    file_.each_line([&](std::uint64_t number, std::string_view text, double done) {
      stop_if_interrupted("nothing was stored");
      if (bar_fits) progress.show(done);
      const Result<model::Command> command = read(text, started);
      if (!command) {
        if (!skip_bad_) fail(Code::io_error, file_.name(), " changed while it was read");
        progress.clear();
        return results_.add_malformed(number, command.error());
      }
      if (!std::exchange(started, true)) start_at(command->at.value_or(0));
      results_.add(number, *command, engine_.run(*command));
      if (recorder_) recorder_->keep_up();
    });
  }

  std::string database_;
  std::string market_;
  bool skip_bad_;
  bool json_;
  std::shared_ptr<const model::Config> config_;
  EventFile file_;
  ReplayResults results_;
  model::Engine checker_;  ///< knows the economy before `engine_` has a clock to start from
  model::Engine engine_;
  std::optional<Recorder> recorder_;
};

Exit run_replay(const Arguments& arguments) {
  // With `| head`, the signal would drop the transaction without a word.
  if (arguments.has("--db")) system::survive_closed_pipes();
  return Replay(arguments).run();
}

}  // namespace

CommandSpec replay_command() {
  return {
      .summary = "Run a file of events through an economy, and store them if you like",
      .section = Section::start,
      .order = 3,
      .details =
          "Each line is one event, such as\n"
          R"(  {"at":"2026-01-05T12:00:00Z","type":"buy","player":"ann","item":"elixir","quantity":3})"
          "\nEvery line is checked first. A file is stored whole or not at all. Refused orders are results.",
      .examples = {"ducat replay economy.toml events.jsonl",
                   "ducat replay economy.toml events.jsonl --db game.db",
                   "zcat events.jsonl.gz | ducat replay economy.toml - --json"},
      .parameters = {positional("ECONOMY", "The economy file").required(),
                     positional("EVENTS", "A JSON Lines file, or - for standard input").required(),
                     option("--db", "FILE", "Create or continue this database"),
                     option("--market", "NAME", "For events that name none (default: the first market)"),
                     flag("--skip-bad", "Report malformed lines and go on without them"),
                     option("--limit", "N", "How many results to list before the summary (default: 30)")},
      .run = run_replay};
}

}  // namespace ducat::cli
