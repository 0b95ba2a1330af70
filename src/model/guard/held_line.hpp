// A line's prices once lots hold them, and the lots that the line leaves.
#pragma once

#include "model/guard/lots.hpp"
#include "model/pricing/walk.hpp"

namespace ducat::model {

/// What a line does to the guard.
struct LotChange {
  /// Units of like prices, and the best of those for the player.
  struct Band {
    double price = 0;
    double units = 0;
  };
  static constexpr std::size_t most_bands = 4;

  double used = 0;  ///< the amount of the other side's lots
  double held = 0;  ///< the coins by which they moved the line
  std::size_t band_count = 0;
  std::array<Band, most_bands> bands;

  void leave_one_lot(double price, std::int64_t units) {
    band_count = 1;
    bands[0] = {price, static_cast<double>(units)};
  }
};

/// Prices nearer to each other than this share of the lowest make one lot. It is no round number, so that a
/// rule's own steps do not fall on a band's edge.
constexpr double narrowest_band = 0.0301;

inline bool is_one_band(const Walk& line) {
  return line.highest < line.lowest * (1 + narrowest_band) || line.highest == 0;
}

/// A line as the rules price it, and the other side's lots, which are empty if none can hold it.
struct HeldLine {
  PriceClamp clamp;
  const LinePath& path;
  std::int64_t quantity;
  double quality;
  const Lots& lots;

  /// Sets `used` and `held`.
  [[gnu::noinline]] Walk walk(std::vector<Run>* runs, LotChange& change) const;
  /// Sets the bands. `line` is what walking it gave.
  [[gnu::noinline]] void split(Walk line, LotChange& change) const;
};

/// The sum of `quantity` units that the rules give one price. It sets `used` and `held`.
[[gnu::noinline]] double held_sum(const Lots& lots, double price, std::int64_t quantity, double quality,
                                  LotChange& change);

/// The most units that a flat line may have, if the rules give its first that price.
std::int64_t most_flat_units(const Lots& lots, double price, double quality);

}  // namespace ducat::model
