// Events other than orders, refunds and configs.
#include <algorithm>
#include <cmath>

#include "model/engine/events.hpp"

#include "model/base/hash.hpp"
#include "model/base/text.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/money.hpp"
#include "model/engine/stat_changes.hpp"

namespace ducat::model {
namespace {

Result<void> check_population(const CompiledConfig& compiled, std::string_view name, double count) {
  const SegmentDef* const segment = find_named(compiled.config->segments, name);
  if (segment == nullptr) return failure(Code::bad_argument, "the economy has no segment named ", name);
  if (!segment->reported)
    return failure(Code::bad_argument, "the segment ", name, " does not have reported = true");
  if (count >= 0 && count <= limits::count && count == std::floor(count)) return {};
  return failure(Code::bad_argument, "a population must be a whole number from 0 to ", limits::count,
                 ", not ", count);
}

Result<void> check_quota(const CompiledConfig& compiled, std::string_view name, double quota) {
  const Rule* const rule = compiled.rule(name);
  if (rule == nullptr) return failure(Code::bad_argument, "the economy has no rule named ", name);
  if (rule->def().type != RuleType::quota) {
    return failure(Code::bad_argument, name, " is a ", name_of(rule->def().type), " rule, and has no quota");
  }
  if (quota >= 0 && quota <= limits::count) return {};
  return failure(Code::bad_argument, "a quota must be from 0 to ", limits::count, ", not ", quota);
}

Result<void> check_points(double points, const char* what = "points") {
  if (std::abs(points) <= limits::stat) return {};
  return failure(Code::bad_argument, what, " must be within -", limits::stat, " to ", limits::stat, ", not ",
                 points);
}

Result<void> check_import(const Command& command) {
  if (command.last_seen && (*command.last_seen < limits::earliest || *command.last_seen > limits::latest))
    return failure(Code::bad_argument, "last_seen must lie within the years 1 to 9999");
  for (const NamedStat& stat : command.stats) {
    if (stat.name.starts_with("missions.") && stat.value < 0)
      return failure(Code::bad_argument, stat.name, " must be a number of completions, not ", stat.value);
  }
  return {};
}

Result<const VendorRow*> find_stock(const CompiledConfig& compiled, VendorId vendor, ItemId item, Id listing,
                                    double units) {
  const Vendors& vendors = *compiled.vendors;
  if (vendors.view(vendor).market == 0)
    return refusal(Code::unknown_vendor, "that vendor is not in the economy");
  if (compiled.item(item) == nullptr) return refusal(Code::unknown_item, "that item is not in the economy");
  const VendorRow* const row = vendors.find(vendors.view(vendor), Side::buy, item, listing);
  if (row == nullptr || !vendors.class_of(*row).has_stock) {
    return failure(Code::not_traded, vendors.def(vendor).name, " has no such listing of ",
                   compiled.item(item)->name, " with a stock");
  }
  const std::int64_t most = vendors.class_of(*row).terms().stock.value_or(0);
  if (units >= 0 && units <= static_cast<double>(most) && units == std::floor(units)) return row;
  return failure(Code::bad_quantity, "the stock of ", compiled.item(item)->name,
                 " must be a whole number from 0 to ", most, ", not ", units);
}

/// Each method checks its event, and carries it out unless it would change nothing.
class EventHandler {
 public:
  EventHandler(State& state, std::span<EventRow> rows)
      : state_(state),
        compiled_(state.compiled()),
        rows_(rows),
        row_(rows.front()),
        before_(state.players.view(row_.player)),
        now_(state.now.get()) {}

  Result<Receipt> set_online(bool online) {
    if (before_.online.get() == online) return Receipt{};
    return on_player([&](PlayerRecord& player) {
      player.played.set(player.played_at(now_) - (online ? now_ : 0));
      player.online.set(online);
      player.last_active.set(now_);
    });
  }

  Result<Receipt> join() {
    if (row_.subject != 0) {
      if (Result<void> checked = check_id(state_, Kind::group, row_.subject); !checked)
        return checked.error();
    }
    if (before_.known && before_.group.get() == row_.subject) return Receipt{};
    return on_player([&](PlayerRecord& player) { player.group.set(row_.subject); });
  }

  Result<Receipt> forget() {
    Receipt receipt;
    if (before_.known) {
      receipt = append_event(state_, rows_);
      const Version::Change change(state_.version);
      compiled_.census.withdraw(before_);
      count_forgotten_wallets(state_, before_);
      state_.players.clear(state_.players.record(row_.player));
      state_.players.unlink(row_.player);
      republish(state_);
    }
    state_.names[Kind::player].erase(row_.player);
    return receipt;
  }

  Result<Receipt> complete() {
    if (Result<void> checked = check_id(state_, Kind::mission, row_.subject); !checked)
      return checked.error();
    const StatId stat = state_.names[Kind::stat].intern(
        text(mission_stat_prefix, state_.names[Kind::mission].name(row_.subject)));
    StatChanges changes(state_, before_);
    if (Result<void> added = changes.add(stat, Action::add, 1); !added) return added.error();
    if (Result<void> finished = changes.finish(); !finished) return finished.error();
    return on_player([&](PlayerRecord& player) {
      journal_name(state_, Kind::stat, stat);
      changes.apply(player);
      player.last_active.set(now_);
      count_completions(row_.subject, 1);
    });
  }

  Result<Receipt> change_stats() {
    StatChanges changes(state_, before_);
    Time seen = before_.last_active.get();
    for (const EventRow& row : rows_) {
      if (row.action == Action::seen) seen = std::max(seen, std::clamp(row.amount, limits::earliest, now_));
      if (row.action != Action::set && row.action != Action::add) continue;
      if (Result<void> added = changes.add(row.subject, row.action, row.value); !added) return added.error();
    }
    if (Result<void> finished = changes.finish(); !finished) return finished.error();
    if (before_.known && !changes.any() && seen == before_.last_active.get()) return Receipt{};
    return on_player([&](PlayerRecord& player) {
      if (row_.type == EventType::import) count_imported(changes.values(), player);
      count_first_wallets(state_, player, rows_, changes.values());
      changes.apply(player);
      player.last_active.set(seen);
    });
  }

  Result<Receipt> report_population() {
    const std::string_view segment = state_.names[Kind::segment].name(row_.subject);
    if (Result<void> checked = check_population(compiled_, segment, row_.value); !checked)
      return checked.error();
    const Version::Change change(state_.version);
    compiled_.census.report(segment, static_cast<std::int64_t>(row_.value));
    republish(state_);
    return append_event(state_, rows_);
  }

  Result<Receipt> set_quota() {
    const std::string_view name = state_.names[Kind::rule].name(row_.subject);
    if (Result<void> checked = check_quota(compiled_, name, row_.value); !checked) return checked.error();
    auto& rule = static_cast<QuotaRule&>(*compiled_.rule(name));
    const Version::Change change(state_.version);
    rule.set_quota(row_.value, now_);
    rule.publish(now_);
    return append_event(state_, rows_);
  }

  Result<Receipt> influence() {
    if (Result<void> checked = check_id(state_, Kind::group, row_.subject); !checked) return checked.error();
    if (Result<void> checked = check_points(row_.value); !checked) return checked.error();
    row_.market = compiled_.resolve(row_.market);
    if (row_.market == 0) return refusal(Code::unknown_market, "that market is not in the economy");
    const Version::Change change(state_.version);
    add_influence(state_, row_.market, row_.subject, row_.value, state_.last_event + 1);
    return append_event(state_, rows_);
  }

  Result<Receipt> make_known() {
    return on_player([](PlayerRecord& /*player*/) {});
  }

  Result<Receipt> flow() {
    if (Result<void> checked = check_id(state_, Kind::source, row_.subject); !checked) return checked.error();
    if (Result<void> added = add_flow(state_, row_.subject, row_.amount, row_.currency_name, row_.player);
        !added)
      return added.error();
    meet(row_.player);
    return append_event(state_, rows_);
  }

  Result<Receipt> player_trade() {
    if (compiled_.item(row_.item) == nullptr)
      return refusal(Code::unknown_item, "that item is not in the economy");
    if (row_.subject != 0 && !state_.players.view(row_.subject).known) {
      if (Result<void> checked = check_id(state_, Kind::player, row_.subject); !checked)
        return checked.error();
    }
    if (!(row_.value >= 1 && row_.value <= limits::count))
      return failure(Code::bad_quantity, "the quantity must be from 1 to ", limits::count, ", not ",
                     row_.value);
    if (row_.amount < 1 || row_.amount > limits::total)
      return failure(Code::bad_argument, "the total must be from 1 to ", limits::total, ", not ",
                     row_.amount);
    meet(row_.player);
    meet(row_.subject);
    const TradeBook::Trade trade{static_cast<float>(static_cast<double>(row_.amount) / row_.value),
                                 static_cast<float>(row_.value), state_.players.holder_of(row_.player),
                                 state_.players.holder_of(row_.subject),
                                 static_cast<std::int32_t>(hour_number(now_))};
    // An account's trade with itself says nothing.
    if (trade.buyer == 0 || trade.buyer != trade.seller) {
      const Version::Change change(state_.version);
      state_.player_prices.add(row_.item, trade, compiled_.basket);
      republish(state_);
    }
    return append_event(state_, rows_);
  }

  Result<Receipt> set_signal() {
    if (Result<void> checked = check_id(state_, Kind::signal, row_.subject); !checked) return checked.error();
    if (Result<void> checked = check_points(row_.value, "a signal's value"); !checked) return checked.error();
    if (row_.market != 0 && compiled_.market(row_.market) == nullptr)
      return refusal(Code::unknown_market, "that market is not in the economy");
    const auto [entry, is_new] = state_.society.signals.try_emplace({row_.subject, row_.market});
    if (!is_new && entry->second == row_.value) return Receipt{};
    const Version::Change change(state_.version);
    entry->second = row_.value;
    ++state_.society.signal_changes;
    republish(state_);
    return append_event(state_, rows_);
  }

  Result<Receipt> set_stock() {
    const Result<const VendorRow*> listed =
        find_stock(compiled_, row_.vendor, row_.item, row_.listing, row_.value);
    if (!listed) return listed.error();
    const ListingTerms& terms = compiled_.vendors->class_of(**listed).terms();
    Stock stock = compiled_.stock(row_.vendor, (*listed)->stock_key(), terms, now_);
    stock.set(terms, static_cast<std::int64_t>(row_.value), now_);
    stock.resold = 0;
    row_.market = compiled_.resolve(0, row_.vendor);
    const Version::Change change(state_.version);
    compiled_.stocks->change({row_.vendor, 0, (*listed)->stock_key()}).set(stock);
    return append_event(state_, rows_);
  }

  Result<Receipt> join_account() {
    if (Result<void> checked = check_id(state_, Kind::account, row_.subject); !checked)
      return checked.error();
    state_.holders.resize(std::max<std::size_t>(state_.holders.size(), row_.subject + 1));
    PlayerId& holder = state_.holders[row_.subject];
    if (holder == state_.players.holder_of(row_.player)) return Receipt{};
    if (holder == 0)
      holder = state_.restoring ? static_cast<PlayerId>(row_.amount) : state_.names[Kind::player].last() + 1;
    state_.names[Kind::player].reserve(holder);
    row_.amount = holder;
    return on_player([&](PlayerRecord& player) {
      state_.checkpointer.touch(holder, state_.players.record(holder));
      PlayerLinks& links = state_.players.change_links(holder);
      links.account = row_.subject;
      links.joined_after = std::max(links.joined_after, player.last_event);
      state_.players.change_links(row_.player).holder.set(holder);
      player.each_counter([&](std::uint64_t key, Cell cell) {
        const RuleSet::Counter* const counter = compiled_.rules.by_edition(CounterKey::edition(key));
        if (counter == nullptr || !counter->rule->def().per_account || counter->rule->spent(cell)) return;
        add_to_own_counter(state_, holder, *counter->rule, key,
                           counter->rule->level(cell) - counter->rule->level({}));
      });
    });
  }

 private:
  /// Makes a player known, if one is named.
  void meet(PlayerId id) {
    if (id == 0 || state_.players.view(id).known) return;
    const Version::Change changing(state_.version);
    change_player(state_, id, state_.players.record(id), [] {});
  }

  template <class Change>
  Receipt on_player(const Change& change) {
    PlayerRecord& player = state_.players.record(row_.player);
    {
      const Version::Change changing(state_.version);
      change_player(state_, row_.player, player, [&] { change(player); });
    }
    return append_event(state_, rows_);
  }

  void count_completions(Id mission, double count) {
    journal_name(state_, Kind::mission, mission);
    state_.society.completions[mission] += count;
    for (Rule* const rule : compiled_.watchers) rule->mission_completed(mission, count, now_);
  }

  void count_imported(std::span<const StatValue> values, const PlayerRecord& player) {
    for (const StatValue entry : values) {
      const std::string_view name = state_.names[Kind::stat].name(entry.stat);
      const double rise = entry.value - player.stat(entry.stat);
      if (rise <= 0 || !name.starts_with(mission_stat_prefix) || name == mission_stat_prefix) continue;
      count_completions(state_.names[Kind::mission].intern(name.substr(mission_stat_prefix.size())), rise);
    }
  }

  State& state_;
  CompiledConfig& compiled_;
  std::span<EventRow> rows_;
  EventRow& row_;
  const PlayerRecord& before_;
  Time now_;
};

/// Tells a retry from a conflict. It has no player's name, since that may change or be erased.
std::int64_t contents_of(const State& state, std::span<const EventRow> rows) {
  Hash hash;
  const std::optional<Kind> kind = subject_kind(rows.front().type);
  for (const EventRow& row : rows) {
    hash.add(std::string_view(name_of(row.type)), kind ? state.names[*kind].name(row.subject) : "",
             state.names[Kind::item].first_name(row.item), row.value, row.amount, row.currency_name);
  }
  return static_cast<std::int64_t>(hash.value() | 1);
}

Result<Receipt> handle(State& state, std::span<EventRow> rows) {
  const EventRow& row = rows.front();
  EventHandler event(state, rows);
  switch (row.type) {
    case EventType::login: return event.set_online(true);
    case EventType::logout: return event.set_online(false);
    case EventType::forget: return event.forget();
    case EventType::mission: return event.complete();
    case EventType::stats:
    case EventType::import: return event.change_stats();
    case EventType::join: return event.join();
    case EventType::population: return event.report_population();
    case EventType::quota: return event.set_quota();
    case EventType::influence: return event.influence();
    case EventType::flow: return event.flow();
    case EventType::player_trade: return event.player_trade();
    case EventType::signal: return event.set_signal();
    case EventType::stock: return event.set_stock();
    case EventType::account: return event.join_account();
    case EventType::rename: return event.make_known();
    case EventType::confirm_leap: return append_event(state, rows);
    default: break;
  }
  if (Result<void> steered = steer(state, rows); !steered) return steered.error();
  return append_event(state, rows);
}

}  // namespace

Result<void> check_values(const CompiledConfig& compiled, const Command& command) {
  switch (command.type) {
    case EventType::import: return check_import(command);
    case EventType::rename: return check_name(Kind::player, command.new_name);
    case EventType::population: return check_population(compiled, command.segment, command.value);
    case EventType::quota: return check_quota(compiled, command.rule, command.value);
    case EventType::influence:
    case EventType::confirm_leap: return check_points(command.value);
    default: return {};
  }
}

Result<Receipt> Engine::record(std::span<EventRow> rows) {
  State& state = *state_;
  if (rows.empty()) return failure(Code::bad_argument, "an event needs a row");
  const EventRow& row = rows.front();
  if (row.reason) {
    if (Result<void> checked = check_reason(*row.reason); !checked) return checked.error();
  }
  if ((is_about_player(row.type) || row.player != 0) && !state.players.view(row.player).known) {
    if (Result<void> checked = check_id(state, Kind::player, row.player); !checked) return checked.error();
  }
  if (row.order_id.empty()) return handle(state, rows);
  if (row.order_id.size() > limits::name_bytes || !is_text(row.order_id))
    return refusal(Code::bad_argument, "an id must be UTF-8 text of at most ", limits::name_bytes, " bytes");
  LoggedOrder logged{order_key(row.order_id), now(), now() + state.compiled().config->settings.id_lifetime};
  logged.contents = contents_of(state, rows);
  if (const std::string_view earlier = state.orders.find(logged.key, now());
      !earlier.empty() && !state.restoring) {
    const LoggedOrder first = state.orders.read(earlier);
    if (first.lines.empty() && first.contents == logged.contents) return Receipt{0, first.event, true};
    return failure(Code::id_conflict, "the id ", row.order_id, " was used for something else, event ",
                   first.event);
  }
  Result<Receipt> receipt = handle(state, rows);
  if (!receipt) return receipt;
  // Even one that changes nothing now must not be carried out by a later retry.
  if (receipt->event == 0) receipt = append_event(state, rows);
  logged.event = receipt->event;
  state.orders.add(logged);
  ++state.orders_since_tick;
  return receipt;
}

void Engine::log_out_everyone() {
  for (PlayerId id = 1; id < state_->players.end() && state_->compiled().census.online() > 0; ++id) {
    if (!state_->players.view(id).online.get()) continue;
    EventRow row{.type = EventType::logout, .player = id};
    record({&row, 1}).value();
  }
}

}  // namespace ducat::model
