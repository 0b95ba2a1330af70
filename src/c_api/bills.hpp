// C++'s bills as C's.
#pragma once

#include "c_api/values.hpp"

namespace ducat::c_api {

/// The result points into both arguments.
template <class Amounts>
const ducat_amount* const* flatten_amounts(const Amounts& amounts, PointedTo<ducat_amount>& flat) {
  for (const Amount& each : amounts)
    flat.elements.push_back({.name = each.name.c_str(), .amount = each.amount});
  return flat.publish();
}

/// For one line without costs, it allocates nothing.
struct KeptBill {
  Bill source;
  PointedTo<ducat_amount> totals;
  PointedTo<ducat_amount> costs;
  ducat_bill flat{};

  const ducat_bill& flatten() {
    return flat = {.size = sizeof flat,
                   .lines = source.lines.begin(),
                   .line_count = source.lines.size(),
                   .totals = flatten_amounts(source.totals, totals),
                   .total_count = source.totals.size(),
                   .costs = flatten_amounts(source.costs, costs),
                   .cost_count = source.costs.size()};
  }
};

}  // namespace ducat::c_api
