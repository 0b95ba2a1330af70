// The quantity at which a haul's profit peaks, from a few dozen trials.
#pragma once

#include <cstdint>
#include <functional>

#include <ducat/types.hpp>

namespace ducat::lab::routes {

/// What buying a quantity and selling it elsewhere comes to.
struct Outcome {
  Code refusal = Code::ok;
  Money paid = 0;
  Money received = 0;

  Money profit() const { return received - paid; }
};

struct Peak {
  std::int64_t quantity = 0;  ///< 0 if no quantity makes a profit
  Outcome outcome;
  Code next_refusal = Code::ok;  ///< why one more unit would be refused, if it would
};

/// Expects that a quantity above a refused one is refused too. Of equal profits, takes the least quantity.
Peak find_peak(const std::function<Outcome(std::int64_t)>& attempt);

}  // namespace ducat::lab::routes
