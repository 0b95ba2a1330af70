// A purchase from the wallet to the bag.
#include "c_api/bills.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

static_assert(static_cast<int>(Purchase::Stage::unsettled) == DUCAT_UNSETTLED &&
              static_cast<int>(Purchase::Stage::delivered) == DUCAT_DELIVERED);

Purchase to_purchase(const ducat_purchase& record, const ducat_terms* terms) {
  if (record.stage < DUCAT_UNSENT || record.stage > DUCAT_DELIVERED)
    wrong_argument("no purchase's stage is ", record.stage);
  return {.id = required(record.id, "the purchase's id"),
          .item = {record.item.bits},
          .quantity = record.quantity,
          .shown_total = record.shown_total,
          .terms = to_terms(terms),
          .stage = static_cast<Purchase::Stage>(record.stage),
          .to_refund = record.to_refund};
}

struct KeptDelivery {
  Delivery source;
  PointedTo<ducat_amount> costs;
};

}  // namespace

ducat_code ducat_make_purchase(ducat_economy economy, ducat_player player, ducat_purchase* purchase,
                               const ducat_terms* terms, int64_t* wallet, int64_t room,
                               ducat_delivery* delivery) {
  return with_economy(economy, [&](Economy& open) {
    const Structs saved(purchase, "purchase");
    const Structs out(delivery, "delivery");
    ducat_purchase record = saved.read();
    Purchase progress = to_purchase(record, terms);
    Money coins = *required(wallet, "wallet");
    const ducat_code code =
        report(open.purchase(Player{player.bits}, progress, coins, room), [&](Delivery& source) {
          KeptDelivery& kept = keep<ducat_make_purchase>(KeptDelivery{std::move(source)});
          out.write({.units = kept.source.units,
                     .costs = flatten_amounts(kept.source.costs, kept.costs),
                     .cost_count = kept.source.costs.size(),
                     .event = kept.source.event});
        });
    // Last, so that a delivery which the caller has not heard of is not recorded as made.
    record.stage = static_cast<int64_t>(progress.stage);
    record.to_refund = progress.to_refund;
    saved.write(record);
    *wallet = coins;
    return code;
  });
}
