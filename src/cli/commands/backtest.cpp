#include "lab/backtest/backtest.hpp"

#include <cmath>

#include "cli/inputs/database_input.hpp"
#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/study_input.hpp"
#include "cli/output/print.hpp"
#include "cli/output/row_writer.hpp"
#include "cli/output/table.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

using lab::backtest::Comparison;
using lab::backtest::Tallies;
using lab::backtest::ThenAndNow;

/// The most changed first, either way.
std::vector<const Tallies::value_type*> most_changed(const Tallies& tallies, std::size_t top) {
  std::vector<const Tallies::value_type*> rows;
  for (const auto& row : tallies) rows.push_back(&row);
  std::stable_sort(rows.begin(), rows.end(), [](const auto* a, const auto* b) {
    return std::abs(a->second.gain()) > std::abs(b->second.gain());
  });
  rows.resize(std::min(rows.size(), top));
  return rows;
}

Json tallies_json(const char* noun, const Tallies& tallies, std::size_t top) {
  const auto coins = [](const ThenAndNow& sums) {
    return Json::object().set("actual", sums.actual).set("repriced", sums.repriced);
  };
  Json list = Json::array();
  for (const auto* row : most_changed(tallies, top)) {
    Json json = Json::object();
    if (noun != nullptr) json.set(noun, row->first.first);
    json.set("currency", row->first.second)
        .set("lines", row->second.lines)
        .set("spent", coins(row->second.spent));
    list.push(json.set("earned", coins(row->second.earned)).set("gain", row->second.gain()));
  }
  return list;
}

Json comparison_json(const Comparison& comparison, std::size_t top) {
  Json refused = Json::object();
  for (const auto& [error, count] : comparison.refused) refused.set(error, count);
  Json json = Json::object().set("ok", true).set("since", format::write_instant(comparison.period.since));
  json.set("until", format::write_instant(comparison.period.until)).set("orders", comparison.orders);
  json.set("changed", comparison.changed).set("past_limit", comparison.past_limit).set("refused", refused);
  json.set("admin_left_out", comparison.admin_left_out).set("other_left_out", comparison.other_left_out);
  json.set("totals", tallies_json(nullptr, comparison.totals, comparison.totals.size()));
  json.set("segments", tallies_json("segment", comparison.segments, top));
  json.set("families", tallies_json("family", comparison.families, top));
  return json.set("items", tallies_json("item", comparison.items, top))
      .set("players", tallies_json("player", comparison.players, top));
}

void print_tallies(std::string_view noun, Tallies tallies, std::size_t top) {
  std::erase_if(tallies, [&](const auto& row) { return !noun.empty() && !row.second.changed(); });
  if (tallies.empty()) return;
  Table table({std::string(noun), ">spent", ">would spend", ">", ">earned", ">would earn", ">",
               ">better off by", ""});
  for (const auto* row : most_changed(tallies, top)) {
    std::vector<std::string> cells{row->first.first.empty() ? "everyone" : row->first.first};
    for (const ThenAndNow& coins : {row->second.spent, row->second.earned}) {
      const bool moved = coins.actual != 0 && coins.repriced != coins.actual;
      cells.insert(cells.end(), {decimal(coins.actual, 0), decimal(coins.repriced, 0),
                                 moved ? percent_change(coins.repriced / coins.actual) : ""});
    }
    cells.insert(cells.end(), {decimal(row->second.gain(), 0), row->first.second});
    table.add(std::move(cells));
  }
  write_out("\n");
  table.print();
  if (tallies.size() > top)
    print_line("and ", grouped(static_cast<std::int64_t>(tallies.size() - top)), " more");
}

void print_comparison(const Comparison& comparison, std::size_t top) {
  print_line("From ", shown_time(comparison.period.since), " to ", shown_time(comparison.period.until),
             " UTC, ", grouped(comparison.changed), " of ", counted(comparison.orders, "order"),
             " would have had another total.");
  if (comparison.past_limit > 0)
    print_line(grouped(comparison.past_limit), " would have passed their own limit, and count all the same.");
  for (const auto& [error, count] : comparison.refused)
    print_line(grouped(count), " more cannot be compared: ", error, '.');
  if (comparison.admin_left_out > 0)
    print_line("Left out: ", counted(comparison.admin_left_out, "change"), " by operators.");
  if (comparison.other_left_out > 0)
    print_line("Left out: ", counted(comparison.other_left_out, "event"), " naming what this economy lacks.");
  print_tallies("", comparison.totals, comparison.totals.size());
  print_tallies("segment", comparison.segments, top);
  print_tallies("family", comparison.families, top);
  print_tallies("item", comparison.items, top);
  print_tallies("player", comparison.players, top);
}

lab::backtest::OrderSink order_printer(const RowWriter& out) {
  return [&out](const store::Event& event, Money repriced, const std::string& error) {
    const model::Command& order = event.command;
    std::int64_t units = 0;
    for (const store::EventLine& line : event.lines) units += line.quantity;
    out.print({event.number, format::write_instant(*order.at), name_of(order.type), order.player,
               order.market, event.lines.size() == 1 ? event.lines.front().item : "", units, *event.total,
               error.empty() ? Cell(repriced) : Cell(""), error});
  };
}

Exit run_backtest(const Arguments& arguments) {
  const std::size_t top = rows_asked(arguments, 10);
  const auto economy = load_economy(arguments.text("ECONOMY"));
  store::Reader reader = open_database(arguments);
  const lab::backtest::Premise premise = premise_asked(arguments, reader, economy);
  std::optional<RowWriter> out;
  if (arguments.has("--orders")) {
    out = RowWriter(
        {"event", "at", "type", "player", "market", "item", "quantity", "actual", "repriced", "error"},
        !arguments.json());
  }
  const Comparison comparison =
      with_progress("Re-pricing", "the journal was not read to its end", [&](const auto& keep_going) {
        if (!out) return lab::backtest::compare(reader, premise, keep_going);
        return lab::backtest::compare(
            reader, premise, [](double /*done*/) { return !interrupted(); }, order_printer(*out));
      });
  if (out) return Exit::fine;
  if (arguments.json()) {
    print_json(comparison_json(comparison, top));
  } else {
    print_comparison(comparison, top);
  }
  return Exit::fine;
}

}  // namespace

CommandSpec backtest_command() {
  return {
      .summary = "Re-price a database's journal under another economy file",
      .section = Section::design,
      .order = 30,
      .details = "Players do exactly what they did, whatever the new prices. The database is only read.",
      .examples = {"ducat backtest proposal.toml --db economy.db",
                   "ducat backtest proposal.toml --db economy.db --since 7d --orders > orders.csv"},
      .parameters = {positional("ECONOMY", "The economy file to try").required(), database_option(),
                     since_option(), until_option(),
                     option("--top", "N",
                            "Rows in each table, the most changed first (default: 10; all in JSON)"),
                     flag("--orders", "Print every order instead, as CSV or JSON Lines"),
                     flag("--keep-admin", "Also apply the journal's pins, freezes, resets and new quotas")},
      .run = run_backtest};
}

}  // namespace ducat::cli
