// Alerts about trade.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <ducat/options.hpp>

#include "model/engine/engine.hpp"

namespace ducat::runtime {

class TradeAlerts {
 public:
  /// Adds alerts for the trades since the last call. It needs the writer's lock.
  void look(model::Engine& engine, const model::Settings& settings, std::vector<Alert>& alerts);

 private:
  /// What shops pay out in one currency, by the hour since its first payout.
  struct Payouts {
    model::Time hour_starts = 0;
    double paid_before = 0;  ///< the running total when this hour started
    double paid_seen = 0;    ///< the same at the last look
    double usual = 0;
    std::int64_t hours = 0;
    bool alerted = false;  ///< in this hour

    void start_hour_of(model::Time now);
  };

  void look_at_bounds(model::Engine& engine, std::vector<Alert>& alerts);

  std::map<model::ItemId, model::Time> quiet_until_;
  std::map<std::string, Payouts> payouts_;
};

}  // namespace ducat::runtime
