#include "runtime/money_gap.hpp"

#include <cmath>

#include "model/base/text.hpp"

namespace ducat::runtime {
namespace {

constexpr std::int64_t hours_a_day = 24;
/// A gap must have lasted through the ends of this many hours.
constexpr std::size_t lasting_hours = 3;

struct GapHistory {
  /// By hours ago, where wallets were reported: the supply less the flows up to then. Only differences
  /// between two mean anything.
  std::map<std::int64_t, double> unexplained;
  double faucets = 0;              ///< of the last day
  std::int64_t oldest_report = 0;  ///< of a flow outside the shops, in hours ago
  bool has_fresh_report = false;   ///< in the last day
};

GapHistory gap_history(const model::Engine& engine, std::string_view currency, std::int64_t hours) {
  const std::int64_t this_hour = model::floor_divide(engine.now(), model::hour);
  GapHistory history;
  std::vector<double> net(static_cast<std::size_t>(hours) + 1);  // by hours ago
  engine.each_flow(this_hour - hours, [&](const model::SourceFlow& flow) {
    const std::int64_t ago = this_hour - flow.hour;
    if (flow.currency != currency || ago < 0) return;
    net[static_cast<std::size_t>(ago)] += flow.faucets - flow.sinks;
    if (flow.is_income && ago <= hours_a_day) history.faucets += flow.faucets;
    if (!flow.is_income || flow.source == 0) return;
    history.oldest_report = std::max(history.oldest_report, ago);
    history.has_fresh_report |= ago <= hours_a_day;
  });
  const std::map<std::int64_t, double> supplies = engine.supplies(currency);
  double known = 0;
  for (std::int64_t ago = hours; ago >= 0; --ago) {
    known += net[static_cast<std::size_t>(ago)];
    const auto supply = supplies.find(this_hour - ago);
    if (supply != supplies.end() && supply->second > 0) history.unexplained[ago] = supply->second - known;
  }
  return history;
}

/// Wallets are reported late, so the gap swings through the day. This is how far its latest low is above the
/// high of the whole day before the last. 0 with too little to go by.
double gap_growth(const GapHistory& history) {
  const auto& unexplained = history.unexplained;
  if (!history.has_fresh_report || history.oldest_report < 2 * hours_a_day) return 0;
  if (unexplained.lower_bound(2 * hours_a_day) == unexplained.end()) return 0;
  double low = model::infinity;
  double high = -model::infinity;
  std::size_t recent = 0;
  for (const auto& [ago, coins] : unexplained) {
    if (ago > hours_a_day && ago <= 2 * hours_a_day) high = std::max(high, coins);
    if (ago > 0 && ago <= hours_a_day && ++recent <= lasting_hours) low = std::min(low, coins);
  }
  return recent >= lasting_hours && std::isfinite(high) ? low - high : 0;
}

}  // namespace

double gap_of_last_day(const model::Engine& engine, std::string_view currency) {
  const auto unexplained = gap_history(engine, currency, hours_a_day).unexplained;
  return unexplained.empty() ? 0 : unexplained.begin()->second - unexplained.rbegin()->second;
}

void look_for_gaps(const model::Engine& engine, std::vector<Finding>& findings) {
  const std::shared_ptr<const model::Config> config = engine.config();
  for (const auto& [currency, stat] : config->settings.wallets) {
    const GapHistory history = gap_history(engine, currency, model::hours_kept);
    const double growth = gap_growth(history);
    if (!(growth > config->settings.gap_alert * history.faucets)) continue;
    findings.push_back(
        {{AlertKind::unexplained_gap, model::to_instant(engine.now()), currency,
          model::text("wallets have gained ", std::round(growth), ' ', currency,
                      " in about a day that no flow explains, beside known faucets of ", history.faucets)}});
  }
}

}  // namespace ducat::runtime
