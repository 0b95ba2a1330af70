// Tries hauls in the real engine, each as if it were the only one.
#pragma once

#include "lab/routes/map.hpp"
#include "lab/routes/peak.hpp"
#include "model/engine/engine.hpp"

namespace ducat::lab::routes {

/// A new player who buys in one order, arrives at once and sells in one order.
class Hauler {
 public:
  /// The engine must outlive this, and is never changed.
  explicit Hauler(const model::Engine& engine);

  /// `item` is an index into Config::items.
  Peak best_load(std::size_t item, Place from, Place to);
  /// What one unit costs and fetches. A side that is refused is infinitely bad.
  void unit_prices(std::size_t item, Place market, double& buy, double& sell) const;

 private:
  void start_afresh();
  Outcome attempt(std::size_t item, Place from, Place to, std::int64_t quantity);

  const model::Engine& engine_;
  double modifier_;
  std::vector<bool> linked_;  ///< items whose trades in one market can move counters of another
  model::Engine scratch_;
  model::PlayerId player_ = 0;
  std::int64_t orders_ = 0;  ///< made in `scratch_`, and all refunded
};

}  // namespace ducat::lab::routes
