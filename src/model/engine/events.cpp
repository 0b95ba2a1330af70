// Events other than orders, refunds and configs.
#include <algorithm>
#include <cmath>

#include "model/engine/events.hpp"

#include "model/base/text.hpp"
#include "model/engine/changes.hpp"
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

Result<void> check_points(double points) {
  if (std::abs(points) <= limits::stat) return {};
  return failure(Code::bad_argument, "points must be within -", limits::stat, " to ", limits::stat, ", not ",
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
      state_.players.change_links(holder).account = row_.subject;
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
    case EventType::stock: return event.set_stock();
    case EventType::account: return event.join_account();
    case EventType::rename: return event.make_known();
    case EventType::confirm_leap: return append_event(state, rows);
    default: break;
  }
  if (Result<void> steered = steer(state, rows); !steered) return steered.error();
  return append_event(state, rows);
}

void Engine::log_out_everyone() {
  for (PlayerId id = 1; id < state_->players.end() && state_->compiled().census.online() > 0; ++id) {
    if (!state_->players.view(id).online.get()) continue;
    EventRow row{.type = EventType::logout, .player = id};
    record({&row, 1}).value();
  }
}

}  // namespace ducat::model
