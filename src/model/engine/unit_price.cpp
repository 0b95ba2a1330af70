// Prices of one line that need no order, and no message if they are refused.
#include <algorithm>

#include "model/engine/orders.hpp"
#include "model/engine/quick_price.hpp"

namespace ducat::model {
namespace {

[[gnu::noinline]] Price price_in_general(const State& state, Side side, ItemId item, const Asker& asker) {
  PriceInputs inputs;
  look(state, side, item, asker, inputs);
  return price_of_first(inputs, asker.quality);
}

template <Side side>
[[gnu::flatten, gnu::noinline]] Price unit_price(const State& state, ItemId item, const Asker& asker) {
  const Money total = state.compiled().plans.any_has_others() ? quick_total<side, true>(state, item, asker)
                                                              : quick_total<side, false>(state, item, asker);
  return total >= 0 ? Price{Code::ok, total} : price_in_general(state, side, item, asker);
}

}  // namespace

Price price_of_first(const PriceInputs& inputs, double quality) {
  if (!inputs.compiled->allows_quality(quality)) return {Code::bad_argument};
  if (inputs.refusal != Code::ok) return {inputs.refusal};
  if (inputs.frozen) return {Code::frozen};
  if (inputs.first.room < 1) return {Code::limit_reached};
  const Money total = Billing{inputs.subject.side, false, inputs.finish.least_total(), quality}.total(
      inputs.first_price(), 1);
  return total <= inputs.compiled->max_total ? Price{Code::ok, total} : Price{Code::too_large};
}

Price Engine::price(Side side, ItemId item, const Asker& asker) const {
  return side == Side::buy ? unit_price<Side::buy>(*state_, item, asker)
                           : unit_price<Side::sell>(*state_, item, asker);
}

[[gnu::flatten]] Money Engine::walked_price(Side side, ItemId item, std::int64_t quantity,
                                            const Asker& asker) const noexcept {
  PriceInputs inputs;
  look(*state_, side, item, asker, inputs);
  if (inputs.refusal != Code::ok || inputs.frozen || quantity < 2 || quantity > inputs.plan->max_quantity ||
      inputs.first.room < static_cast<double>(quantity) || !inputs.compiled->allows_quality(asker.quality))
      [[unlikely]]
    return -1;
  const Money total = Billing{side, false, inputs.finish.least_total(), asker.quality}.total(
      walked_sum(inputs, quantity), quantity);
  return total <= inputs.compiled->max_total ? total : -1;
}

bool Engine::has_only_plain_rules() const {
  return state_->published.get() != nullptr && !state_->compiled().plans.any_has_others();
}

void Engine::price_both(ItemId item, const Asker& asker, Price& buy, Price& sell) const {
  read_consistently(*state_, item, [&](const CompiledConfig& /*compiled*/, Entry /*entry*/) {
    buy = unit_price<Side::buy>(*state_, item, asker);
    sell = unit_price<Side::sell>(*state_, item, asker);
  });
}

std::optional<double> Engine::exact_price(Side side, ItemId item, const Asker& asker) const {
  PriceInputs inputs;
  look(*state_, side, item, asker, inputs);
  return price_of_first(inputs, 1) ? std::optional(inputs.first_price()) : std::nullopt;
}

OfferPrice Engine::offer_price(Side side, ItemId item, const Asker& asker) const {
  PriceInputs inputs;
  look(*state_, side, item, asker, inputs);
  const Price price = price_of_first(inputs, asker.quality);
  if (!price) return {price};
  auto most = static_cast<std::int64_t>(
      math::at_most(inputs.first.room, static_cast<double>(inputs.plan->max_quantity)));
  if (price.total > 0) most = std::min(most, inputs.compiled->max_total / price.total);
  return {price, inputs.first_price(), most_flat(inputs, most)};
}

}  // namespace ducat::model
