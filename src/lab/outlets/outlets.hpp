// Where each item is traded: at vendors, by a listing or without one, and in the markets themselves.
#pragma once

#include <span>

#include "model/engine/engine.hpp"

namespace ducat::lab {

/// One place and set of terms for one side of an item. Items and markets are named by their places in the
/// Config, which must outlive it.
struct Outlet {
  std::size_t item = 0;
  std::size_t market = 0;
  const model::VendorDef* vendor = nullptr;    ///< null: the market itself
  const model::ListingDef* listing = nullptr;  ///< null: at the item's own prices
  std::string_view listing_name;               ///< what a line must say to get it

  const model::ListingTerms& terms() const {
    return listing != nullptr ? listing->terms() : model::ListingTerms::defaults();
  }
  std::string_view vendor_name() const { return vendor != nullptr ? vendor->name : std::string_view(); }
  const std::string& currency(const model::ItemDef& def) const {
    return terms().currency.empty() ? def.currency : terms().currency;
  }
  double markup(Side side) const { return side == Side::buy && vendor != nullptr ? vendor->markup : 1; }
  /// Of one unit, with the markup.
  double base(const model::ItemDef& def, Side side) const;
  std::int64_t bundle(Side side) const { return side == Side::buy ? terms().bundle : 1; }
  bool is_barter(Side side) const { return side == Side::buy && !terms().cost.empty(); }
  /// It has only what players have brought.
  bool is_second_hand(Side side) const {
    return side == Side::buy && vendor != nullptr && vendor->resells && listing == nullptr;
  }
  bool may_close() const;
  bool may_refuse(Side side) const {
    return may_close() || is_second_hand(side) || (side == Side::buy && terms().stock);
  }
  /// The engine must have the Config.
  model::Asker asker(const model::Engine& engine, model::PlayerId player = 0, double modifier = 1) const;

  auto operator<=>(const Outlet&) const = default;  // NOLINT(modernize-use-nullptr): it sees a 0 in this
};

class Outlets {
 public:
  explicit Outlets(const model::Config& config);

  /// By market, and then in the file's order. Of the vendors that trade it alike without listing it, only the
  /// first is there.
  std::span<const Outlet> at_vendors(std::size_t item, Side side) const;
  std::span<const Outlet> at_vendors(std::size_t item, Side side, std::size_t market) const;
  /// Where players go: to the vendors that have it, or else to the market, which may still refuse.
  std::vector<Outlet> for_players(std::size_t item, Side side, std::size_t market) const;
  /// Of those, the one with the middle base price in each currency, the item's own first. A listing with a
  /// cost serves only where there is no other.
  std::vector<Outlet> typical(std::size_t item, Side side, std::size_t market) const;
  /// Whether it has a price in that currency, of its own or at some vendor.
  bool is_priced(std::size_t item, Side side, const std::string& currency) const;

 private:
  const model::Config* config_;
  std::vector<std::array<std::vector<Outlet>, 2>> by_item_;  ///< empty without vendors
};

/// Whether a rule's `vendors` let it act at the vendor, or with no name in the market itself.
bool acts_at(const model::RuleDef& rule, std::string_view vendor);

}  // namespace ducat::lab
