// Prices that cross from the start. The guard may hold the payout, but one of them is a mistake all the same.
#pragma once

#include "lab/audit/catalog.hpp"

namespace ducat::lab::audit {

/// One for each currency in which the item's prices cross, for a stranger. `fresh` is an engine of the whole
/// file. A listing that is shut counts at its base price.
std::vector<Mispricing> crossed_prices(const Catalog& catalog, const model::Engine& fresh, std::size_t item,
                                       Where where);

/// Those in which a vendor has a part: in each market if hauls of the item may pay, and else among all.
std::vector<Mispricing> find_mispricings(const Catalog& catalog, const model::Engine& fresh);

}  // namespace ducat::lab::audit
