// Checking and pricing an order, which changes nothing.
#pragma once

#include "model/engine/kernel.hpp"

namespace ducat::model {

/// What no economy would take, whatever its state.
Result<void> check_arguments(const Order& order);

struct Pricing {
  /// The order has happened, so nothing from `frozen` on refuses it.
  bool settled = false;
  PricedLine* lines = nullptr;   ///< to fill in, one for each of the order's
  LoggedLine* logged = nullptr;  ///< the same, for their runs
  bool stored = false;           ///< it comes from the journal, perhaps from before there was a quality_range
};

/// A reader, if the order has one line.
Result<Quote> price_order(const State& state, const Order& order, const Pricing& pricing = {});

Error quality_fault(const CompiledConfig& compiled, double quality);
/// The message for a code that the kernel gave.
Error refusal_of(const PriceInputs& inputs, double modifier);

}  // namespace ducat::model
