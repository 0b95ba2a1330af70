// Watches an engine's prices and trades, and writes them into a chronicle.
#pragma once

#include <array>
#include <set>

#include "lab/outlets/outlets.hpp"
#include "lab/simulate/chronicle.hpp"

namespace ducat::lab::simulate {

/// Names of items. None: all of them.
using Watched = std::optional<std::set<std::string>>;

class Observer {
 public:
  Observer(Chronicle& chronicle, const model::Engine& engine, Watched watched = {});

  /// Call after the engine takes another configuration.
  void follow_config();
  const Outlets& outlets() const { return outlets_; }
  /// When to call `look`: evenly through each step, and less often for a large catalog.
  std::vector<model::Time> look_times() const;
  /// Samples every price and segment at the engine's clock.
  void look();
  /// Notes the governors and the prices between players. Call with the clock at the end of that step.
  void end_step(std::size_t ended);
  /// A refund has negative units and coins.
  void traded(model::ItemId item, model::MarketId market, Side side, const std::string& currency,
              double units, double coins);
  /// Coins of a listing's `cost`.
  void paid_cost(model::ItemId item, const std::string& currency, double coins);
  void completed(const std::string& mission, double times);
  /// Turns sums into averages, and adds up the faucets and sinks that the chronicle has by then.
  void finish();

 private:
  /// One side of one item in one market and currency. Series are made when they first have something to hold.
  struct Listing {
    Key key;
    bool watched = false;
    std::vector<int> looks;
    Series* base = nullptr;
    Series* price = nullptr;
    Series* held = nullptr;
    Series* units = nullptr;
    Series* coins = nullptr;
    Series* flow = nullptr;
    std::vector<std::pair<Key, Series*>> shares;
  };
  /// A sum of samples, and how many there were.
  struct Samples {
    Series sum;
    Series count;
  };
  struct RuleWatch {
    double min = 0;
    double max = 0;
    Samples held;
  };

  /// In another currency than its own, an item is a subject of its own, such as "helm (badge)".
  Listing& listing(model::ItemId item, model::MarketId market, Side side, const std::string& currency);
  template <class Visit>
  void each_listing(const Visit& visit);
  void add(Series*& series, const Listing& listing, Topic topic, double value);
  void add_share(Listing& listing, Topic topic, const std::string& part, double coins);
  void sample(Samples& samples, double value) const;
  void note(Listing& listing, const Explanation& explanation);
  void write_averages(const Key& key, const Samples& samples);
  void add_up_money();
  std::size_t step() const { return chronicle_.timeline.step_at(engine_.now()); }

  Chronicle& chronicle_;
  const model::Engine& engine_;
  Watched watched_;
  std::shared_ptr<const model::Config> config_;  ///< that the outlets point into
  Outlets outlets_;
  std::vector<std::vector<std::array<Listing, 2>>> listings_;  ///< by market, item and side
  std::map<std::tuple<model::ItemId, model::MarketId, Side, std::string>, Listing> foreign_listings_;
  std::map<std::string, RuleWatch> rules_;
  std::map<std::string, Samples> segments_;
};

}  // namespace ducat::lab::simulate
