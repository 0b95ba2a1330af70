// An engine made from TOML text, for tests.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <memory>
#include <ostream>
#include <string>

#include "events.hpp"
#include "model/engine/engine.hpp"

namespace ducat {

inline std::ostream& operator<<(std::ostream& out, Code code) { return out << to_string(code); }
inline std::ostream& operator<<(std::ostream& out, Hold hold) { return out << to_string(hold); }

}  // namespace ducat

namespace ducat::model::test {

/// 2026-01-05T00:00:00Z, when every period of a day or a week begins. Shops open then.
constexpr Time monday = 1'767'571'200'000;

/// Fails the test if the text has errors.
std::shared_ptr<const Config> config_from(const std::string& toml);

/// An economy without a guard, to which rules can be added. It has `potion` (1,000) and `elixir` (2,000) in
/// the family `potions`, and `rope` (500) with the tag `tools`. It buys each at half of that.
std::string plain(const std::string& rules, const std::string& settings = "");

class Shop {
 public:
  explicit Shop(const std::string& toml, Engine::Mode mode = {}) : Shop(config_from(toml), mode) {}
  explicit Shop(const std::shared_ptr<const Config>& config, Engine::Mode mode = {});
  explicit Shop(Engine made) : engine(std::move(made)) {}

  Outcome run(const Command& command);
  /// Fails the test unless all are accepted.
  void given(const std::vector<Command>& commands);
  void wait(Span span) { engine.advance(engine.now() + span); }
  void reconfigure(const std::string& toml);
  Shop copy() const { return Shop(engine.clone()); }

  /// What one unit costs.
  Outcome price(const std::string& item, const std::string& player = "", const std::string& market = "");
  /// What the shop pays for one.
  Outcome payout(const std::string& item, const std::string& player = "", const std::string& market = "");
  Explanation explain(Side side, const std::string& name, const std::string& player = "") const;
  ItemId item(const std::string& name) const { return engine.find(Kind::item, name); }
  Asker asker(const std::string& player) const { return {.player = engine.find(Kind::player, player)}; }
  /// Trades at a unit price that an offer held.
  Outcome take(Side side, const std::string& player, const OrderLine& line, MarketId market = 0);

  /// A vendor's window, by item and listing, as "helm" or "helm/barter".
  std::map<std::string, Ware> wares(const std::string& vendor, const std::string& player = "") const;
  /// As "gold:500 badge:3": an accepted event's totals, and then its costs.
  std::string bill(const Command& command);

  Engine engine;
};

/// The plain economy with one rule, named `r`, that has these keys. `more` may add rules and tables.
Shop with_rule(const std::string& keys, const std::string& more = "");

/// Rounds a formula's value as a buy does, and as a sell does.
inline Money up(double amount) { return static_cast<Money>(std::ceil(amount * (1 - 1e-12))); }
inline Money down(double amount) { return static_cast<Money>(std::floor(amount * (1 + 1e-12))); }

/// The sum of `count` terms, each `ratio` times the one before.
inline double series(double first, double ratio, int count) {
  return first * (std::pow(ratio, count) - 1) / (ratio - 1);
}

}  // namespace ducat::model::test
