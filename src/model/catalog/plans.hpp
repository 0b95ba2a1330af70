// Which rules price one side of a listing, and which counters a trade moves. Alike listings share a plan.
#pragma once

#include <vector>

#include "model/guard/terms.hpp"
#include "model/rules/counter_rule.hpp"

namespace ducat::model {

/// A counter rule as it applies to an item.
struct CounterRef {
  CounterRule* rule;
  std::uint32_t column;  ///< in the shared counters, unless it is per player
  Scope scope;           ///< `item` also for a family of one
  bool global;
  bool per_player;
  bool per_account;

  Id index(ItemId item, FamilyId family) const {
    return scope == Scope::item ? item : scope == Scope::family ? family : 0;
  }
  CounterAddress address(const Subject& subject) const {
    return {index(subject.item, subject.family), static_cast<std::uint16_t>(global ? 0 : subject.market),
            scope};
  }
  std::uint64_t key(const Subject& subject) const {
    return CounterKey::of(rule->identity().edition, address(subject));
  }
};

/// Rules that do the same to every price, summed whenever they change.
class CommonEffect {
 public:
  CommonEffect(std::vector<const Rule*> rules, Side side) : rules_(std::move(rules)), side_(side) {}

  Effect effect() const { return {log_.get(), add_.get()}; }
  void refresh() {
    Effect sum;
    for (const Rule* const rule : rules_) sum += rule->common_effect(side_);
    log_.set(sum.log);
    add_.set(sum.add);
  }

 private:
  Shared<double> log_;
  Shared<double> add_;
  std::vector<const Rule*> rules_;
  Side side_;
};

/// A price adds up the first five members in their order, which its last bit depends on.
struct Plan {
  const CommonEffect* common = nullptr;
  std::vector<CounterRef> plain;     ///< linear, of this market, always acting, and the family's first
  std::vector<CounterRef> personal;  ///< the same, but each player's own
  std::vector<CounterRef> conditional_counters;
  std::vector<const Rule*> conditional_rules;

  bool is_plain = true;    ///< the last three are empty
  bool is_shared = false;  ///< a trade moves counters that other families read
  GuardTerms guard;
  std::uint32_t currency = 0;  ///< among the catalog's
  const char* currency_name = "";
  std::int64_t max_quantity = limits::quantity;
  std::vector<CounterRef> moved;  ///< tallies too
  std::vector<Rule*> governors;
  std::vector<CounterRef> counters;  ///< of both sides
  std::vector<const Rule*> rules;    ///< of both sides, in the file's order
};

}  // namespace ducat::model
