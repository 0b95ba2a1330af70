#include "runtime/trade_alerts.hpp"

#include <cmath>

#include "model/base/text.hpp"

namespace ducat::runtime {
namespace {

constexpr model::Span bound_alert_spacing = model::hour;
/// The usual payout is the mean of the hours so far, and later a moving mean of about this many.
constexpr std::int64_t hours_remembered = 24;
constexpr std::int64_t hours_needed = 3;

}  // namespace

void TradeAlerts::Payouts::start_hour_of(model::Time now) {
  const std::int64_t ended = (now - hour_starts) / model::hour;
  if (ended == 0) return;
  // Hours that one tick skips are not counted: nobody could trade in them.
  usual += (paid_seen - paid_before - usual) / static_cast<double>(std::min(++hours, hours_remembered));
  hour_starts += ended * model::hour;
  paid_before = paid_seen;
  alerted = false;
}

void TradeAlerts::look(model::Engine& engine, const model::Settings& settings, std::vector<Alert>& alerts) {
  look_at_bounds(engine, alerts);
  const model::Time now = engine.now();
  for (const model::Activity::Flow& flow : engine.activity().flows) {
    if (flow.paid <= 0) continue;
    Payouts& payouts = payouts_.try_emplace(flow.currency, Payouts{.hour_starts = now}).first->second;
    payouts.start_hour_of(now);
    payouts.paid_seen = flow.paid;
    const double paid = flow.paid - payouts.paid_before;
    const bool spikes = payouts.hours >= hours_needed && paid > settings.payout_alert * payouts.usual;
    if (!spikes || std::exchange(payouts.alerted, true)) continue;
    alerts.push_back({AlertKind::payout_spike, model::to_instant(now), flow.currency,
                      model::text("shops have paid out ", paid, ' ', flow.currency,
                                  " within an hour, against the usual ", std::round(payouts.usual))});
  }
}

void TradeAlerts::look_at_bounds(model::Engine& engine, std::vector<Alert>& alerts) {
  const model::Time now = engine.now();
  std::vector<model::ItemId>& items = engine.activity().at_bound;
  for (const model::ItemId item : items) {
    model::Time& quiet_until = quiet_until_.try_emplace(item, now).first->second;
    if (now < quiet_until) continue;
    quiet_until = now + bound_alert_spacing;
    const std::string name(engine.name(model::Kind::item, item));
    alerts.push_back({AlertKind::price_at_bound, model::to_instant(now), name,
                      name + " was traded at its minimum or maximum price"});
  }
  items.clear();
}

}  // namespace ducat::runtime
