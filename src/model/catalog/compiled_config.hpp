// A configuration made ready to price, with the counters that are laid out for it. A new one replaces it
// whole.
#pragma once

#include <unordered_map>

#include "model/catalog/dormant.hpp"
#include "model/catalog/plans.hpp"
#include "model/pricing/runs.hpp"
#include "model/rules/sales_tally.hpp"
#include "model/state/counter_store.hpp"

namespace ducat::model {

/// Where a market's quotes find what they read.
struct MarketView {
  MarketId market = 0;  ///< 0 for one that is not in the file, which lists nothing
  const Plan* const* plans = nullptr;
  CounterStore::Aisle items;
  CounterStore::Aisle families;
};

class CompiledConfig {
 public:
  /// What outlasts a compiled config.
  struct Surroundings {
    Names& names;
    const Society& society;
    RetireList& retired;
    Time start;
    std::uint64_t secret;
    bool tallies;
  };

  /// With an identity for each of `rules`. It has counted no players, and published nothing.
  CompiledConfig(std::shared_ptr<const Config> of, Dormant kept, std::span<const RuleIdentity> identities,
                 const Surroundings& around);

  /// These give null, or 0, for what the file does not have.
  const ItemDef* item(ItemId id) const { return id < item_defs_.size() ? item_defs_[id] : nullptr; }
  const MarketDef* market(MarketId id) const { return id < market_defs_.size() ? market_defs_[id] : nullptr; }
  Rule* rule(std::string_view name) const;
  CounterRule* counter_of_lineage(std::uint32_t lineage) const { return look_up(by_lineage_, lineage); }
  CounterRule* counter_of_edition(std::uint32_t edition) const { return look_up(by_edition_, edition); }
  Id find(Kind kind, std::string_view name) const;

  /// Where the rule's cell lies at that address, if it has one there.
  std::optional<std::size_t> slot(const CounterRule& of, CounterAddress address) const;
  /// Starts to fetch what a trade will write, while it is priced.
  void prefetch(Side side, ItemId id, MarketId market_id) const {
    if (!plans.knows(id)) return;
    __builtin_prefetch(&plans.listing(side, id));
    view(market_id).items.prefetch(id);
  }
  Block& block(CounterAddress address) {
    Block* const found = counters.find(address);
    return found != nullptr ? *found : counters.create(address, plans.layout(address).size());
  }
  /// For any number; 0 is the first market.
  const MarketView& view(MarketId id) const {
    return id == 0 ? first_stall_ : stalls_[id < stalls_.size() ? id : 0];
  }
  /// The first market for 0, and 0 for one that is not in the file.
  MarketId resolve(MarketId id) const { return plans.resolve(id); }
  bool allows_quality(double quality) const {
    return quality > 0 && quality >= min_quality && quality <= max_quality;
  }
  bool allows_modifier(double modifier) const { return modifier >= min_modifier && modifier <= max_modifier; }
  /// What one unit adds to the rule's level.
  double step(const CounterRule& of, Side side, ItemId id) const {
    return of.weighs() ? of.weighed_step(side, worths_[id]) : of.step(side);
  }

  /// Brings every rule up to `now`, once its state is loaded and the players are counted.
  void open(Time now);
  /// Lets the tallies find their cells, once those are in place.
  void relist_tallies();
  void pass(Time until) const;
  void publish(Time now);

  const std::shared_ptr<const Config> config;
  const std::vector<ItemId> items;  ///< of the config's, in order
  const std::vector<MarketId> markets;
  Dormant dormant;
  Census census;
  const World world;
  const std::vector<std::unique_ptr<Rule>> rules;          ///< the config's, then the dormant ones
  const std::vector<std::unique_ptr<SalesTally>> tallies;  ///< each rule's, or null
  std::vector<Rule*> watchers;                             ///< those that watch players
  std::vector<Rule*> standings;
  alignas(64) Plans plans;
  const double min_modifier;
  const double max_modifier;
  const double min_quality;
  const double max_quality;
  const Money max_total;
  const double usual_total;  ///< an amount below it needs no more checks
  CounterStore counters;

 private:
  using Counters = std::unordered_map<std::uint32_t, CounterRule*>;

  static CounterRule* look_up(const Counters& counters, std::uint32_t number) {
    const auto found = counters.find(number);
    return found != counters.end() ? found->second : nullptr;
  }
  void index_rule(Rule& each);

  MarketView first_stall_;
  std::vector<MarketView> stalls_;
  std::vector<const ItemDef*> item_defs_;
  std::vector<const MarketDef*> market_defs_;
  std::vector<double> worths_;
  std::vector<bool> families_;
  std::unordered_map<std::string_view, ItemId> host_ids_;
  std::unordered_map<std::string_view, Rule*> by_name_;
  std::vector<Rule*> ticking_;
  Counters by_lineage_;
  Counters by_edition_;
};

}  // namespace ducat::model
