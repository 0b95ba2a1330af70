// Looks for sequences of trades that end with the same goods and more money.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/spec/command.hpp"

namespace ducat::lab::audit {

enum class Verdict : std::uint8_t { proven_safe, no_loop_found, exploitable };

/// As JSON spells it: the enumerator's own name.
constexpr const char* name_of(Verdict verdict) {
  if (verdict == Verdict::proven_safe) return "proven_safe";
  return verdict == Verdict::exploitable ? "exploitable" : "no_loop_found";
}

/// What would open a loop in an item, but for the guard.
enum class Guarded : std::uint8_t { no, modifiers, rules, prices };

constexpr const char* name_of(Guarded guarded) {
  return std::array{"no", "modifiers", "rules", "prices"}[static_cast<std::size_t>(guarded)];
}

struct ItemVerdict {
  std::string item;
  Verdict verdict = Verdict::no_loop_found;
  std::string reason;  ///< in plain English
  Guarded guarded = Guarded::no;
};

/// One event of a witness.
struct Step {
  model::Command command;
  Money total = 0;   ///< of an order
  std::string note;  ///< what happens before it that is no event, such as crafting
};

/// By currency.
using Purse = std::map<std::string, Money>;

/// What some players do, from the start of an economy in which nothing has happened.
struct Loop {
  std::string currency;
  Money profit = 0;     ///< after recipes' costs
  Money stake = 0;      ///< the most that the players are ever out of pocket
  Purse other_profits;  ///< in the other currencies that it passes through; never below 0
  Purse other_stakes;
  model::Span duration = 0;
  model::Yield needs;              ///< goods that they must hold at the start, and hold again at the end
  std::vector<std::string> story;  ///< the witness in plain English, one line a move
  std::vector<Step> witness;
};

/// `key = value` under `[table]`, each as TOML spells it.
struct Change {
  std::string table;
  std::string key;
  std::string value;

  auto operator<=>(const Change&) const = default;
};

/// A listing, a vendor's trade at the item's own price, or a market's, with a unit's price there.
struct Stand {
  std::string item;
  std::string market;
  std::string vendor;  ///< empty for the market itself
  std::string listing;
  std::optional<double> price;  ///< none: not traded
};

/// From the start, a shop pays more for an item than another charges, and one of them is a vendor.
struct Mispricing {
  std::string currency;
  std::vector<Stand> sellers;  ///< those that charge less than the first buyer pays, the cheapest first
  std::vector<Stand> buyers;   ///< those that pay more than the first seller charges, the dearest first
};

struct Fix {
  std::vector<Change> changes;
  std::vector<Stand> sell_prices;  ///< for listings, which no key can name
  bool proven = false;             ///< that no loop is left after the whole set
};

struct Exploit {
  /// Those whose sale makes the money. Of items that are alike, the witness uses the first.
  std::vector<std::string> items;
  /// What it relies on: "round_trip", "recipe", "barter", "haul", "wait", "pump", "collusion",
  /// "personal_price", "world_change", "flat", "modifier", "exchange".
  std::vector<std::string> methods;
  Loop loop;
  bool needs_fortune = false;  ///< it pays only with a stake of over 1,000 times the goods' price
  Fix fix;                     ///< its part of the findings' own
};

struct Findings {
  std::vector<ItemVerdict> items;     ///< in the file's order
  std::vector<Mispricing> mispriced;  ///< in the order of the items
  std::vector<Exploit> exploits;      ///< best first
  std::vector<Exploit> hauls;         ///< loops between markets, which may be intended and change no verdict
  Fix fix;                            ///< one set of changes that closes every loop; empty if none was found
  Fix fix_with_hauls;
  std::pair<double, double> modifier_range;
};

struct Options {
  model::Time start = 0;                   ///< for a file that states none
  model::Span horizon = 365 * model::day;  ///< the longest wait, other than for a rule's dates or the guard
  std::optional<Money> budget;             ///< the largest stake
  double effort = 1;                       ///< scales how many trades each search may try
  /// Told the share that is done. It may throw to stop the audit.
  std::function<void(double)> on_progress = [](double) {};
};

/// The same file and options always give the same findings.
Result<Findings> audit(const std::shared_ptr<const model::Config>& config, const Options& options);

/// Whether a buy or a sell is one that a witness could have: by one of the audit's players, with a `limit`.
bool is_witness_order(const model::Command& order);

/// As "ink: gorn sells it for 10 gold, and anna pays 15".
std::string describe(const Mispricing& mispricing);
/// As "ink at anna: sell_price = 10".
std::string describe_sell_price(const Stand& stand);

/// As "90 minutes" or "2.5 days".
std::string describe_span(model::Span span);

}  // namespace ducat::lab::audit
