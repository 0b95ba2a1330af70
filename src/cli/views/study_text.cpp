#include <cmath>

#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/study_output.hpp"
#include "cli/views/study_ranking.hpp"

namespace ducat::cli {
namespace {

using lab::simulate::Key;
using lab::simulate::Spread;
using lab::simulate::Statistic;
using lab::simulate::Study;
using lab::simulate::Topic;

std::string figure_text(double value) {
  if (std::isnan(value)) return "-";
  return decimal(value, std::abs(value) >= 100 ? 0 : std::abs(value) >= 10 ? 1 : 2);
}

std::string share_text(double share) { return std::isnan(share) ? "-" : decimal(100 * share, 1) + '%'; }

/// Blank if every seed agrees.
std::string range_text(const Spread& spread, std::string (*shown)(double) = figure_text) {
  const std::string low = shown(spread.low());
  const std::string high = shown(spread.high());
  return low == high ? "" : low + " to " + high;
}

void print_section(const std::string& heading, const Table& table) {
  if (table.empty()) return;
  write_out("\n");
  print_line(heading);
  table.print("  ");
}

void print_simulated_money(const Study& study, const std::string& currency, std::size_t top) {
  Table table({"", ">average", ">over the seeds"});
  const auto add = [&](const std::string& name, const Key& key, Statistic statistic) {
    const Spread spread = study.figure(key, statistic);
    table.add({name, figure_text(spread.mean()), range_text(spread)});
  };
  add("brought by players", {Topic::brought, "", currency}, Statistic::total);
  for (const Topic topic : {Topic::faucet, Topic::sink}) {
    const Topic total = topic == Topic::faucet ? Topic::faucets : Topic::sinks;
    add(name_of(total), {total, "", currency}, Statistic::total);
    for (const Key& key : largest_flows(study, topic, currency, top))
      add("  " + key.subject + (key.part.empty() ? "" : ": " + key.part), key, Statistic::total);
  }
  add("left with quitters", {Topic::left, "", currency}, Statistic::total);
  add("supply at the end", {Topic::supply, "", currency}, Statistic::last);
  const Spread share = study.figure({Topic::sink_share, "", currency}, Statistic::mean);
  table.add({"sinks / faucets", share_text(share.mean()), range_text(share, share_text)});
  print_section("Money, in " + currency, table);
}

void print_simulated_prices(const Study& study, std::size_t top) {
  const auto prices = entries_about(study.bands, Topic::price);
  const bool one_market = std::all_of(prices.begin(), prices.end(), [&](const auto& entry) {
    return entry.first.place == prices.begin()->first.place;
  });
  Table table({"item", "market", "side", ">base", ">average", ">over the seeds", ">lowest", ">highest",
               ">at bounds", ">units", ">paid"});
  for (const Key& key : most_traded(study, top)) {
    const double units = study.figure(key.about(Topic::units), Statistic::total).mean();
    if (units == 0 && key.side == Side::sell && study.bands.contains({Topic::price, key.subject, key.place}))
      continue;
    const Spread price = study.figure(key, Statistic::mean);
    table.add({key.subject, one_market ? "" : key.place, model::name_of(key.side),
               figure_text(study.figure(key.about(Topic::base), Statistic::last).mean()),
               figure_text(price.mean()), range_text(price),
               figure_text(study.figure(key, Statistic::lowest).mean()),
               figure_text(study.figure(key, Statistic::highest).mean()),
               share_text(study.figure(key.about(Topic::held), Statistic::mean).mean()), decimal(units, 0),
               figure_text(study.figure(key.about(Topic::paid), Statistic::mean).mean())});
  }
  const auto all = static_cast<std::size_t>(std::distance(prices.begin(), prices.end()));
  print_section(
      all > top ? model::text("Prices, the ", top, " most traded of ", all) : "Prices, the most traded first",
      table);
  if (!table.empty())
    print_line("  Only `paid`, what a unit really came to, has the rules that depend on the player.");

  Table rules({"rule", ">share of its prices", ">over the seeds"});
  const auto held = [&](const Key& key) { return std::fmax(study.figure(key, Statistic::mean).mean(), 0); };
  for (const Key& key : largest_keys(study, Topic::rule_held, top, held)) {
    if (held(key) > 0)
      rules.add(
          {key.subject, share_text(held(key)), range_text(study.figure(key, Statistic::mean), share_text)});
  }
  print_section("Rules that rest on their min or max", rules);
}

void print_simulated_governors(const Study& study) {
  for (const auto& entry : entries_about(study.bands, Topic::multiplier)) {
    const Key& key = entry.first;
    Table table({"", ">lowest", ">highest", ">at the end", ">over the seeds"});
    for (const Topic topic : {Topic::target, Topic::measure, Topic::multiplier}) {
      const auto figure = [&](Statistic statistic) { return study.figure(key.about(topic), statistic); };
      table.add({name_of(topic), figure_text(figure(Statistic::lowest).mean()),
                 figure_text(figure(Statistic::highest).mean()), figure_text(figure(Statistic::last).mean()),
                 range_text(figure(Statistic::last))});
    }
    print_section("The governor " + key.subject + (key.part.empty() ? "" : ", which only watches"), table);
    std::string states;
    for (const auto& [state, band] : entries_about(study.bands, Topic::governor_state)) {
      if (state.subject == key.subject)
        states += (states.empty() ? "" : ", ") + state.part + ' ' + share_text(band[Statistic::mean].mean());
    }
    print_line("  Share of the time: ", states, '.');
  }
}

void print_simulated_players(const Study& study, const std::vector<std::string>& kinds,
                             const std::string& currency) {
  Table table({"kind", ">at the end", ">over the seeds", ">wallet", ">earned an hour", ">wants unmet"});
  for (const std::string& kind : kinds) {
    const auto mean = [&](Topic topic, const std::string& place, Statistic statistic) {
      return study.figure({topic, "", place, kind}, statistic).mean();
    };
    const Spread players = study.figure({Topic::players, kind}, Statistic::last);
    table.add({kind, decimal(players.mean(), 0), range_text(players),
               players.mean() > 0 ? figure_text(mean(Topic::wallet, currency, Statistic::last)) : "-",
               figure_text(mean(Topic::earnings, currency, Statistic::mean)),
               share_text(mean(Topic::unmet, "", Statistic::total) /
                          std::max(mean(Topic::wanted, "", Statistic::total), 1.0))});
  }
  print_section("Players, and their " + currency, table);
}

void print_hours_to_afford(const Study& study, const std::vector<std::string>& kinds, std::size_t top) {
  std::vector<std::string> headings{"family"};
  for (const std::string& kind : kinds) headings.insert(headings.end(), {'>' + kind, ""});
  Table table(headings);
  for (const auto& family : least_affordable(study, top)) {
    std::vector<std::string> cells{family.first};
    for (const std::string& kind : kinds) {
      const Spread hours =
          study.figure({Topic::hours_to_afford, family.first, family.second, kind}, Statistic::mean);
      const std::string range = range_text(hours);
      cells.insert(cells.end(), {figure_text(hours.mean()), range.empty() ? "" : '(' + range + ')'});
    }
    table.add(std::move(cells));
  }
  print_section("Hours of play to afford a family's middle item", table);
}

}  // namespace

void print_study(const Study& study, std::size_t top) {
  std::vector<std::string> kinds;
  for (const auto& entry : entries_about(study.bands, Topic::players)) kinds.push_back(entry.first.subject);
  for (const auto& entry : entries_about(study.bands, Topic::supply)) {
    print_simulated_money(study, entry.first.place, top);
    print_simulated_players(study, kinds, entry.first.place);
  }
  print_simulated_governors(study);
  print_simulated_prices(study, top);
  print_hours_to_afford(study, kinds, top);
}

}  // namespace ducat::cli
