// An operator's pins and freezes. Readers use them, so a change is made to a copy.
#pragma once

#include <bitset>
#include <compare>
#include <functional>
#include <map>
#include <tuple>

#include "model/base/basics.hpp"

namespace ducat::model {

/// An item, a family or everything, in a market or (0) in all.
struct Reach {
  ItemId item = 0;
  FamilyId family = 0;
  MarketId market = 0;

  auto operator<=>(const Reach&) const = default;  // NOLINT(modernize-use-nullptr): it sees a 0 in this
};

class Controls {
 public:
  using FamilyOf = std::function<FamilyId(ItemId)>;
  using PinKey = std::tuple<ItemId, Side, MarketId>;

  /// A quick test that is false for most items that have no control.
  bool may_concern(ItemId item, FamilyId family) const {
    return everything_ || items_[item % filter_bits] || families_[family % filter_bits];
  }
  /// The most specific freeze or thaw decides.
  bool frozen(ItemId item, FamilyId family, MarketId market) const;
  /// Negative if there is none.
  double pinned(ItemId item, Side side, MarketId market) const;

  /// Overrides the freezes and thaws within its reach.
  void set_frozen(Reach reach, bool value, const FamilyOf& family_of);
  /// For all markets, it overrides the pins of single ones.
  void pin(ItemId item, Side side, MarketId market, double price);
  /// A pin of all markets stays in the other `markets`.
  void unpin(Reach reach, const FamilyOf& family_of, const std::vector<MarketId>& markets);
  /// Call after changes, before readers see it.
  void refresh_filter();

  std::map<Reach, bool> freezes;  ///< false: a thaw inside a freeze
  std::map<PinKey, double> pins;

 private:
  static constexpr std::size_t filter_bits = 4096;

  bool everything_ = false;
  std::bitset<filter_bits> items_;
  std::bitset<filter_bits> families_;
};

/// Whether everything in `inner` is in `outer` too.
bool encloses(Reach outer, Reach inner, const Controls::FamilyOf& family_of);

}  // namespace ducat::model
