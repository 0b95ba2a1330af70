#include "model/state/players.hpp"

#include <algorithm>
#include <bit>
#include <new>

namespace ducat::model {

void* StatTable::operator new(std::size_t header, std::size_t capacity, std::nullptr_t) {
  return ::operator new(header + capacity * (sizeof(double) + sizeof(StatId)));
}

std::unique_ptr<StatTable> StatTable::make(std::size_t capacity, const StatTable* contents) {
  std::unique_ptr<StatTable> table(new (capacity, nullptr) StatTable(capacity));
  const std::size_t count = contents != nullptr ? contents->size() : 0;
  for (std::size_t i = 0; i < capacity; ++i) {
    const StatValue entry = i < count ? (*contents)[i] : StatValue{};
    new (table->values() + i) Shared<double>(entry.value);
    new (table->ids() + i) Shared<StatId>(entry.stat);
  }
  table->size_.set(static_cast<std::uint32_t>(count));
  return table;
}

void StatTable::set(StatValue entry) {
  const std::size_t count = size();
  const std::size_t at = position(entry.stat, count);
  const bool present = at < count && ids()[at].get() == entry.stat;
  const auto put = [this](std::size_t index, StatValue what) {
    ids()[index].set(what.stat);
    values()[index].set(what.value);
  };
  if (!is_stored(entry.value)) {
    if (!present) return;
    for (std::size_t i = at; i + 1 < count; ++i) put(i, (*this)[i + 1]);
    size_.set(static_cast<std::uint32_t>(count - 1));
    return;
  }
  if (!present) {
    for (std::size_t i = count; i > at; --i) put(i, (*this)[i - 1]);
    size_.set(static_cast<std::uint32_t>(count + 1));
  }
  put(at, entry);
}

void StatTable::assign(std::span<const StatValue> entries) {
  for (std::size_t i = 0; i < entries.size(); ++i) {
    ids()[i].set(entries[i].stat);
    values()[i].set(entries[i].value);
  }
  size_.set(static_cast<std::uint32_t>(entries.size()));
}

void* CounterTable::operator new(std::size_t header, std::size_t capacity, std::nullptr_t) {
  return ::operator new(header + capacity * sizeof(Slot));
}

std::unique_ptr<CounterTable> CounterTable::make(std::size_t count) {
  const std::size_t capacity = std::bit_ceil(count + count / 3 + 1);
  std::unique_ptr<CounterTable> table(new (capacity, nullptr) CounterTable(capacity));
  std::uninitialized_value_construct_n(table->slots().data(), capacity);
  return table;
}

void CounterTable::insert(std::uint64_t key, Cell cell) {
  std::size_t at = home(key);
  while (slots()[at & mask_].key.get() != 0) ++at;
  slots()[at & mask_].cell.set(cell);
  slots()[at & mask_].key.set(key);
  ++size_;
}

PlayerRecord& Players::create(PlayerId id) {
  const std::size_t number = id / page_size;
  if (directory_.get() == nullptr || number >= directory_.get()->size()) {
    auto larger = directory_.get() != nullptr ? std::make_unique<Directory>(*directory_.get())
                                              : std::make_unique<Directory>();
    larger->resize(2 * (number + 1));
    directory_.replace(std::move(larger), retired_);
  }
  Page& page = *pages_.emplace_back(std::make_unique<Page>());
  (*directory_.get())[number].set(&page);
  end_ = std::max(end_, static_cast<PlayerId>((number + 1) * page_size));
  return page.records[id % page_size];
}

PlayerLinks& Players::change_links(PlayerId id) {
  record(id);
  Published<PageLinks>& all = page_of(id)->links;
  if (all.get() == nullptr) all.replace(std::make_unique<PageLinks>(), retired_);
  return (*all.get())[id % page_size];
}

void Players::make_room_for_stats(PlayerRecord& player, std::size_t needed) {
  const StatTable* const table = player.other_stats.get();
  if (table != nullptr && needed <= table->capacity()) return;
  // A few stats fit exactly, since there are millions of such tables.
  const std::size_t capacity = needed <= 8 ? needed + needed % 2 : needed + needed / 4;
  player.other_stats.replace(StatTable::make(capacity, table), retired_);
}

void Players::restore(PlayerRecord& player, std::span<const StatValue> stats) {
  replace_counters(player, nullptr);
  player.first_stats = {};
  for (; !stats.empty() && stats.front().stat <= PlayerRecord::inline_stats; stats = stats.subspan(1))
    player.first_stats[stats.front().stat - 1].set(stats.front().value);
  if (stats.empty()) return player.other_stats.replace(nullptr, retired_);
  make_room_for_stats(player, stats.size());
  player.other_stats.get()->assign(stats);
}

void Players::set_stats(PlayerRecord& player, std::span<const StatValue> values) {
  for (; !values.empty() && values.front().stat <= PlayerRecord::inline_stats; values = values.subspan(1))
    player.first_stats[values.front().stat - 1].set(values.front().value);
  const StatTable* const table = player.other_stats.get();
  std::size_t needed = table != nullptr ? table->size() : 0;
  for (const StatValue entry : values)
    needed += is_stored(entry.value) && !player.has_stat(entry.stat) ? 1 : 0;
  if (needed == 0) return;
  make_room_for_stats(player, needed);
  for (const StatValue entry : values) player.other_stats.get()->set(entry);
}

void Players::set_counter(PlayerId id, std::uint64_t key, Cell cell) {
  PlayerRecord& player = record(id);
  const CounterTable* const table = player.counters.get();
  if (SharedCell* const found = table != nullptr ? table->find(key) : nullptr) {
    found->set(cell);
    return;
  }
  if (table == nullptr || table->full()) {
    auto larger = CounterTable::make(table != nullptr ? table->size() + 1 : 1);
    for (const auto& slot : table != nullptr ? table->slots() : std::span<CounterTable::Slot>{}) {
      if (slot.key.get() != 0) larger->insert(slot.key.get(), slot.cell.get());
    }
    replace_counters(player, std::move(larger));
  }
  Published<Sieves>& sieves = page_of(id)->sieves;
  if (sieves.get() == nullptr) sieves.replace(std::make_unique<Sieves>(), retired_);
  Shared<std::uint64_t>& word = (*sieves.get())[first_sieve_word(id) + sieve_word(key)];
  word.set(word.get() | sieve_bits(key));
  player.counters.get()->insert(key, cell);
  ++counter_count_;
  if (!player.swept) holders_.push_back(id);
  player.swept = true;
}

void Players::replace_counters(PlayerRecord& player, std::unique_ptr<CounterTable> table) {
  const auto size_of = [](const CounterTable* counters) {
    return counters != nullptr ? static_cast<std::int64_t>(counters->size()) : 0;
  };
  counter_count_ += size_of(table.get()) - size_of(player.counters.get());
  player.counters.replace(std::move(table), retired_);
}

void Players::resieve(PlayerId id) {
  std::array<std::uint64_t, sieve_words> words{};
  view(id).each_counter([&](std::uint64_t key, Cell /*cell*/) { words[sieve_word(key)] |= sieve_bits(key); });
  Sieves& sieves = *page_of(id)->sieves.get();
  for (std::size_t i = 0; i < sieve_words; ++i) sieves[first_sieve_word(id) + i].set(words[i]);
}

void Players::clear(PlayerRecord& player) {
  player.last_active.set(long_ago);
  player.played.set(0);
  player.first_stats = {};
  player.other_stats.replace(nullptr, retired_);
  replace_counters(player, nullptr);
  player.group.set(0);
  player.online.set(false);
  player.known = false;
  player.due = never;
  player.last_event = 0;
}

std::size_t Players::sweep(std::size_t holders, const Matters& matters,
                           const std::function<void(PlayerId)>& changing) {
  // Large tables use up the turn sooner, so that it stays short.
  std::size_t slots_left = 16 * holders;
  std::vector<const CounterTable::Slot*> kept;
  std::size_t done = 0;
  for (holders = std::min(holders, holders_.size()); done < holders && slots_left > 0; ++done) {
    const PlayerId id = holders_.front();
    holders_.pop_front();
    PlayerRecord& player = record(id);
    kept.clear();
    if (const CounterTable* const table = player.counters.get()) {
      slots_left -= std::min(slots_left, table->slots().size());
      for (const auto& slot : table->slots()) {
        if (slot.key.get() != 0 && matters(slot.key.get(), slot.cell.get())) kept.push_back(&slot);
      }
      if (kept.size() < table->size()) {
        changing(id);
        auto smaller = kept.empty() ? nullptr : CounterTable::make(kept.size());
        for (const auto* slot : kept) smaller->insert(slot->key.get(), slot->cell.get());
        replace_counters(player, std::move(smaller));
        resieve(id);
      }
    }
    player.swept = !kept.empty();
    if (player.swept) holders_.push_back(id);
  }
  return done;
}

}  // namespace ducat::model
