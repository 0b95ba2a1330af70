// Changing the configuration: a draft takes over the state, and then the place of the compiled config in use.
#include <algorithm>

#include "model/engine/changes.hpp"
#include "model/engine/draft.hpp"
#include "model/engine/money.hpp"
#include "model/engine/wares.hpp"

namespace ducat::model {
namespace {

/// Where a config event of format 1 kept a column's cells: by index, for the items that its rule covers.
std::vector<bool> covered_indexes(const CompiledConfig& compiled, const RuleSet::Counter& counter,
                                  Scope scope) {
  std::vector<bool> covered(std::max(compiled.names[Kind::item].last(), compiled.names[Kind::family].last()) +
                            1);
  for (const ItemId item : compiled.items) {
    const CounterRef ref = counter.ref(compiled.family_of(item) != 0);
    if (ref.scope == scope && compiled.covers(counter.place, item))
      covered[ref.index(item, compiled.family_of(item))] = true;
  }
  return covered;
}

/// A rule that is unchanged keeps its tables, so the cost does not follow the size of the state.
void carry_shared_counters(const Draft& draft, bool keeps_dormant) {
  const CompiledConfig& old = *draft.old;
  CompiledConfig& next = *draft.next;
  const auto heir_of = [&](std::uint32_t column) {
    return next.rules.by_lineage(old.rules.columns[column].rule->identity().lineage);
  };
  const auto adopted_as = [&](std::uint32_t column) -> std::optional<std::uint32_t> {
    const RuleSet::Counter* const heir =
        next.rules.by_edition(old.rules.columns[column].rule->identity().edition);
    return heir != nullptr && keeps_dormant ? std::optional(heir->column(old.rules.columns[column].scope))
                                            : std::nullopt;
  };
  next.counters->adopt(*old.counters, adopted_as);
  std::map<std::uint32_t, std::vector<bool>> covered;
  old.counters->each_table([&](MarketId market, std::uint32_t column, const SharedCounters::Table& table) {
    const RuleSet::Counter* const heir = heir_of(column);
    if (heir == nullptr || adopted_as(column)) return;
    if (!keeps_dormant) {
      if (market != 0 && (next.market(market) == nullptr || !next.acts_in(heir->place, market))) return;
      if (!covered.contains(column))
        covered[column] = covered_indexes(next, *heir, old.rules.columns[column].scope);
    }
    for (const auto& slot : table.slots()) {
      if (slot.key.get() == 0) continue;
      const CounterAddress at = old.address_of({market, column, slot.key.get() - 1});
      const std::optional<Cell> cell =
          converted(*old.rules.columns[column].rule, *heir->rule, slot.value.get());
      if (!cell || (!keeps_dormant && !covered[column][at.index])) continue;
      next.counters->change(CompiledConfig::place_of(*heir, at)).set(*cell);
      if (heir->rule->is_tally()) static_cast<SalesTally*>(heir->rule)->relist(at, *cell);
    }
  });
}

/// The old cells stay for the old compiled config's readers, until a sweep finds them.
void carry_own_counters(State& state, const CompiledConfig& old, const CompiledConfig& next) {
  std::map<std::uint32_t, std::pair<const CounterRule*, const CounterRule*>> changed;  // by the old edition
  for (const RuleSet::Entry& entry : next.rules.entries) {
    const RuleIdentity& identity = entry.rule->identity();
    const RuleSet::Counter* const was = old.rules.by_lineage(identity.lineage);
    if (was != nullptr && entry.rule->def().per_player && was->rule->identity().edition != identity.edition)
      changed[was->rule->identity().edition] = {was->rule, static_cast<const CounterRule*>(entry.rule.get())};
  }
  if (changed.empty()) return;
  std::vector<std::pair<std::uint64_t, Cell>> cells;
  for (const PlayerId id : state.players.counter_holders()) {
    cells.clear();
    state.players.view(id).each_counter([&](std::uint64_t key, Cell cell) {
      const auto found = changed.find(CounterKey::edition(key));
      if (found == changed.end()) return;
      const auto [from, to] = found->second;
      if (const std::optional<Cell> kept = converted(*from, *to, cell))
        cells.emplace_back(CounterKey::of(to->identity().edition, CounterKey::address(key)), *kept);
    });
    for (const auto& [key, cell] : cells) state.players.set_counter(id, key, cell);
  }
}

/// The old compiled config's readers share the lots, so they must be kept out.
void carry_guard(const Draft& draft, bool keeps_dormant) {
  CompiledConfig& next = *draft.next;
  for (const MarketId market : next.guard.markets()) {
    for (const ItemId item : draft.repriced)
      next.each_ledger(market, item, [&](GuardPlace at) { carry_lots(draft, at, !keeps_dormant); });
    if (keeps_dormant || market == 0 || next.market(market) != nullptr) continue;
    for (const ItemId item : next.items) next.guard.clear({market, item});
  }
}

void note_currencies(State& state, const CompiledConfig& old, const CompiledConfig& next) {
  for (const ItemId item : old.items) {
    const std::string& was = old.item(item)->currency;
    if (next.item(item) == nullptr || next.item(item)->currency != was)
      state.orders.note_currency(item, was, state.last_event + 1, state.now.get());
  }
}

void count_flows(State& state, const CompiledConfig& compiled) {
  std::vector<Activity::Flow>& flows = state.activity.flows;
  std::vector<std::size_t> places;
  state.ledger_currencies.clear();
  for (const std::string& currency : compiled.catalog->currencies()) {
    const auto found =
        std::find_if(flows.begin(), flows.end(), [&](const auto& flow) { return flow.currency == currency; });
    places.push_back(static_cast<std::size_t>(found - flows.begin()));
    if (found == flows.end()) flows.push_back({currency});
    state.ledger_currencies.push_back(state.flows.number_of(currency));
  }
  state.flow_of_currency = std::move(places);
}

void replace_config(State& state, const Draft& draft, bool keeps_dormant) {
  CompiledConfig& next = *draft.next;
  state.next_edition = draft.next_edition;
  state.checkpointer.lose_base();
  if (draft.old) report_quota_periods(state, std::numeric_limits<std::size_t>::max());
  const bool keeps_counts = draft.old && next.census.copy_counts(draft.old->census);
  if (!keeps_counts) enrol_everyone(state, next);
  state.player_prices.forget_index();
  carry_rules(draft);
  if (draft.old) {
    carry_shared_counters(draft, keeps_dormant);
    carry_own_counters(state, *draft.old, next);
    note_currencies(state, *draft.old, next);
    next.guard.adopt(draft.old->guard);
    next.histories->adopt(*draft.old->histories, [](std::uint32_t column) { return std::optional(column); });
    draft.old->stocks->each(
        [&](Stocks::Place at, const SharedStock&) { carry_stock(draft, at.market, at.id); });
    state.retired.retire(draft.old);
    if (keeps_counts) next.census.timers() = std::move(draft.old->census.timers());
    for (const auto& [rule, tally] : next.rules.entries) {
      const RuleSet::Counter* const was =
          tally && keeps_dormant ? draft.old->rules.by_edition(tally->identity().edition) : nullptr;
      if (was != nullptr) tally->take_list(static_cast<SalesTally&>(*was->rule));
    }
  }
  {
    const Version::Change change(state.version);
    if (draft.old) carry_guard(draft, keeps_dormant);
    install(state, draft.next);
  }
  if (draft.old) count_moved_wallets(state, *draft.old);
  begin_histories(state, draft.newly_sampled);
}

Result<Receipt> record_config(const std::function<State&()>& state_of, DraftTerms change, EventRow row,
                              const Engine::Turn& turn) {
  for (Receipt receipt;;) {
    const Result<Draft> draft = make_draft(state_of, change, turn);
    if (!draft) return draft.error();
    const Result<void> done = turn([&]() -> Result<void> {
      State& state = state_of();
      if (!draft->is_current(state)) return {};
      replace_config(state, *draft, change.row.keeps_dormant);
      for (const Kind kind : configured_kinds) {
        for (Id id = 1; id <= state.names[kind].last(); ++id) journal_name(state, kind, id);
      }
      row.amount = draft->old ? change.row.settled : static_cast<std::int64_t>(state.secret);
      receipt = append_event(state, {&row, 1});
      change.row.event = state.config_event = receipt.event;
      change.row.at = row.at;
      if (state.journaling()) state.pending.configs.push_back(change.row);
      return {};
    });
    if (!done) return done.error();
    if (receipt.event != 0) return receipt;
  }
}

Result<void> record_at_once(State& state, DraftTerms change, const EventRow& row) {
  if (state.published.get() == nullptr) {
    state.start =
        std::clamp(change.row.config->settings.start.value_or(row.at), limits::earliest, limits::latest);
    state.now.set(state.start);
  }
  const Result<Receipt> done =
      record_config([&state]() -> State& { return state; }, std::move(change), row, Engine::at_once);
  return done ? Result<void>() : done.error();
}

}  // namespace

void enrol_everyone(State& state, CompiledConfig& compiled) {
  for (PlayerId id = 1; id < state.players.end(); ++id) {
    if (!state.players.view(id).known) continue;
    PlayerRecord& player = state.players.record(id);
    player.due = never;
    compiled.census.enrol(id, player, state.now.get());
  }
}

void install(State& state, std::shared_ptr<CompiledConfig> compiled) {
  count_flows(state, *compiled);
  state.names = compiled->names;
  state.published.set(compiled.get());
  state.published_owner = std::move(compiled);
}

Result<void> restart_rules(State& state, const std::function<bool(const Rule&)>& restarted) {
  DraftTerms change{.row = {.config = state.compiled().config}, .restarted = restarted};
  const Result<Draft> draft = make_draft([&state]() -> State& { return state; }, change, Engine::at_once);
  if (!draft) return draft.error();
  replace_config(state, *draft, true);
  return {};
}

Result<void> restore_config(State& state, const ConfigRow& stored, const EventRow& row) {
  if (state.published.get() == nullptr) state.secret = static_cast<std::uint64_t>(row.amount);
  DraftTerms terms{stored, true};
  terms.row.settled = row.amount;
  return record_at_once(state, std::move(terms), row);
}

Result<void> Engine::configure(std::shared_ptr<const Config> config, Time at, const Reason& reason,
                               bool keeps_dormant) {
  if (Result<void> checked = check_reason(reason); !checked) return checked;
  if (state_->published.get() != nullptr) advance(at);
  return record_at_once(*state_, {{.config = std::move(config), .keeps_dormant = keeps_dormant}},
                        {.type = EventType::config, .at = at, .reason = share_reason(reason)});
}

Result<Receipt> Engine::configure_in_turns(std::shared_ptr<const Config> config, const Reason& reason,
                                           const Turn& turn) {
  if (Result<void> checked = check_reason(reason); !checked) return checked.error();
  return record_config([this]() -> State& { return *state_; }, {{.config = std::move(config)}},
                       {.type = EventType::config, .reason = share_reason(reason)}, turn);
}

}  // namespace ducat::model
