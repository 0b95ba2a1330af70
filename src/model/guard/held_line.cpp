#include "model/guard/held_line.hpp"

#include <cmath>

namespace ducat::model {
namespace {

double whole_units_in(double amount, double quality) { return std::floor(amount / quality + lot_tolerance); }

/// Hands on each run as the lots leave it. Prices move one way within a run, so each lot cuts it in few
/// places.
template <class Take>
class Holding final : public RunVisitor {
 public:
  Holding(const Lots& lots, double quality, Take take)
      : lots_(lots), side_(opposite(lots.side())), quality_(quality), take_(take) {}

  void visit(const PricedRun& priced) override {
    for (double unit = 0; unit < priced.run.count;) {
      const auto reaches = [this](double price) { return this->reaches(price); };
      double count = priced.alike_from(unit, reaches);
      if (reaches(priced.price_at(unit))) {
        count = math::clamp(whole_units_in(lots_.front().amount, quality_), 1, count);
        hold(priced.slice(unit, count));
      } else {
        take_(priced.slice(unit, count));
      }
      unit += count;
    }
  }

  const Take& finish(LotChange& change) const {
    change.used = used_;
    change.held = held_;
    return take_;
  }

 private:
  bool reaches(double price) const { return !lots_.empty() && reaches_lot(side_, price, lots_.limit()); }

  /// Units within the first lot, or one that is worth more than that has left.
  void hold(const PricedRun& free) {
    const double count = free.run.count;
    const double ruled = worse_for(side_, free.first, free.last);
    double price = 0;
    double share = 1;  // of the units' amount, that has no price yet
    while (share > 0 && reaches(ruled)) {
      const double amount = math::at_most(share * count * quality_, lots_.front().amount);
      const double part = amount / (count * quality_);
      const double priced = share - part <= 2 * lot_tolerance ? share : part;
      price += priced * worse_for(side_, ruled, lots_.limit());
      share -= priced;
      used_ += amount;
      lots_.use(amount);
    }
    if (share > 0) price += share * ruled;
    const double moved = std::abs(free.sum - count * price);
    if (moved > lot_tolerance * free.sum) held_ += moved * quality_;
    take_(PricedRun::level(count, price));
  }

  Lots lots_;
  Side side_;
  double quality_;
  Take take_;
  double used_ = 0;
  double held_ = 0;
};

/// Sorts units into bands of equal width.
struct Banding {
  Side side;
  double lowest;
  double width;
  std::array<LotChange::Band, LotChange::most_bands> bands;

  void operator()(const PricedRun& priced) {
    const auto band_of = [this](double price) {
      const double place = (price - lowest) / width;
      return place >= 1 ? static_cast<std::size_t>(math::at_most(place, LotChange::most_bands - 1)) : 0;
    };
    for (double unit = 0; unit < priced.run.count;) {
      const double count = priced.alike_from(unit, band_of);
      const double best = better_for(side, priced.price_at(unit), priced.price_at(unit + count - 1));
      LotChange::Band& band = bands[band_of(priced.price_at(unit))];
      band = {band.units > 0 ? better_for(side, band.price, best) : best, band.units + count};
      unit += count;
    }
  }
};

}  // namespace

Walk HeldLine::walk(std::vector<Run>* runs, LotChange& change) const {
  Holding holding(lots, quality, Summing{runs});
  visit_runs(clamp, path, quantity, holding);
  return holding.finish(change).line;
}

void HeldLine::split(Walk line, LotChange& change) const {
  constexpr double widths = LotChange::most_bands - 0.003;  // for the same reason as `narrowest_band`
  const double width = math::at_least((line.highest - line.lowest) / widths, narrowest_band * line.lowest);
  Holding holding(lots, quality, Banding{clamp.side, line.lowest, width});
  visit_runs(clamp, path, quantity, holding);
  change.band_count = 0;
  for (const LotChange::Band& band : holding.finish(change).bands) {
    if (band.units > 0) change.bands[change.band_count++] = band;
  }
}

double held_sum(const Lots& lots, double price, std::int64_t quantity, double quality, LotChange& change) {
  Holding holding(lots, quality, Summing{nullptr});
  holding.visit(PricedRun::level(static_cast<double>(quantity), price));
  return holding.finish(change).line.sum;
}

std::int64_t most_flat_units(const Lots& lots, double price, double quality) {
  // A lot at the rules' own price takes nothing from the player.
  const bool is_held = !lots.empty() && reaches_lot(opposite(lots.side()), price, lots.limit()) &&
                       std::abs(price - lots.limit()) > lot_tolerance * lots.limit();
  if (!is_held) return limits::quantity;
  return static_cast<std::int64_t>(
      math::clamp(whole_units_in(lots.amount_at_limit(), quality), 1, limits::quantity));
}

}  // namespace ducat::model
