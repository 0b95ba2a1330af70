// The kernel's specialisations, and the prices that need no order and no message.
#include "model/engine/kernel.hpp"

#include <algorithm>

namespace ducat::model {
namespace {

/// What is far from the CPU is asked for at once, so that the waits overlap.
void prefetch(const State& state, Side side, ItemId item, const Asker& asker) {
  const CompiledConfig& compiled = state.compiled();
  compiled.view(asker.market).prefetch(side, item);
  if (compiled.reads_players) state.players.prefetch(asker.player);
}

/// With the side and the terms known to the compiler, a quote has fewer branches and keeps to registers.
template <Side side>
[[gnu::flatten, gnu::noinline]] Price price_on_default_terms(const State& state, ItemId item,
                                                             PlayerId player) {
  prefetch(state, side, item, {player});
  Price price;
  read_consistently(state, [&](SeqlockRead& read) { price = read_price(read, side, item, {player}); });
  return price;
}

}  // namespace

double read_lots(const Guard& guard, GuardPlace at, Time now, const Cart* cart, double price, double quality,
                 Lots& lots) {
  const bool is_in_cart = cart != nullptr && cart->lots.contains(at.item);
  lots = is_in_cart ? cart->lots.at(at.item) : guard.lots(lots.side(), at, now);
  LotChange unwanted;
  return held_sum(lots, price, 1, quality, unwanted);
}

void add_to_cart(PriceInputs inputs, const PlayerRecord& player, std::int64_t quantity, Cart& cart) {
  Subject subject = inputs.subject;
  subject.player = &player;
  for (const CounterRef& ref : inputs.plan->counters) {
    double& level =
        cart.levels.try_emplace(ref.key(subject), ref.rule->level(read_cell(*inputs.compiled, ref, subject)))
            .first->second;
    level = ref.rule->clamp_level(level + static_cast<double>(quantity) *
                                              inputs.compiled->step(*ref.rule, subject.side, subject.item));
  }
}

Price Engine::default_price(Side side, ItemId item, PlayerId player) const noexcept {
  return side == Side::buy ? price_on_default_terms<Side::buy>(*state_, item, player)
                           : price_on_default_terms<Side::sell>(*state_, item, player);
}

[[gnu::flatten]] Price Engine::price(Side side, ItemId item, const Asker& asker,
                                     std::int64_t quantity) const noexcept {
  if (!state_->compiled().allows_quality(asker.quality)) return {Code::bad_argument};
  prefetch(*state_, side, item, asker);
  PriceInputs inputs;
  Lots lots(opposite(side));
  if (quantity == 1) {
    read_unit(*state_, side, item, asker, inputs, lots);
    return inputs.unit_price(asker.quality);
  }
  LinePath path;
  read_line(*state_, side, item, asker, inputs, lots, path);
  if (inputs.refusal != Code::ok) return {inputs.refusal};
  if (quantity < 1 || quantity > inputs.plan->max_quantity) return {Code::bad_quantity};
  LotChange unwanted;
  const Walk line = walk_line({inputs.clamp, path, quantity, asker.quality, lots}, nullptr, unwanted);
  return inputs.price(line.sum, quantity, asker.quality);
}

[[gnu::flatten]] void Engine::price_both(ItemId item, const Asker& asker, Price& buy, Price& sell,
                                         ItemId coming) const noexcept {
  const MarketView& view = state_->compiled().view(asker.market);
  view.prefetch(Side::buy, coming);
  view.wares[index_of(Side::sell)].listings.prefetch(coming);
  view.guard.prefetch(Side::sell, coming);
  read_consistently(*state_, [&](SeqlockRead& read) {
    buy = read_price(read, Side::buy, item, asker);
    sell = read_price(read, Side::sell, item, asker);
  });
}

std::optional<double> Engine::exact_price(Side side, ItemId item, const Asker& asker) const {
  PriceInputs inputs;
  Lots lots(opposite(side));
  read_unit(*state_, side, item, asker, inputs, lots);
  return inputs.unit_price(1) ? std::optional(inputs.first_price) : std::nullopt;
}

OfferPrice Engine::offer_price(Side side, ItemId item, const Asker& asker) const {
  const CompiledConfig& compiled = state_->compiled();
  if (!compiled.allows_quality(asker.quality)) return {{Code::bad_argument}};
  PriceInputs inputs;
  Lots lots(opposite(side));
  LinePath path;
  read_line(*state_, side, item, asker, inputs, lots, path);
  const Price price = inputs.unit_price(asker.quality);
  if (!price) return {price};
  const FlatLine flat(inputs, lots, asker.quality);
  auto most = static_cast<std::int64_t>(
      math::at_most(inputs.rules.room, static_cast<double>(std::min(flat.most, inputs.plan->max_quantity))));
  if (price.total > 0) most = std::min(most, compiled.max_total / price.total);
  return {price, flat.price.first_price, most_flat(flat.clamp, path, flat.price, most)};
}

}  // namespace ducat::model
