// What each type of rule says of itself to the parser and the tools: its keys, its traits and its range.
#pragma once

#include <initializer_list>
#include <span>

#include "model/spec/config.hpp"

namespace ducat::model {

/// A rule's table in the file. One implementation reads each key into its field, and another shows the field
/// in differences. So a type asks for its own keys whatever their values, and changes a field only
/// afterwards.
class RuleKeys {
 public:
  struct Key {
    Key(const char* word, bool required = false) : name(word), needed(required) {}
    std::string_view name;
    bool needed;
  };
  static Key need(const char* name) { return {name, true}; }

  struct Numbers {
    double low;
    double high;
    bool above_low = false;  ///< `low` itself is left out
  };
  static constexpr Numbers above_zero{0, std::numeric_limits<double>::max(), true};
  static constexpr auto largest_count = static_cast<std::int64_t>(limits::count);

  virtual ~RuleKeys() = default;

  // If the key is absent or faulty, these leave the field as it is, and those with a result return false.
  virtual void flag(Key key, bool& field) = 0;
  virtual bool number(Key key, std::optional<double>& field, Numbers allowed) = 0;
  virtual bool numbers(Key key, std::vector<double>& field) = 0;
  virtual bool whole(Key key, std::optional<std::int64_t>& field, std::int64_t low, std::int64_t high) = 0;
  virtual bool duration(Key key, std::optional<Span>& field) = 0;
  virtual bool period(Key key, std::optional<Period>& field) = 0;
  virtual void name(Key key, std::string& field, std::size_t max_bytes) = 0;
  /// Where players are needed, a reported segment is an error.
  virtual void segment(Key key, std::string& field, bool needs_players) = 0;
  /// By name or `id`.
  virtual void item(Key key, std::string& field) { name(key, field, limits::name_bytes); }
  virtual bool one_of(Key key, std::size_t& place, std::span<const std::string_view> words) = 0;
  /// One of `factor`, `slope`, `elasticity` and `add`, with `pivot` and `per`.
  virtual void response(Response& /*field*/, bool /*needed*/) {}

  bool number(Key key, double& field, Numbers allowed);
  bool count(Key key, std::int64_t& field);
  /// The words are in the enum's order.
  template <class Enum>
  bool choice(Key key, Enum& field, std::initializer_list<std::string_view> words) {
    auto place = static_cast<std::size_t>(field);
    const bool chosen = one_of(key, place, words);
    field = static_cast<Enum>(place);
    return chosen;
  }
  void scope(RuleDef& rule) { choice("scope", rule.scope, {"item", "family", "all"}); }
  /// `scope`, `per_player`, `per_account` and `global`.
  void counter(RuleDef& rule);
  /// A `period` that is a day unless stated.
  void daily(RuleDef& rule);

  virtual bool has(std::string_view /*key*/) { return true; }
  /// Nothing is said of an absent key. An empty one stands for the whole rule.
  virtual void error(std::string_view /*key*/, const std::string& /*message*/) {}
  virtual void warn(std::string_view /*key*/, const std::string& /*message*/) {}
  /// As the file's "1d" is read.
  virtual Period one_day() { return day; }
  virtual std::size_t longest_item_name() { return 0; }
};

/// Goes through the keys of the rule's type.
void visit_keys(RuleKeys& keys, RuleDef& rule);

/// Whatever a type leaves unsaid, the audit stays sound.
struct RuleTraits {
  /// In either order: of the signal if the rule has a response, or else of the multiplier before its bounds.
  using Ends = std::pair<double, double>;

  Sides side = Sides::both;    ///< unless the file says, or the rule is for some players only
  bool prices = true;          ///< false: it only limits quantities
  bool personal = false;       ///< it reads who the player is, even without `per_player`
  bool starts_at_one = false;  ///< so `min` and `max` must enclose 1
  bool takes_per_value = false;
  bool walked = false;              ///< the work of pricing a line grows with its quantity
  bool ignores_item_names = false;  ///< items that differ only by name get the same effect
  std::optional<Ends> ends;         ///< never narrower than the truth; none: anything
  std::optional<Ends> usual_ends;   ///< for `check`, if they differ
  bool mirrors = false;             ///< on the sell side, its multiplier is 1 over that of the buy side
};
RuleTraits traits_of(const RuleDef& rule);

/// How far a rule can move a price.
struct RuleRange {
  double low = 1;   ///< the least multiplier; 0 if nothing stops it
  double high = 1;  ///< the greatest; infinity if nothing stops it
  double least_added = 0;
  double most_added = 0;
};
/// While it acts, with stats of 0 or more and quotas as stated.
RuleRange usual_range(const RuleDef& rule);
/// For anyone at any time. It may be wider than the truth, and is never narrower.
RuleRange widest_range(const RuleDef& rule);

/// A number as explanations show it: whole, or to a few digits.
std::string rough(double value);

}  // namespace ducat::model
