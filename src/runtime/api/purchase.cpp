// A purchase from the wallet to the bag, which is right however often it is repeated or times out.
#include <algorithm>

#include "model/base/text.hpp"
#include "runtime/guarded.hpp"

#include <ducat/ducat.hpp>

namespace ducat {
namespace {

/// Whether an order that was sent before may have traded, though its retry got this.
bool leaves_open(Code code, bool is_retry) {
  if (code == Code::timed_out || code == Code::closed) return true;
  return is_retry && (code == Code::bad_handle || code == Code::internal);
}

void return_costs(const std::vector<Amount>& returned, std::vector<Amount>& costs) {
  for (const Amount& cost : returned) {
    const auto found = std::ranges::find(costs, cost.name, &Amount::name);
    (found != costs.end() ? *found : costs.emplace_back(Amount{cost.name})).amount -= cost.amount;
  }
}

}  // namespace

Result<Delivery> Economy::purchase(Player player, Purchase& purchase, Money& wallet, std::int64_t room) {
  return runtime::guarded([&]() -> Result<Delivery> {
    using Stage = Purchase::Stage;
    Delivery delivery;
    if (purchase.id.empty() || purchase.shown_total < 0)
      return Error(Code::bad_argument, "a purchase needs an id, and a shown total of 0 or more");
    if (purchase.stage != Stage::delivered) {
      const Terms terms = purchase.terms.with_limit(purchase.shown_total).with_id(purchase.id);
      const bool is_retry = purchase.stage == Stage::unsettled;
      if (!is_retry && wallet < purchase.shown_total) {
        return model::refusal(Code::cannot_afford, "the total is ", purchase.shown_total,
                              ", and the wallet has ", wallet);
      }
      if (!is_retry) wallet -= purchase.shown_total;
      purchase.stage = Stage::unsettled;
      Result<Receipt> receipt = buy(player, purchase.item, purchase.quantity, terms);
      if (leaves_open(receipt.code(), is_retry)) return receipt.error();
      wallet += purchase.shown_total - (receipt ? receipt->total : 0);
      purchase.stage = receipt ? Stage::delivered : Stage::unsent;
      if (!receipt) return receipt.error();
      std::int64_t units = std::clamp<std::int64_t>(room, 0, purchase.quantity);
      if (units < purchase.quantity) {
        if (const Result<Explanation> listed = explain(Side::buy, player, purchase.item, terms))
          units -= units % listed->bundle;
      }
      delivery = {units, std::move(receipt->bill.costs), receipt->event};
      purchase.to_refund = purchase.quantity - delivery.units;
    }
    if (purchase.to_refund == 0) return delivery;
    const Result<Receipt> refunded = refund(purchase.id, purchase.to_refund);
    // What has been bought must be handed over even so.
    if (!refunded) return delivery.event != 0 ? Result<Delivery>(std::move(delivery)) : refunded.error();
    wallet += refunded->total;
    purchase.to_refund = 0;
    delivery.event = refunded->event;
    return_costs(refunded->bill.costs, delivery.costs);
    return delivery;
  });
}

}  // namespace ducat
