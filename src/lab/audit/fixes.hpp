// One set of changes to the file that gives every item a proof. Closing only the loops that were found would
// leave those that they hid.
#pragma once

#include "lab/audit/audit.hpp"
#include "lab/audit/proofs.hpp"

namespace ducat::lab::audit {

struct Fixes {
  std::map<std::size_t, std::map<std::string, std::string>> by_item;  ///< keys, and their values as TOML
  /// By item, and then by vendor and listing.
  std::map<std::size_t, std::map<std::pair<std::string, std::string>, Stand>> sell_prices;
  std::vector<model::RecipeDef> recipes;  ///< with barters
  bool proven = false;

  Fix all(const Catalog& catalog) const;
  /// The changes to those items, and to what they can be made from.
  Fix for_items(const Catalog& catalog, const Indexes& items) const;
};

/// In each market, and if asked between them. A resale is closed by the guard, and a recipe by a lower sell
/// price.
Fixes find_fixes(const Catalog& catalog, bool closes_hauls);

}  // namespace ducat::lab::audit
