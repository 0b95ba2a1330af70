// What operators do: pins, freezes and resets.
#include <unordered_set>

#include "model/changes.hpp"
#include "model/events.hpp"
#include "model/first_unit.hpp"
#include "model/text.hpp"

namespace ducat::model {
namespace {

std::vector<MarketId> markets_within(const Book& book, Reach reach) {
  return reach.market != 0 ? std::vector{reach.market} : book.markets;
}

void clear_marks(State& state, Reach reach) {
  Book& book = state.book();
  book.dormant.changed |= std::erase_if(book.dormant.marks, [reach](const auto& each) {
                            const Spot spot = CounterKey::spot(each.first);
                            return reach.family == 0 && encloses(reach, {spot.index, 0, spot.market}, {});
                          }) > 0;
  const std::vector<ItemId> items = items_within(book, reach);
  for (const MarketId market : markets_within(book, reach)) {
    for (const ItemId item : items) {
      if (Block* const block = book.shelves.find({item, static_cast<std::uint16_t>(market), Scope::item})) {
        state.checkpointer.touch(*block);
        block->clear_marks();
      }
    }
  }
}

Result<void> change_controls(State& state, std::span<const EventRow> rows, Reach reach) {
  const Book& book = state.book();
  const Controls* const before = state.controls.get();
  auto controls = before != nullptr ? std::make_unique<Controls>(*before) : std::make_unique<Controls>();
  const Controls::FamilyOf family_of = [&book](ItemId item) { return book.plans.entry(item).family; };
  const EventType type = rows.front().type;
  if (type == EventType::pin) {
    for (const EventRow& row : rows) {
      if (Result<void> checked = check_pinned_price(row.value); !checked) return checked;
      controls->pin(row.item, row.action == Action::sell ? Side::sell : Side::buy, row.market, row.value);
    }
  } else if (type == EventType::unpin) {
    controls->unpin(reach, family_of, book.markets);
  } else {
    controls->set_frozen(reach, type == EventType::freeze, family_of);
  }
  controls->refresh_filter();
  if (controls->pins.empty() && controls->freezes.empty()) controls.reset();
  const Version::Change change(state.version);
  state.controls.replace(std::move(controls), state.graveyard);
  if (type != EventType::pin) return {};
  state.pin_event = state.last_event + 1;
  for (const EventRow& row : rows) clear_marks(state, {row.item, 0, row.market});
  return {};
}

/// A counter that also prices other goods or markets is reset only if its rule is named.
bool lies_within(const Term& term, Reach reach) {
  if (term.global && reach.market != 0) return false;
  return term.scope == Scope::item || (reach.item == 0 && (term.scope == Scope::family || reach.family == 0));
}

/// Players' counters go back to untouched, which is the same whether or not a sweep has dropped them.
void reset_own_counters(State& state, PlayerId id, const std::unordered_set<std::uint64_t>& keys) {
  const CounterTable* const table = state.players.view(id).counters.get();
  if (table == nullptr) return;
  for (CounterTable::Slot& slot : table->slots()) {
    if (!keys.contains(slot.key.get())) continue;
    state.checkpointer.touch(id, state.players.record(id));
    slot.cell.set({});
  }
}

void reset_some_counters(State& state, Reach reach, const Rule* only, PlayerId player) {
  Book& book = state.book();
  std::unordered_set<std::uint64_t> own_keys;
  std::vector<std::pair<const Term*, Spot>> shared;
  const std::vector<ItemId> items = items_within(book, reach);
  for (const MarketId market : markets_within(book, reach)) {
    for (const ItemId item : items) {
      const Entry entry = book.plans.entry(item);
      for (const Term& term : book.plans.plan(market, entry).counters) {
        if (only != nullptr ? term.rule != only : !lies_within(term, reach)) continue;
        if (player != 0 && !term.per_player) continue;
        const Spot spot = term.spot({0, nullptr, item, entry.family, market, Side::buy});
        if (term.per_player) own_keys.insert(CounterKey::of(term.rule->identity().edition, spot));
        if (!term.per_player) shared.emplace_back(&term, spot);
        state.orders.note_reset(player, CounterKey::of(term.rule->identity().lineage, spot),
                                state.last_event + 1, state.now.get());
      }
    }
  }
  const Version::Change change(state.version);
  for (const auto& [term, spot] : shared) {
    const CounterRule& rule = *term->rule;
    if (rule.level(book.shelves.view(spot).read(term->slot)) == rule.fresh_level()) continue;
    Block& block = book.block(spot);
    state.checkpointer.touch(block);
    block.cell(term->slot).set(rule.cell_at(rule.fresh_level()));
  }
  if (player != 0) return reset_own_counters(state, player, own_keys);
  if (own_keys.empty()) return;
  for (const PlayerId holder : state.players.counter_holders()) reset_own_counters(state, holder, own_keys);
}

Result<void> reset_counters(State& state, const EventRow& row, Reach reach) {
  const std::string_view name = state.names[Kind::rule].name(row.subject);
  const Rule* const only = state.book().rule(name);
  if (row.subject != 0 && (only == nullptr || !only->def().is_counter())) {
    return failure(Code::bad_argument, "the rule ", name, " has no counters");
  }
  if (row.player != 0 && !state.players.view(row.player).known) {
    return failure(Code::bad_argument, "that player is not known");
  }
  if (reach == Reach{} && row.player == 0) {
    return restart_rules(state, [only](const Rule& rule) {
      return only != nullptr ? &rule == only : rule.def().is_counter();
    });
  }
  reset_some_counters(state, reach, only, row.player);
  return {};
}

}  // namespace

Result<void> check_pinned_price(double price) {
  if (price >= 0 && price <= static_cast<double>(limits::total)) return {};
  return failure(Code::bad_argument, "a pinned price must be from 0 to ", limits::total, ", not ", price);
}

Result<void> steer(State& state, std::span<const EventRow> rows) {
  const Book& book = state.book();
  for (const EventRow& row : rows) {
    if (row.market != 0 && book.market(row.market) == nullptr) {
      return failure(Code::unknown_market, "that market is not in the economy");
    }
    if ((row.item != 0 || row.type == EventType::pin) && book.item(row.item) == nullptr) {
      return failure(Code::unknown_item, "that item is not in the economy");
    }
  }
  const EventRow& row = rows.front();
  const Reach reach{row.item, row.item != 0 ? 0 : row.family, row.market};
  switch (row.type) {
    case EventType::pin:
    case EventType::unpin:
    case EventType::freeze:
    case EventType::thaw: return change_controls(state, rows, reach);
    case EventType::reset_counters: return reset_counters(state, row, reach);
    case EventType::reset_marks: {
      const Version::Change change(state.version);
      clear_marks(state, reach);
      return {};
    }
    default: return failure(Code::bad_argument, "a ", name_of(row.type), " event cannot be recorded as rows");
  }
}

}  // namespace ducat::model
