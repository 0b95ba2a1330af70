// From the host's handles and terms to the engine's ids and orders.
#pragma once

#include <span>
#include <vector>

#include "runtime/core.hpp"

namespace ducat::runtime {

enum class Stranger : std::uint8_t { refused, allowed };

/// Whether the player and the handles in the terms are this economy's. If not, `party_error` says why.
inline bool owns_party(const Handles& handles, Player player, const Terms& terms, Stranger stranger) {
  return (handles.owns(player) || (stranger == Stranger::allowed && !player)) &&
         handles.owns_or_empty(terms.market) && handles.owns_or_empty(terms.vendor) &&
         handles.owns_or_empty(terms.listing);
}

[[gnu::cold]] Error party_error(const Handles& handles, Player player, const Terms& terms);

/// The same with the writer's lock, under which a forgotten player can be told from a stranger.
Result<void> check_party(const Handles& handles, const model::Engine& engine, Player player,
                         const Terms& terms, Stranger stranger);

/// Whether the limit is meant for this side. If not, `limit_error` says why.
inline bool limit_suits(Side side, const Terms& terms) {
  return terms.limit_side != model::opposite(side) || !terms.limit;
}

[[gnu::cold]] Error limit_error(Side side);

/// The same for taking an offer, by its side. It needs the writer's lock.
Result<void> check_limit_of_take(const OfferBook& offers, const Offer& offer, const Terms& terms);

/// Refuses terms that would spoil every price of a list, such as a modifier out of range. A reader.
Result<void> check_asker(const model::Engine& engine, const model::Asker& asker);

Result<std::vector<model::OrderLine>> lines_of(const Handles& handles, const std::vector<Line>& cart,
                                               const Terms& terms);

inline model::OrderLine line_of(Item item, std::int64_t quantity, const Terms& terms) {
  return {id_of(item), quantity, terms.quality, -1, id_of(terms.listing), terms.base_price};
}

inline model::Asker asker_of(Player player, const Terms& terms) {
  return {id_of(player), id_of(terms.market), terms.modifier,       terms.quality,
          terms.bound,   id_of(terms.vendor), id_of(terms.listing), terms.base_price};
}

/// A quote leaves out the terms that only trades take.
[[gnu::flatten]] inline void copy_terms(const Terms& terms, bool is_trade, model::OrderTerms& to) {
  model::each_term([&](const auto& term) {
    if (term.given != nullptr && (is_trade || term.scope != model::TermScope::trades))
      to.*term.field = terms.*term.given;
  });
}

/// A trade refers to the id in `terms`.
inline model::Order order_of(Side side, Player player, std::span<const model::OrderLine> lines,
                             const Terms& terms, bool is_trade = false) {
  model::Order order;
  order.side = side;
  order.player = id_of(player);
  order.market = id_of(terms.market);
  order.vendor = id_of(terms.vendor);
  order.lines = lines;
  copy_terms(terms, is_trade, order.terms);
  if (is_trade) order.id = terms.id;
  return order;
}

}  // namespace ducat::runtime
