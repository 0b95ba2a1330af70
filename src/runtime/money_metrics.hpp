// The metrics of all the money, and of the governors.
#pragma once

#include "model/engine/engine.hpp"
#include "runtime/metrics_page.hpp"

namespace ducat::runtime {

class MoneyMetrics {
 public:
  /// Only this needs the writer's lock.
  explicit MoneyMetrics(const model::Engine& engine);

  void add_to(MetricsPage& page) const;

 private:
  struct Total {
    std::string source;
    std::string currency;
    double faucets = 0;
    double sinks = 0;
  };
  struct Balance : model::BalanceRow {
    double gap = 0;
  };

  std::vector<Total> totals_;
  std::vector<Balance> balances_;
  std::optional<double> index_;
  std::vector<GovernorStatus> governors_;
};

}  // namespace ducat::runtime
