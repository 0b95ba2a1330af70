#include "runtime/api/arguments.hpp"

namespace ducat::runtime {

Error party_error(const Handles& handles, Player player, const Terms& terms) {
  if (!handles.owns_or_empty(terms.market)) return bad_handle("market", terms.market);
  if (!handles.owns_or_empty(terms.vendor)) return bad_handle("vendor", terms.vendor);
  return handles.owns_or_empty(terms.listing) ? bad_handle("player", player)
                                              : bad_handle("listing", terms.listing);
}

Result<void> check_party(const Handles& handles, const model::Engine& engine, Player player,
                         const Terms& terms, Stranger stranger) {
  if (!owns_party(handles, player, terms, stranger)) return party_error(handles, player, terms);
  if (player && engine.name(model::Kind::player, id_of(player)).empty()) {
    return model::refusal(Code::bad_handle, "the player has been forgotten");
  }
  return {};
}

Error limit_error(Side side) {
  return {Code::bad_argument,
          side == Side::buy
              ? "at_least is for a sell; the limit of a buy is the most to pay, so use at_most"
              : "at_most is for a buy; the limit of a sell is the least to get, so use at_least"};
}

Result<void> check_limit_of_take(const OfferBook& offers, const Offer& offer, const Terms& terms) {
  const std::optional<Side> side = offers.side_of(offer.number);
  if (side && !limit_suits(*side, terms)) return limit_error(*side);
  return {};
}

Result<void> check_asker(const model::Engine& engine, const model::Asker& asker) {
  if (asker.market == 0 && asker.vendor == 0 && asker.modifier == 1 && asker.quality == 1) return {};
  // An order's terms are checked before its item, so with no item only they can be at fault.
  const model::OrderLine no_item{.quality = asker.quality};
  const Result<Quote> quoted = engine.quote({.market = asker.market,
                                             .lines = {&no_item, 1},
                                             .terms = {.modifier = asker.modifier, .bound = asker.bound},
                                             .vendor = asker.vendor});
  if (quoted.code() == Code::unknown_item) return {};
  return outcome_of(quoted);
}

Result<std::vector<model::OrderLine>> lines_of(const Handles& handles, const std::vector<Line>& cart,
                                               const Terms& terms) {
  const double quality = terms.quality;
  if (cart.empty() || cart.size() > model::limits::lines) {
    return model::refusal(Code::bad_argument, "a cart has from 1 to ", model::limits::lines, " lines, not ",
                          cart.size());
  }
  std::vector<model::OrderLine> lines;
  lines.reserve(cart.size());
  for (const Line& line : cart) {
    if (!handles.owns(line.item)) return bad_handle("item", line.item);
    if (!handles.owns_or_empty(line.listing)) return bad_handle("listing", line.listing);
    // Two negative qualities must not make a good one.
    lines.push_back({id_of(line.item), line.quantity, quality > 0 ? line.quality * quality : quality, -1,
                     id_of(line.listing ? line.listing : terms.listing),
                     line.base_price ? line.base_price : terms.base_price, line.limit});
  }
  return lines;
}

}  // namespace ducat::runtime
