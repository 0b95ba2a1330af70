#include "model/engine/snapshot.hpp"

#include <cmath>

#include "model/engine/changes.hpp"

namespace ducat::model::snapshot {
namespace {

std::string saved(const Rule* rule) {
  std::string bytes;
  ByteWriter out(bytes);
  if (rule != nullptr) rule->save(out);
  return bytes;
}

void load_rule(Rule* rule, ByteReader& in) {
  const auto bytes = in.next<std::string_view>();
  if (rule == nullptr || bytes.empty()) return;
  ByteReader own(bytes);
  rule->load(own);
  in.expect(own.sound() && own.done());
}

void write_society(const Society& society, ByteWriter& out) {
  out.put(society.completions.size());
  for (const auto& [mission, count] : society.completions) out.put(mission, count);
  out.put(society.influence.size());
  for (const auto& [market, groups] : society.influence) {
    out.put(market, groups.size());
    for (const auto& [group, influence] : groups) out.put(group, influence.points, influence.latest);
  }
}

void read_society(Society& society, ByteReader& in) {
  society = {};
  for (std::size_t left = in.count(); left > 0; --left) in.get(society.completions[in.next<Id>()]);
  for (std::size_t markets = in.count(); markets > 0; --markets) {
    auto& groups = society.influence[in.next<MarketId>()];
    for (std::size_t left = in.count(); left > 0; --left) {
      Influence& influence = groups[in.next<GroupId>()];
      in.get(influence.points, influence.latest);
    }
  }
}

void write_controls(const Controls& controls, ByteWriter& out) {
  out.put(controls.freezes.size());
  for (const auto& [reach, frozen] : controls.freezes)
    out.put(reach.item, reach.family, reach.market, frozen);
  out.put(controls.pins.size());
  for (const auto& [key, price] : controls.pins)
    out.put(std::get<0>(key), std::get<1>(key), std::get<2>(key), price);
}

void read_controls(State& state, ByteReader& in) {
  auto controls = std::make_unique<Controls>();
  for (std::size_t left = in.count(); left > 0; --left) {
    Reach reach;
    in.get(reach.item, reach.family, reach.market);
    in.get(controls->freezes[reach]);
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    Controls::PinKey key;
    in.get(std::get<0>(key), std::get<1>(key), std::get<2>(key));
    in.get(controls->pins[key]);
  }
  controls->refresh_filter();
  if (controls->pins.empty() && controls->freezes.empty()) controls.reset();
  state.controls.replace(std::move(controls), state.retired);
}

void write_resets(const Resets& resets, ByteWriter& out) {
  out.put(resets.expires, resets.events.size());
  for (const auto& [counter, event] : resets.events) out.put(counter.first, counter.second, event);
}

void read_resets(Resets& resets, ByteReader& in) {
  resets = {.expires = in.next<Time>()};
  for (std::size_t left = in.count(); left > 0; --left) {
    std::pair<PlayerId, std::uint64_t> counter;
    in.get(counter.first, counter.second);
    in.get(resets.events[counter]);
  }
}

void write_dormant(const Dormant& dormant, ByteWriter& out) {
  for (const auto* const defs : {&dormant.rules, &dormant.segments}) {
    out.put(defs->size());
    for (const DormantDef& def : *defs) out.put(def.config, def.index, def.left);
  }
  out.put(dormant.items.size());
  for (const auto& [id, item] : dormant.items) {
    const GuardTerms& guard = item.terms.guard;
    out.put(id, item.host_id, item.terms.prices, guard.anchor, guard.windows[0], guard.windows[1],
            guard.scope, item.left);
  }
  out.put(dormant.previous_text, dormant.renames.size());
  for (const Rename& rename : dormant.renames) out.put(rename.kind, rename.id, rename.from, rename.to);
}

Dormant read_dormant(const State& state, ByteReader& in) {
  Dormant dormant;
  for (auto* const defs : {&dormant.rules, &dormant.segments}) {
    defs->resize(in.count());
    for (DormantDef& def : *defs) {
      in.get(def.config, def.index, def.left);
      if (!in.sound()) return {};
      if (!dormant.configs.contains(def.config))
        dormant.keep_config(def.config, *state.earlier_config(def.config));
      const Config& config = *dormant.configs[def.config];
      in.expect(def.index < (defs == &dormant.rules ? config.rules.size() : config.segments.size()));
    }
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    DormantItem& item = dormant.items[in.next<ItemId>()];
    GuardTerms& guard = item.terms.guard;
    in.get(item.host_id, item.terms.prices, guard.anchor, guard.windows[0], guard.windows[1], guard.scope,
           item.left);
  }
  in.get(dormant.previous_text);
  dormant.renames.resize(in.count());
  for (Rename& rename : dormant.renames) in.get(rename.kind, rename.id, rename.from, rename.to);
  return dormant;
}

void read_header(State& state, ByteReader& in) {
  const auto written = in.next<std::uint32_t>();
  if (!in.expect(written >= 1 && written <= version)) return;
  in.get(state.start, state.last_event, state.config_event, state.trail, state.next_edition);
  state.now.set(in.next<Time>());
  state.names[Kind::player].reserve(in.next<PlayerId>());
  Dormant dormant;
  if (written >= 2) {
    in.get(state.secret);
    state.orders.load(in);
    if (in.next<bool>()) dormant = read_dormant(state, in);
  }
  const Config& config = *state.config_to_restore;
  const CompiledConfig* const restored = state.published.get();
  std::vector<RuleIdentity> identities(in.count());
  const std::size_t dormant_rules = (restored != nullptr ? restored->dormant : dormant).rules.size();
  if (!in.expect(in.sound() && identities.size() == config.rules.size() + dormant_rules)) return;
  for (std::size_t i = 0; i < identities.size(); ++i) {
    RuleIdentity& each = identities[i];
    in.get(each.lineage, each.edition, each.born, each.since);
    each.anchor = config.settings.period_anchor;
    if (i < config.rules.size()) {
      each.name = state.names[Kind::rule].intern(config.rules[i].name);
    } else {
      in.get(each.name, each.anchor);
    }
  }
  if (restored == nullptr) {
    auto made = std::make_shared<CompiledConfig>(state.config_to_restore, state.names, std::move(dormant),
                                                 state.surroundings());
    made->add_census();
    for (const RuleIdentity& identity : identities) made->add_rule(identity);
    made->add_catalog();
    install(state, std::move(made));
  }
  CompiledConfig& compiled = state.compiled();
  for (std::size_t i = 0; i < identities.size(); ++i) {
    const RuleSet::Entry& entry = compiled.rules.entries[i];
    in.expect(identities[i].edition == entry.rule->identity().edition);
    load_rule(entry.rule.get(), in);
    load_rule(entry.tally.get(), in);
  }
  for (const Segment& segment : compiled.census.segments())
    compiled.census.report(segment.def().name, in.next<std::int64_t>());
  read_society(state.society, in);
  read_controls(state, in);
  read_resets(state.orders.resets, in);
  if (written < 2) return;
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::pair<ItemId, EventNumber> key{in.next<ItemId>(), in.next<EventNumber>()};
    in.get(state.orders.resets.currencies[key]);
  }
  state.player_prices.load(in);
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::pair<Id, MarketId> key{in.next<Id>(), in.next<MarketId>()};
    in.get(state.society.signals[key]);
  }
}

void read_cell(CompiledConfig& compiled, std::uint32_t edition, CounterAddress at, ByteReader& in) {
  const auto cell = in.next<Cell>();
  const RuleSet::Counter* const counter = compiled.rules.by_edition(edition);
  if (counter == nullptr) return;  // an engine without a journal has no tallies
  const RuleDef& def = counter->rule->def();
  const bool has_scope = at.scope == def.scope || (at.scope == Scope::item && def.scope == Scope::family);
  if (in.expect(has_scope && !def.per_player && at.market <= compiled.names[Kind::market].last()))
    compiled.counters->change(CompiledConfig::place_of(*counter, at)).set(cell);
}

void read_counter(CompiledConfig& compiled, ByteReader& in) {
  const auto edition = in.next<std::uint32_t>();
  CounterAddress at;
  in.get(at.scope, at.market, at.index);
  read_cell(compiled, edition, at, in);
}

/// All the marks and counters at one address.
void read_format_1_block(CompiledConfig& compiled, ByteReader& in) {
  const CounterAddress at = CounterKey::address(in.next<std::uint64_t>());
  if (!in.expect(at.market <= compiled.names[Kind::market].last())) return;
  if (at.scope == Scope::item) compiled.guard.clear({at.market, at.index});
  const Span window = compiled.lot_terms(at.index).value_or(LotTerms{}).guard.in_format_1().windows[0];
  for (const Side side : {Side::buy, Side::sell}) {
    if (in.next<bool>()) compiled.guard.read_format_1_mark(side, {at.market, at.index}, window, in);
  }
  while (const auto edition = in.next<std::uint32_t>()) read_cell(compiled, edition, at, in);
}

[[gnu::flatten]] void read_player(State& state, ByteReader& in, std::vector<StatValue>& stats) {
  const auto id = in.next<PlayerId>();
  if (!in.expect(id != 0 && id <= state.names[Kind::player].last())) return;
  PlayerRecord& player = state.players.record(id);
  state.players.unlink(id);
  player.known = in.next<bool>();
  if (!player.known) return state.players.clear(player);
  player.online.set(in.next<bool>());
  player.last_active.set(in.next<Time>());
  player.played.set(in.next<Span>());
  player.group.set(in.next<GroupId>());
  in.get(player.last_event);
  stats.resize(in.count());
  for (StatValue& entry : stats) {
    in.get(entry.stat, entry.value);
    in.expect(entry.stat != 0 && std::abs(entry.value) <= limits::stat);
  }
  if (in.sound()) state.players.restore(player, stats);
  while (const auto key = in.next<std::uint64_t>()) state.players.set_counter(id, key, in.next<Cell>());
}

void read_account(State& state, ByteReader& in) {
  const auto id = in.next<PlayerId>();
  const auto account = in.next<Id>();
  if (!in.expect(id != 0 && id <= state.names[Kind::player].last() &&
                 account <= state.names[Kind::account].last()))
    return;
  state.players.restore(state.players.record(id), {});
  state.players.change_links(id).account = account;
  state.holders.resize(std::max<std::size_t>(state.holders.size(), account + 1));
  state.holders[account] = id;
  while (const auto key = in.next<std::uint64_t>()) state.players.set_counter(id, key, in.next<Cell>());
}

void read_links(State& state, ByteReader& in) {
  const auto id = in.next<PlayerId>();
  if (!in.expect(id != 0 && id <= state.names[Kind::player].last())) return;
  PlayerLinks& links = state.players.change_links(id);
  links.holder.set(in.next<PlayerId>());
  in.get(links.sold_until, links.last_buy, links.joined_after);
}

void read_stock(CompiledConfig& compiled, ByteReader& in) {
  const Stocks::Place at{in.next<VendorId>(), 0, in.next<Id>()};
  Stock stock;
  in.get(stock.missing, stock.since, stock.resold, stock.resold_until);
  if (in.expect(at.market <= compiled.names[Kind::vendor].last())) compiled.stocks->change(at).set(stock);
}

void read_history(CompiledConfig& compiled, ByteReader& in) {
  const PriceHistories::Place at{in.next<Id>(), in.next<std::uint32_t>(), in.next<Id>()};
  const Id last = compiled.names[at.column < 2 ? Kind::market : Kind::vendor].last();
  if (in.expect(at.market <= last && at.column < Vendors::history_columns))
    compiled.histories->change(at).load(in);
}

}  // namespace

void write_header(const State& state, bool full, std::string& bytes) {
  const CompiledConfig& compiled = state.compiled();
  const std::vector<RuleSet::Entry>& rules = compiled.rules.entries;
  ByteWriter out(bytes);
  out.put(Record::header, version, state.start, state.last_event, state.config_event, state.trail,
          state.next_edition, state.now.get(), state.names[Kind::player].last(), state.secret);
  state.orders.save(out);
  out.put(full);
  if (full) write_dormant(compiled.dormant, out);
  out.put(rules.size());
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const RuleIdentity& identity = rules[i].rule->identity();
    out.put(identity.lineage, identity.edition, identity.born, identity.since);
    if (i >= compiled.config->rules.size()) out.put(identity.name, identity.anchor);
  }
  for (const RuleSet::Entry& entry : rules) out.put(saved(entry.rule.get()), saved(entry.tally.get()));
  for (const Segment& segment : compiled.census.segments())
    out.put(compiled.census.reported(segment.def().name));
  write_society(state.society, out);
  const Controls none;
  write_controls(state.controls.get() != nullptr ? *state.controls.get() : none, out);
  write_resets(state.orders.resets, out);
  out.put(state.orders.resets.currencies.size());
  for (const auto& [key, currency] : state.orders.resets.currencies) out.put(key.first, key.second, currency);
  state.player_prices.save(out);
  out.put(state.society.signals.size());
  for (const auto& [key, value] : state.society.signals) out.put(key.first, key.second, value);
}

void write_player(PlayerId id, const Players& players, std::string& bytes) {
  const PlayerRecord& player = players.view(id);
  const PlayerLinks& links = players.links(id);
  ByteWriter out(bytes);
  if (links.account != 0) {
    out.put(Record::account, id, links.account);
  } else {
    out.put(Record::player, id, player.known);
    if (!player.known) return;
    out.put(player.online.get(), player.last_active.get(), player.played.get(), player.group.get(),
            player.last_event);
    out.put(player.stat_count());
    player.each_stat([&out](StatValue entry) { out.put(entry.stat, entry.value); });
  }
  player.each_counter([&out](std::uint64_t key, Cell cell) { out.put(key, cell); });
  out.put(0U);
  if (!links.is_empty())
    out.put(Record::links, id, links.holder.get(), links.sold_until, links.last_buy, links.joined_after);
}

bool read_records(State& state, std::string_view bytes) {
  ByteReader in(bytes);
  std::vector<StatValue> stats;
  while (!in.done()) {
    const auto record = in.next<Record>();
    if (!in.expect(record == Record::header || state.published.get() != nullptr)) break;
    switch (record) {
      case Record::header: read_header(state, in); break;
      case Record::player: read_player(state, in, stats); break;
      case Record::account: read_account(state, in); break;
      case Record::links: read_links(state, in); break;
      case Record::trade_book: state.player_prices.books().change({0, 0, in.next<ItemId>()}).load(in); break;
      case Record::stock: read_stock(state.compiled(), in); break;
      case Record::history: read_history(state.compiled(), in); break;
      case Record::counter: read_counter(state.compiled(), in); break;
      case Record::lots: state.compiled().guard.read_record(in); break;
      case Record::format_1_block: read_format_1_block(state.compiled(), in); break;
      case Record::format_1_order:
        if (const LoggedOrder order = OrderCodec::read_format_1(in); in.sound()) state.orders.restore(order);
        break;
      default: in.expect(false);
    }
  }
  return in.sound();
}

}  // namespace ducat::model::snapshot
