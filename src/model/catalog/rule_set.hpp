// A configuration's rules as running objects, with the columns in which their shared counters lie.
#pragma once

#include <unordered_map>

#include "model/catalog/plans.hpp"
#include "model/rules/sales_tally.hpp"

namespace ducat::model {

class RuleSet {
 public:
  /// The config's rules in their order, then the dormant ones.
  struct Entry {
    std::unique_ptr<Rule> rule;
    std::unique_ptr<SalesTally> tally;  ///< or null
  };
  /// A rule has one for its scope, and for a family's another, for items that have no family.
  struct Column {
    CounterRule* rule;
    Scope scope;
  };
  /// A counter rule or a tally.
  struct Counter {
    CounterRule* rule;
    std::uint32_t place;         ///< of its entry
    std::uint32_t first_column;  ///< unless it is per player

    std::uint32_t column(Scope scope) const { return first_column + (scope != rule->def().scope ? 1 : 0); }
    CounterRef ref(bool item_has_family) const;
  };

  void add(const RuleDef& def, const World& world, const RuleIdentity& identity, bool with_tally);

  /// These give null for what is not there.
  const Counter* by_lineage(std::uint32_t lineage) const { return look_up(by_lineage_, lineage); }
  const Counter* by_edition(std::uint32_t edition) const { return look_up(by_edition_, edition); }

  void pass(Time until) const;
  void publish(Time now) const;

  std::vector<Entry> entries;
  std::vector<Column> columns;
  std::vector<Rule*> watchers;  ///< those that watch players
  std::vector<Rule*> standings;

 private:
  using Counters = std::unordered_map<std::uint32_t, Counter>;

  static const Counter* look_up(const Counters& counters, std::uint32_t number) {
    const auto found = counters.find(number);
    return found != counters.end() ? &found->second : nullptr;
  }
  void index(Rule& rule);

  std::vector<Rule*> ticking_;
  Counters by_lineage_;
  Counters by_edition_;
};

}  // namespace ducat::model
