// Which deals are searched, in what order and how hard.
#pragma once

#include "lab/audit/audit.hpp"
#include "lab/audit/deals.hpp"

namespace ducat::lab::audit {

struct Job {
  Deal deal;
  Indexes alike;  ///< for a resale: the items that could take its place, itself first
  /// Jobs of one kind have the same rules and markets, so what works in one is worth trying in the others.
  std::size_t kind = 0;
  /// The first of its family and spread, or the cheapest of its kind. It gets most of the work.
  bool leads = false;
  std::int64_t allowance = 0;
};

/// Hauls come last, since an item with a loop at home needs none.
std::vector<Job> list_jobs(const Catalog& catalog, const Proofs& proofs, const model::Engine& fresh,
                           const Options& options);

}  // namespace ducat::lab::audit
