// What to buy, craft and sell so as to end with the same goods. How and when is a Plan.
#pragma once

#include "lab/audit/audit.hpp"
#include "lab/audit/proofs.hpp"

namespace ducat::lab::audit {

struct Parcel : Outlet {
  std::int64_t units = 1;

  auto operator<=>(const Parcel&) const = default;  // NOLINT(modernize-use-nullptr): it sees a 0 in this
};

struct Craft {
  const model::RecipeDef* recipe = nullptr;  ///< null for a barter
  std::int64_t times = 0;
  Parcel barter;  ///< a buy from a listing with a `cost`, with the units of all those times
};

/// Its numbers are for one batch.
struct Deal {
  std::array<std::vector<Parcel>, 2> parcels;  ///< by side; something is always sold
  std::vector<Craft> crafts;                   ///< in a workable order
  model::Yield crafted;  ///< what recipes make less what they use, and the coins that barters cost
  model::Yield needs;    ///< tools and seed goods, which serve every batch
  Purse fees;            ///< of recipes, and those coins
  std::map<std::string, std::string> fee_currencies;  ///< by recipe
  std::string currency;                               ///< in which it should gain
  double promise = 0;                                 ///< with crafts: takings over outlay, at opening prices

  const std::vector<Parcel>& on(Side side) const { return parcels[model::index_of(side)]; }
  /// With the barters among the buys.
  std::vector<Parcel> orders(Side side) const;
  /// Bought, then sold.
  std::vector<Parcel> all() const;
  bool is_haul() const;
  /// Of one item, for the currency that bought it.
  bool is_resale() const;
};

/// The ways to buy the item and sell it again that no proof rules out, the most promising first: in one
/// market, or else between two. `fresh` is an engine of the whole file.
std::vector<Deal> resales_of(std::size_t item, Where where, std::size_t most, const Catalog& catalog,
                             const Proofs& proofs, const model::Engine& fresh);

/// The most promising chains of recipes that end in something which is not proven safe there.
std::vector<Deal> crafting_deals(Where where, const Catalog& catalog, const Proofs& proofs,
                                 const model::Engine& fresh);

/// Each deal, and then the same with by-products thrown away that a shop may refuse.
std::vector<Deal> with_discards(std::vector<Deal> deals, const Catalog& catalog, const model::Engine& fresh);

/// Those of the deals that are hauls, and up to `most` more for each, through markets that may become better.
std::vector<Deal> crafting_hauls(const std::vector<Deal>& deals, std::size_t most, const Catalog& catalog,
                                 const Proofs& proofs);

/// A stranger's price with the best modifier, before anything has happened.
struct Opening {
  double price = 0;  ///< the base price, if the order would be refused
  bool is_refused = false;

  /// Lower is better for the player. A shop that is shut comes after all that are open.
  auto rank(Side side) const { return std::pair(is_refused, side == Side::buy ? price : -price); }
};

Opening opening_price(const Catalog& catalog, const model::Engine& fresh, Side side, const Outlet& outlet);

}  // namespace ducat::lab::audit
