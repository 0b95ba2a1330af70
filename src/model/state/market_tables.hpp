// State that belongs to a market or vendor, and an item or family: counters, the guard's lots, stock.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "model/base/bytes.hpp"
#include "model/state/checkpoint_cycle.hpp"
#include "model/state/id_table.hpp"

namespace ducat::model {

/// A table for each market and column. Memory is taken only for what has been traded, and a new configuration
/// takes the tables over as they are.
template <class Value>
class MarketTables {
 public:
  using Table = IdTable<Value>;
  using Column = const Shared<Table*>*;
  struct Place {
    MarketId market = 0;
    std::uint32_t column = 0;
    Id id = 0;

    auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): it sees a 0 in this
  };
  /// Adds a value's record to a checkpoint.
  using Write = std::function<void(ByteWriter&, Place, const Value&)>;

  /// One market's tables. For readers too.
  struct Row {
    const Shared<Table*>* tables = nullptr;

    /// Null if it is untouched.
    const Value* find(std::uint32_t column, Id id) const {
      const auto* const slot = tables[column].get()->find(id);
      return slot != nullptr ? &slot->value : nullptr;
    }
    const Value& get(std::uint32_t column, Id id) const {
      const Value* const found = find(column, id);
      return found != nullptr ? *found : untouched;
    }
    void prefetch(std::uint32_t column, Id id) const { tables[column].get()->prefetch(id); }
  };

  MarketTables(std::size_t markets, std::size_t columns, CheckpointCycle& cycle, RetireList& retired,
               Write write)
      : columns_(columns),
        tables_(markets * columns, empty_.get()),
        cycle_(cycle),
        retired_(retired),
        write_(std::move(write)) {}

  Row row(MarketId market) const { return {tables_.data() + market * columns_}; }
  const Value* find(Place at) const { return row(at.market).find(at.column, at.id); }
  /// Makes it if need be. The caller holds the version that its readers check.
  Value& change(Place at) {
    auto* const slot = table(at).get()->find(at.id);
    return slot != nullptr && slot->dirty == cycle_.mark ? slot->value : first_change(at);
  }

  const Table& table_of(MarketId market, std::uint32_t column) const {
    return *row(market).tables[column].get();
  }

  /// Calls `visit(market, column, table)` for those that have anything.
  template <class Visit>
  void each_table(const Visit& visit) const {
    for (const Owned& each : owned_) visit(each.market, each.column, *each.table);
  }
  /// Calls `visit(place, value)`, which may change values but add none.
  template <class Visit>
  void each(const Visit& visit) const {
    each_table([&](MarketId market, std::uint32_t column, const Table& of) {
      for (const auto& slot : of.slots()) {
        if (slot.key.get() != 0) visit(Place{market, column, slot.key.get() - 1}, slot.value);
      }
    });
  }
  /// Takes over the tables for which `column_of(column)` has a value. Neither side may be tracking changes.
  template <class ColumnOf>
  void adopt(const MarketTables& old, const ColumnOf& column_of) {
    for (const Owned& each : old.owned_) {
      if (const std::optional<std::uint32_t> column = column_of(each.column))
        own({each.market, *column}, each.table);
    }
  }

  // For the checkpointer.

  void begin_checkpoint() {
    owed_ = std::exchange(changed_, {});
    cursor_ = {0, cycle_.full ? owned_.size() : 0};
  }
  /// Returns false if there is nothing more to write.
  bool write_next() {
    if (cursor_.table < cursor_.end) {
      const Owned& at = owned_[cursor_.table];
      auto& slot = at.table->slots()[cursor_.slot];
      if (slot.key.get() != 0) write({at.market, at.column, slot.key.get() - 1}, slot);
      if (++cursor_.slot == at.table->slots().size()) cursor_ = {cursor_.table + 1, cursor_.end};
    } else if (!owed_.empty()) {
      if (!cycle_.full) write(owed_.front(), *table(owed_.front()).get()->find(owed_.front().id));
      owed_.pop_front();
    } else {
      return false;
    }
    return true;
  }
  void write_all(std::string& bytes) const {
    ByteWriter out(bytes);
    each([&](Place at, const Value& value) { write_(out, at, value); });
  }
  void forget_changes() {
    for (std::deque<Place>* const places : {&changed_, &owed_}) {
      for (const Place at : std::exchange(*places, {}))
        table(at).get()->find(at.id)->dirty = CheckpointCycle::clean;
    }
  }

 private:
  static constexpr Value untouched{};

  struct Owned {
    MarketId market;
    std::uint32_t column;
    std::shared_ptr<Table> table;
  };
  /// How far a full checkpoint has come among the tables that there were when it began.
  struct Cursor {
    std::size_t table = 0;
    std::size_t end = 0;
    std::size_t slot = 0;
  };

  Shared<Table*>& table(Place at) { return tables_[at.market * columns_ + at.column]; }

  void own(Place at, std::shared_ptr<Table> next) {
    const auto [entry, is_new] = owner_.try_emplace(&table(at), owned_.size());
    if (is_new) owned_.push_back({at.market, at.column, nullptr});
    Owned& owned = owned_[entry->second];
    if (owned.table) retired_.retire(owned.table);
    table(at).set(next.get());
    owned.table = std::move(next);
    if (entry->second == cursor_.table) cursor_.slot = 0;  // writing a record twice does no harm
  }

  [[gnu::noinline]] Value& first_change(Place at) {
    auto* slot = table(at).get()->find(at.id);
    if (slot != nullptr) {
      write(at, *slot);
    } else {
      if (table(at).get()->is_full()) own(at, Table::make(table(at).get()));
      slot = &table(at).get()->insert(at.id);
    }
    if (cycle_.mark != CheckpointCycle::clean) changed_.push_back(at);
    slot->dirty = cycle_.mark;
    return slot->value;
  }

  void write(Place at, typename Table::Slot& slot) {
    if (!cycle_.owes(slot.dirty)) return;
    ByteWriter out(cycle_.bytes);
    write_(out, at, slot.value);
    slot.dirty = CheckpointCycle::clean;
  }

  std::shared_ptr<Table> empty_ = Table::make(nullptr);
  std::size_t columns_;
  std::vector<Shared<Table*>> tables_;
  CheckpointCycle& cycle_;
  RetireList& retired_;
  Write write_;
  // Apart from what readers use, because trades write these.
  alignas(64) std::vector<Owned> owned_;
  std::unordered_map<const Shared<Table*>*, std::size_t> owner_;
  std::deque<Place> changed_;
  std::deque<Place> owed_;
  Cursor cursor_;
};

}  // namespace ducat::model
