// Loops through several currencies: each chain of recipes earns what the one before has spent.
#pragma once

#include "lab/audit/floors.hpp"

namespace ducat::lab::audit {

/// What one batch of a chain gains in each currency, at opening prices.
using Flows = std::map<std::string, double>;

struct CurrencyLoop {
  std::string currency;                       ///< in which it should gain
  std::map<std::size_t, std::int64_t> times;  ///< by the chain's place in the list
  double ratio = 0;                           ///< takings over outlay in that currency
};

/// The most promising few, best first. No chain is used more than `most_times`.
std::vector<CurrencyLoop> currency_loops(const std::vector<Flows>& chains, const Rates& rates,
                                         std::int64_t most_times);

}  // namespace ducat::lab::audit
