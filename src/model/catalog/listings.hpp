// What a market trades on one side: a flat row for each item.
#pragma once

#include <vector>

#include "model/base/basics.hpp"
#include "model/base/prefetch.hpp"

namespace ducat::model {

/// A trade of one line changes only what its own family reads, so it makes only those readers retry.
constexpr std::uint32_t stripe_count = 128;

/// The half of a row that says where the rest lies. It is small so that it stays in the CPU's cache, and the
/// other reads can start together.
struct Listing {
  ItemId item = 0;  ///< 0 in a row that is not used
  FamilyId family = 0;
  std::uint32_t plan_class = 0;  ///< among the market's plans

  /// The version that its trades move.
  std::uint32_t stripe() const { return (family != 0 ? family : item) % stripe_count; }
};

struct ListedPrices {
  double base = 0;
  double low = 0;
  double high = 0;
  double par = 0;  ///< without one, what never binds
};

struct alignas(32) AlignedPrices : ListedPrices {};

/// Rows lie at their item's number where a market has most items, and otherwise in a hash table.
struct ListingRows {
  const Listing* listings = nullptr;
  const AlignedPrices* prices = nullptr;
  std::uint32_t size = 0;
  bool is_dense = true;

  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static std::uint32_t home(ItemId item, std::uint32_t size) {
    const std::uint32_t mixed = item * 0x9e3779b9U;
    return static_cast<std::uint32_t>(std::uint64_t{mixed} * size >> 32);
  }
  void prefetch(ItemId item) const {
    const std::uint32_t at = is_dense ? item : home(item, size);
    if (at >= size) return;
    prefetch_line(&listings[at]);
    prefetch_line(&prices[at]);
  }
  /// The item's row, or `none` if it is not traded.
  std::uint32_t find(ItemId item) const {
    if (is_dense) [[likely]] {
      if (item >= size) [[unlikely]]
        return none;
      if (listings[item].item == 0) [[unlikely]]
        return none;
      return item;
    }
    for (std::uint32_t at = home(item, size); listings[at].item != 0; at = at + 1 == size ? 0 : at + 1) {
      if (listings[at].item == item) return at;
    }
    return none;
  }
};

class ListingTable {
 public:
  using Row = std::pair<Listing, ListedPrices>;

  /// No item's number is as high as `item_end`.
  ListingTable(const std::vector<Row>& given, ItemId item_end)
      : is_dense_(2 * given.size() + 1 >= item_end),
        listings_(is_dense_ ? item_end : given.size() * 3 / 2 + 1),
        prices_(listings_.size()) {
    for (const auto& [listing, prices] : given) {
      std::size_t at = is_dense_ ? listing.item : ListingRows::home(listing.item, rows().size);
      while (listings_[at].item != 0) at = (at + 1) % listings_.size();
      listings_[at] = listing;
      prices_[at] = {prices};
    }
  }

  ListingRows rows() const {
    return {listings_.data(), prices_.data(), static_cast<std::uint32_t>(listings_.size()), is_dense_};
  }

 private:
  bool is_dense_;
  std::vector<Listing> listings_;
  std::vector<AlignedPrices> prices_;
};

}  // namespace ducat::model
