// Shop windows, and the samples from which they show how prices have changed.
#pragma once

#include "model/engine/state.hpp"

namespace ducat::model {

/// Samples the prices that fall due before `until`, which is each once in PriceHistory::interval.
void sample_prices(State& state, Time until);
/// Gives the prices that are new in the config in use a past like their present.
void begin_histories(State& state, const std::vector<Vendors::Sampled>& fresh);

}  // namespace ducat::model
