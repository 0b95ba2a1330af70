// Short ways to state events and to compare what comes of them.
#pragma once

#include <iosfwd>
#include <string>
#include <utility>
#include <vector>

#include "model/spec/command.hpp"

namespace ducat::model::test {

/// Compares equal to a total if the event was accepted, and to its code in any case.
struct Outcome {
  Code code = Code::ok;
  Money total = 0;
  bool duplicate = false;
  std::string message;

  bool ok() const { return code == Code::ok; }
  bool operator==(Money expected) const { return ok() && total == expected; }
  bool operator==(Code expected) const { return code == expected; }
  bool operator==(const Outcome& other) const {
    return code == other.code && total == other.total && duplicate == other.duplicate;
  }
};

std::ostream& operator<<(std::ostream& out, const Outcome& outcome);

/// An order whose setters chain: `buy("ann", "rope", 3).flat().id("a")`.
struct Ask {
  Command command;

  operator Command() const { return command; }
  Ask flat() const { return with(&OrderTerms::flat, true); }
  Ask bound() const { return with(&OrderTerms::bound, true); }
  Ask modifier(double value) const { return with(&OrderTerms::modifier, value); }
  Ask limit(Money total) const { return with(&OrderTerms::limit, total); }
  Ask paid(Money total) const { return with(&OrderTerms::paid, total); }
  Ask id(const std::string& text) const { return with(&Command::id, text); }
  Ask in(const std::string& market) const { return with(&Command::market, market); }
  Ask at(const std::string& vendor) const { return with(&Command::vendor, vendor); }
  Ask wallet(Money coins) const { return with(&OrderTerms::wallet, coins); }
  Ask quoted() const { return with(&Command::type, EventType::quote); }
  /// Of the latest line.
  Ask quality(double value) const;
  Ask listing(const std::string& name) const;
  Ask base_price(double price) const;
  Ask line_limit(Money total) const;
  Ask plus(const std::string& item, double quantity = 1) const;

 private:
  template <class Field, class Value>
  Ask with(Field Command::*field, const Value& value) const {
    Ask changed = *this;
    changed.command.*field = value;
    return changed;
  }
  template <class Field, class Value>
  Ask with(Field OrderTerms::*field, const Value& value) const {
    Ask changed = *this;
    changed.command.terms.*field = value;
    return changed;
  }
};

Ask order(Side side, const std::string& player, const std::string& item, double quantity = 1);
Ask buy(const std::string& player, const std::string& item, double quantity = 1);
Ask sell(const std::string& player, const std::string& item, double quantity = 1);
Command refund(const std::string& id, std::optional<std::int64_t> units = {});
Command buy_back(const std::string& id, std::optional<std::int64_t> units = {});
Command set_stock(const std::string& vendor, const std::string& item, double units);
Command set_account(const std::string& player, const std::string& account);
Command rename_player(const std::string& player, const std::string& name);
Command login(const std::string& player);
Command logout(const std::string& player);
Command forget(const std::string& player);
Command complete(const std::string& player, const std::string& mission);
Command set_stat(const std::string& player, const std::string& stat, double value);
Command add_stat(const std::string& player, const std::string& stat, double value);
Command import_player(const std::string& player, const NamedStat& stat, std::optional<Time> last_seen = {});
Command report(const std::string& segment, double count);
Command set_quota(const std::string& rule, double quota);
Command join(const std::string& player, const std::string& group);
Command influence(const std::string& group, double points, const std::string& market = "");
Command flow(const std::string& source, Money amount, const std::string& player = "",
             const std::string& id = "");
Command player_trade(const std::string& item, double quantity, Money total, const std::string& buyer = "",
                     const std::string& seller = "");
Command set_signal(const std::string& name, double value, const std::string& market = "");
/// An operator's event.
Command control(EventType type, const Target& target = {}, Pin pin = {});

inline bool is_trade(const Command& command) {
  return command.type == EventType::buy || command.type == EventType::sell;
}

}  // namespace ducat::model::test
