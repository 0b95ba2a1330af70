// What a market trades on one side: a flat row for each item.
#pragma once

#include <vector>

#include "model/base/basics.hpp"

namespace ducat::model {

struct Listing {
  ItemId item = 0;  ///< 0 in a row that is not used
  FamilyId family = 0;
  std::uint32_t plan_class = 0;  ///< among the market's plans
  std::uint32_t stripe = 0;      ///< the version that its trades move
  double base = 0;
  double low = 0;
  double high = 0;
  double par = 0;  ///< without one, what never binds
};

/// Rows lie at their item's number where a market has most items, and otherwise in a hash table.
struct ListingRows {
  const Listing* rows = nullptr;
  std::uint32_t size = 0;
  bool is_dense = true;

  static std::uint32_t home(ItemId item, std::uint32_t size) {
    return static_cast<std::uint32_t>(std::uint64_t{item * 0x9e3779b9U} * size >> 32);
  }
  /// Null if the item is not traded.
  const Listing* find(ItemId item) const {
    if (is_dense) [[likely]]
      return item < size && rows[item].item != 0 ? &rows[item] : nullptr;
    for (std::uint32_t at = home(item, size); rows[at].item != 0; at = at + 1 == size ? 0 : at + 1) {
      if (rows[at].item == item) return &rows[at];
    }
    return nullptr;
  }
};

class ListingTable {
 public:
  /// No item's number is as high as `item_end`.
  ListingTable(const std::vector<Listing>& listings, ItemId item_end)
      : is_dense_(2 * listings.size() + 1 >= item_end),
        rows_(is_dense_ ? item_end : listings.size() * 3 / 2 + 1) {
    for (const Listing& listing : listings) {
      std::size_t at = is_dense_ ? listing.item : ListingRows::home(listing.item, rows().size);
      while (rows_[at].item != 0) at = (at + 1) % rows_.size();
      rows_[at] = listing;
    }
  }

  ListingRows rows() const { return {rows_.data(), static_cast<std::uint32_t>(rows_.size()), is_dense_}; }

 private:
  bool is_dense_;
  std::vector<Listing> rows_;
};

}  // namespace ducat::model
