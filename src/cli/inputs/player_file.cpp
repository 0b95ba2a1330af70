#include "cli/inputs/player_file.hpp"

#include <cmath>
#include <set>
#include <unordered_map>

#include "cli/base/failure.hpp"
#include "cli/output/print.hpp"
#include "format/csv.hpp"
#include "format/event_json.hpp"
#include "format/limits.hpp"
#include "format/lines.hpp"
#include "format/table.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

constexpr std::string_view missions_prefix = "missions.";

class PlayerList {
 public:
  explicit PlayerList(const std::string& path) : report(path == "-" ? "<stdin>" : path) {}

  void add(std::uint32_t line, const std::string& name, std::optional<model::Time> last_seen) {
    const std::string fault = format::name_fault(name);
    const auto [first, is_new] = lines_.try_emplace(name, line);
    if (!fault.empty()) {
      report.error(line, "the player's name ", fault);
    } else if (!is_new) {
      report.error(line, "the player ", format::in_quotes(name), " is also on line ", first->second);
    }
    players_.emplace_back().name = name;
    if (last_seen) players_.back().last_seen = model::to_instant(*last_seen);
  }

  /// To the player who was added last.
  void set(std::uint32_t line, const std::string& stat, double value) {
    if (!stat.starts_with(missions_prefix)) {
      if (std::abs(value) > model::limits::stat) report.error(line, stat, " is past ", model::limits::stat);
      players_.back().stats.emplace_back(stat, value);
    } else if (value < 0 || value > model::limits::count || value != std::trunc(value)) {
      report.error(line, stat, " must be a whole number of completions, not ", value);
    } else {
      players_.back().missions.emplace_back(stat.substr(missions_prefix.size()), std::llround(value));
    }
  }

  std::vector<ImportedPlayer> finish() {
    must(report.result(Code::malformed));
    return std::move(players_);
  }

  format::Report report;

 private:
  std::vector<ImportedPlayer> players_;
  std::unordered_map<std::string, std::uint32_t> lines_;
};

std::set<std::string> stats_of(const model::Config& economy) {
  std::set<std::string> stats{"hours_played"};
  for (const model::SegmentDef& segment : economy.segments) {
    for (const auto& condition : segment.below) stats.insert(condition.first);
    for (const auto& condition : segment.at_least) stats.insert(condition.first);
  }
  for (const model::RuleDef& rule : economy.rules) {
    stats.insert({rule.stat, rule.per_stat, model::text(missions_prefix, rule.mission)});
  }
  return stats;
}

std::string stat_headed(const std::string& heading, const std::set<std::string>& stats) {
  if (stats.contains(heading)) return heading;
  const std::string key = format::column_key(heading);
  for (const std::string& stat : stats) {
    if (format::column_key(stat) == key) return stat;
  }
  return key.starts_with(missions_prefix)
             ? model::text(missions_prefix, heading.substr(missions_prefix.size()))
             : heading;
}

/// A date and time, or Unix seconds.
std::optional<model::Time> last_seen_in(const std::string& cell, std::uint32_t line, format::Report& report) {
  if (cell.empty()) return std::nullopt;
  if (const auto time = format::parse_instant(cell)) return time;
  const Result<double> seconds = format::parse_cell_number(cell, '.');
  constexpr double early_1973 = 1e8;
  if (seconds && *seconds > 0 && *seconds < early_1973) {
    report.error(line, "last_seen is ", cell,
                 ", which is too small for Unix seconds. If a spreadsheet made it of a "
                 "date, save the column as 2026-01-05 18:00:00");
    return std::nullopt;
  }
  if (seconds && *seconds >= 0 && *seconds * model::second <= model::limits::latest) {
    return std::llround(*seconds * model::second);
  }
  report.error(line, "last_seen must be Unix seconds or a time such as 2026-01-05 18:00:00, not ",
               format::in_quotes(cell));
  return std::nullopt;
}

}  // namespace

std::vector<ImportedPlayer> read_player_sheet(const std::string& path, const model::Config& economy) {
  const std::string bytes = must(format::read_file(path, format::input_limits::csv_bytes));
  PlayerList list(path);
  format::CsvReader sheet(bytes, {"player", "name"}, list.report);
  if (sheet.column("player") && sheet.column("name")) {
    list.report.error(sheet.line(),
                      "the header has both 'player' and 'name'; keep the one that the server uses");
    return list.finish();
  }
  const std::size_t name = sheet.column("player").value_or(sheet.column("name").value_or(0));
  const std::optional<std::size_t> seen = sheet.column("last_seen");
  const std::set<std::string> known = stats_of(economy);
  std::vector<std::string> stats;
  for (const std::string& heading : sheet.headings()) stats.push_back(stat_headed(heading, known));
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < stats.size(); ++column) {
    if (column != name && column != seen) columns.push_back(column);
  }
  sheet.survey(name, columns);
  std::set<std::size_t> unheaded;
  format::Report dates("");  // a column in the wrong format is one mistake
  while (sheet.next()) {
    const std::uint32_t line = sheet.line();
    list.add(line, sheet.cells()[name], last_seen_in(seen ? sheet.cells()[*seen] : "", line, dates));
    for (const std::size_t column : columns) {
      if (sheet.cells()[column].empty()) continue;
      if (stats[column].empty()) {
        if (unheaded.insert(column).second)
          list.report.error(line, "column ", column + 1, " has a value but no heading");
      } else if (const std::optional<double> value = sheet.number(column)) {
        list.set(line, stats[column], *value);
      }
    }
  }
  if (dates.errors() > 0) {
    const format::Diagnostic first = dates.diagnostics().front();
    list.report.error(
        first.line, first.message,
        dates.errors() > 1 ? model::text(" (and ", dates.errors() - 1, " more in the column)") : "");
  }
  std::vector<ImportedPlayer> players = list.finish();
  if (!players.empty() && format::names_a_total(players.back().name)) {
    print_note(path, ": warning: the last row, ", format::in_quotes(players.back().name),
               ", is read as a player, since it holds no column's sum; if it is none, `ducat forget` it");
  }
  return players;
}

std::vector<ImportedPlayer> read_player_events(const std::string& path) {
  format::LineReader lines = must(format::LineReader::open(path));
  PlayerList list(path);
  while (lines.next()) {
    const auto line = static_cast<std::uint32_t>(lines.number());
    const Result<model::Command> event = format::parse_event(lines.text());
    if (!event) {
      list.report.error(line, event.error().message());
    } else if (event->type != model::EventType::import || event->at) {
      list.report.error(line, "only events of type 'import', without an 'at', can be imported");
    } else {
      list.add(line, event->player, event->last_seen);
      for (const model::NamedStat& stat : event->stats) list.set(line, stat.name, stat.value);
    }
  }
  must(lines.status());
  return list.finish();
}

}  // namespace ducat::cli
