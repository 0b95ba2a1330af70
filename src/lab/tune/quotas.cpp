#include "lab/tune/quotas.hpp"

#include <set>

#include "lab/outlets/outlets.hpp"
#include "lab/tune/dial.hpp"

namespace ducat::lab::tune {
namespace {

/// What one quota rule's counters saw.
class QuotaWatch {
 public:
  QuotaWatch(const model::Config& config, const model::RuleDef& rule)
      : rule_(rule),
        periods_(model::Periods::aligned(config.settings.period_anchor, *rule.period, config.settings.zone)) {
    const std::vector<bool> covered = model::select_items(config, rule.covers);
    for (std::size_t i = 0; i < covered.size(); ++i) {
      if (covered[i]) items_[config.items[i].name] = &config.items[i];
    }
  }

  void see(const store::Event& event, const model::Engine& engine) {
    if (!acts_at(rule_, event.command.vendor)) return;
    const bool refund = model::is_reversal(event.command.type);
    for (const store::EventLine& line : event.lines) {
      const auto found = items_.find(line.item);
      const bool here =
          rule_.markets.empty() || std::count(rule_.markets.begin(), rule_.markets.end(), line.market) > 0;
      if (found == items_.end() || line.side != rule_.counts || !here) continue;
      const model::ItemDef& item = *found->second;
      const bool by_family = rule_.scope == model::Scope::family && !item.family.empty();
      const bool by_item = rule_.scope != model::Scope::all && !by_family;
      Counter& counter = counters_[{rule_.global ? "" : line.market, by_family ? item.family : "",
                                    by_item ? item.name : ""}];
      const double weight = rule_.per_value ? item.worth() / *rule_.per_value : 1;
      counter.units += weight * static_cast<double>(refund ? -line.quantity : line.quantity);
      if (!rule_.per_player || refund) continue;
      const auto player = rule_.per_account
                              ? engine.player(engine.find(model::Kind::player, event.command.player))
                              : std::nullopt;
      const bool has_account = player && !player->account.empty();
      counter.player_periods.emplace(has_account, has_account ? player->account : event.command.player,
                                     periods_.index(*event.command.at));
    }
  }

  void count_players(const std::vector<std::pair<std::string, std::int64_t>>& segments, double weight) {
    for (const auto& [name, count] : segments)
      players_ += name == rule_.segment ? weight * static_cast<double>(count) : 0;
  }

  QuotaAdvice advice(store::Period period) const {
    QuotaAdvice advice{.rule = rule_.name, .current = rule_.quota, .counters = std::ssize(counters_)};
    advice.periods =
        static_cast<double>(period.until - period.since) / static_cast<double>(rule_.period->length);
    if (rule_.per_players && players_ == 0) advice.problem = "its segment was always empty";
    if (counters_.empty()) advice.problem = "nothing that it counts was traded";
    if (advice.periods < 1) advice.problem = "the journal is shorter than its period";
    if (!advice.problem.empty()) return advice;

    std::vector<double> quotas;
    for (const auto& entry : counters_) {
      const Counter& counter = entry.second;
      const double periods = rule_.per_player
                                 ? std::max(static_cast<double>(counter.player_periods.size()), 1.0)
                                 : advice.periods;
      quotas.push_back(std::max(counter.units, 0.0) / periods *
                       (rule_.per_players ? *rule_.per_players / players_ : 1));
    }
    std::sort(quotas.begin(), quotas.end());
    const double middle = (quotas[(quotas.size() - 1) / 2] + quotas[quotas.size() / 2]) / 2;
    advice.suggested = rounded_within(middle, middle / 100);
    advice.lowest = quotas.front();
    advice.highest = quotas.back();
    return advice;
  }

 private:
  struct Counter {
    double units = 0;
    /// In which an account (true) or a player traded at all.
    std::set<std::tuple<bool, std::string, std::int64_t>> player_periods;
  };

  const model::RuleDef& rule_;
  model::Periods periods_;
  std::unordered_map<std::string, const model::ItemDef*> items_;
  std::map<std::array<std::string, 3>, Counter> counters_;  ///< by market, family and item
  double players_ = 0;                                      ///< the segment's average over time
};

}  // namespace

Result<std::vector<QuotaAdvice>> suggest_quotas(store::Reader& reader, const backtest::Premise& premise,
                                                const simulate::KeepGoing& keep_going) {
  Result<backtest::Rerun> rerun = backtest::Rerun::open(reader, premise);
  if (!rerun) return rerun.error();
  std::vector<QuotaWatch> watches;
  for (const model::RuleDef& rule : premise.economy->rules) {
    if (rule.type == model::RuleType::quota) watches.emplace_back(*premise.economy, rule);
  }

  constexpr std::int64_t samples = 2003;  // a prime, to keep out of step with days and weeks
  store::Period period = rerun->period();
  // The journal's own end lies a millisecond past its clock, only to take in the last event.
  if (period.until != premise.period.until) --period.until;
  backtest::Listener listener;
  for (std::int64_t i = 0; i < samples; ++i) {
    listener.pauses.push_back(period.since + (period.until - period.since) * (2 * i + 1) / (2 * samples));
  }
  listener.on_pause = [&](std::size_t /*index*/) {
    const auto segments = rerun->engine().segment_counts();
    for (QuotaWatch& watch : watches) watch.count_players(segments, 1.0 / samples);
  };
  listener.after = [&](const store::Event& event, const backtest::Outcome& /*outcome*/) {
    if (!event.total || !rerun->is_in_period(event)) return;
    for (QuotaWatch& watch : watches) watch.see(event, rerun->engine());
  };
  if (const Result<void> ran = rerun->run(listener, keep_going); !ran) return ran.error();

  std::vector<QuotaAdvice> advice;
  advice.reserve(watches.size());
  for (const QuotaWatch& watch : watches) advice.push_back(watch.advice(period));
  return advice;
}

}  // namespace ducat::lab::tune
