// The values that a host passes to an economy and gets back. "Buy" and "sell" are the player's view.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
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
using Group = Handle<struct GroupTag>;    ///< empty: no group
using Source = Handle<struct SourceTag>;  ///< of money outside the shops, such as quests or mail fees
using Vendor = Handle<struct VendorTag>;  ///< empty: the market itself, which trades at the items' own prices
using Listing =
    Handle<struct ListingTag>;  ///< a listing's name, for an item that a vendor has on several terms

/// One line of a cart.
struct Line {
  Item item;
  std::int64_t quantity = 1;
  double quality = 1;  ///< what is traded: wear, an enchantment. Multiplies the price last.
  Listing listing{};
  /// In place of the listed one, for generated loot or a repair. Rules move it in proportion.
  std::optional<double> base_price{};
  std::optional<Money> limit{};  ///< of this line alone, for a cart of several currencies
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
  Vendor vendor;    ///< it stands in its own market, so `market` can stay empty
  Listing listing;  ///< these two are for the lines that have none of their own
  std::optional<double> base_price;
  std::optional<Money> wallet;  ///< buys only: a greater total is `cannot_afford`. A retry may change it.

  Terms in(Market where) const { return with(&Terms::market, where); }
  Terms at(Vendor who) const { return with(&Terms::vendor, who); }
  Terms with_listing(Listing name) const { return with(&Terms::listing, name); }
  Terms with_base_price(double price) const { return with(&Terms::base_price, price); }
  Terms with_wallet(Money coins) const { return with(&Terms::wallet, coins); }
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

inline Terms at(Vendor vendor) { return Terms{}.at(vendor); }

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
  Money total = 0;  ///< in the first line's currency
};

/// A sequence that allocates nothing for its first element.
template <class T>
class List {
 public:
  const T* begin() const noexcept { return size_ > 1 ? all_.data() : &first_; }
  const T* end() const noexcept { return begin() + size_; }
  T* begin() noexcept { return size_ > 1 ? all_.data() : &first_; }
  T* end() noexcept { return begin() + size_; }
  std::size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  const T& operator[](std::size_t index) const noexcept { return begin()[index]; }

  void push_back(T element) {
    if (size_ == 0) {
      first_ = std::move(element);
    } else {
      if (all_.empty()) all_.push_back(first_);
      all_.push_back(std::move(element));
    }
    ++size_;
  }

 private:
  std::size_t size_ = 0;
  T first_{};
  std::vector<T> all_;
};

/// So much of a currency or an item.
struct Amount {
  std::string name;
  std::int64_t amount = 0;
};

/// All that changes hands for an order's goods.
struct Bill {
  List<Money> lines;          ///< each line's total, in its own currency
  List<Amount> totals;        ///< by currency, the first line's first
  std::vector<Amount> costs;  ///< what the listings' `cost` asks besides
};

/// An accepted trade, refund or buy-back. It is safe from a crash once `event` is durable.
struct Receipt {
  Money total = 0;  ///< in the first line's currency
  EventNumber event = 0;
  bool duplicate = false;  ///< a retry: this is the first result again, and nothing moved
  Bill bill{};
};

/// The price of one unit or bundle in a shop list, or why there is none.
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

/// One entry of a listing's `cost`, for each bundle.
struct Cost {
  const char* name = "";
  std::int64_t amount = 0;
  bool is_item = false;  ///< otherwise a currency
};

/// One side of a ware.
struct WareSide {
  /// Of a bundle to buy, or a unit to sell. It keeps its total while it is `frozen` or `limit_reached`.
  Price price;
  double base_price = 0;
  const char* currency = "";
  std::optional<std::int64_t> left;  ///< the units that stock and limits allow this player; none: any number
  std::optional<Instant> more_at;    ///< when that next rises
  double change = 0;  ///< what the rules have done to a stranger's price in the last day: 0.1 is up a tenth
};

/// A row of a vendor's window. What it points to lasts as long as any copy of the Economy.
struct Ware {
  Item item;
  Listing listing;
  WareSide buy;
  WareSide sell;
  std::int64_t bundle = 1;
  const Cost* costs = nullptr;
  std::size_t cost_count = 0;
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
  std::string vendor{};
  std::int64_t bundle = 1;  ///< `total` and `costs` are for this many units
  std::vector<Amount> costs{};
};

}  // namespace ducat
