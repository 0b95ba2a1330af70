// What every vendor trades: a row of half a cache line for each listing, in a hash table of the vendor's own.
#pragma once

#include "model/catalog/catalog.hpp"
#include "model/rules/gate.hpp"
#include "model/state/price_history.hpp"

namespace ducat::model {

/// What listings with the same terms, under the same rules, have in common.
struct ListingClass {
  std::array<const Plan*, 2> plans{};
  std::int64_t bundle = 1;
  Id currency = 0;  ///< 0: the item's own
  Id name = 0;
  std::span<const Cost> costs;
  bool has_stock = false;
  bool may_close = false;  ///< for some players, or at some times
  const Segment* segment = nullptr;
  std::array<const GateRule*, 2> gates{};  ///< the vendor's and the listing's
  const CounterRule* response = nullptr;   ///< to the stock
  const ListingTerms* stated = nullptr;

  const ListingTerms& terms() const { return stated != nullptr ? *stated : ListingTerms::defaults(); }
};
/// Of all that is traded at the item's own prices.
inline constexpr ListingClass plain_class;

struct alignas(32) VendorRow {
  Listing listing;
  std::uint32_t next : 22 = 0;          ///< in the file's order
  std::uint32_t number : 8 = 0;         ///< among the item's named listings, from 1; 0 without a name
  std::uint32_t default_sides : 2 = 0;  ///< a bit for each side on which a line that names none gets it
  std::array<double, 2> bases{};        ///< of a unit, or a negative one of ListingDef's

  Id stock_key() const { return TaggedItem::of(listing.item, number); }
};

struct alignas(32) VendorView {
  /// What a vendor trades besides its listings.
  struct Unlisted {
    std::array<Catalog::Wares, 2> wares;
    Span resells = 0;
    const GateRule* gate = nullptr;
  };

  const VendorRow* rows = nullptr;
  std::uint32_t size = 0;
  MarketId market = 0;  ///< 0 for one that is not in the file
  double markup = 1;
  const Unlisted* unlisted = nullptr;

  Span resells() const { return unlisted != nullptr ? unlisted->resells : 0; }
  void prefetch(ItemId item) const {
    if (size != 0) prefetch_line(&rows[ListingRows::home(item, size)]);
  }
};

/// Where one side of an item is on sale, and at what base price.
struct Located {
  const Listing* listing = nullptr;  ///< null if it is not traded
  const Plan* plan = nullptr;
  ListedPrices prices;
  const ListingClass* terms = &plain_class;
  Id stock_key = 0;  ///< of the stock that the line reads; 0 for none

  static Located in(const Catalog::Wares& wares, ItemId item) {
    const std::uint32_t row = wares.listings.find(item);
    if (row == ListingRows::none) [[unlikely]]
      return {};
    const Listing& listing = wares.listings.listings[row];
    return {&listing, wares.plans[listing.plan_class], wares.listings.prices[row]};
  }
};

/// Readers may call all of it.
class Vendors {
 public:
  /// A listing whose price is sampled for all that the same rules move.
  struct Sampled {
    PriceHistories::Place history;
    VendorId vendor;
    Id listing;
  };

  Vendors(const World& world, std::span<const VendorId> ids, const RuleSet& rules, Catalog& catalog,
          TextPool& texts);

  /// For any number.
  const VendorView& view(VendorId id) const { return views_[id < views_.size() ? id : 0]; }
  /// Of a vendor of the file.
  const VendorDef& def(VendorId id) const { return *details_[id].def; }
  const ListingClass& class_of(const VendorRow& row) const { return classes_[row.listing.plan_class]; }
  /// Calls `visit(row)` in the file's order.
  template <class Visit>
  void each_row(VendorId id, const Visit& visit) const {
    if (view(id).size == 0) return;
    const VendorRow* row = &view(id).rows[details_[id].first_row];
    for (std::size_t left = def(id).listings.size(); left > 0; --left, row = &view(id).rows[row->next])
      visit(*row);
  }
  /// The first of the item's rows for which `is_wanted` holds, or null.
  template <class IsWanted>
  static const VendorRow* find_if(const VendorView& vendor, ItemId item, const IsWanted& is_wanted) {
    if (vendor.size == 0) return nullptr;
    for (std::uint32_t at = ListingRows::home(item, vendor.size);; at = at + 1 == vendor.size ? 0 : at + 1) {
      const VendorRow& row = vendor.rows[at];
      if (row.listing.item == 0) return nullptr;
      if (row.listing.item == item && is_wanted(row)) return &row;
    }
  }
  static bool lists(const VendorView& vendor, ItemId item) {
    return find_if(vendor, item, [](const VendorRow&) { return true; }) != nullptr;
  }
  const VendorRow* find(const VendorView& vendor, Side side, ItemId item, Id name) const {
    return find_if(vendor, item, [&](const VendorRow& row) {
      return name == 0 ? (row.default_sides >> index_of(side) & 1) != 0 : class_of(row).name == name;
    });
  }
  /// Of the stock with that key. Goods that are only resold have the plain class.
  const ListingClass& class_of_stock(VendorId id, Id key) const {
    const VendorRow* const row = find_if(view(id), TaggedItem::item(key),
                                         [key](const VendorRow& each) { return each.stock_key() == key; });
    return row != nullptr ? class_of(*row) : plain_class;
  }
  /// Whether a listing that may close is open.
  [[gnu::noinline]] bool is_open(VendorId id, const VendorRow& row, const PlayerRecord& player,
                                 Time now) const;

  /// Of a row that is traded on that side. A line with its own base price starts from one that all vendors
  /// share, so that the guard counts it as the same amount at each.
  Located locate(const VendorView& vendor, const VendorRow& row, Side side, bool has_own_base) const {
    const ListingClass& terms = class_of(row);
    const ListedPrices& item = bounds_[place_of(row.listing.item, side)];
    const bool is_own_currency = terms.currency == 0;
    double base = has_own_base ? shared_base(row, side) : row.bases[index_of(side)];
    if (side == Side::buy) base *= vendor.markup;
    const bool has_par = is_own_currency && (side == Side::sell || terms.costs.empty());
    return {&row.listing,
            terms.plans[index_of(side)],
            {base, math::at_most(base * item.low, 1e300),
             item.high == infinity ? 1e300 : math::at_most(base * item.high, 1e300),
             has_par ? item.par : no_limit(side)},
            &terms,
            terms.has_stock ? row.stock_key() : 0};
  }
  /// The same for what `buys`, `sells` or `resells` takes in.
  [[gnu::noinline]] static Located locate_unlisted(const VendorView& vendor, Side side, ItemId item,
                                                   bool has_row);
  /// The key of the stock that a sale of the item adds to, or 0. `row` is its listing, if it has one.
  Id resale_key(const VendorView& vendor, const VendorRow* row, ItemId item) const;

  void prefetch(const VendorView& vendor, Side side, ItemId item) const {
    vendor.prefetch(item);
    if (place_of(item, side) < bounds_.size()) prefetch_line(&bounds_[place_of(item, side)]);
  }

  static constexpr std::uint32_t history_columns = 4;
  /// Listings of one item and market share one, unless something moves this one's price alone.
  PriceHistories::Place history_of(VendorId id, const VendorRow& row, Side side) const;
  /// In the order of their places. Empty if nothing can move a price.
  const std::vector<Sampled>& sampled() const { return sampled_; }

 private:
  struct Details {
    const VendorDef* def = nullptr;
    std::uint32_t first_row = 0;
    bool has_own_rules = false;
  };
  class Compiler;

  static std::size_t place_of(std::size_t item, Side side) { return 2 * item + index_of(side); }
  /// The item's, or else the best above 0 that is listed in the row's currency.
  [[gnu::noinline]] double shared_base(const VendorRow& row, Side side) const;

  const World& world_;
  std::vector<VendorView> views_;
  std::vector<Details> details_;
  std::vector<VendorRow> rows_;
  std::vector<ListingClass> classes_;
  std::vector<AlignedPrices> bounds_;  ///< by item and side, with `low` and `high` as multiples of the base
  std::unordered_map<Id, std::array<double, 2>>
      best_bases_;  ///< by item tagged with the currency, where it has none
  std::deque<VendorView::Unlisted> unlisted_;
  std::deque<std::pair<RuleDef, std::unique_ptr<Rule>>> responses_;
  std::vector<Sampled> sampled_;
};

}  // namespace ducat::model
