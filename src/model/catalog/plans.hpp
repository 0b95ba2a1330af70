// For each item in each market, the rules to read and where their counters lie. Alike items share a plan.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "model/rules/counter_rule.hpp"

namespace ducat::model {

class SalesTally;

constexpr std::uint32_t stripe_count = 128;

/// An item's place among the others. It is apart from its prices, so that a quote need not wait for those.
struct Entry {
  FamilyId family = 0;
  /// Items of one sort share their plans. 0 is for items that are not in the file.
  std::uint32_t sort : 24 = 0;
  /// A trade of one line changes only what its own family reads, so it makes only those readers retry.
  std::uint32_t stripe : 8 = 0;
};

/// One side of an item's prices.
struct alignas(32) Listing {
  double base = -1;  ///< negative if the shop does not trade it
  double low = 0;
  double high = 0;
  double par = 0;  ///< without one, what never binds
};

/// A counter rule as it applies to an item.
struct CounterRef {
  CounterRule* rule;
  Slot slot;    ///< unless it is per player
  Scope scope;  ///< `item` also for a family of one
  bool global;
  bool per_player;

  std::uint64_t key(const Subject& subject) const {
    return CounterKey::of(rule->identity().edition, address(subject));
  }
  CounterAddress address(const Subject& subject) const {
    const Id index_in_scope = scope == Scope::item     ? subject.item
                              : scope == Scope::family ? subject.family
                                                       : 0;
    return {index_in_scope, static_cast<std::uint16_t>(global ? 0 : subject.market), scope};
  }
};

/// Rules that do the same to every price, summed whenever they change. Plans with the same such rules share
/// it.
class CommonEffect {
 public:
  explicit CommonEffect(std::vector<const Rule*> rules) : rules_(std::move(rules)) {}

  Effect effect() const { return {log_.get(), add_.get()}; }
  void refresh();

 private:
  Shared<double> log_;
  Shared<double> add_;
  std::vector<const Rule*> rules_;
};

/// What changes or refuses a price on one side, and what a trade on it moves.
struct SidePlan {
  bool traded = false;
  bool traded_plainly = false;  ///< at a modifier of 1
  bool quickly_traded = false;  ///< traded, with no others and nothing in `moved_otherwise`
  bool has_others = false;      ///< than the next three, which act always and for everyone
  const CommonEffect* common = nullptr;
  std::vector<CounterRef> at_item;  ///< linear, shared, of this market and not limiting
  std::vector<CounterRef> at_family;
  std::vector<CounterRef> at_player;  ///< the same, but each player's own
  std::vector<CounterRef> other_counters;
  std::vector<const Rule*> other_rules;
  std::vector<CounterRef> moved_at_item;  ///< shared, of this market alone and by the unit; tallies too
  std::vector<CounterRef> moved_at_family;
  std::vector<CounterRef> moved_otherwise;
};

/// The rules whose cells lie at a address, by slot.
using Layout = std::vector<CounterRule*>;

struct Plan {
  bool wide = false;  ///< a trade moves counters that other families read
  std::uint32_t currency = 0;
  Span window = 0;
  std::int64_t max_quantity = limits::quantity;
  std::array<SidePlan, 2> sides;
  std::vector<CounterRef> counters;
  std::vector<const Rule*> rules;  ///< in the file's order
  Layout local_layout;             ///< of the item's own address
  Layout global_layout;
};

class Plans {
 public:
  /// `tallies` has each rule's, or null.
  Plans(const World& world, std::span<const std::unique_ptr<Rule>> rules,
        std::span<const std::unique_ptr<SalesTally>> tallies);

  /// Why this economy cannot be run, if it cannot.
  const std::optional<Error>& fault() const { return fault_; }

  /// False for a number that was given out after these plans were made.
  bool knows(ItemId item) const { return item < item_end_; }
  /// For any number.
  const Entry& entry(ItemId item) const { return entries_[knows(item) ? item : 0]; }
  /// For an item of the file.
  const Listing& listing(Side side, ItemId item) const { return listings_[index_of(side)][item]; }
  /// The first market for 0, and 0 for one that is not in the file.
  MarketId resolve(MarketId market) const { return market < market_end_ ? resolved_[market] : 0; }
  /// For a resolved market, 0 included.
  const Plan& plan(MarketId market, Entry of) const { return *table_[market * sorts_ + of.sort]; }
  /// The same, by sort.
  const Plan* const* of_market(MarketId market) const { return &table_[market * sorts_]; }
  const Layout& layout(CounterAddress address) const;
  /// Call when rules have published.
  void refresh_blends();
  bool any_has_others() const { return any_has_others_; }
  std::size_t widest_layout() const { return widest_layout_; }
  const std::vector<std::string>& currencies() const { return currencies_; }

 private:
  struct Draft;

  void list_items(const World& world, std::span<const std::uint32_t> sort_of_item);
  void lay_out_shared_spots(const Draft& draft);
  const Plan& make_plan(const Draft& draft, std::size_t item, const std::vector<bool>& applies, bool listed);
  void add_steady_rules(SidePlan& plan, Side side, std::span<const Rule* const> rules);
  CounterRef place(Plan& plan, CounterRule& rule, bool has_family);

  std::vector<Entry> entries_;
  std::array<std::vector<Listing>, 2> listings_;
  std::vector<const Plan*> table_;
  std::vector<MarketId> resolved_;
  ItemId item_end_;
  MarketId market_end_;
  std::size_t sorts_ = 1;

  std::deque<Plan> plans_;
  std::deque<CommonEffect> blends_;
  std::map<std::vector<const Rule*>, const CommonEffect*> blend_of_rules_;
  /// Of family and `all` addresses, by scope and then by whether global. Every such rule has a slot at each.
  std::array<std::array<Layout, 2>, 3> shared_layouts_;
  std::map<const CounterRule*, std::uint16_t> shared_slots_;
  std::size_t widest_layout_ = 0;
  bool any_has_others_ = false;
  std::vector<std::string> currencies_;
  std::optional<Error> fault_;
};

}  // namespace ducat::model
