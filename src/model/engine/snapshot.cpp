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

void write_marks(const std::array<Mark, 2>& marks, const std::array<Block::Marker, 2>& markers,
                 ByteWriter& out) {
  for (std::size_t side = 0; side < 2; ++side) {
    const Mark& mark = marks[side];
    out.put(mark.ends.get() != long_ago);
    if (mark.ends.get() == long_ago) continue;
    out.put(mark.ends.get(), mark.current.get(), mark.recent.get(), markers[side].current,
            markers[side].recent);
  }
}

void read_marks(std::array<Mark, 2>& marks, std::array<Block::Marker, 2>& markers, ByteReader& in) {
  for (std::size_t side = 0; side < 2; ++side) {
    if (!in.next<bool>()) continue;
    marks[side].ends.set(in.next<Time>());
    marks[side].current.set(in.next<double>());
    marks[side].recent.set(in.next<double>());
    in.get(markers[side].current, markers[side].recent);
  }
}

void write_dormant_defs(const Dormant& dormant, ByteWriter& out) {
  for (const auto* const defs : {&dormant.rules, &dormant.segments}) {
    out.put(defs->size());
    for (const DormantDef& def : *defs) out.put(def.config, def.index, def.left);
  }
}

Dormant read_dormant_defs(const State& state, ByteReader& in) {
  Dormant dormant;
  if (const CompiledConfig* const compiled = state.published.get())
    dormant.configs = compiled->dormant.configs;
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
  return dormant;
}

void write_dormant_state(const Dormant& dormant, ByteWriter& out) {
  out.put(dormant.items.size());
  for (const auto& [id, item] : dormant.items) out.put(id, item.host_id, item.left);
  out.put(dormant.cells.size());
  for (const auto& [key, kept] : dormant.cells) out.put(key, kept.cell, kept.left);
  out.put(dormant.marks.size());
  for (const auto& [key, kept] : dormant.marks) {
    out.put(key, kept.prices, kept.windows.anchor, kept.windows.length);
    write_marks(kept.marks, kept.markers, out);
  }
}

void read_dormant_state(CompiledConfig& compiled, ByteReader& in) {
  Dormant& dormant = compiled.dormant;
  dormant.marks.clear();
  for (std::size_t left = in.count(); left > 0; --left) {
    DormantItem& item = dormant.items[in.next<ItemId>()];
    in.get(item.host_id, item.left);
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    const auto key = in.next<std::uint64_t>();
    DormantCell kept;
    in.get(kept.cell, kept.left);
    if (compiled.counter_of_edition(CounterKey::edition(key)) != nullptr) dormant.cells[key] = kept;
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    MarkSet& kept = dormant.marks[in.next<std::uint64_t>()];
    in.get(kept.prices, kept.windows.anchor, kept.windows.length);
    read_marks(kept.marks, kept.markers, in);
  }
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
    dormant = read_dormant_defs(state, in);
  }
  const Config& config = *state.config_to_restore;
  std::vector<RuleIdentity> identities(in.count());
  if (!in.expect(in.sound() && identities.size() == config.rules.size() + dormant.rules.size())) return;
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
  if (state.published.get() == nullptr) {
    install(state, std::make_unique<CompiledConfig>(state.config_to_restore, std::move(dormant), identities,
                                                    state.surroundings()));
  }
  CompiledConfig& compiled = state.compiled();
  if (!in.expect(identities.size() == compiled.rules.size())) return;
  for (std::size_t i = 0; i < identities.size(); ++i) {
    in.expect(identities[i].edition == compiled.rules[i]->identity().edition);
    load_rule(compiled.rules[i].get(), in);
    load_rule(compiled.tallies[i].get(), in);
  }
  for (const Segment& segment : compiled.census.segments())
    compiled.census.report(segment.def().name, in.next<std::int64_t>());
  read_society(state.society, in);
  read_controls(state, in);
  read_resets(state.orders.resets, in);
  if (written >= 2 && in.next<bool>()) read_dormant_state(compiled, in);
}

void read_block(State& state, ByteReader& in) {
  CompiledConfig& compiled = state.compiled();
  const CounterAddress address = CounterKey::address(in.next<std::uint64_t>());
  if (!in.expect(compiled.counters.holds(address))) return;
  Block& block = compiled.block(address);
  block.clear_marks();
  read_marks(block.marks, block.markers, in);
  while (const auto edition = in.next<std::uint32_t>()) {
    const auto cell = in.next<Cell>();
    // An engine without a journal has no tallies.
    const CounterRule* const rule = compiled.counter_of_edition(edition);
    if (const auto slot = rule != nullptr ? compiled.slot(*rule, address) : std::nullopt)
      block.cell(*slot).set(cell);
  }
}

[[gnu::flatten]] void read_player(State& state, ByteReader& in, std::vector<StatValue>& stats) {
  const auto id = in.next<PlayerId>();
  if (!in.expect(id != 0 && id <= state.names[Kind::player].last())) return;
  PlayerRecord& player = state.players.record(id);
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
    in.expect(std::abs(entry.value) <= limits::stat);
  }
  if (in.sound()) state.players.restore(player, stats);
  while (const auto key = in.next<std::uint64_t>()) state.players.set_counter(id, key, in.next<Cell>());
}

void read_order(State& state, OrderKey key, ByteReader& in) {
  LoggedOrder order{key};
  in.get(order.body, order.contents, order.expires, order.event, order.total, order.refunded_units,
         order.refund_event, order.refund_total);
  state.orders.restore(std::move(order));
}

}  // namespace

void write_header(const State& state, bool with_dormant, std::string& bytes) {
  const CompiledConfig& compiled = state.compiled();
  ByteWriter out(bytes);
  out.put(Record::header, version, state.start, state.last_event, state.config_event, state.trail,
          state.next_edition, state.now.get(), state.names[Kind::player].last(), state.secret);
  write_dormant_defs(compiled.dormant, out);
  out.put(compiled.rules.size());
  for (std::size_t i = 0; i < compiled.rules.size(); ++i) {
    const RuleIdentity& identity = compiled.rules[i]->identity();
    out.put(identity.lineage, identity.edition, identity.born, identity.since);
    if (i >= compiled.config->rules.size()) out.put(identity.name, identity.anchor);
  }
  for (std::size_t i = 0; i < compiled.rules.size(); ++i)
    out.put(saved(compiled.rules[i].get()), saved(compiled.tallies[i].get()));
  for (const Segment& segment : compiled.census.segments())
    out.put(compiled.census.reported(segment.def().name));
  write_society(state.society, out);
  const Controls none;
  write_controls(state.controls.get() != nullptr ? *state.controls.get() : none, out);
  write_resets(state.orders.resets, out);
  out.put(with_dormant);
  if (with_dormant) write_dormant_state(compiled.dormant, out);
}

void write_block(const State& state, const Block& block, std::string& bytes) {
  ByteWriter out(bytes);
  out.put(Record::block, CounterKey::of(0, block.address));
  write_marks(block.marks, block.markers, out);
  const Layout& layout = state.compiled().plans.layout(block.address);
  for (std::size_t i = 0; i < layout.size(); ++i) {
    if (block.read(i).stamp != 0) out.put(layout[i]->identity().edition, block.read(i));
  }
  out.put(0U);
}

void write_player(PlayerId id, const PlayerRecord& player, std::string& bytes) {
  ByteWriter out(bytes);
  out.put(Record::player, id, player.known);
  if (!player.known) return;
  out.put(player.online.get(), player.last_active.get(), player.played.get(), player.group.get(),
          player.last_event);
  const StatTable* const stats = player.stats.get();
  out.put(stats != nullptr ? stats->size() : 0);
  player.each_stat([&out](StatValue entry) { out.put(entry.stat, entry.value); });
  player.each_counter([&out](std::uint64_t key, Cell cell) { out.put(key, cell); });
  out.put(0U);
}

void write_order(const LoggedOrder& order, std::string& bytes) {
  ByteWriter(bytes).put(Record::order, order.key[0], order.key[1], order.body, order.contents, order.expires,
                        order.event, order.total, order.refunded_units, order.refund_event,
                        order.refund_total);
}

bool read_records(State& state, std::string_view bytes) {
  ByteReader in(bytes);
  std::vector<StatValue> stats;
  while (!in.done()) {
    const auto record = in.next<Record>();
    if (!in.expect(record == Record::header || state.published.get() != nullptr)) break;
    switch (record) {
      case Record::header: read_header(state, in); break;
      case Record::block: read_block(state, in); break;
      case Record::player: read_player(state, in, stats); break;
      case Record::order_by_id: read_order(state, order_key(in.next<std::string_view>()), in); break;
      case Record::order: read_order(state, {in.next<std::uint64_t>(), in.next<std::uint64_t>()}, in); break;
      default: in.expect(false);
    }
  }
  return in.sound();
}

}  // namespace ducat::model::snapshot
