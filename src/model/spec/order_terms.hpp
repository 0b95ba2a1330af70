// The terms of an order, as commands, the engine and the journal all have them.
#pragma once

#include <optional>

#include "model/base/basics.hpp"

namespace ducat::model {

struct OrderTerms {
  double modifier = 1;
  bool flat = false;
  bool bound = false;
  bool offered = false;  ///< the prices come from an offer; no file can say so
  std::optional<Money> limit;
  std::optional<Money> paid;

  bool operator==(const OrderTerms&) const = default;
};

}  // namespace ducat::model
