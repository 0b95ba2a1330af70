// The everyday trade: one line, by an active player, under plain rules, with no bound met on the way. It must
// give what the general way does, to the last bit.
#include "model/engine/first_unit.hpp"
#include "model/engine/sale.hpp"
#include "model/pricing/log_line.hpp"

namespace ducat::model {
namespace {

bool is_everyday(const Order& order) {
  return order.lines.size() == 1 && order.id.empty() && !order.terms.flat && !order.terms.bound &&
         !order.terms.offered && !order.terms.paid;
}

/// The store's thread has had this memory since the last trade that was written there.
void prefetch_room(const std::vector<TradeRow>& rows) {
  constexpr std::size_t ahead = 4;
  if (rows.size() + ahead < rows.capacity()) __builtin_prefetch(rows.data() + rows.size() + ahead, 1);
}

[[gnu::noinline]] Block& first_change(State& state, CounterAddress address) {
  return changing_block(state, address);
}

template <Side side>
class QuickSale {
 public:
  QuickSale(State& state, const Order& order)
      : state_(state),
        compiled_(state.compiled()),
        order_(order),
        line_(order.lines[0]),
        stall_(compiled_.view(order.market)),
        entry_(compiled_.plans.entry(line_.item)),
        plan_(*stall_.plans[entry_.sort]),
        rules_(plan_.sides[index_of(side)]),
        now_(state.now.get()) {}

  bool run(Receipt& receipt) {
    if (!rules_.quickly_traded) return false;
    const PlayerRecord& player = state_.players.view(order_.player);
    __builtin_prefetch(&player, 1);
    // The player comes last, so that their record has had time to arrive.
    if (!has_usual_terms() || !price(stall_.items[line_.item], stall_.families[entry_.family]) ||
        !leaves_as_is(player))
      return false;
    receipt = commit(const_cast<PlayerRecord&>(player));
    return true;
  }

 private:
  bool has_usual_terms() const {
    const Controls* const controls = state_.controls.get();
    return line_.quantity >= 1 && line_.quantity <= plan_.max_quantity &&
           compiled_.allows_quality(line_.quality) && compiled_.allows_modifier(order_.terms.modifier) &&
           (controls == nullptr || !controls->may_concern(line_.item, entry_.family));
  }

  bool leaves_as_is(const PlayerRecord& player) const {
    return player.known && !compiled_.census.activity_may_move(player) &&
           (side == Side::sell || player.group.get() == 0 ||
            compiled_.market(stall_.market)->influence_per_coin == 0);
  }

  bool price(const Block& own, const Block& family) {
    const auto units = static_cast<double>(line_.quantity);
    const Effect steady = rules_.common->effect();
    LogLine line{steady.log};
    bool straight = true;
    if (line_.quantity == 1) {
      line.log = plain_effect(rules_, own, family).log;
    } else {
      each_plain_counter(rules_, own, family, [&](const CounterRef& ref, Cell cell) {
        const CounterRule& rule = *ref.rule;
        straight &= line.add(rule.ramp(rule.level(cell), rule.step(side)), units - 1);
      });
    }
    const Listing& listing = compiled_.plans.listing(side, line_.item);
    const PriceClamp finish{
        side,         listing.base,          listing.low,
        listing.high, order_.terms.modifier, guard_level(side, listing, plan_, own, now_)};
    const LineBounds bounds = finish.bounds(steady.add);
    const double first_part = bounds.part(line.log);
    const double last_part = bounds.part(line.log + (units - 1) * line.slope);
    PricedRun priced = PricedRun::level(units, bounds.price(first_part));
    if (const double last = bounds.price(last_part); last != priced.first) {
      if (!bounds.frees(priced.first, last)) return false;
      priced = bounds.series(units, line.slope, first_part, last_part);
    }
    const double amount = priced.sum * line_.quality;
    if (!straight || !(amount > 0 && amount < compiled_.usual_total)) return false;
    total_ = round_usual_amount(side, amount);
    mark_ = math::at_most(side == Side::buy ? math::at_most(priced.first, priced.last)
                                            : math::at_least(priced.first, priced.last),
                          1e300);
    const double raw = first_part + steady.add;
    at_bound_ = finish.clamp_log(raw) != raw;
    guarded_ = priced.first != finish.clamp_log(raw) * finish.modifier;
    return !order_.terms.limit ||
           (side == Side::buy ? total_ <= *order_.terms.limit : total_ >= *order_.terms.limit);
  }

  Receipt commit(PlayerRecord& player) {
    const EventNumber event = state_.last_event + 1;
    state_.checkpointer.touch(order_.player, player);
    {
      const Version::Change change(state_.stripes[entry_.stripe]);
      if (plan_.window != 0 || !rules_.moved_at_item.empty()) {
        Block& own = changing(stall_.items, line_.item, Scope::item);
        move(rules_.moved_at_item, own);
        if (plan_.window != 0)
          own.mark(side, mark_, event, now_, {compiled_.config->settings.period_anchor, plan_.window});
      }
      if (!rules_.moved_at_family.empty())
        move(rules_.moved_at_family, changing(stall_.families, entry_.family, Scope::family));
      player.last_active.set(now_);
    }
    if (state_.journaling()) {
      const bool plain = order_.terms.modifier == 1 && line_.quality == 1 && !order_.terms.limit;
      const std::int32_t details = plain ? -1 : journal_details(state_.pending, order_, line_.quality, 0);
      prefetch_room(state_.pending.trades);
      state_.pending.trades.push_back({event, now_, player.last_event, total_, mark_, order_.player,
                                       line_.item, stall_.market, static_cast<std::int32_t>(line_.quantity),
                                       details, 0, side});
    }
    count_order(state_, plan_, side, total_);
    count_line(state_.activity, line_.item, guarded_, at_bound_);
    return conclude(state_, player, total_);
  }

  Block& changing(const CounterStore::Aisle& aisle, Id index, Scope scope) {
    Block* const block = compiled_.counters.if_touched(aisle[index]);
    if (block == nullptr) [[unlikely]]
      return first_change(state_, {index, static_cast<std::uint16_t>(stall_.market), scope});
    state_.checkpointer.touch(*block);
    return *block;
  }

  void move(const std::vector<CounterRef>& terms, Block& block) {
    const auto units = static_cast<double>(line_.quantity);
    for (const CounterRef& ref : terms) {
      const CounterRule& rule = *ref.rule;
      SharedCell& cell = block.cell(ref.slot);
      const Cell before = cell.get();
      mind_tally(state_, ref, block, before);
      cell.set(rule.cell_at(rule.clamp_level(rule.level(before) + units * rule.step(side))));
    }
  }

  State& state_;
  CompiledConfig& compiled_;
  const Order& order_;
  const OrderLine line_;
  const MarketView& stall_;
  const Entry entry_;
  const Plan& plan_;
  const SidePlan& rules_;
  const Time now_;
  Money total_ = 0;
  double mark_ = 0;
  bool guarded_ = false;
  bool at_bound_ = false;
};

template <Side side>
[[gnu::flatten, gnu::noinline]] bool trade_on(State& state, const Order& order, Receipt& receipt) {
  state.compiled().prefetch(side, order.lines[0].item, order.market);
  return QuickSale<side>(state, order).run(receipt);
}

}  // namespace

bool trade_quickly(State& state, const Order& order, Receipt& receipt) {
  return is_everyday(order) && (order.side == Side::buy ? trade_on<Side::buy>(state, order, receipt)
                                                        : trade_on<Side::sell>(state, order, receipt));
}

}  // namespace ducat::model
