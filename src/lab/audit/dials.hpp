// What players can change, other than by trading, before they buy or sell.
#pragma once

#include "lab/audit/excerpt.hpp"

namespace ducat::lab::audit {

using Commands = std::vector<model::Command>;

struct Setting {
  std::string words;  ///< of a personal dial, they follow the player's name
  Commands shared;
  Commands personal;  ///< without a player: each trader does them
  /// For `growth`, which compares the ends of two periods: what comes before the first of them.
  Commands earlier;
  model::Period period = 0;
  int periods = 1;  ///< in each of which `shared` happens
};

struct Dial {
  bool personal = false;
  std::vector<Setting> settings{{}};  ///< the first changes nothing; the rest go from mild to extreme
  /// Where a search starts. A dial that only matters on some dates would look useless on all others.
  std::size_t initial = 0;
};

/// Those that may move the deal's prices on that side.
std::vector<Dial> dials_of(const Excerpt& excerpt, const Catalog& catalog, Side side);

/// The rules that cover any of the parcels where it is traded.
Indexes rules_on_any(const Catalog& catalog, const std::vector<Parcel>& parcels);

}  // namespace ducat::lab::audit
