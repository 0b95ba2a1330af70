// Carrying out an order. Every trade, whether new or from the journal, is committed here.
#include <algorithm>

#include "model/base/hash.hpp"
#include "model/base/prefetch.hpp"
#include "model/base/text.hpp"
#include "model/base/wide.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/orders.hpp"

namespace ducat::model {
namespace {

/// What format 1 kept of an order, to tell a retry from a conflict.
std::int64_t format_1_contents(const State& state, const Order& order) {
  const Names& names = state.names;
  const OrderTerms& terms = order.terms;
  Hash hash;
  hash.add(terms.offered, terms.limit.has_value(), terms.limit.value_or(0));
  for (const OrderLine& line : order.lines)
    hash.add(names[Kind::item].first_name(line.item), line.quantity, line.quality);
  if (!terms.offered) {
    hash.add(index_of(order.side), names[Kind::player].name(order.player),
             names[Kind::market].first_name(state.compiled().resolve(order.market)), terms.modifier,
             terms.flat, terms.bound, terms.paid.value_or(-1));
  }
  return static_cast<std::int64_t>(hash.value());
}

/// An offer's own terms are left out, since a retry may come after the offer is gone.
bool is_retry(const State& state, const Order& order, const LoggedOrder& first) {
  if (first.lines.empty()) return false;
  if (order.terms.offered && order.player != 0 && order.player != first.player) return false;
  if (first.contents != 0) return first.contents == format_1_contents(state, order);
  const auto is_same = [](const OrderLine& line, const LoggedLine& logged) {
    const LineExtras& extras = logged.extras;
    return line.item == logged.item && line.quantity == logged.quantity && line.listing == extras.listing &&
           line.base_price.value_or(0) == extras.base_price &&
           line.quality == (line.base_price ? extras.quality : logged.billing.quality);
  };
  if (!std::equal(order.lines.begin(), order.lines.end(), first.lines.begin(), first.lines.end(), is_same))
    return false;
  if (order.terms.offered) return first.terms.offered && order.terms.limit == first.terms.limit;
  OrderTerms terms = order.terms;
  terms.wallet = first.terms.wallet;
  // A forgotten player's name comes back with another number.
  return terms == first.terms && order.side == first.lines.front().billing.side &&
         order.vendor == first.vendor &&
         (order.vendor != 0 || state.compiled().resolve(order.market) == first.market) &&
         (order.player == first.player || !state.players.view(first.player).known);
}

Receipt receipt_of(const State& state, const LoggedOrder& order, bool duplicate) {
  Receipt receipt{0, order.event, duplicate};
  for (const LoggedLine& line : order.lines) {
    add_to_bill(receipt.bill, line.total, currency_of(state, order, line), line.extras.costs,
                line.quantity / line.billing.bundle);
  }
  if (!order.lines.empty()) receipt.total = receipt.bill.totals[0].amount;
  return receipt;
}

[[gnu::cold, gnu::noinline]] Result<Receipt> answer_again(const State& state, const Order& order,
                                                          std::string_view record) {
  const LoggedOrder first = state.orders.read(record);
  if (is_retry(state, order, first)) return receipt_of(state, first, true);
  return failure(Code::id_conflict, "the id ", order.id, " was used for another order, event ", first.event);
}

/// Shares the host's total among the lines, in proportion to ducat's.
void share_out(Money paid, std::span<PricedLine> lines) {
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

[[gnu::noinline]] void activate(State& state, PlayerId id, PlayerRecord& player) {
  change_player(state, id, player, [&] { player.last_active.set(state.now.get()); });
}

class Trade {
 public:
  /// `side` and `wanted` are the order's, given apart so that the compiler can know them.
  Trade(State& state, const Order& order, Side side, std::span<const OrderLine> wanted)
      : state_(state),
        compiled_(state.compiled()),
        order_(order),
        side_(side),
        wanted_(wanted),
        market_(compiled_.resolve(order.market, order.vendor)),
        now_(state.now.get()),
        event_(state.last_event + 1),
        holder_(state.players.holder_of(order.player)),
        is_watched_(side == Side::buy && state.players.links(holder_).sold_until > now_),
        logged_(order.id.empty() && !is_watched_ ? nullptr : &state.logged) {
    if (state.priced.size() < wanted.size()) state.priced.resize(wanted.size());
    lines_ = {state.priced.data(), wanted.size()};
    prefetch(wanted[0].item);
    if (logged_ == nullptr) return;
    logged_->key = order.id.empty() ? OrderKey{Hash::of(event_), Hash::of(-event_)} : order_key(order.id);
    state.orders.prefetch(logged_->key);
    logged_->lines.resize(wanted.size());
  }

  Result<Quote> price(bool settled, bool marked = false) {
    marked_ = marked;
    return price_order(state_, order_, side_, wanted_,
                       {settled, lines_.data(), logged_ != nullptr ? logged_->lines.data() : nullptr,
                        state_.restoring, marked});
  }
  std::span<PricedLine> lines() const { return lines_; }
  /// The record of an earlier order with this id, if there is one.
  std::string_view earlier() const {
    return !order_.id.empty() && compiled_.resolve(order_.market) != 0
               ? state_.orders.find(logged_->key, now_)
               : std::string_view();
  }

  Receipt commit(std::int64_t contents = 0) {
    Money total = 0;
    Receipt receipt{0, event_};
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      total += lines_[i].total;
      add_to_bill(receipt.bill, lines_[i], wanted_[i].quantity);
    }
    receipt.total = receipt.bill.totals[0].amount;
    PlayerRecord& player = state_.players.record(order_.player);
    state_.checkpointer.touch(order_.player, player);
    const double influence =
        side_ == Side::buy && player.group.get() != 0 ? compiled_.market(market_)->influence_per_coin : 0;
    const bool may_move = !player.known || compiled_.census.activity_may_move(player);
    const bool is_shared = may_move || lines_.size() > 1 || lines_[0].plan->is_shared || influence > 0;
    {
      const Version::Change change(is_shared ? state_.version : state_.stripes[lines_[0].listing->stripe()]);
      for (std::size_t i = 0; i < lines_.size(); ++i) move_line(i, player);
      if (may_move) {
        activate(state_, order_.player, player);
      } else {
        player.last_active.set(now_);
      }
      if (influence > 0 && total > 0)
        add_influence(state_, market_, player.group.get(), influence * static_cast<double>(total), event_);
    }
    if (state_.journaling()) journal(player.last_event);
    if (!state_.restoring) count();
    if (logged_ != nullptr) remember(contents, influence > 0 ? player.group.get() : 0, influence);
    player.last_event = state_.last_event = event_;
    state_.trail = Hash::of(state_.trail + static_cast<std::uint64_t>(total));
    return receipt;
  }

 private:
  /// What is far from the CPU is asked for at once, so that the waits overlap.
  void prefetch(ItemId item) const {
    const MarketView& view = compiled_.view(market_);
    compiled_.prefetch_listing(view, order_.vendor, side_, item);
    for (const SharedCounters::Column column : view.traded_columns[index_of(side_)])
      column->get()->prefetch(item);
    view.guard.prefetch(Side::buy, item);
    view.guard.prefetch(Side::sell, item);
    state_.players.prefetch(order_.player);
    view.guard.prefetch_ledger(side_, item);
  }

  void move_line(std::size_t index, const PlayerRecord& player) {
    const OrderLine& line = wanted_[index];
    const PricedLine& priced = lines_[index];
    const Plan& plan = *priced.plan;
    const Subject subject{now_,
                          &player,
                          line.item,
                          priced.listing->family,
                          market_,
                          side_,
                          &state_.players.view(holder_),
                          priced.scale};
    if (logged_ != nullptr) logged_->lines[index].movements.clear();
    for (const CounterRef& ref : plan.moved) {
      const double step = compiled_.step(*ref.rule, subject);
      if (step == 0) continue;
      move(ref, subject, step, index);
      if (ref.rule->spills() && !ref.global) [[unlikely]]
        spill(*this, ref, subject, step, index);
    }
    for (Rule* const governor : plan.governors) governor->traded(side_, priced.total, now_);
    if (priced.stock_key != 0) move_stock(state_, order_.vendor, priced.stock_key, side_, line.quantity);
    if (order_.terms.bound || priced.pinned || !plan.guard.is_on()) return;
    double amount = priced.billing.quality;
    if (marked_) amount = infinity;
    const GuardTerms terms = marked_ ? plan.guard.in_format_1() : plan.guard;
    compiled_.guard.record(side_, {terms.ledger(market_), TaggedItem::of(line.item, priced.terms->currency)},
                           priced.lots, {0, amount, terms.end_of_lot(side_, now_), event_}, now_);
  }

  void move(const CounterRef& ref, const Subject& subject, double step, std::size_t index) {
    const CounterRule& rule = *ref.rule;
    const auto units = static_cast<double>(wanted_[index].quantity);
    const double by = (rule.counts_coins() ? static_cast<double>(lines_[index].total) : units) * step;
    const auto moved = [&](Cell cell) {
      const double before = rule.level(cell);
      const double after = rule.clamp_level(before + by);
      if (logged_ != nullptr) {
        logged_->lines[index].movements.push_back(
            {CounterKey::of(rule.identity().lineage, ref.address(subject)), step,
             after == before + by ? by : after - before, !rule.weighs() && subject.market == market_,
             side_ == Side::sell && rule.drains() ? std::optional(before) : std::nullopt});
      }
      return rule.cell_at(after);
    };
    if (ref.per_player) {
      const std::uint64_t key = ref.key(subject);
      if (!ref.per_account || holder_ == order_.player)
        return state_.players.set_counter(order_.player, key, moved(subject.player->counter(key)));
      // The player keeps their share, to take along to another account.
      state_.players.set_counter(order_.player, key, rule.cell_plus(subject.player->counter(key), by));
      state_.checkpointer.touch(holder_, state_.players.record(holder_));
      return state_.players.set_counter(holder_, key, moved(subject.account->counter(key)));
    }
    SharedCell& cell = compiled_.counters->change(
        {ref.global ? 0 : subject.market, ref.column, ref.index(subject.item, subject.family)});
    if (rule.is_tally())
      static_cast<SalesTally*>(ref.rule)->moving(ref.address(subject), cell.get(),
                                                 state_.pending.quota_periods);
    cell.set(moved(cell.get()));
  }

  /// It takes a copy, so that the trade can stay in registers.
  [[gnu::noinline]] static void spill(Trade trade, const CounterRef& ref, Subject subject, double step,
                                      std::size_t index) {
    const std::uint32_t place = trade.compiled_.rules.by_edition(ref.rule->identity().edition)->place;
    for (const CounterRule::Spill& reach : ref.rule->spill_from(trade.market_)) {
      subject.market = reach.market;
      if (trade.compiled_.acts_in(place, reach.market)) trade.move(ref, subject, step * reach.share, index);
    }
  }

  void journal(EventNumber previous) {
    Batch& batch = state_.pending;
    const bool has_terms = !order_.id.empty() || order_.vendor != 0 || order_.terms != OrderTerms{};
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const OrderLine& line = wanted_[i];
      std::int32_t details = -1;
      if (has_terms || line.quality != 1 || line.base_price) {
        details = static_cast<std::int32_t>(batch.details.size());
        TradeDetails& more = batch.details.emplace_back();
        more.terms = order_.terms;
        more.quality = line.quality;
        more.vendor = order_.vendor;
        more.listing = line.listing;
        more.currency = lines_[i].terms->currency;
        more.base_price = line.base_price;
        list_costs(i, line.quantity / lines_[i].billing.bundle, more.costs);
        batch.set_id(more, order_.id);
      }
      batch.trades.push_back({event_, now_, previous, lines_[i].total, lines_[i].mark, order_.player,
                              line.item, market_, static_cast<std::int32_t>(line.quantity), details,
                              static_cast<std::uint16_t>(i), side_});
    }
    // The store's thread has had that memory since the last trade that was written there.
    constexpr std::size_t ahead = 4;
    if (batch.trades.size() + ahead < batch.trades.capacity()) prefetch_line(&batch.trades.back() + ahead);
  }

  void list_costs(std::size_t index, std::int64_t bundles, std::vector<Amount>& costs) const {
    costs.clear();
    if (side_ == Side::sell) return;
    for (const Cost& cost : lines_[index].terms->costs) costs.push_back({cost.name, cost.amount * bundles});
  }

  void count() {
    constexpr std::size_t most_at_bound = 64;
    Activity& activity = state_.activity;
    ++activity.orders;
    std::vector<ItemId>& items = activity.at_bound;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const PricedLine& line = lines_[i];
      if (side_ == Side::buy) {
        for (const Cost& cost : line.terms->costs)
          count_cost(state_, cost.name, -cost.amount * (wanted_[i].quantity / line.billing.bundle));
      }
      Activity::Flow& flow = activity.flows[state_.flow_of_currency[line.plan->currency]];
      (side_ == Side::buy ? flow.taken : flow.paid) += static_cast<double>(line.total);
      state_.flows.add(now_, state_.ledger_currencies[line.plan->currency], 0,
                       side_ == Side::buy ? -line.total : line.total);
      activity.guarded_lines += line.guarded ? 1 : 0;
      if (line.at_bound && items.size() < most_at_bound &&
          std::find(items.begin(), items.end(), line.listing->item) == items.end())
        items.push_back(line.listing->item);
    }
  }

  void remember(std::int64_t contents, GroupId group, double influence_per_coin) {
    LoggedOrder& order = *logged_;
    order.at = now_;
    order.expires = now_ + compiled_.config->settings.id_lifetime;
    order.event = event_;
    order.player = order_.player;
    order.market = market_;
    order.vendor = order_.vendor;
    order.holder = side_ == Side::sell ? holder_ : order_.player;
    order.previous_buy = is_watched_ ? state_.players.links(holder_).last_buy : 0;
    order.terms = order_.terms;
    order.contents = contents;
    order.group = group;
    order.influence_per_coin = influence_per_coin;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      LoggedLine& line = order.lines[i];
      line.item = wanted_[i].item;
      line.family = lines_[i].listing->family;
      line.quantity = wanted_[i].quantity;
      line.total = lines_[i].total;
      line.billing = lines_[i].billing;
      LineExtras& extras = line.extras;
      extras.listing = wanted_[i].listing;
      extras.currency = lines_[i].terms->currency;
      extras.base_price = wanted_[i].base_price.value_or(0);
      extras.quality = wanted_[i].quality;
      extras.pinned = lines_[i].pinned;
      extras.moved_stock = lines_[i].stock_key != 0;
      list_costs(i, 1, extras.costs);
    }
    const LogPosition position = state_.orders.add(order);
    ++state_.orders_since_tick;
    const bool has_moved = std::ranges::any_of(order.lines, [](const LoggedLine& line) {
      return !line.movements.empty() || line.extras.moved_stock;
    });
    if (side_ == Side::buy ? !is_watched_ : !has_moved || marked_) return;
    state_.checkpointer.touch(holder_, state_.players.record(holder_));
    PlayerLinks& links = state_.players.change_links(holder_);
    if (side_ == Side::buy) links.last_buy = position + 1;
    if (side_ == Side::sell) links.sold_until = std::max(links.sold_until, order.expires);
  }

  State& state_;
  CompiledConfig& compiled_;
  const Order& order_;
  Side side_;
  std::span<const OrderLine> wanted_;
  MarketId market_;
  Time now_;
  EventNumber event_;
  PlayerId holder_;
  bool is_watched_;      ///< a buy that may stand in the way of a buy-back
  LoggedOrder* logged_;  ///< null for any other without an id
  std::span<PricedLine> lines_;
  bool marked_ = false;  ///< it is of format 1
};

Result<Receipt> carry_out(State& state, const Order& order, Side side, std::span<const OrderLine> lines) {
  Trade trade(state, order, side, lines);
  const Result<Quote> quote = trade.price(order.terms.paid.has_value());
  if (const std::string_view record = trade.earlier(); !record.empty())
    return answer_again(state, order, record);
  if (!state.players.view(order.player).known) {
    if (Result<void> checked = check_id(state, Kind::player, order.player); !checked) return checked.error();
  }
  if (!quote) return quote.error();
  if (order.terms.paid) share_out(*order.terms.paid, trade.lines());
  return trade.commit();
}

/// With the side and the number of lines known to the compiler, most branches and calls go.
template <Side side>
[[gnu::flatten, gnu::noinline]] Result<Receipt> carry_out_line(State& state, const Order& order) {
  return carry_out(state, order, side, order.lines.first(1));
}

}  // namespace

Result<Receipt> Engine::trade(const Order& order) {
  if (Result<void> checked = check_arguments(order); !checked) return checked.error();
  if (order.lines.size() > 1) return carry_out(*state_, order, order.side, order.lines);
  return order.side == Side::buy ? carry_out_line<Side::buy>(*state_, order)
                                 : carry_out_line<Side::sell>(*state_, order);
}

Result<void> restore_order(State& state, const Order& order, StoredOrder& stored) {
  if (Result<void> checked = check_arguments(order); !checked) return checked;
  Trade trade(state, order, order.side, order.lines);
  const bool marked = state.last_event < state.last_of_format_1;
  if (Result<Quote> quote = trade.price(true, marked); !quote) return quote.error();
  for (std::size_t i = 0; i < stored.rows.size(); ++i) {
    PricedLine& line = trade.lines()[i];
    stored.repriced |= !order.terms.paid && line.total != stored.rows[i].total;
    line.total = stored.rows[i].total;
    if (marked) line.lots.leave_one_lot(stored.rows[i].mark, 1);
  }
  trade.commit(stored.contents);
  return {};
}

Result<Receipt> Engine::receipt(std::string_view id) const {
  const std::string_view record = state_->orders.find(order_key(id), now());
  if (record.empty()) return refusal(Code::unknown_order, "no accepted order has the id ", id);
  return receipt_of(*state_, state_->orders.read(record), false);
}

bool Engine::knows_order(std::string_view id) const {
  return !state_->orders.find(order_key(id), now()).empty();
}

}  // namespace ducat::model
