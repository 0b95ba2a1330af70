// One set of changes to the file that closes the loops which were found.
#pragma once

#include <set>

#include "lab/audit/audit.hpp"
#include "lab/audit/proofs.hpp"

namespace ducat::lab::audit {

struct Fixes {
  std::map<std::size_t, std::map<std::string, std::string>> by_item;  ///< keys, and their values as TOML
  bool proven = false;

  Fix all(const Catalog& catalog) const;
  /// The changes to those items, and to what they can be made from.
  Fix for_items(const Catalog& catalog, const Indexes& items) const;
};

/// It makes the first items safe in each market, and the second between markets too. A resale is closed by
/// the guard, and a recipe by a lower sell price.
Fixes find_fixes(const Catalog& catalog, const std::set<std::size_t>& exploited,
                 const std::set<std::size_t>& hauled);

}  // namespace ducat::lab::audit
