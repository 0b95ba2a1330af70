// The kernel's specialisations, and the prices that need no order and no message.
#include "model/engine/kernel.hpp"

#include <algorithm>

namespace ducat::model {
namespace {

/// What is far from the CPU is asked for at once, so that the waits overlap.
void prefetch(const State& state, Side side, ItemId item, const Asker& asker) {
  const CompiledConfig& compiled = state.compiled();
  const MarketView& view =
      compiled.view(asker.vendor != 0 ? compiled.vendors->view(asker.vendor).market : asker.market);
  compiled.prefetch_listing(view, asker.vendor, side, item);
  view.prefetch(side, item);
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

template <Side side>
[[gnu::flatten, gnu::noinline]] Price price_at_vendor(const State& state, ItemId item, PlayerId player,
                                                      VendorId vendor) {
  if (vendor == 0) return {Code::unknown_vendor};
  const Asker asker{.player = player, .vendor = vendor};
  prefetch(state, side, item, asker);
  Price price;
  read_consistently(state, [&](SeqlockRead& read) { price = read_price(read, side, item, asker); });
  return price;
}

[[gnu::flatten, gnu::noinline]] void price_both_in_market(const State& state, ItemId item, const Asker& given,
                                                          Price& buy, Price& sell, ItemId coming) {
  const Asker asker{given.player, given.market, given.modifier, given.quality, given.bound};
  prefetch(state, Side::buy, coming, asker);
  const MarketView& view = state.compiled().view(asker.market);
  view.wares[index_of(Side::sell)].listings.prefetch(coming);
  view.guard.prefetch(Side::sell, coming);
  read_consistently(state, [&](SeqlockRead& read) {
    buy = read_price(read, Side::buy, item, asker);
    sell = read_price(read, Side::sell, item, asker);
  });
}

[[gnu::noinline]] Price price_of_bundle(const State& state, ItemId item, const Asker& asker) {
  PriceInputs inputs;
  Lots lots(Side::sell);
  LinePath path;
  read_line(state, Side::buy, item, asker, inputs, lots, path);
  if (inputs.refusal != Code::ok) return {inputs.refusal};
  return inputs.price(sum_of(inputs, lots, path, inputs.bundle), inputs.bundle);
}

}  // namespace

double read_lots(const Guard& guard, GuardPlace at, Time now, const Cart* cart, double price, double quality,
                 Lots& lots) {
  const bool is_in_cart = cart != nullptr && cart->lots.contains(at.item);
  lots = is_in_cart ? cart->lots.at(at.item) : guard.lots(lots.side(), at, now);
  LotChange unwanted;
  return held_sum(lots, price, 1, quality, unwanted);
}

Code why_not_found(const CompiledConfig& compiled, ItemId item, Asker asker, bool takes_modifier,
                   bool is_listed) {
  if (compiled.resolve(asker.market) == 0) return Code::unknown_market;
  if (compiled.resolve(asker.market, asker.vendor) == 0) return Code::unknown_vendor;
  if (!takes_modifier) return Code::bad_modifier;
  if (is_listed) return Code::bad_argument;
  return compiled.item(item) == nullptr ? Code::unknown_item : Code::not_traded;
}

void add_to_cart(PriceInputs inputs, const Subject& subject, const PricedLine& line, std::int64_t quantity,
                 Cart& cart) {
  for (const CounterRef& ref : line.plan->counters) {
    double& level =
        cart.levels.try_emplace(ref.key(subject), ref.rule->level(read_cell(*inputs.compiled, ref, subject)))
            .first->second;
    level =
        ref.rule->clamp_level(level + static_cast<double>(ref.rule->counts_coins() ? line.total : quantity) *
                                          inputs.compiled->step(*ref.rule, subject));
  }
  if (line.stock_key != 0)
    cart.levels[line.stock_key] += static_cast<double>(subject.side == Side::buy ? -quantity : quantity);
}

Price Engine::default_price(Side side, ItemId item, PlayerId player) const noexcept {
  return side == Side::buy ? price_on_default_terms<Side::buy>(*state_, item, player)
                           : price_on_default_terms<Side::sell>(*state_, item, player);
}

Price Engine::vendor_price(Side side, ItemId item, PlayerId player, VendorId vendor) const noexcept {
  return side == Side::buy ? price_at_vendor<Side::buy>(*state_, item, player, vendor)
                           : price_at_vendor<Side::sell>(*state_, item, player, vendor);
}

[[gnu::flatten]] Price Engine::price(Side side, ItemId item, const Asker& asker,
                                     std::int64_t quantity) const noexcept {
  if (!state_->compiled().allows_quality(asker.quality)) return {Code::bad_argument};
  prefetch(*state_, side, item, asker);
  PriceInputs inputs;
  Lots lots(opposite(side));
  if (quantity == 1) {
    read_unit(*state_, side, item, asker, inputs, lots);
    return inputs.single_price();
  }
  LinePath path;
  read_line(*state_, side, item, asker, inputs, lots, path);
  if (inputs.refusal != Code::ok) return {inputs.refusal};
  if (!inputs.takes(quantity)) return {Code::bad_quantity};
  return inputs.price(sum_of(inputs, lots, path, quantity), quantity);
}

void Engine::price_both(ItemId item, const Asker& asker, Price& buy, Price& sell,
                        ItemId coming) const noexcept {
  if (asker.vendor == 0 && asker.listing == 0 && !asker.base_price)
    return price_both_in_market(*state_, item, asker, buy, sell, coming);
  prefetch(*state_, Side::buy, coming, asker);
  buy = asker.vendor != 0 ? price_of_bundle(*state_, item, asker) : price(Side::buy, item, asker, 1);
  sell = price(Side::sell, item, asker, 1);
}

std::optional<double> Engine::exact_price(Side side, ItemId item, const Asker& asker) const {
  PriceInputs inputs;
  Lots lots(opposite(side));
  read_unit(*state_, side, item, asker, inputs, lots);
  return inputs.unit_price() ? std::optional(inputs.first_price) : std::nullopt;
}

OfferPrice Engine::offer_price(Side side, ItemId item, const Asker& asker) const {
  const CompiledConfig& compiled = state_->compiled();
  if (!compiled.allows_quality(asker.quality)) return {{Code::bad_argument}};
  PriceInputs inputs;
  Lots lots(opposite(side));
  LinePath path;
  read_line(*state_, side, item, asker, inputs, lots, path);
  if (inputs.refusal != Code::ok) return {{inputs.refusal}};
  average_first_bundle(inputs, lots, path);
  const Price price = inputs.price(inputs.first_price * static_cast<double>(inputs.bundle), inputs.bundle);
  if (!price) return {price};
  const FlatLine flat(inputs, lots);
  auto most = static_cast<std::int64_t>(
      math::at_most(inputs.rules.units.left, static_cast<double>(std::min(flat.most, inputs.max_quantity))));
  if (price.total > 0) {
    const auto coins =
        static_cast<Money>(math::at_most(inputs.rules.coins.left, static_cast<double>(compiled.max_total)));
    most = std::min(most, std::min(coins / price.total, limits::quantity) * inputs.bundle);
  }
  return {price, flat.price.first_price, flat.whole_bundles(most_flat(flat.clamp, path, flat.price, most)),
          inputs.bundle};
}

}  // namespace ducat::model
