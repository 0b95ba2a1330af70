// What an economy did over time, as named series. Simulations and journals both fill one in.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "model/spec/config.hpp"

namespace ducat::lab::simulate {

/// Told what share of some long work is done. Returns whether to go on.
using KeepGoing = std::function<bool(double done)>;
/// The result of work that was told to stop.
inline Error stopped() { return {Code::closed, "stopped before the end"}; }

/// Equal steps from `start`. The last may be short.
struct Timeline {
  model::Time start = 0;
  model::Time end = 1;
  model::Span step = model::day;

  std::size_t steps() const { return static_cast<std::size_t>((end - start + step - 1) / step); }
  model::Time start_of(std::size_t index) const {
    return std::min(end, start + static_cast<model::Span>(index) * step);
  }
  model::Span length_of(std::size_t index) const { return start_of(index + 1) - start_of(index); }
  std::size_t step_at(model::Time time) const {
    return static_cast<std::size_t>((std::clamp(time, start, end - 1) - start) / step);
  }
};

/// Steps of a whole number of `unit`s: one, unless the catalog is so large that its series would not fit.
Timeline timeline_for(const model::Config& config, model::Time start, model::Time end, model::Span unit);

/// | topic | subject | place | part | a step's value |
/// |---|---|---|---|---|
/// | base, price | item | market | | a stranger's average unit price |
/// | rule_share, hold_share | item | market | rule; "bounds", "guard" | coins of that price, above the base |
/// | held | item | market | | the share of the time at its own bounds or a rule's |
/// | units, coins | item | market | | traded, net of refunds |
/// | paid | item | market | | coins over units, so with personal rules |
/// | rule_held | rule | | | the share of its prices at its `min` or `max` |
/// | faucet, sink | source | currency | family, for "shops" | coins |
/// | faucets, sinks, brought, left | | currency | | coins; the last two come and go with players |
/// | supply | | currency | | coins at the step's end |
/// | sink_share | | currency | | sinks over faucets |
/// | players, segment | kind, segment | | | how many; an unnamed segment is those online |
/// | missions | mission | | | completions |
/// | wallet, earnings | | currency | kind | the average at the step's end; coins an hour |
/// | wanted, unmet | | | kind | units |
/// | asked, hours_to_afford | basket | currency | kind | its middle item's price; that over earnings |
/// | multiplier, measure, target | governor | | "watching", if it is | at the step's end |
/// | governor_state | governor | | state | 1 if it is in that state at the step's end |
/// | player_price | item | | | between players, at the step's end |
enum class Topic : std::uint8_t {
  // Each of these adds up, or is a share of something: without a series it is 0.
  rule_share,
  hold_share,
  held,
  units,
  coins,
  rule_held,
  faucet,
  sink,
  faucets,
  sinks,
  brought,
  left,
  missions,
  wanted,
  unmet,
  governor_state,
  // These have no value until one is measured.
  base,
  price,
  supply,
  sink_share,
  players,
  segment,
  wallet,
  earnings,
  asked,
  hours_to_afford,
  paid,
  multiplier,
  measure,
  target,
  player_price,
};

const char* name_of(Topic topic);
constexpr bool starts_at_zero(Topic topic) { return topic < Topic::base; }
/// Whether its subject is an item, and its side matters.
constexpr bool is_about_item(Topic topic) {
  return topic <= Topic::coins || topic == Topic::base || topic == Topic::price || topic == Topic::paid;
}

struct Key {
  Topic topic = Topic::price;
  std::string subject;
  std::string place;
  std::string part;
  Side side = Side::buy;

  Key about(Topic other) const { return {other, subject, place, part, side}; }
  friend bool operator<(const Key& a, const Key& b) {
    return std::tie(a.topic, a.subject, a.place, a.side, a.part) <
           std::tie(b.topic, b.subject, b.place, b.side, b.part);
  }
};

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();
/// One value a step.
using Series = std::vector<double>;
using Tables = std::map<Key, Series>;

template <class Value>
struct Entries {
  typename std::map<Key, Value>::const_iterator first, last;

  auto begin() const { return first; }
  auto end() const { return last; }
};

/// The entries of one topic, for a loop.
template <class Value>
Entries<Value> entries_about(const std::map<Key, Value>& map, Topic topic) {
  const auto next = static_cast<Topic>(static_cast<std::uint8_t>(topic) + 1);
  return {map.lower_bound(Key{topic}), map.lower_bound(Key{next})};
}

/// Something that happened at one time, for the charts.
struct Mark {
  enum class Type : std::uint8_t { mission, admin, shock };
  model::Time at = 0;
  Type type = Type::admin;
  std::string text;
};

struct ItemFacts {
  std::string family;
  std::string currency;
};

struct Chronicle {
  Timeline timeline;
  std::map<std::string, ItemFacts> items;
  std::vector<Mark> marks;
  Tables tables;

  /// Makes the series if it is new. It stays where it is, so the reference may be kept.
  Series& series(const Key& key);
};

}  // namespace ducat::lab::simulate
