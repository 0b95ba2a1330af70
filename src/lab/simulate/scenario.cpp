#include "lab/simulate/scenario.hpp"

#include <algorithm>
#include <set>

#include "model/base/text.hpp"

namespace ducat::lab::simulate {
namespace {

/// All that some player of the scenario tells the economy about.
struct Reported {
  std::set<std::string> stats{"hours_played"};
  std::set<std::string> segments;
  std::set<std::string> signals;
  bool influence = false;
  bool trades = false;
};

Reported reported_by(const Scenario& scenario, const model::Config& economy) {
  Reported reported;
  reported.stats.insert(scenario.owned_stat);
  for (const model::ItemDef& item : economy.items) {
    reported.stats.insert(stat_named(scenario.owned_stat, "{item}", item.name));
  }
  for (const std::string& currency : currencies_of(economy)) {
    reported.stats.insert(stat_named(scenario.wallet_stat, "{currency}", currency));
    reported.stats.insert(stat_named(scenario.earned_stat, "{currency}", currency));
  }
  for (const PlayerKind& kind : scenario.kinds) {
    for (const auto& stat : kind.stats) reported.stats.insert(stat.first);
    for (const auto& stat : kind.stats_per_hour) reported.stats.insert(stat.first);
    for (const auto& mission : kind.missions) reported.stats.insert("missions." + mission.first);
    reported.segments.insert(kind.segments.begin(), kind.segments.end());
    reported.influence = reported.influence || !kind.group.empty();
    reported.trades = reported.trades || !kind.trades.empty();
  }
  for (const Shock& shock : scenario.shocks) {
    for (const auto& signal : shock.signals) reported.signals.insert(signal.first);
  }
  return reported;
}

}  // namespace

bool Shock::hits(const PlayerKind& kind) const {
  return players.empty() || std::find(players.begin(), players.end(), kind.name) != players.end();
}

std::vector<std::string> currencies_of(const model::Config& economy, bool with_costs) {
  std::map<std::string, int> items;
  for (const model::ItemDef& item : economy.items) ++items[item.currency];
  if (items.empty()) return {model::ItemDef().currency};
  std::set<std::string_view> costs;
  for (const model::VendorDef& vendor : economy.vendors) {
    for (const model::ListingDef& listing : vendor.listings) {
      if (!listing.terms().currency.empty()) items.try_emplace(listing.terms().currency);
      for (const auto& [name, units] : listing.terms().cost) costs.insert(name);
    }
  }
  for (const model::ItemDef& item : economy.items) costs.erase(item.name);
  for (const std::string_view name : costs) {
    if (with_costs) items.try_emplace(std::string(name));
  }
  std::vector<std::string> currencies;
  currencies.reserve(items.size());
  for (const auto& entry : items) currencies.push_back(entry.first);
  std::stable_sort(currencies.begin(), currencies.end(),
                   [&](const std::string& a, const std::string& b) { return items[a] > items[b]; });
  return currencies;
}

std::vector<std::string> stats_read_by(const model::Config& economy) {
  std::set<std::string> stats;
  for (const model::RuleDef& rule : economy.rules) stats.insert({rule.stat, rule.per_stat});
  for (const model::SegmentDef& segment : economy.segments) {
    for (const auto& condition : segment.below) stats.insert(condition.first);
    for (const auto& condition : segment.at_least) stats.insert(condition.first);
  }
  stats.erase("");
  return {stats.begin(), stats.end()};
}

std::string stat_named(std::string pattern, std::string_view placeholder, const std::string& name) {
  const std::size_t at = pattern.find(placeholder);
  return at == std::string::npos ? pattern : pattern.replace(at, placeholder.size(), name);
}

std::vector<std::string> find_gaps(const Scenario& scenario, const model::Config& economy) {
  const Reported reported = reported_by(scenario, economy);
  std::vector<std::string> gaps;
  for (const std::string& stat : stats_read_by(economy)) {
    if (reported.stats.contains(stat)) continue;
    gaps.push_back(model::text("the economy reads the stat '", stat, "', which no kind of player has"));
  }
  for (const model::SegmentDef& segment : economy.segments) {
    if (!segment.reported || reported.segments.contains(segment.name)) continue;
    gaps.push_back(
        model::text("no kind of player lists the reported segment '", segment.name, "' in `segments`"));
  }
  for (const model::RuleDef& rule : economy.rules) {
    if (!rule.mission.empty() && !reported.stats.contains("missions." + rule.mission)) {
      gaps.push_back(model::text("the rule '", rule.name, "' waits for the mission '", rule.mission,
                                 "', which no kind of player completes"));
    }
    if (!rule.signal.empty() && !reported.signals.contains(rule.signal)) {
      gaps.push_back(model::text("the rule '", rule.name, "' follows the number '", rule.signal,
                                 "', which no shock sets in `signals`"));
    }
    if ((rule.measure == model::Measure::price || rule.measure == model::Measure::index) &&
        !reported.trades) {
      gaps.push_back(model::text("the rule '", rule.name,
                                 "' follows prices between players, and no kind of player has `trades`"));
    }
    if (!rule.awards.empty() && !reported.influence) {
      gaps.push_back(
          model::text("the rule '", rule.name, "' ranks groups, and no kind of player has a `group`"));
    }
  }
  return gaps;
}

}  // namespace ducat::lab::simulate
