// One listing, from a vendor's table or a sheet's row.
#pragma once

#include <set>

#include "format/economy/names.hpp"

namespace ducat::format {

class ListingReader {
 public:
  ListingReader(const Goods& goods, const model::Config& config) : goods_(goods), config_(config) {}

  /// None if its item is not known.
  std::optional<model::ListingDef> read(const Field& entry, bool in_sheet);

 private:
  using SharedTerms = std::shared_ptr<const model::ListingTerms>;
  struct ByValue {
    using is_transparent = void;
    static const model::ListingTerms& of(const SharedTerms& terms) { return *terms; }
    static const model::ListingTerms& of(const model::ListingTerms& terms) { return terms; }
    bool operator()(const auto& a, const auto& b) const { return of(a) < of(b); }
  };

  model::ListingTerms read_terms(Table& table) const;
  SharedTerms share(model::ListingTerms terms);

  const Goods& goods_;
  const model::Config& config_;
  std::set<SharedTerms, ByValue> terms_;
};

}  // namespace ducat::format
