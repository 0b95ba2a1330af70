// One listing, from a vendor's table or a sheet's row.
#pragma once

#include <unordered_map>

#include "format/economy/names.hpp"

namespace ducat::format {

class ListingReader {
 public:
  ListingReader(const Goods& goods, const KnownNames& gates, const model::Config& config)
      : goods_(goods), gates_(gates), config_(config) {}

  /// None if its item is not known.
  std::optional<model::ListingDef> read(const Field& entry, bool in_sheet);

 private:
  using SharedTerms = std::shared_ptr<const model::ListingTerms>;

  model::ListingTerms read_terms(Table& table) const;
  SharedTerms share(model::ListingTerms terms);

  const Goods& goods_;
  const KnownNames& gates_;
  const model::Config& config_;
  std::unordered_multimap<std::uint64_t, SharedTerms> terms_;  ///< by a hash
};

}  // namespace ducat::format
