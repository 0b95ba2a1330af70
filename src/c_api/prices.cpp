// Quotes, shop lists and explanations.
#include <limits>

#include "c_api/bills.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

ducat_item_prices refreshed_row(const ducat_item_prices& before, const ItemPrices& now) {
  ducat_item_prices row{.item = before.item,
                        .buy = now.buy.total,
                        .sell = now.sell.total,
                        .buy_code = to_code(now.buy.code),
                        .sell_code = to_code(now.sell.code)};
  row.changed = row.buy != before.buy || row.sell != before.sell || row.buy_code != before.buy_code ||
                row.sell_code != before.sell_code;
  return row;
}

struct KeptExplanation {
  Explanation source;
  PointedTo<ducat_rule_effect> rules;
  PointedTo<ducat_amount> costs;
};

ducat_explanation flatten_explanation(KeptExplanation& kept) {
  const Explanation& source = kept.source;
  for (const RuleEffect& effect : source.rules) {
    kept.rules.elements.push_back({.rule = effect.rule.c_str(),
                                   .type = effect.type.c_str(),
                                   .reason = effect.reason.c_str(),
                                   .signal = effect.signal.value_or(std::numeric_limits<double>::quiet_NaN()),
                                   .multiplier = effect.multiplier,
                                   .addition = effect.addition,
                                   .acts = effect.acts,
                                   .at_bound = effect.at_bound});
  }
  return {.item = source.item.c_str(),
          .market = source.market.c_str(),
          .currency = source.currency.c_str(),
          .base = source.base,
          .rules = kept.rules.publish(),
          .rule_count = source.rules.size(),
          .after_rules = source.after_rules,
          .bound = to_string(source.bound),
          .after_bounds = source.after_bounds,
          .modifier = source.modifier,
          .guard = to_string(source.guard),
          .guard_event = source.guard_event,
          .after_guard = source.after_guard,
          .quality = source.quality,
          .total = source.total,
          .side = static_cast<ducat_side>(source.side),
          .refusal = to_code(source.refusal),
          .guard_units = source.guard_units,
          .vendor = source.vendor.c_str(),
          .bundle = source.bundle,
          .costs = flatten_amounts(source.costs, kept.costs),
          .cost_count = source.costs.size()};
}

}  // namespace

ducat_code ducat_quote(ducat_economy economy, ducat_side side, ducat_player player, ducat_item item,
                       int64_t quantity, const ducat_terms* terms, int64_t* total) {
  return with_economy(economy, [&](Economy& open) {
    required(total, "total");
    const Player who{player.bits};
    const Item what{item.bits};
    return report(terms == nullptr ? open.quote(to_side(side), who, what, quantity)
                                   : open.quote(to_side(side), who, what, quantity, to_terms(terms)),
                  [&](Quote quote) { *total = quote.total; });
  });
}

ducat_code ducat_quote_cart(ducat_economy economy, ducat_side side, ducat_player player,
                            const ducat_line* cart, size_t count, const ducat_terms* terms, int64_t* total) {
  return with_economy(economy, [&](Economy& open) {
    required(total, "total");
    return report(open.quote(to_side(side), Player{player.bits}, to_cart(cart, count), to_terms(terms)),
                  [&](Quote quote) { *total = quote.total; });
  });
}

ducat_code ducat_quote_bill(ducat_economy economy, ducat_side side, ducat_player player,
                            const ducat_line* cart, size_t count, const ducat_terms* terms,
                            ducat_bill* bill) {
  return with_economy(economy, [&](Economy& open) {
    const Structs out(bill, "bill");
    return report(
        open.bill(to_side(side), Player{player.bits}, to_cart(cart, count), to_terms(terms)),
        [&](Bill& source) { out.write(keep<ducat_quote_bill>(KeptBill{std::move(source)}).flatten()); });
  });
}

ducat_code ducat_prices(ducat_economy economy, ducat_player player, ducat_item_prices* list, size_t count,
                        const ducat_terms* terms) {
  return with_economy(economy, [&](Economy& open) -> ducat_code {
    const Structs rows(list, "list", count);
    const Terms asked = to_terms(terms);
    std::array<ItemPrices, 64> batch;
    for (size_t first = 0; first < count; first += batch.size()) {
      const size_t size = std::min(batch.size(), count - first);
      for (size_t at = 0; at < size; ++at) batch[at].item = {rows.read(first + at).item.bits};
      if (auto priced = open.prices(Player{player.bits}, batch.data(), size, asked); !priced)
        return report(priced);
      for (size_t at = 0; at < size; ++at)
        rows.write(refreshed_row(rows.read(first + at), batch[at]), first + at);
    }
    return DUCAT_OK;
  });
}

ducat_code ducat_explain(ducat_economy economy, ducat_side side, ducat_player player, ducat_item item,
                         const ducat_terms* terms, ducat_explanation* explanation) {
  return with_economy(economy, [&](Economy& open) {
    const Structs out(explanation, "explanation");
    return report(open.explain(to_side(side), Player{player.bits}, Item{item.bits}, to_terms(terms)),
                  [&](Explanation& source) {
                    out.write(flatten_explanation(keep<ducat_explain>(KeptExplanation{std::move(source)})));
                  });
  });
}
