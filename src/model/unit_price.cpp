// The price of one unit, which is what a game loop asks for. Anything unusual takes the general way.
#include <algorithm>

#include "model/orders.hpp"

namespace ducat::model {
namespace {

[[gnu::noinline]] Price price_in_general(const State& state, Side side, ItemId item, const Asker& asker) {
  if (!valid_quality(asker.quality)) return {Code::bad_argument};
  Sight sight;
  look(state, side, item, asker, sight);
  return price_of_first(sight, asker.quality);
}

/// Apart, so that economies without such rules do not pay for its registers.
[[gnu::noinline]] Verdict with_others(Effect plain, const Book& book, const SidePlan& plan,
                                      const Subject& subject) {
  Verdict verdict{plain};
  Effect steady;
  add_others(verdict, steady, plan, subject,
             [&](const Term& term) { return term.rule->level(read_cell(book, term, subject)); });
  return verdict;
}

/// Negative if the general way must say.
template <Side side>
[[gnu::always_inline]] inline Money quick_total(const State& state, const Book& book, const Listing& listing,
                                                ItemId item, const Asker& asker) {
  const MarketId market = book.plans.resolve(asker.market);
  const Plan& plan = book.plans.plan(market, listing);
  const Controls* const controls = state.controls.get();
  if (!plan.listed || listing.base < 0 || asker.bound || !valid_quality(asker.quality) ||
      !(asker.modifier >= book.min_modifier && asker.modifier <= book.max_modifier) ||
      (controls != nullptr && controls->may_concern(item, listing.family))) [[unlikely]] {
    return -1;
  }
  const Time now = state.now.get();
  const SidePlan& rules = plan.sides[index_of(side)];
  const Block& own = book.shelves.view({item, static_cast<std::uint16_t>(market), Scope::item});
  const Block& family =
      book.shelves.view({listing.family, static_cast<std::uint16_t>(market), Scope::family});
  Effect effect = plain_effect(
      rules, [&](const Term& term) { return term.rule->level(own.read(term.slot)); },
      [&](const Term& term) { return term.rule->level(family.read(term.slot)); });
  if (rules.has_others) {
    const Verdict verdict = with_others(
        effect, book, rules, {now, &state.players.view(asker.player), item, listing.family, market, side});
    if (verdict.room < 1) return -1;
    effect = verdict.effect;
  }
  const Finish finish{side,         listing.base,   listing.low,
                      listing.high, asker.modifier, guard_level(side, listing, plan, own, now)};
  const Money total =
      Billing{side, false, finish.least_total(), asker.quality}.total(finish(finish.after_rules(effect)), 1);
  return total <= book.max_total ? total : -1;
}

template <Side side>
Price unit_price(const State& state, ItemId item, const Asker& asker) {
  Money total = -1;
  read_consistently(
      state, side, item, [&](const Book& book, const Listing& listing) __attribute__((always_inline)) {
        total = quick_total<side>(state, book, listing, item, asker);
      });
  return total >= 0 ? Price{Code::ok, total} : price_in_general(state, side, item, asker);
}

}  // namespace

Price price_of_first(const Sight& sight, double quality) {
  if (sight.refusal != Code::ok) return {sight.refusal};
  if (sight.frozen) return {Code::frozen};
  if (sight.first.room < 1) return {Code::limit_reached};
  const Money total =
      Billing{sight.subject.side, false, sight.finish.least_total(), quality}.total(sight.first_price(), 1);
  return total <= sight.book->max_total ? Price{Code::ok, total} : Price{Code::too_large};
}

Price Engine::price(Side side, ItemId item, const Asker& asker) const {
  return side == Side::buy ? unit_price<Side::buy>(*state_, item, asker)
                           : unit_price<Side::sell>(*state_, item, asker);
}

void Engine::price_both(ItemId item, const Asker& asker, Price& buy, Price& sell) const {
  read_consistently(*state_, Side::buy, item, [&](const Book& /*book*/, const Listing& /*listing*/) {
    buy = unit_price<Side::buy>(*state_, item, asker);
    sell = unit_price<Side::sell>(*state_, item, asker);
  });
}

Holding Engine::hold(Side side, ItemId item, const Asker& asker) const {
  if (!valid_quality(asker.quality)) return {{Code::bad_argument}};
  Sight sight;
  look(*state_, side, item, asker, sight);
  const Price price = price_of_first(sight, asker.quality);
  if (!price) return {price};
  auto most = static_cast<std::int64_t>(
      math::at_most(sight.first.room, static_cast<double>(sight.plan->max_quantity)));
  if (price.total > 0) most = std::min(most, sight.book->max_total / price.total);
  return {price, sight.first_price(), most_flat(sight, most)};
}

}  // namespace ducat::model
