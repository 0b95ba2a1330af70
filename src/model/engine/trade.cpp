// Carrying out an order that has been priced.
#include "model/base/text.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/orders.hpp"
#include "model/engine/sale.hpp"

namespace ducat::model {
namespace {

/// By names, so that it is the same in every engine. An offer's own terms are left out: a retry may come
/// after the offer is gone.
std::int64_t contents_of(const State& state, const Order& order) {
  const Names& names = state.names;
  Hash hash;
  hash.add(order.terms.offered, order.terms.limit.has_value(), order.terms.limit.value_or(0));
  for (const OrderLine& line : order.lines)
    hash.add(names[Kind::item].first_name(line.item), line.quantity, line.quality);
  if (!order.terms.offered) {
    hash.add(index_of(order.side), names[Kind::player].name(order.player),
             names[Kind::market].first_name(state.compiled().plans.resolve(order.market)),
             order.terms.modifier, order.terms.flat, order.terms.bound, order.terms.paid.value_or(-1));
  }
  return static_cast<std::int64_t>(hash.value());
}

/// Shares the host's total among the lines, in proportion to ducat's.
void share_out(Money paid, std::span<PricedLine> lines) {
  __extension__ using Wide = __int128;
  Wide all = 0;
  for (const PricedLine& line : lines) all += line.total;
  Wide so_far = 0;
  Money given = 0;
  for (PricedLine& line : lines) {
    so_far += all > 0 ? line.total : 1;
    line.total = static_cast<Money>(paid * so_far / (all > 0 ? all : Wide{lines.size()})) - given;
    given += line.total;
  }
}

class Sale {
 public:
  Sale(State& state, const Order& order, std::int64_t contents)
      : state_(state),
        compiled_(state.compiled()),
        order_(order),
        contents_(contents),
        market_(compiled_.plans.resolve(order.market)),
        now_(state.now.get()),
        event_(state.last_event + 1) {
    if (state.priced.size() < order.lines.size()) state.priced.resize(order.lines.size());
    lines_ = {state.priced.data(), order.lines.size()};
    if (!order.id.empty()) body_.lines.resize(order.lines.size());
  }

  Result<Quote> price(bool settled) {
    return price_order(
        state_, order_,
        {settled, lines_.data(), body_.lines.empty() ? nullptr : body_.lines.data(), state_.restoring});
  }
  std::span<PricedLine> lines() const { return lines_; }

  [[gnu::flatten, gnu::noinline]] Receipt commit() {
    Money total = 0;
    for (const PricedLine& line : lines_) total += line.total;
    PlayerRecord& player = state_.players.record(order_.player);
    state_.checkpointer.touch(order_.player, player);
    if (order_.side == Side::buy && player.group.get() != 0) {
      body_.influence_per_coin = compiled_.market(market_)->influence_per_coin;
      if (body_.influence_per_coin > 0) body_.group = player.group.get();
    }
    const bool may_move = !player.known || compiled_.census.activity_may_move(player);
    const bool wide = may_move || lines_.size() > 1 || lines_[0].plan->wide || body_.group != 0;
    {
      const Version::Change change(wide ? state_.version : state_.stripes[lines_[0].entry.stripe]);
      for (std::size_t i = 0; i < lines_.size(); ++i) move_line(i, player);
      if (may_move) {
        activate(player);
      } else {
        player.last_active.set(now_);
      }
      if (body_.group != 0 && total > 0) {
        add_influence(state_, market_, body_.group, body_.influence_per_coin * static_cast<double>(total),
                      event_);
      }
    }
    if (state_.journaling()) journal(player.last_event);
    if (!state_.restoring) count(total);
    if (!order_.id.empty()) remember(total);
    return conclude(state_, player, total);
  }

 private:
  [[gnu::noinline]] void activate(PlayerRecord& player) {
    change_player(state_, order_.player, player, [&] { player.last_active.set(now_); });
  }

  void move_line(std::size_t index, const PlayerRecord& player) {
    const OrderLine& line = order_.lines[index];
    const PricedLine& priced = lines_[index];
    const Plan& plan = *priced.plan;
    const Subject subject{now_, &player, line.item, priced.entry.family, market_, order_.side};
    const auto quantity = static_cast<double>(line.quantity);
    std::vector<Movement>* const log = body_.lines.empty() ? nullptr : &body_.lines[index].movements;
    const SidePlan& rules = plan.sides[index_of(order_.side)];
    for (const auto* const terms : {&rules.moved_at_item, &rules.moved_at_family, &rules.moved_otherwise}) {
      for (const CounterRef& ref : *terms) {
        const double step = compiled_.step(*ref.rule, order_.side, line.item);
        if (step == 0) continue;
        move(ref, subject, step, quantity, log);
        if (ref.rule->spills()) spill(*ref.rule, subject, step, quantity, log);
      }
    }
    if (order_.terms.bound || priced.pinned || plan.window == 0) return;
    changing_block(state_, {line.item, static_cast<std::uint16_t>(market_), Scope::item})
        .mark(order_.side, priced.mark, event_, now_,
              {compiled_.config->settings.period_anchor, plan.window});
  }

  [[gnu::noinline]] static void note(std::vector<Movement>& log, const Rule& rule, CounterAddress address,
                                     double step, double moved) {
    log.push_back({CounterKey::of(rule.identity().lineage, address), step, moved});
  }

  void move(const CounterRef& ref, const Subject& subject, double step, double quantity,
            std::vector<Movement>* log) {
    const CounterRule& rule = *ref.rule;
    const CounterAddress address = ref.address(subject);
    const auto moved = [&](Cell cell) {
      const double before = rule.level(cell);
      const double wanted = before + quantity * step;
      const double after = rule.clamp_level(wanted);
      if (log != nullptr) [[unlikely]]
        note(*log, rule, address, step, after == wanted ? quantity * step : after - before);
      return rule.cell_at(after);
    };
    if (ref.per_player) {
      const std::uint64_t key = ref.key(subject);
      state_.players.set_counter(order_.player, key, moved(subject.player->counter(key)));
    } else {
      Block& block = changing_block(state_, address);
      SharedCell& cell = block.cell(ref.slot);
      mind_tally(state_, ref, block, cell.get());
      cell.set(moved(cell.get()));
    }
  }

  [[gnu::noinline]] void spill(const CounterRule& rule, Subject subject, double step, double quantity,
                               std::vector<Movement>* log) {
    const Entry entry = compiled_.plans.entry(subject.item);
    for (const CounterRule::Spill& reach : rule.spill_from(market_)) {
      subject.market = reach.market;
      for (const CounterRef& ref : compiled_.plans.plan(reach.market, entry).counters) {
        if (ref.rule == &rule && !ref.global) move(ref, subject, step * reach.share, quantity, log);
      }
    }
  }

  void journal(EventNumber previous) {
    Batch& batch = state_.pending;
    const bool plain = order_.terms.modifier == 1 && !order_.terms.flat && !order_.terms.bound &&
                       !order_.terms.offered && !order_.terms.limit && !order_.terms.paid &&
                       order_.id.empty();
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const OrderLine& line = order_.lines[i];
      const std::int32_t details =
          plain && line.quality == 1 ? -1 : journal_details(batch, order_, line.quality, contents_);
      batch.trades.push_back({event_, now_, previous, lines_[i].total, lines_[i].mark, order_.player,
                              line.item, market_, static_cast<std::int32_t>(line.quantity), details,
                              static_cast<std::uint16_t>(i), order_.side});
    }
  }

  void count(Money total) {
    count_order(state_, *lines_[0].plan, order_.side, total);
    for (std::size_t i = 0; i < lines_.size(); ++i)
      count_line(state_.activity, order_.lines[i].item, lines_[i].guarded, lines_[i].at_bound);
  }

  [[gnu::noinline]] void remember(Money total) {
    body_.at = now_;
    body_.player = order_.player;
    body_.market = market_;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      LoggedLine& line = body_.lines[i];
      line.item = order_.lines[i].item;
      line.quantity = order_.lines[i].quantity;
      line.total = lines_[i].total;
      line.billing = lines_[i].billing;
    }
    state_.checkpointer.added(state_.orders.add({.key = order_key(order_.id),
                                                 .body = body_.pack(),
                                                 .contents = contents_,
                                                 .expires = now_ + compiled_.config->settings.id_lifetime,
                                                 .event = event_,
                                                 .total = total}));
    ++state_.orders_since_tick;
  }

  State& state_;
  CompiledConfig& compiled_;
  const Order& order_;
  std::int64_t contents_;
  MarketId market_;
  Time now_;
  EventNumber event_;
  std::span<PricedLine> lines_;
  OrderBody body_;  ///< has lines only if the order has an id
};

[[gnu::noinline]] Result<Receipt> trade_in_general(State& state, const Order& order) {
  __builtin_prefetch(&state.players.view(order.player), 1);
  if (Result<void> checked = check_arguments(order); !checked) return checked.error();
  std::int64_t contents = 0;
  if (!order.id.empty() && state.compiled().plans.resolve(order.market) != 0) {
    contents = contents_of(state, order);
    if (const LoggedOrder* const first = state.orders.find(order_key(order.id), state.now.get())) {
      const bool by_another =
          order.terms.offered && order.player != 0 && OrderBody::unpack(first->body).player != order.player;
      if (first->contents == contents && !by_another) return Receipt{first->total, first->event, true};
      return failure(Code::id_conflict, "the id ", order.id, " was used for another order, event ",
                     first->event);
    }
  }
  Sale sale(state, order, contents);
  const Result<Quote> quote = sale.price(order.terms.paid.has_value());
  // Only now, so that the player's record has had time to arrive.
  if (!state.players.view(order.player).known) {
    if (Result<void> checked = check_id(state, Kind::player, order.player); !checked) return checked.error();
  }
  if (!quote) return quote.error();
  if (order.terms.paid) share_out(*order.terms.paid, sale.lines());
  return sale.commit();
}

}  // namespace

Result<Receipt> Engine::trade(const Order& order) {
  if (Receipt receipt; trade_quickly(*state_, order, receipt)) return receipt;
  return trade_in_general(*state_, order);
}

Result<void> restore_order(State& state, const Order& order, StoredOrder& stored) {
  if (Result<void> checked = check_arguments(order); !checked) return checked;
  Sale sale(state, order, stored.contents);
  if (Result<Quote> quote = sale.price(true); !quote) return quote.error();
  for (std::size_t i = 0; i < stored.rows.size(); ++i) {
    PricedLine& line = sale.lines()[i];
    stored.repriced |= !order.terms.paid && line.total != stored.rows[i].total;
    line.total = stored.rows[i].total;
    line.mark = stored.rows[i].mark;
  }
  sale.commit();
  return {};
}

Result<Receipt> Engine::receipt(std::string_view id) const {
  if (const LoggedOrder* const order = state_->orders.find(order_key(id), now()))
    return Receipt{order->total, order->event};
  return refusal(Code::unknown_order, "no accepted order has the id ", id);
}

bool Engine::knows_order(std::string_view id) const {
  return state_->orders.find(order_key(id), now()) != nullptr;
}

}  // namespace ducat::model
