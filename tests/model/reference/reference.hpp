// The pricing model at its plainest, to check the engine against. It shares no arithmetic with the engine:
// it walks every unit, steps every period and scans every player, in long double with the C library's
// functions. It knows no `random` rule, no operators' events, and never forgets an order's id.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "events.hpp"

namespace ducat::model::test {

class Reference {
 public:
  /// The config must state its `start`.
  explicit Reference(std::shared_ptr<const Config> config);

  Outcome run(const Command& command);

 private:
  using Real = long double;
  using Signal = std::optional<Real>;

  struct Person {
    std::map<std::string, Real> stats;
    Span played_ms = 0;
    bool online = false;
    Time last_active = long_ago;
    std::string group;

    Real stat(const std::string& name) const;
  };

  struct Counter {
    Real level = 0;  ///< a demand's logarithm, a smooth balance, a carried exponent or a stock
    Real units = 0;  ///< counted in this period
  };

  struct Rule {
    const RuleDef* def = nullptr;
    Real quota = 0;
    Counter untouched;
    Real completions = 0;
    Signal latest_measure;
    Signal earlier_measure;
  };

  /// A rule's place in the file, then the market, the item or family, and the player.
  using CounterKey = std::tuple<std::size_t, std::string, std::string, std::string>;
  using Counters = std::map<CounterKey, Counter>;

  struct Effect {
    Real multiplier = 1;
    Real addition = 0;
  };

  /// A counter that a line moves.
  struct Touch {
    CounterKey key;
    bool local = true;  ///< false if it is another market's, reached by spill
    Real share = 1;
    std::vector<Real> moved;  ///< by each unit
  };

  struct Lot {
    Real price = 0;
    Real amount = 0;
    Time ends = 0;
  };
  /// By item, market (empty for the world) and the side that left them.
  using Ledgers = std::map<std::tuple<std::string, std::string, Side>, std::vector<Lot>>;

  struct WalkedLine {
    const ItemDef* item = nullptr;
    Real quality = 1;
    std::vector<Real> units;  ///< prices after the guard
    std::vector<Touch> touches;
    bool over_limit = false;
    bool passes_lot = false;  ///< it is flat, and longer than the lot that holds it
  };

  struct Sale {
    Command order;  ///< with its side, market and items resolved
    Time at = 0;
    std::string group;
    std::vector<WalkedLine> lines;
    Money total = 0;
    std::int64_t refunded_units = 0;
    Money refunded = 0;
    Money latest_refund = 0;
  };

  struct Influence {
    Real points = 0;
    std::int64_t sequence = 0;
  };

  // clock.cpp
  std::int64_t period_at(Time time, Span period) const;
  Time next_change() const;
  void pass_time(Time to);
  void end_periods();
  void advance(Time to);

  // players.cpp
  const Person& person(const std::string& name) const;
  bool meets(const Person& who, const std::string& segment) const;
  Real head_count(const std::string& segment) const;
  Signal measure_mission(const Rule& rule) const;
  Signal measure_population(const RuleDef& def) const;
  Real award(const RuleDef& def, const std::string& group, const std::string& market) const;
  void add_influence(const std::string& group, const std::string& market, Real points);
  void add_completions(const std::string& mission, Real count);
  void change_stats(const Command& command);
  Outcome record(const Command& command);

  // rules.cpp
  static bool covers(const Selector& selector, const ItemDef& item);
  static bool applies(const RuleDef& def, const ItemDef& item, const std::string& market);
  static Real held_level(const RuleDef& def, Real level);
  bool acts(const RuleDef& def, const Person& who) const;
  Real quota_now(const Rule& rule) const;
  Real quota_owed(const Rule& rule) const;
  static Effect respond(const RuleDef& def, Signal signal);
  Signal signal_of(const Rule& rule, const Command& order, const ItemDef& item) const;
  Effect steady_effect(const Rule& rule, const Command& order, const ItemDef& item) const;
  Effect counter_effect(const Rule& rule, const Counter& counter) const;
  Real count_unit(const Rule& rule, Counter& counter, Side side, const ItemDef& item, Real share) const;
  Real route_cost(const std::string& from, const std::string& to) const;
  std::vector<Touch> touches_of(const Command& order, const ItemDef& item) const;

  // guard.cpp
  std::vector<Lot>& live_lots(Ledgers& ledgers, const Command& order, const ItemDef& item, Side side) const;
  static Real hold_unit(std::vector<Lot>& lots, Side side, Real price, Real quality);
  void hold(const Command& order, WalkedLine& line, Ledgers& ledgers) const;
  static void add_lot(std::vector<Lot>& lots, Side side, Lot lot);
  void leave_lots(const Command& order, const WalkedLine& line);

  // orders.cpp
  const ItemDef* item_named(const std::string& name) const;
  Command resolved(Command order) const;
  Code check_line(const Command& order, const NamedLine& line) const;
  Code check_order(const Command& order) const;
  WalkedLine walk(const Command& order, const NamedLine& line, Counters& counters, Ledgers& ledgers) const;
  bool slips(const Command& order, const WalkedLine& line) const;
  static Real cost_of_first(const Sale& sale, std::int64_t units);
  Code check_sale(const Sale& sale, Real total) const;
  void commit(Sale& sale);
  Outcome trade(const Command& command);
  void take_back(const Sale& sale, const Touch& touch, Real moved);
  Outcome undo(const Command& command);

  std::shared_ptr<const Config> config_;
  Time now_;
  std::vector<Rule> rules_;
  Counters counters_;
  std::map<std::string, Person> people_;
  std::map<std::string, int> times_forgotten_;
  std::map<std::string, Real> reported_;
  std::map<std::string, std::map<std::string, Influence>> influence_;  ///< by market, then by group
  std::int64_t influence_events_ = 0;
  Ledgers ledgers_;
  std::map<std::string, Sale> sales_;
};

}  // namespace ducat::model::test
