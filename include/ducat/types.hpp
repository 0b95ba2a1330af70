// The values that a host passes to an economy and gets back. "Buy" and "sell" are the player's view.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ducat/result.hpp>

namespace ducat {

/// Whole numbers of the smallest coin.
using Money = std::int64_t;
using Duration = std::chrono::milliseconds;
using Instant = std::chrono::time_point<std::chrono::system_clock, Duration>;
/// An event's place in the journal, from 1.
using EventNumber = std::int64_t;

enum class Side : std::uint8_t { buy = 0, sell = 1 };

/// A name, resolved once. It is valid for one open economy, through every change of configuration.
/// Store names, not handles: the bits differ each time the economy is opened.
template <class Tag>
struct Handle {
  std::uint64_t bits = 0;

  explicit operator bool() const noexcept { return bits != 0; }
  friend bool operator==(Handle a, Handle b) noexcept { return a.bits == b.bits; }
  friend bool operator!=(Handle a, Handle b) noexcept { return a.bits != b.bits; }
  friend bool operator<(Handle a, Handle b) noexcept { return a.bits < b.bits; }
};

using Item = Handle<struct ItemTag>;
using Player = Handle<struct PlayerTag>;  ///< empty: a stranger, for quotes
using Market = Handle<struct MarketTag>;  ///< empty: the first market in the file
using Stat = Handle<struct StatTag>;
using Mission = Handle<struct MissionTag>;
using Group = Handle<struct GroupTag>;  ///< empty: no group

/// One line of a cart.
struct Line {
  Item item;
  std::int64_t quantity = 1;
  double quality = 1;  ///< what is traded: wear, an enchantment. Multiplies the price last.
};

/// The optional parts of an order. Setters chain: `ducat::at_most(wallet).in(port).with_id("a17")`.
struct Terms {
  Market market;
  double modifier = 1;         ///< who is trading: reputation, a haggling skill
  double quality = 1;          ///< of a one-line order; in a cart, it multiplies each line's own
  bool flat = false;           ///< every unit costs what the first does
  bool bound = false;          ///< buys only: the goods can never be sold back, so the guard is skipped
  std::optional<Money> limit;  ///< the most to pay, or the least to get
  std::optional<Money> paid;   ///< the host has already traded at this total
  std::string id;              ///< makes a retry harmless and a refund possible
  /// Set by `at_most` and `at_least`: an order of the other side is refused, since it would invert the limit.
  std::optional<Side> limit_side;

  Terms in(Market where) const { return with(&Terms::market, where); }
  Terms with_modifier(double value) const { return with(&Terms::modifier, value); }
  Terms with_quality(double value) const { return with(&Terms::quality, value); }
  Terms with_limit(Money total) const {
    return with(&Terms::limit, total).with(&Terms::limit_side, std::nullopt);
  }
  Terms with_id(std::string_view text) const { return with(&Terms::id, text); }
  Terms as_flat() const { return with(&Terms::flat, true); }
  Terms as_bound() const { return with(&Terms::bound, true); }
  Terms already_paid(Money total) const { return with(&Terms::paid, total); }

 private:
  template <class Field, class Value>
  Terms with(Field Terms::*field, Value value) const {
    Terms changed = *this;
    changed.*field = value;
    return changed;
  }
};

/// The most to pay. On a sell it is a `bad_argument`.
inline Terms at_most(Money total) {
  Terms terms = Terms{}.with_limit(total);
  terms.limit_side = Side::buy;
  return terms;
}

/// The least to get. On a buy it is a `bad_argument`.
inline Terms at_least(Money total) {
  Terms terms = Terms{}.with_limit(total);
  terms.limit_side = Side::sell;
  return terms;
}

struct Quote {
  Money total = 0;
};

/// An accepted trade or refund. It is safe from a crash once `event` is durable.
struct Receipt {
  Money total = 0;
  EventNumber event = 0;
  bool duplicate = false;  ///< a retry: this is the first result again, and nothing moved
};

/// One unit's price in a shop list, or why there is none.
struct Price {
  Code code = Code::not_traded;
  Money total = 0;

  explicit operator bool() const noexcept { return code == Code::ok; }
  friend bool operator==(Price a, Price b) noexcept { return a.code == b.code && a.total == b.total; }
  friend bool operator!=(Price a, Price b) noexcept { return !(a == b); }
};

struct ItemPrices {
  Item item;
  Price buy;
  Price sell;
};

/// What one rule does to a price.
struct RuleEffect {
  std::string rule;
  std::string type;              ///< as in the economy file, such as "demand"
  bool acts = true;              ///< false outside its dates or its `for_segment`
  std::optional<double> signal;  ///< what it measured, if anything
  double multiplier = 1;
  double addition = 0;
  bool at_bound = false;  ///< the rule rests on its own `min` or `max`
  std::string reason;     ///< in plain English, such as "3 over the quota of 10"
};

/// What held a price where it is.
enum class Hold : std::uint8_t { none, min_price, max_price, resale_window, par, pin };

/// The hold as JSON spells it, such as "resale_window". The text is static.
DUCAT_API const char* to_string(Hold hold) noexcept;

/// One unit's price, step by step. Prices before `total` are real numbers of coins.
struct Explanation {
  std::string item;
  std::string market;
  std::string currency;
  Side side = Side::buy;
  double base = 0;
  std::vector<RuleEffect> rules;  ///< those that cover the item on this side, in the file's order
  double after_rules = 0;
  Hold bound = Hold::none;  ///< none, min_price or max_price
  double after_bounds = 0;
  double modifier = 1;
  Hold guard = Hold::none;      ///< none, resale_window, par or pin
  EventNumber guard_event = 0;  ///< with resale_window: the trade that left the lot
  double after_guard = 0;
  double quality = 1;
  Money total = 0;
  Code refusal = Code::ok;  ///< why an order for this unit would be refused, if it would
  /// With resale_window: what the lot has left, in units of quality 1. Infinite for a mark that 0.1.0 left.
  double guard_units = 0;
};

}  // namespace ducat
