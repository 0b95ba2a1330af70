// Changing the configuration. The next compiled config is made beside the one in use, so quotes go on
// meanwhile.
#include <algorithm>
#include <unordered_set>

#include "model/base/hash.hpp"
#include "model/base/text.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/orders.hpp"

namespace ducat::model {
namespace {

using Restarted = std::function<bool(const Rule&)>;

/// Puts the names that a config may add back as they were, unless it is told to keep them.
class NameTrial {
 public:
  explicit NameTrial(Names& names) : names_(names) {
    for (std::size_t kind = 1; kind < kind_count; ++kind)
      before_[static_cast<Kind>(kind)] = names[static_cast<Kind>(kind)];
  }
  NameTrial(const NameTrial&) = delete;
  NameTrial& operator=(const NameTrial&) = delete;
  ~NameTrial() {
    for (std::size_t kind = 1; kind < kind_count && !kept_; ++kind) {
      std::swap(names_[static_cast<Kind>(kind)], before_[static_cast<Kind>(kind)]);
    }
  }
  void keep() { kept_ = true; }

 private:
  Names& names_;
  Names before_;
  bool kept_ = false;
};

/// What a change of configuration works from.
struct Change {
  std::shared_ptr<const Config> config;
  Restarted restarted = [](const Rule&) { return false; };
  bool keeps_dormant = true;

  bool keeps(Time left, Time now) const { return keeps_dormant && now - left <= limits::dormancy; }
};

/// The next compiled config, and for each of its rules the old one whose state it goes on from, or null.
struct Draft {
  std::unique_ptr<CompiledConfig> compiled;
  std::vector<const Rule*> forerunners;
  std::uint32_t next_edition = 0;
};

/// Where the old compiled config's rule or segment is defined, counting on from the config's into the dormant
/// ones.
DormantDef place_of(const State& state, std::size_t index, std::size_t in_config,
                    const std::vector<DormantDef>& dormant) {
  return index < in_config
             ? DormantDef{state.config_event, static_cast<std::uint32_t>(index), state.now.get()}
             : dormant[index - in_config];
}

std::vector<const Rule*> match_rules(State& state, const Config& config) {
  std::unordered_multimap<Id, const Rule*> by_name;
  if (const CompiledConfig* const old = state.published.get()) {
    for (const auto& rule : old->rules) by_name.emplace(rule->identity().name, rule.get());
  }
  std::vector<const Rule*> forerunners;
  for (const RuleDef& def : config.rules) {
    const auto [first, last] = by_name.equal_range(state.names[Kind::rule].intern(def.name));
    const auto found =
        std::find_if(first, last, [&](const auto& each) { return def.continues(each.second->def()); });
    forerunners.push_back(found != last ? found->second : nullptr);
  }
  return forerunners;
}

/// The old compiled config's definitions that the config lacks. It adds their rules to `forerunners`.
Dormant left_behind(const State& state, const Change& change, std::vector<const Rule*>& forerunners) {
  const CompiledConfig& old = state.compiled();
  const Config& config = *change.config;
  const Time now = state.now.get();
  Dormant dormant;
  const auto keep = [&](std::vector<DormantDef>& list, DormantDef def) {
    list.push_back(def);
    dormant.keep_config(def.config,
                        def.config == state.config_event ? *old.config : *old.dormant.configs.at(def.config));
  };
  const std::unordered_set<const Rule*> going_on(forerunners.begin(), forerunners.end());
  for (std::size_t i = 0; i < old.rules.size(); ++i) {
    const Rule* const rule = old.rules[i].get();
    const DormantDef def = place_of(state, i, old.config->rules.size(), old.dormant.rules);
    if (going_on.contains(rule) || change.restarted(*rule) || !change.keeps(def.left, now)) continue;
    keep(dormant.rules, def);
    forerunners.push_back(rule);
  }
  for (std::size_t i = 0; i < old.census.segments().size(); ++i) {
    const DormantDef def = place_of(state, i, old.config->segments.size(), old.dormant.segments);
    const bool has_room = config.segments.size() + dormant.segments.size() < limits::segments;
    if (has_room && change.keeps(def.left, now) &&
        find_named(config.segments, old.census.segments()[i].def().name) == nullptr)
      keep(dormant.segments, def);
  }
  return dormant;
}

void copy_state(const Rule& from, Rule& to) {
  std::string bytes;
  ByteWriter out(bytes);
  from.save(out);
  ByteReader in(bytes);
  to.load(in);
}

void carry_rules(const CompiledConfig& old, const Draft& draft, Time now) {
  CompiledConfig& next = *draft.compiled;
  for (const Segment& segment : next.census.segments())
    next.census.report(segment.def().name, old.census.reported(segment.def().name));
  for (std::size_t i = 0; i < next.rules.size(); ++i) {
    Rule& rule = *next.rules[i];
    const Rule* const was = draft.forerunners[i];
    if (was == nullptr) continue;
    if (was->identity().edition != rule.identity().edition) {
      rule.inherit(*was, now);
      continue;
    }
    copy_state(*was, rule);
    if (next.tallies[i])
      copy_state(*old.counter_of_edition(next.tallies[i]->identity().edition), *next.tallies[i]);
  }
}

void carry_host_ids(const CompiledConfig& old, CompiledConfig& next, const Change& change, Time now) {
  const auto carry = [&](ItemId id, const std::string& host_id, Time left) {
    if (!host_id.empty() && next.item(id) == nullptr && next.find(Kind::item, host_id) == 0 &&
        change.keeps(left, now))
      next.dormant.items[id] = {host_id, left};
  };
  for (const ItemId id : old.items) carry(id, old.item(id)->id, now);
  for (const auto& [id, item] : old.dormant.items) carry(id, item.host_id, item.left);
}

/// A rule with another definition takes over each counter's level. None if the cell can be left untouched.
std::optional<Cell> converted(const CounterRule& from, const CounterRule& to, Cell cell) {
  if (cell.stamp == 0) return std::nullopt;
  if (from.identity().edition == to.identity().edition) return cell;
  return from.spent(cell) ? std::nullopt : std::optional(to.cell_at(to.clamp_level(from.level(cell))));
}

std::uint64_t hash_of_prices(const ItemDef& item) {
  return Hash::of(item.price.value_or(-1), item.sell_price.value_or(-1), item.currency);
}

void carry_marks(CounterAddress address, const MarkSet& was, CompiledConfig& next, const Change& change,
                 Time now) {
  const auto price_of = [&](Side side) { return was.marks[index_of(side)].at(now, was.windows.length, -1); };
  if (price_of(Side::buy) < 0 && price_of(Side::sell) < 0) return;
  const ItemDef* const item = next.item(address.index);
  if (item == nullptr || next.market(address.market) == nullptr) {
    if (change.keeps_dormant) next.dormant.marks[CounterKey::of(0, address)] = was;
    return;
  }
  if (hash_of_prices(*item) != was.prices || item->resale_window == 0) return;
  const Periods windows{next.config->settings.period_anchor, item->resale_window};
  for (const Side side : {Side::buy, Side::sell}) {
    const std::size_t i = index_of(side);
    if (price_of(side) < 0) continue;
    Block& into = next.block(address);
    if (was.windows.length == windows.length && was.windows.anchor == windows.anchor) {
      into.marks[i] = was.marks[i];
      into.markers[i] = was.markers[i];
    } else {
      const Block::Marker& marker = was.markers[i];
      into.mark(side, price_of(side), now < was.marks[i].ends.get() ? marker.recent : marker.current, now,
                windows);
    }
  }
}

void carry_shelves(const CompiledConfig& old, CompiledConfig& next, const Change& change, Time now) {
  for (const auto& rule : next.rules) {
    const CounterRule* const was = old.counter_of_lineage(rule->identity().lineage);
    if (was != nullptr && was->identity().edition != rule->identity().edition) {
      static_cast<CounterRule&>(*rule).set_untouched(was->level({}));
    }
  }
  const auto carry = [&](const CounterRule& was, CounterAddress address, Cell before, Time left) {
    const CounterRule* const rule = next.counter_of_lineage(was.identity().lineage);
    const std::optional<Cell> cell = rule != nullptr ? converted(was, *rule, before) : std::nullopt;
    if (!cell) return;
    if (const auto slot = next.slot(*rule, address)) {
      next.block(address).cell(*slot).set(*cell);
    } else if (change.keeps(left, now)) {
      next.dormant.cells[CounterKey::of(rule->identity().edition, address)] = {*cell, left};
    }
  };
  for (const Block* const block : old.counters.blocks()) {
    const CounterAddress address = block->address;
    const Layout& layout = old.plans.layout(address);
    for (std::size_t i = 0; i < layout.size(); ++i) carry(*layout[i], address, block->read(i), now);
    if (const ItemDef* const item = address.scope == Scope::item ? old.item(address.index) : nullptr) {
      const Periods windows{old.config->settings.period_anchor, item->resale_window};
      carry_marks(address, {block->marks, block->markers, hash_of_prices(*item), windows}, next, change, now);
    }
  }
  for (const auto& [key, kept] : old.dormant.cells)
    carry(*old.counter_of_edition(CounterKey::edition(key)), CounterKey::address(key), kept.cell, kept.left);
  for (const auto& [key, kept] : old.dormant.marks)
    carry_marks(CounterKey::address(key), kept, next, change, now);
  next.relist_tallies();
}

/// The old cells stay for the old compiled config's readers, until a sweep finds them.
void carry_own_counters(State& state, const CompiledConfig& old, const CompiledConfig& next) {
  const bool any = std::any_of(next.rules.begin(), next.rules.end(), [&](const auto& rule) {
    const CounterRule* const was = old.counter_of_lineage(rule->identity().lineage);
    return was != nullptr && rule->def().per_player && was->identity().edition != rule->identity().edition;
  });
  if (!any) return;
  std::vector<std::pair<std::uint64_t, Cell>> cells;
  for (const PlayerId id : state.players.counter_holders()) {
    cells.clear();
    state.players.view(id).each_counter([&](std::uint64_t key, Cell cell) {
      const CounterRule* const was = old.counter_of_edition(CounterKey::edition(key));
      const CounterRule* const rule =
          was != nullptr ? next.counter_of_lineage(was->identity().lineage) : nullptr;
      if (rule == nullptr || rule->identity().edition == was->identity().edition) return;
      if (const std::optional<Cell> kept = converted(*was, *rule, cell)) {
        cells.emplace_back(CounterKey::of(rule->identity().edition, CounterKey::address(key)), *kept);
      }
    });
    for (const auto& [key, cell] : cells) state.players.set_counter(id, key, cell);
  }
}

Result<Draft> make_draft(State& state, const Change& change) {
  const CompiledConfig* const old = state.published.get();
  const Config& config = *change.config;
  const Time now = state.now.get();
  Draft draft{nullptr, match_rules(state, config), state.next_edition};
  Dormant dormant = old != nullptr ? left_behind(state, change, draft.forerunners) : Dormant();
  std::vector<RuleIdentity> identities;
  for (const Rule* const rule : draft.forerunners) {
    if (identities.size() >= config.rules.size()) {
      identities.push_back(rule->identity());
      continue;
    }
    const RuleDef& def = config.rules[identities.size()];
    const bool goes_on = rule != nullptr && !change.restarted(*rule);
    RuleIdentity& identity =
        identities.emplace_back(goes_on ? rule->identity()
                                        : RuleIdentity{.lineage = draft.next_edition,
                                                       .born = now,
                                                       .name = state.names[Kind::rule].find(def.name)});
    if (goes_on && rule->def() == def && identity.anchor == config.settings.period_anchor) continue;
    identity.anchor = config.settings.period_anchor;
    identity.edition = std::exchange(draft.next_edition, draft.next_edition + 2);
    identity.since = now;
  }
  draft.compiled =
      std::make_unique<CompiledConfig>(change.config, std::move(dormant), identities, state.surroundings());
  if (draft.compiled->plans.fault()) return *draft.compiled->plans.fault();
  if (draft.next_edition >= CounterKey::edition_limit) {
    return failure(Code::bad_config, "rules have been changed more than ", CounterKey::edition_limit / 2,
                   " times");
  }
  if (state.names[Kind::market].last() >= CounterKey::market_limit) {
    return failure(Code::bad_config, "a database can know at most ", CounterKey::market_limit - 1,
                   " markets, past ones included");
  }
  return draft;
}

/// For a compiled config that has counted the players.
void take_over(const State& state, const Draft& draft, const Change& change) {
  const CompiledConfig* const old = state.published.get();
  const Time now = state.now.get();
  if (old != nullptr) carry_rules(*old, draft, now);
  draft.compiled->open(now);
  if (old == nullptr) return;
  carry_shelves(*old, *draft.compiled, change, now);
  carry_host_ids(*old, *draft.compiled, change, now);
}

Result<void> replace_config(State& state, const Change& change, NameTrial& names) {
  Result<Draft> draft = make_draft(state, change);
  if (!draft) return draft.error();
  names.keep();
  state.next_edition = draft->next_edition;
  state.checkpointer.lose_base();
  const CompiledConfig* const old = state.published.get();
  if (old != nullptr) report_quota_periods(state, std::numeric_limits<std::size_t>::max());
  enrol_everyone(state, *draft->compiled);
  take_over(state, *draft, change);
  if (old != nullptr) carry_own_counters(state, *old, *draft->compiled);
  install(state, std::move(draft->compiled));
  return {};
}

/// The row's renames have been made.
Result<void> record_config(State& state, ConfigRow config, EventRow row, NameTrial& names) {
  if (state.published.get() == nullptr) {
    state.start =
        std::clamp(config.config->settings.start.value_or(row.at), limits::earliest, limits::latest);
    state.now.set(state.start);
    state.secret = static_cast<std::uint64_t>(row.amount);
  }
  Result<void> replaced =
      replace_config(state, {.config = config.config, .keeps_dormant = config.keeps_dormant}, names);
  if (!replaced) return replaced;
  for (const Kind kind : {Kind::item, Kind::family, Kind::market, Kind::rule, Kind::segment}) {
    for (Id id = 1; id <= state.names[kind].last(); ++id) journal_name(state, kind, id);
  }
  config.event = state.config_event = append_event(state, {&row, 1}).event;
  config.at = row.at;
  if (state.journaling()) state.pending.configs.push_back(std::move(config));
  return {};
}

Price strangers_price(const State& state, const CompiledConfig& compiled, Side side, ItemId item,
                      MarketId market) {
  PriceInputs inputs;
  look_in(state, compiled, compiled.plans.entry(item), side, item,
          {.market = market, .modifier = math::clamp(1, compiled.min_modifier, compiled.max_modifier)},
          inputs);
  return price_of_first(inputs, 1);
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

void install(State& state, std::unique_ptr<CompiledConfig> compiled) {
  std::vector<Activity::Flow>& flows = state.activity.flows;
  state.flow_of_currency.clear();
  for (const std::string& currency : compiled->plans.currencies()) {
    const auto found =
        std::find_if(flows.begin(), flows.end(), [&](const auto& flow) { return flow.currency == currency; });
    state.flow_of_currency.push_back(static_cast<std::size_t>(found - flows.begin()));
    if (found == flows.end()) flows.push_back({currency});
  }
  const Version::Change change(state.version);
  state.published.replace(std::move(compiled), state.retired);
}

Result<void> restart_rules(State& state, const Restarted& restarted) {
  NameTrial names(state.names);
  return replace_config(state, {state.compiled().config, restarted}, names);
}

Result<void> restore_config(State& state, const ConfigRow& stored, const EventRow& row) {
  NameTrial names(state.names);
  for (const Rename& rename : stored.renames) state.names[rename.kind].rename(rename.id, rename.to);
  return record_config(state, stored, row, names);
}

Result<void> Engine::configure(std::shared_ptr<const Config> config, Time at, const Reason& reason) {
  State& state = *state_;
  if (Result<void> checked = check_reason(reason); !checked) return checked;
  const bool is_first = state.published.get() == nullptr;
  if (!is_first) advance(at);
  NameTrial names(state.names);
  std::vector<Rename> renames = rename_for(state, *config);
  return record_config(state, {.config = std::move(config), .renames = std::move(renames)},
                       {.type = EventType::config,
                        .at = at,
                        .amount = is_first ? static_cast<std::int64_t>(state.secret) : 0,
                        .reason = share_reason(reason)},
                       names);
}

Result<std::vector<PriceChange>> Engine::preview(std::shared_ptr<const Config> config) {
  State& state = *state_;
  const NameTrial names(state.names);
  rename_for(state, *config);
  const Change change{std::move(config)};
  const Result<Draft> draft = make_draft(state, change);
  if (!draft) return draft.error();
  CompiledConfig& next = *draft->compiled;
  for (PlayerId id = 1; id < state.players.end(); ++id) {
    const PlayerRecord& player = state.players.view(id);
    if (player.known) next.census.count_player(player, next.census.segments_of(player, now()), 1);
  }
  take_over(state, *draft, change);

  const CompiledConfig& old = state.compiled();
  const auto with_removed = [](std::vector<Id> ids, const std::vector<Id>& before, const auto& gone) {
    std::copy_if(before.begin(), before.end(), std::back_inserter(ids), gone);
    return ids;
  };
  const auto items = with_removed(next.items, old.items, [&](Id id) { return next.item(id) == nullptr; });
  std::vector<PriceChange> changes;
  for (const MarketId market :
       with_removed(next.markets, old.markets, [&](Id id) { return next.market(id) == nullptr; })) {
    for (const ItemId item : items) {
      for (const Side side : {Side::buy, Side::sell}) {
        const Price before = strangers_price(state, old, side, item, market);
        const Price after = strangers_price(state, next, side, item, market);
        if (before == after || (!before && !after)) continue;
        changes.push_back({std::string(name(Kind::item, item)), std::string(name(Kind::market, market)), side,
                           before, after});
      }
    }
  }
  return changes;
}

}  // namespace ducat::model
