// Undoing an order, or its last units: a refund, or a player's buy-back of a sale.
#include <algorithm>
#include <unordered_set>

#include "model/base/hash.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/orders.hpp"

namespace ducat::model {
namespace {

/// A line's units from `kept` up to `had`.
struct Part {
  const LoggedLine& line;
  std::int64_t kept;
  std::int64_t had;

  std::int64_t units() const { return had - kept; }
  Money total() const { return line.cost_of_first(had) - line.cost_of_first(kept); }
  /// That it completes.
  std::int64_t bundles() const {
    return (line.quantity - kept) / line.billing.bundle - (line.quantity - had) / line.billing.bundle;
  }
};

class Reversal {
 public:
  /// Of the order's last `wanted` units, of which the last `before` have been undone.
  Reversal(State& state, const LoggedOrder& order, std::int64_t before, std::int64_t wanted)
      : state_(state), compiled_(state.compiled()), order_(order), now_(state.now.get()) {
    std::int64_t after = 0;  // units in later lines
    for (const LoggedLine& line : order.lines) after += line.quantity;
    for (const LoggedLine& line : order.lines) {
      after -= line.quantity;
      const auto left = [&](std::int64_t undone) {
        return line.quantity - std::clamp<std::int64_t>(undone - after, 0, line.quantity);
      };
      parts_.push_back({line, left(wanted), left(before)});
    }
  }

  Receipt receipt() const {
    Receipt made;
    for (const Part& part : parts_)
      add_to_bill(made.bill, part.total(), currency_of(part.line), part.line.extras.costs, part.bundles());
    made.total = made.bill.totals[0].amount;
    return made;
  }

  Result<void> check_buy_back(std::optional<Money> wallet) const {
    const Receipt due = receipt();
    if (wallet && due.bill.totals.size() > 1)
      return refusal(Code::mixed_currency, "that sale was in several currencies, so it takes no wallet");
    std::unordered_map<std::uint64_t, double> taken;
    for (const Part& part : parts_) {
      if (part.units() == 0) continue;
      const std::string_view item = state_.names[Kind::item].name(part.line.item);
      const Controls* const controls = state_.controls.get();
      if (controls != nullptr &&
          controls->frozen(part.line.item, compiled_.family_of(part.line.item), order_.market))
        return refusal(Code::frozen, "trading in ", item, " is frozen");
      if (!still_has(part, taken))
        return refusal(Code::limit_reached, "the shop no longer has those units of ", item);
    }
    if (seller_has_bought())
      return refusal(Code::price_changed,
                     "the seller's account has since bought at prices that the sale moved");
    if (!is_past(Side::buy, due.total, wallet)) return {};
    return refusal(Code::cannot_afford, "the total is ", due.total, ", and the wallet has ",
                   wallet.value_or(0));
  }

  /// Returns the rows, which lack what they have in common.
  std::vector<EventRow> carry_out(EventType type) {
    std::vector<EventRow> rows;
    Money total = 0;
    // It reads as a quote does, which would wait for ever within a change.
    for (const Part& part : parts_) {
      if (part.units() != 0) count(part);
    }
    const Version::Change change(state_.version);
    // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile libstdc++'s views
    for (auto part = parts_.rbegin(); part != parts_.rend(); ++part) {
      if (part->units() == 0) continue;
      const LoggedLine& line = part->line;
      for (const Movement& movement : line.movements) take_back(*part, movement, type);
      return_stock(*part);
      if (type == EventType::buy_back) restore_lots(*part);
      total += part->total();
      rows.push_back({.type = type,
                      .action = line.billing.side == Side::buy ? Action::buy : Action::sell,
                      .player = order_.player,
                      .market = order_.market,
                      .item = line.item,
                      .value = static_cast<double>(part->units()),
                      .amount = part->total(),
                      .vendor = order_.vendor,
                      .listing = line.extras.listing,
                      .currency = line.extras.currency});
    }
    if (order_.group != 0 && total > 0) {
      add_influence(state_, order_.market, order_.group,
                    -order_.influence_per_coin * static_cast<double>(total), state_.last_event + 1);
    }
    state_.trail = Hash::of(state_.trail, total);
    std::reverse(rows.begin(), rows.end());
    return rows;
  }

 private:
  std::string_view currency_of(const LoggedLine& line) const {
    return model::currency_of(state_, order_, line);
  }

  /// Null if nothing of the movement is left.
  const RuleSet::Counter* counter_of(const Movement& movement) const {
    if (state_.orders.resets.since(order_.event, order_.player, movement.key)) return nullptr;
    return compiled_.rules.by_lineage(CounterKey::edition(movement.key));
  }
  /// A buy-back takes only what the counter still owes to the sale. Any more would move prices for free.
  double amount_of(const Part& part, const Movement& movement, const CounterRule& rule,
                   EventType type) const {
    const double with = movement.by_first(static_cast<double>(part.had));
    const double without = movement.by_first(static_cast<double>(part.kept));
    if (type == EventType::buy_back && movement.from) {
      return rule.left_alone(*movement.from + with, order_.at, now_) -
             rule.left_alone(*movement.from + without, order_.at, now_);
    }
    return rule.still_counted(rule.counts_coins() ? static_cast<double>(part.total()) : with - without,
                              order_.at, now_);
  }

  void take_back(const Part& part, const Movement& movement, EventType type) {
    const RuleSet::Counter* const counter = counter_of(movement);
    if (counter == nullptr) return;
    const CounterRule& rule = *counter->rule;
    const double amount = amount_of(part, movement, rule, type);
    if (amount == 0) return;
    const CounterAddress address = CounterKey::address(movement.key);
    if (!rule.def().per_player) {
      SharedCell& cell = compiled_.counters->change(CompiledConfig::place_of(*counter, address));
      return cell.set(rule.cell_plus(cell.get(), -amount));
    }
    if (!state_.players.view(order_.player).known) return;
    const std::uint64_t key = CounterKey::of(rule.identity().edition, address);
    const PlayerId holder = state_.players.holder_of(order_.player);
    add_to_own_counter(state_, order_.player, rule, key, -amount);
    if (rule.def().per_account && holder != order_.player)
      add_to_own_counter(state_, holder, rule, key, -amount);
  }

  /// 0 if the line moved none, or the file no longer has it.
  Id stock_key(const LoggedLine& line) const {
    const Vendors& vendors = *compiled_.vendors;
    const VendorView& vendor = vendors.view(order_.vendor);
    if (!line.extras.moved_stock) return 0;
    const VendorRow* const row = vendors.find(vendor, line.billing.side, line.item, line.extras.listing);
    if (line.billing.side == Side::buy && row != nullptr && vendors.class_of(*row).has_stock)
      return row->stock_key();
    return vendors.resale_key(vendor, row, line.item);
  }

  void return_stock(const Part& part) {
    if (const Id key = stock_key(part.line))
      move_stock(state_, order_.vendor, key, part.line.billing.side, -part.units());
  }

  /// Otherwise a buy-back would make a second copy of what another player has bought. `taken` has what
  /// earlier lines need, by Movement::key or the key of a vendor's stock.
  bool still_has(const Part& part, std::unordered_map<std::uint64_t, double>& taken) const {
    const auto units = static_cast<double>(part.units());
    const Id key = stock_key(part.line);
    if (key != 0 &&
        static_cast<double>(compiled_.stock(order_.vendor, key, ListingTerms::defaults(), now_).resold) <
            (taken[key] += units))
      return false;
    return std::ranges::none_of(part.line.movements, [&](const Movement& movement) {
      const RuleSet::Counter* const counter = counter_of(movement);
      if (counter == nullptr || counter->rule->def().type != RuleType::stock ||
          counter->rule->def().per_player)
        return false;
      const Cell cell =
          compiled_.cell_at(CompiledConfig::place_of(*counter, CounterKey::address(movement.key)));
      return counter->rule->level(cell) <
             (taken[movement.key] += amount_of(part, movement, *counter->rule, EventType::refund));
    });
  }

  /// Under a counter or a stock that the sale moved. Where that cannot be told, it is taken that they have.
  bool seller_has_bought() const {
    constexpr std::size_t most_buys = 1000;
    std::unordered_set<std::uint64_t> moved;
    for (const LoggedLine& line : order_.lines) {
      for (const Movement& movement : line.movements) moved.insert(movement.key);
      if (line.extras.moved_stock) moved.insert(line.item);
    }
    if (moved.empty()) return false;
    const PlayerLinks& links = state_.players.links(order_.holder);
    if (state_.players.holder_of(order_.player) != order_.holder || links.sold_until < order_.expires ||
        links.joined_after > order_.event || order_.contents != 0)
      return true;
    std::uint64_t place = links.last_buy;
    for (std::size_t buys = 0; place != 0; ++buys) {
      const std::optional<LoggedOrder> buy = state_.orders.read_at(place - 1);
      if (!buy || buy->event < order_.event) return false;
      const auto is_under = [&](const LoggedLine& line) { return is_priced_by(moved, *buy, line); };
      if (buys == most_buys || std::ranges::any_of(buy->lines, is_under)) return true;
      place = buy->previous_buy;
    }
    return false;
  }

  bool is_priced_by(const std::unordered_set<std::uint64_t>& keys, const LoggedOrder& buy,
                    const LoggedLine& line) const {
    if (compiled_.item(line.item) == nullptr || compiled_.market(buy.market) == nullptr) return true;
    if (line.extras.moved_stock && buy.vendor == order_.vendor && keys.contains(line.item)) return true;
    const Subject subject{now_, nullptr, line.item, line.family, buy.market, Side::buy};
    return std::ranges::any_of(compiled_.counters_of(buy.market, line.item), [&](const CounterRef& ref) {
      const CounterRule& rule = *ref.rule;
      return (rule.prices(Side::buy) || rule.limits(Side::buy) || rule.moves(Side::buy)) &&
             keys.contains(CounterKey::of(rule.identity().lineage, ref.address(subject)));
    });
  }

  void restore_lots(const Part& part) {
    const LoggedLine& line = part.line;
    const GuardTerms terms = compiled_.lot_terms(line.item).value_or(LotTerms{}).guard;
    if (line.extras.pinned || !terms.is_on() ||
        currency_of(line) != compiled_.currency_name(line.item, line.extras.currency))
      return;
    const GuardPlace at{terms.ledger(order_.market), TaggedItem::of(line.item, line.extras.currency)};
    const auto amount = [&](std::int64_t units) { return static_cast<double>(units) * line.billing.quality; };
    // If it is not known which units used them, the last did, which gives back no fewer.
    double start = 0;
    if (line.extras.used_lots_last) start = amount(line.quantity);
    for (const UsedLot& lot : line.extras.lots) start -= line.extras.used_lots_last ? lot.amount : 0;
    for (const UsedLot& lot : line.extras.lots) {
      const double share =
          math::at_most(start + lot.amount, amount(part.had)) - math::at_least(start, amount(part.kept));
      if (share > lot.amount * 1e-12)
        compiled_.guard.give_back(at, {lot.price, share, lot.ends, lot.event}, now_);
      start += lot.amount;
    }
    Walk prices;
    for (const Run& run : line.runs) {
      for (const double unit : {0.0, run.count - 1}) {
        prices.lowest = math::at_most(prices.lowest, run.constant + run.part_at(unit));
        prices.highest = math::at_least(prices.highest, run.constant + run.part_at(unit));
      }
    }
    compiled_.guard.withdraw(at, prices, amount(part.units()), terms.end_of_lot(Side::sell, order_.at), now_);
  }

  /// Null if it is no longer traded there.
  const Plan* plan_of(const LoggedLine& line) const {
    PriceInputs inputs;
    Lots lots(opposite(line.billing.side));
    read_unit(state_, line.billing.side, line.item,
              {.market = order_.market,
               .modifier = compiled_.min_modifier,
               .vendor = order_.vendor,
               .listing = line.extras.listing},
              inputs, lots);
    return inputs.at.plan;
  }

  /// Money that goes back is a flow the other way, so that both totals only ever grow.
  void count(const Part& part) {
    const Side side = part.line.billing.side;
    if (const Plan* const plan = plan_of(part.line)) {
      for (Rule* const governor : plan->governors) governor->traded(side, -part.total(), order_.at);
    }
    if (state_.restoring) return;
    state_.flows.add(now_, state_.flows.number_of(currency_of(part.line)), 0,
                     side == Side::buy ? part.total() : -part.total());
    for (const Amount& cost : part.line.extras.costs)
      count_cost(state_, cost.name, cost.amount * part.bundles());
    for (Activity::Flow& flow : state_.activity.flows) {
      if (flow.currency == currency_of(part.line))
        (part.line.billing.side == Side::buy ? flow.paid : flow.taken) += static_cast<double>(part.total());
    }
  }

  State& state_;
  CompiledConfig& compiled_;
  const LoggedOrder& order_;
  Time now_;
  std::vector<Part> parts_;
};

Result<Receipt> reverse(State& state, EventType type, std::string_view id, std::optional<std::int64_t> units,
                        std::optional<Money> wallet, const Reason& reason) {
  if (Result<void> checked = check_reason(reason); !checked) return checked.error();
  const std::string_view record = state.orders.find(order_key(id), state.now.get());
  if (record.empty() || OrderCodec::expiry_of(record) <= state.now.get())
    return refusal(Code::unknown_order, "no order has the id ", id, ", or it has expired");
  LoggedOrder order = state.orders.read(record);
  if (order.lines.empty())
    return refusal(Code::unknown_order, "the id ", id, " is that of another event than an order");
  const bool buys_back = type == EventType::buy_back;
  if (buys_back && order.lines.front().billing.side == Side::buy)
    return refusal(Code::unknown_order, "the order ", id, " is a buy, and only a sale can be bought back");
  std::int64_t all = 0;
  for (const LoggedLine& line : order.lines) all += line.quantity;
  const std::int64_t wanted = units.value_or(all);
  if (wanted < 1 || wanted > all) {
    return refusal(Code::bad_quantity, buys_back ? "a buy-back of " : "a refund of ", id, " can be of 1 to ",
                   all, " units, not ", wanted);
  }
  if (wanted <= order.refunded_units) {
    Receipt again = Reversal(state, order, order.refunded_before, order.refunded_units).receipt();
    // Format 1 kept only the total.
    if (again.bill.totals.size() == 1) again.total = again.bill.totals.begin()->amount = order.refund_total;
    again.event = order.refund_event;
    again.duplicate = true;
    return again;
  }

  Reversal reversal(state, order, order.refunded_units, wanted);
  if (buys_back && !state.restoring) {
    if (Result<void> checked = reversal.check_buy_back(wallet); !checked) return checked.error();
  }
  Receipt receipt = reversal.receipt();
  std::vector<EventRow> rows = reversal.carry_out(type);
  for (EventRow& row : rows) {
    row.subject = static_cast<Id>(wanted);
    row.order_id = state.players.view(order.player).known ? std::string(id) : stand_in_for(order.key);
  }
  rows.front().reason = share_reason(reason);
  order.refunded_before = std::exchange(order.refunded_units, wanted);
  order.refund_total = receipt.total;
  order.refund_event = receipt.event = append_event(state, rows).event;
  if (buys_back) state.players.change_links(order.holder).bought_back = receipt.event;
  state.orders.add(order);
  ++state.orders_since_tick;
  return receipt;
}

}  // namespace

Result<Receipt> Engine::refund(std::string_view id, std::optional<std::int64_t> units, const Reason& reason) {
  return reverse(*state_, EventType::refund, id, units, {}, reason);
}

Result<Receipt> Engine::buy_back(std::string_view id, std::optional<std::int64_t> units,
                                 std::optional<Money> wallet, const Reason& reason) {
  return reverse(*state_, EventType::buy_back, id, units, wallet, reason);
}

}  // namespace ducat::model
