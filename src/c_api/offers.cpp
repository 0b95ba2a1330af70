// Making offers.
#include "c_api/values.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

ducat_offer_line flatten_line(const OfferLine& line, Instant expires) {
  return {.item = {line.item.bits},
          .price = line.price.total,
          .quantity = line.quantity,
          .expires_ms = to_ms(expires),
          .code = to_code(line.price.code),
          .listing = {line.listing.bits},
          .bundle = line.bundle};
}

}  // namespace

ducat_code ducat_make_offer(ducat_economy economy, ducat_side side, ducat_player player,
                            ducat_offer_line* lines, size_t count, const ducat_terms* terms,
                            ducat_offer* offer) {
  return with_economy(economy, [&](Economy& open) {
    required(offer, "offer");
    const Structs rows(lines, "lines", count);
    std::vector<Item> items(count);
    for (size_t index = 0; index < count; ++index) items[index] = {rows.read(index).item.bits};
    return report(open.offer(to_side(side), Player{player.bits}, items, to_terms(terms)),
                  [&](const Offer& made) {
                    offer->bits = made.number;
                    for (size_t index = 0; index < count; ++index)
                      rows.write(flatten_line(made.lines.at(index), made.expires), index);
                  });
  });
}

ducat_code ducat_offer_wares(ducat_economy economy, ducat_side side, ducat_player player, ducat_vendor vendor,
                             const ducat_terms* terms, ducat_offer* offer,
                             const ducat_offer_line* const** lines, size_t* count) {
  return with_economy(economy, [&](Economy& open) {
    required(offer, "offer");
    required(lines, "the place for the lines");
    required(count, "count");
    return report(open.offer_wares(to_side(side), Player{player.bits}, Vendor{vendor.bits}, to_terms(terms)),
                  [&](const Offer& made) {
                    auto& kept = keep<ducat_offer_wares>(PointedTo<ducat_offer_line>{});
                    for (const OfferLine& line : made.lines)
                      kept.elements.push_back(flatten_line(line, made.expires));
                    offer->bits = made.number;
                    *lines = kept.publish();
                    *count = made.lines.size();
                  });
  });
}
