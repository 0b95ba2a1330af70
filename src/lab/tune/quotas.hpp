// The quotas that would have matched what players really traded.
#pragma once

#include "lab/backtest/rerun.hpp"

namespace ducat::lab::tune {

/// Quotas are as the rule's key states them: a period, and for each `per_players` if it has that.
struct QuotaAdvice {
  std::string rule;
  double current = 0;
  std::optional<double> suggested;  ///< the middle counter's, to three digits
  double lowest = 0;                ///< of any counter that saw a trade
  double highest = 0;
  std::int64_t counters = 0;
  double periods = 0;
  std::string problem;  ///< why there is no suggestion
};

/// One for each quota rule of the premise's economy, in order.
Result<std::vector<QuotaAdvice>> suggest_quotas(store::Reader& reader, const backtest::Premise& premise,
                                                const simulate::KeepGoing& keep_going);

}  // namespace ducat::lab::tune
