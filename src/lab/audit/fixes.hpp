// A change to the file that closes a loop.
#pragma once

#include "lab/audit/replay.hpp"
#include "lab/audit/search.hpp"

namespace ducat::lab::audit {

/// A loop that was found, with its excerpt's indexes.
struct Breach {
  const Excerpt& excerpt;
  const Plan& plan;
  const Loop& loop;
  Money gain = 0;  ///< the profit without what the levers make on their own, which is another item's loop
  Crafting crafting;
  std::vector<std::string> items;  ///< those that it sells, and any that are alike
};

/// The mildest change that is seen to work in the excerpt. One that cannot be proven is offered only if a
/// search with `allowance` finds no other way round it, and never if that is 0.
std::optional<Fix> find_fix(const Breach& breach, const Catalog& whole, const Options& options,
                            std::int64_t allowance);

}  // namespace ducat::lab::audit
