#include "model/engine/draft.hpp"

#include <algorithm>
#include <unordered_set>

#include "model/base/text.hpp"

namespace ducat::model {
namespace {

std::vector<const Rule*> match_rules(const CompiledConfig* old, const Config& config, NameTable& names) {
  std::unordered_multimap<Id, const Rule*> by_name;
  for (std::size_t i = 0; old != nullptr && i < old->rules.entries.size(); ++i)
    by_name.emplace(old->rules.entries[i].rule->identity().name, old->rules.entries[i].rule.get());
  std::vector<const Rule*> forerunners;
  for (const RuleDef& def : config.rules) {
    const auto [first, last] = by_name.equal_range(names.intern(def.name));
    const auto found =
        std::find_if(first, last, [&](const auto& each) { return def.continues(each.second->def()); });
    forerunners.push_back(found != last ? found->second : nullptr);
  }
  return forerunners;
}

/// What the old compiled config, of that event, has and the next lacks. It adds those rules to the
/// forerunners.
Dormant left_behind(Draft& draft, EventNumber old_event, const DraftTerms& change, const Names& names) {
  const CompiledConfig& old = *draft.old;
  const Config& config = *change.row.config;
  Dormant dormant{.previous_text = change.restarted ? old.dormant.previous_text : hash_of_text(*old.config),
                  .renames = change.restarted ? old.dormant.renames : change.row.renames};
  if (!change.row.keeps_dormant) return dormant;
  const auto is_recent = [&](Time left) {
    return change.restarted || change.row.settled - left <= limits::dormancy;
  };
  // Counting on from the config's definitions into the dormant ones.
  const auto keep = [&](std::vector<DormantDef>& list, std::size_t index, std::size_t in_config,
                        const std::vector<DormantDef>& before) {
    const DormantDef def = index < in_config
                               ? DormantDef{old_event, static_cast<std::uint32_t>(index), draft.now}
                               : before[index - in_config];
    if (!is_recent(def.left)) return false;
    list.push_back(def);
    dormant.keep_config(def.config, index < in_config ? *old.config : *old.dormant.configs.at(def.config));
    return true;
  };
  const std::unordered_set<const Rule*> going_on(draft.forerunners.begin(), draft.forerunners.end());
  for (std::size_t i = 0; i < old.rules.entries.size(); ++i) {
    const Rule* const rule = old.rules.entries[i].rule.get();
    if (going_on.contains(rule) || (change.restarted && change.restarted(*rule))) continue;
    if (keep(dormant.rules, i, old.config->rules.size(), old.dormant.rules))
      draft.forerunners.push_back(rule);
  }
  for (std::size_t i = 0; i < old.census.segments().size(); ++i) {
    const bool has_room = config.segments.size() + dormant.segments.size() < limits::segments;
    if (has_room && find_named(config.segments, old.census.segments()[i].def().name) == nullptr)
      keep(dormant.segments, i, old.config->segments.size(), old.dormant.segments);
  }

  std::vector<bool> is_listed(names[Kind::item].last() + 1);
  std::unordered_set<std::string_view> host_ids;
  for (const ItemDef& def : config.items) {
    is_listed[names[Kind::item].find(def.name)] = true;
    if (!def.id.empty()) host_ids.insert(def.id);
  }
  const auto keep_item = [&](ItemId id, DormantItem item) {
    // Its lots may outlast its `id`: players can keep a seasonal item for a year.
    const Span window = item.terms.guard.windows[0];
    if (is_listed[id] || (window != forever && !is_recent(item.left + 2 * window))) return;
    if (host_ids.contains(item.host_id) || (window == forever && !is_recent(item.left))) item.host_id.clear();
    dormant.items.emplace(id, std::move(item));
  };
  for (const ItemId id : old.items) {
    if (!is_listed[id]) keep_item(id, {old.item(id)->id, old.lot_terms(id).value(), draft.now});
  }
  for (const auto& [id, item] : old.dormant.items) keep_item(id, item);
  return dormant;
}

RuleIdentity identity_of(Draft& draft, std::size_t place, const DraftTerms& change) {
  const Config& config = *change.row.config;
  const Rule* const was = draft.forerunners[place];
  if (place >= config.rules.size()) return was->identity();
  const RuleDef& def = config.rules[place];
  const bool goes_on = was != nullptr && !(change.restarted && change.restarted(*was));
  RuleIdentity identity = goes_on ? was->identity()
                                  : RuleIdentity{.lineage = draft.next_edition,
                                                 .born = draft.now,
                                                 .name = draft.next->names[Kind::rule].find(def.name)};
  if (goes_on && was->def() == def && identity.anchor == config.settings.period_anchor &&
      draft.old->config->settings.zone == config.settings.zone)
    return identity;
  identity.anchor = config.settings.period_anchor;
  identity.edition = std::exchange(draft.next_edition, draft.next_edition + 2);  // the odd one is its tally's
  identity.since = draft.now;
  return identity;
}

Result<void> check_limits(const Draft& draft) {
  if (const std::optional<Error>& fault = draft.next->catalog->fault()) return *fault;
  if (draft.next_edition >= CounterKey::edition_limit)
    return failure(Code::bad_config, "rules have been changed more than ", CounterKey::edition_limit / 2,
                   " times");
  if (draft.next->names[Kind::currency].last() > TaggedItem::tag_limit) {
    return failure(Code::bad_config, "a database can know at most ", TaggedItem::tag_limit,
                   " currencies that listings have in place of their item's, past ones included");
  }
  if (draft.next->names[Kind::listing].last() > limits::listing_names)
    return failure(Code::bad_config, "a database can know at most ", limits::listing_names,
                   " names of listings, past ones included");
  if (draft.next->names[Kind::item].last() >= TaggedItem::item_limit - 1)
    return failure(Code::bad_config, "a database can know at most ", TaggedItem::item_limit - 2,
                   " items, past ones included");
  if (draft.next->names[Kind::market].last() < CounterKey::market_limit) return {};
  return failure(Code::bad_config, "a database can know at most ", CounterKey::market_limit - 1,
                 " markets, past ones included");
}

void copy_state(const Rule& from, Rule& to) {
  std::string bytes;
  ByteWriter out(bytes);
  from.save(out);
  ByteReader in(bytes);
  to.load(in);
}

}  // namespace

Result<Draft> make_draft(const std::function<State&()>& state_of, DraftTerms& change,
                         const Engine::Turn& turn, CheckpointCycle* cycle) {
  Draft draft;
  Names names;
  EventNumber old_event = 0;
  std::optional<CompiledConfig::Surroundings> around;
  Result<void> done = turn([&]() -> Result<void> {
    State& state = state_of();
    draft = {.old = state.published_owner, .now = state.now.get(), .next_edition = state.next_edition};
    names = state.names;
    old_event = state.config_event;
    if (!change.is_stored) change.row.settled = state.orders.horizon(draft.now);
    around.emplace(CompiledConfig::Surroundings{
        state.society, state.retired, cycle != nullptr ? *cycle : state.checkpointer.cycle, *state.texts,
        state.now, state.start, state.secret, state.mode.journal && cycle == nullptr, state.flows,
        state.player_prices});
    return {};
  });
  if (!done) return done.error();

  const Config& config = *change.row.config;
  for (const Kind kind : configured_kinds) names.unshare(kind);
  if (change.is_stored) {
    for (const Rename& rename : change.row.renames) names[rename.kind].rename(rename.id, rename.to);
  } else if (draft.old && !change.restarted && change.row.keeps_dormant) {
    change.row.renames = rename_for(*draft.old, config, names);
  }
  draft.forerunners = match_rules(draft.old.get(), config, names[Kind::rule]);
  Dormant dormant = draft.old ? left_behind(draft, old_event, change, names) : Dormant();
  draft.next = std::make_shared<CompiledConfig>(change.row.config, std::move(names), std::move(dormant),
                                                around.value());

  // Segments and rules may name stats that no event has yet.
  for (std::size_t step = 0; done && step <= draft.forerunners.size(); ++step) {
    done = turn([&]() -> Result<void> {
      step == 0 ? draft.next->add_census() : draft.next->add_rule(identity_of(draft, step - 1, change));
      return {};
    });
  }
  if (!done) return done.error();
  draft.next->add_catalog();
  if (Result<void> checked = check_limits(draft); !checked) return checked.error();
  for (ItemId id = 1; draft.old && id <= draft.old->names[Kind::item].last(); ++id) {
    if (draft.old->lot_terms(id) != draft.next->lot_terms(id)) draft.repriced.push_back(id);
  }
  const std::vector<Vendors::Sampled> none;
  std::ranges::set_difference(
      draft.next->vendors->sampled(), draft.old ? draft.old->vendors->sampled() : none,
      std::back_inserter(draft.newly_sampled), {}, &Vendors::Sampled::history, &Vendors::Sampled::history);
  return draft;
}

void carry_rules(const Draft& draft) {
  CompiledConfig& next = *draft.next;
  if (!draft.old) return next.open(draft.now);
  const CompiledConfig& old = *draft.old;
  for (const Segment& segment : next.census.segments())
    next.census.report(segment.def().name, old.census.reported(segment.def().name));
  for (std::size_t i = 0; i < next.rules.entries.size(); ++i) {
    const auto& [rule, tally] = next.rules.entries[i];
    const Rule* const was = draft.forerunners[i];
    if (was == nullptr) continue;
    if (was->identity().edition != rule->identity().edition) {
      rule->inherit(*was, draft.now);
      continue;
    }
    copy_state(*was, *rule);
    if (tally) copy_state(*old.rules.by_edition(tally->identity().edition)->rule, *tally);
  }
  next.open(draft.now);
  for (const RuleSet::Entry& entry : next.rules.entries) {
    const RuleSet::Counter* const was = old.rules.by_lineage(entry.rule->identity().lineage);
    if (was != nullptr && was->rule->identity().edition != entry.rule->identity().edition)
      static_cast<CounterRule&>(*entry.rule).set_untouched(was->rule->level({}));
  }
}

std::optional<Cell> converted(const CounterRule& from, const CounterRule& to, Cell cell) {
  if (cell.stamp == 0) return std::nullopt;
  if (from.identity().edition == to.identity().edition) return cell;
  return from.spent(cell) ? std::nullopt : std::optional(to.cell_at(to.clamp_level(from.level(cell))));
}

void carry_lots(const Draft& draft, GuardPlace at, bool of_format_1) {
  std::optional<LotTerms> before = draft.old->lot_terms(TaggedItem::item(at.item));
  std::optional<LotTerms> after = draft.next->lot_terms(TaggedItem::item(at.item));
  if (!before || !after || before->prices != after->prices) return draft.next->guard.clear(at);
  if (of_format_1) {
    before->guard = before->guard.in_format_1();
    after->guard = after->guard.in_format_1();
  }
  if (before != after) draft.next->guard.change_terms(at, after->guard, draft.now, of_format_1);
}

void carry_stock(const Draft& draft, VendorId vendor, Id key) {
  const ListingClass& was = draft.old->vendors->class_of_stock(vendor, key);
  const Vendors& vendors = *draft.next->vendors;
  Stock stock = draft.old->stock(vendor, key, was.terms(), draft.now);
  if (stock.is_untouched() || vendors.view(vendor).market == 0) return;
  const VendorRow* const row =
      Vendors::find_if(vendors.view(vendor), TaggedItem::item(key),
                       [&](const VendorRow& each) { return vendors.class_of(each).name == was.name; });
  if (row == nullptr && was.name != 0) return;
  const ListingTerms& terms = (row != nullptr ? vendors.class_of(*row) : plain_class).terms();
  if (stock.missing > 0) stock.set(terms, was.terms().stock.value_or(0) - stock.missing, draft.now);
  if (vendors.view(vendor).resells() == 0) stock.resold = 0;
  draft.next->stocks->change({vendor, 0, row != nullptr ? row->stock_key() : key}).set(stock);
}

}  // namespace ducat::model
