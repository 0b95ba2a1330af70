#include "runtime/flow_jumps.hpp"

#include <cmath>

#include "model/base/text.hpp"

namespace ducat::runtime {
namespace {

/// Hours since a source first paid. One like a daily reward must have shown its whole day.
constexpr std::int64_t shops_least_age = 3;
constexpr std::int64_t source_least_age = 25;
/// A source counts as paying at least this share of all, since small ones jump by chance.
constexpr double least_share = 0.05;

struct PastPayouts {
  std::int64_t age = 0;
  std::int64_t latest = 0;  ///< hours ago
  double sum = 0;
  double hours = 0;         ///< in which it paid, so that neither downtime nor a rare source's silence counts
  double at_this_time = 0;  ///< the most, a day or a week ago

  double mean() const { return sum / hours; }
};

/// Give or take an hour, as clocks change.
bool is_same_time(std::int64_t hours_ago) {
  return std::abs(hours_ago - 24) <= 1 || std::abs(hours_ago - 168) <= 1;
}

}  // namespace

void FlowJumps::learn(const model::Engine& engine, std::int64_t this_hour) {
  std::map<Key, PastPayouts> sources;
  std::map<std::string_view, PastPayouts> currencies;
  engine.each_flow(this_hour - model::hours_kept, [&](const model::SourceFlow& flow) {
    const std::int64_t ago = this_hour - flow.hour;
    if (ago <= 0 || !flow.is_income || flow.faucets <= 0) return;
    PastPayouts& source = sources[{flow.source, std::string(flow.currency)}];
    source.age = std::max(source.age, ago);
    if (is_same_time(ago)) source.at_this_time = std::max(source.at_this_time, flow.faucets);
    for (PastPayouts* const past : {&source, &currencies[flow.currency]}) {
      past->sum += flow.faucets;
      if (std::exchange(past->latest, ago) != ago) ++past->hours;
    }
  });
  usual_.clear();
  for (const auto& [key, past] : sources) {
    if (past.age < (key.first == 0 ? shops_least_age : source_least_age)) continue;
    usual_[key] = std::max({past.mean(), past.at_this_time, least_share * currencies[key.second].mean()});
  }
  hour_ = this_hour;
}

void FlowJumps::look(const model::Engine& engine, std::vector<Finding>& findings) {
  const std::int64_t this_hour = model::floor_divide(engine.now(), model::hour);
  if (hour_ != this_hour) learn(engine, this_hour);
  const double factor = engine.config()->settings.payout_alert;
  engine.each_flow(this_hour, [&](const model::SourceFlow& flow) {
    const std::string currency(flow.currency);
    const auto usual = usual_.find({flow.source, currency});
    if (usual == usual_.end() || flow.faucets <= factor * usual->second) return;
    const std::string words = model::text(" paid out ", flow.faucets, ' ', currency,
                                          " within an hour, against the usual ", std::round(usual->second));
    usual_.erase(usual);
    if (flow.source == 0) {
      findings.push_back(
          {{AlertKind::payout_spike, model::to_instant(engine.now()), currency, "shops have" + words}});
    } else {
      findings.push_back(Finding::about(engine, AlertKind::source_jump, model::Kind::source, flow.source,
                                        " has" + words, currency));
    }
  });
}

}  // namespace ducat::runtime
