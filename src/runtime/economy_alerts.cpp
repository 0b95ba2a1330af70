#include "runtime/economy_alerts.hpp"

#include "runtime/money_gap.hpp"

namespace ducat::runtime {
namespace {

void look_at_bounds(model::Engine& engine, std::vector<Finding>& findings) {
  std::vector<model::ItemId>& items = engine.activity().at_bound;
  for (const model::ItemId item : items) {
    findings.push_back(Finding::about(engine, AlertKind::price_at_bound, model::Kind::item, item,
                                      " was traded at its minimum or maximum price"));
  }
  items.clear();
}

void look_at_governors(const model::Engine& engine, std::vector<Finding>& findings) {
  for (const GovernorStatus& governor : engine.governors()) {
    const bool is_at_bound = governor.state == GovernorState::at_bound;
    // The game does not answer one that only watches, so that runs to its bound by nature.
    if (governor.watching || !(is_at_bound || governor.state == GovernorState::needs_sinks)) continue;
    findings.push_back(Finding::about(
        engine, is_at_bound ? AlertKind::governor_at_bound : AlertKind::needs_sinks, model::Kind::rule,
        engine.find(model::Kind::rule, governor.rule), ": " + governor.reason));
  }
}

}  // namespace

void EconomyAlerts::look(model::Engine& engine, std::vector<Finding>& findings) {
  look_at_bounds(engine, findings);
  jumps_.look(engine, findings);
  const std::int64_t this_hour = model::floor_divide(engine.now(), model::hour);
  if (std::exchange(gaps_hour_, this_hour) != this_hour) look_for_gaps(engine, findings);
  if (engine.now() < next_slow_look_) return;
  next_slow_look_ = engine.now() + model::minute;
  look_at_governors(engine, findings);
}

}  // namespace ducat::runtime
