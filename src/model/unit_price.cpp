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

/// Apart, so that economies without such rules do not pay for its registers. A NaN says that a limit refuses.
[[gnu::flatten, gnu::noinline]] Effect with_others(Effect plain, const State& state, const Book& book,
                                                   const SidePlan& plan, PlayerId player,
                                                   const Subject& subject) {
  Verdict verdict{plain};
  Effect steady;
  add_others(verdict, steady, plan, subject, [&](const Term& term) {
    const bool absent =
        term.per_player &&
        !state.players.may_have(player, CounterKey::of(term.rule->identity().edition, term.spot(subject)));
    return count_of(*term.rule, absent ? Cell{} : read_cell(book, term, subject));
  });
  return verdict.room >= 1 ? verdict.effect : Effect{std::numeric_limits<double>::quiet_NaN()};
}

/// An Asker whose terms the compiler knows to be the defaults.
struct PlainAsker {
  PlayerId player;
  static constexpr MarketId market = 0;
  static constexpr double modifier = 1;
  static constexpr double quality = 1;
};

bool takes_terms(const Book& /*book*/, const Plan& plan, PlainAsker /*asker*/) { return plan.plain; }
bool takes_terms(const Book& book, const Plan& plan, const Asker& asker) {
  return plan.listed && !asker.bound && valid_quality(asker.quality) && book.allows_modifier(asker.modifier);
}

/// Negative if the general way must say, which it also must if the writer was in the way.
template <Side side, class Who>
[[gnu::flatten, gnu::noinline]] Money quick_total(const State& state, ItemId item, Who asker) noexcept {
  const Glance glance(state, item);
  const Book& book = glance.book();
  const Entry entry = glance.entry();
  const Stall& stall = book.stall(asker.market);
  const Plan& plan = *stall.plans[entry.sort];
  if (!takes_terms(book, plan, asker)) [[unlikely]]
    return -1;
  if (const Controls* const controls = state.controls.get()) [[unlikely]] {
    if (controls->may_concern(item, entry.family)) return -1;
  }
  const Listing& listing = book.plans.listing(side, item);
  if (listing.base < 0) [[unlikely]]
    return -1;
  const SidePlan& rules = plan.sides[index_of(side)];
  const PlayerRecord* player = nullptr;
  if (rules.has_others) {
    player = &state.players.view(asker.player);
    __builtin_prefetch(player->stats.get());
  }
  const Block& own = stall.items[item];
  const Block& family = stall.families[entry.family];
  Effect effect = rules.common->effect();
  add_plain_counters(
      effect.log, rules, [&](const Term& term) { return term.rule->log_of(own.read(term.slot)); },
      [&](const Term& term) { return term.rule->log_of(family.read(term.slot)); });
  if (player != nullptr) {
    const Subject subject{state.now.get(), player, item, entry.family, stall.market, side};
    effect = with_others(effect, state, book, rules, asker.player, subject);
    if (std::isnan(effect.log)) return -1;
  }
  const Finish finish{side,         listing.base,   listing.low,
                      listing.high, asker.modifier, guard_level(side, listing, plan, own, state.now.get())};
  if (!glance.whole()) [[unlikely]]
    return -1;
  const Money total =
      Billing{side, false, finish.least_total(), asker.quality}.total(finish(finish.after_rules(effect)), 1);
  return total <= book.max_total ? total : -1;
}

template <Side side>
Price unit_price(const State& state, ItemId item, const Asker& asker) {
  const bool plain = asker.modifier == 1 && asker.quality == 1 && !asker.bound && asker.market == 0;
  const Money total = plain ? quick_total<side>(state, item, PlainAsker{asker.player})
                            : quick_total<side, const Asker&>(state, item, asker);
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

Money Engine::plain_price(Side side, ItemId item, PlayerId player) const noexcept {
  return side == Side::buy ? quick_total<Side::buy>(*state_, item, PlainAsker{player})
                           : quick_total<Side::sell>(*state_, item, PlainAsker{player});
}

void Engine::price_both(ItemId item, const Asker& asker, Price& buy, Price& sell) const {
  read_consistently(*state_, item, [&](const Book& /*book*/, Entry /*entry*/) {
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
