// The terms of an order, as commands, the engine and the journal all have them.
#pragma once

#include <limits>
#include <optional>

#include "model/base/basics.hpp"

namespace ducat::model {

struct OrderTerms {
  double modifier = 1;
  bool flat = false;
  bool bound = false;
  bool offered = false;  ///< the prices come from an offer
  std::optional<Money> limit;
  std::optional<Money> paid;
  std::optional<Money> wallet;  ///< it is not stored, since it changes between retries

  bool operator==(const OrderTerms&) const = default;
};

/// Where a host or a file may state a term. Orders are trades and quotes, and payments are buys
/// and buy-backs.
enum class TermScope : std::uint8_t { orders, buys, payments, trades, nowhere };

template <class Value>
struct Term {
  const char* key;
  TermScope scope;
  Value OrderTerms::*field;
  Value Terms::*given;  ///< in the host's terms
  int flag = 0;         ///< its bit in the journal, which never changes; 0 if it has a column there, or none
  Money low = std::numeric_limits<Money>::min();  ///< of a total
  Money high = std::numeric_limits<Money>::max();
};

/// The one list of the terms, in the order in which they are written.
template <class Visit>
constexpr void each_term(const Visit& visit) {
  using enum TermScope;
  using Total = std::optional<Money>;
  visit(Term<double>{"modifier", orders, &OrderTerms::modifier, &Terms::modifier});
  visit(Term<bool>{"flat", orders, &OrderTerms::flat, &Terms::flat, 1});
  visit(Term<bool>{"bound", buys, &OrderTerms::bound, &Terms::bound, 2});
  visit(Term<bool>{"offered", nowhere, &OrderTerms::offered, nullptr, 8});
  visit(Term<Total>{"limit", orders, &OrderTerms::limit, &Terms::limit});
  visit(Term<Total>{"paid", trades, &OrderTerms::paid, &Terms::paid, 4, 0, limits::total});
  visit(Term<Total>{"wallet", payments, &OrderTerms::wallet, &Terms::wallet});
}

}  // namespace ducat::model
