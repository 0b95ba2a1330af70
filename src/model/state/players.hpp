// What is kept of each player: a record with their first few stats, and the rest and their own counters
// beside it.
#pragma once

#include <array>
#include <bit>
#include <deque>
#include <functional>
#include <span>

#include "model/base/basics.hpp"
#include "model/base/prefetch.hpp"
#include "model/base/seqlock.hpp"

namespace ducat::model {

struct StatValue {
  StatId stat = 0;
  double value = 0;
};

/// A stat of 0 is not stored, except a wallet: one that is empty differs from one that has yet to be
/// reported.
constexpr double empty_wallet = -0.0;
constexpr bool is_stored(double value) { return std::bit_cast<std::uint64_t>(value) != 0; }

/// A player's stored stats, sorted, in one allocation: this header, the values, then the ids.
class StatTable {
 public:
  static std::unique_ptr<StatTable> make(std::size_t capacity, const StatTable* contents);
  static void* operator new(std::size_t header, std::size_t capacity, std::nullptr_t);
  static void operator delete(void* memory) { ::operator delete(memory); }

  std::size_t size() const { return size_.get(); }
  std::size_t capacity() const { return capacity_; }
  StatValue operator[](std::size_t index) const { return {ids()[index].get(), values()[index].get()}; }

  double get(StatId stat) const {
    const std::size_t count = size();
    const std::size_t at = position(stat, count);
    return at < count && ids()[at].get() == stat ? values()[at].get() : 0;
  }
  /// They must be sorted and to be stored, and there must be room.
  void assign(std::span<const StatValue> entries);
  /// There must be room, if the stat is new.
  void set(StatValue entry);

 private:
  explicit StatTable(std::size_t capacity) : capacity_(static_cast<std::uint32_t>(capacity)) {}

  std::size_t position(StatId stat, std::size_t count) const {
    std::size_t first = 0;
    while (count > 8) {
      const std::size_t half = count / 2;
      const bool after = ids()[first + half].get() < stat;
      first += after ? half + 1 : 0;
      count = after ? count - half - 1 : half;
    }
    // Players tend to have the same few stats, so the CPU learns where this ends.
    for (; count > 0 && ids()[first].get() < stat; --count) ++first;
    return first;
  }
  Shared<double>* values() const {
    return reinterpret_cast<Shared<double>*>(const_cast<StatTable*>(this) + 1);
  }
  Shared<StatId>* ids() const { return reinterpret_cast<Shared<StatId>*>(values() + capacity_); }

  Shared<std::uint32_t> size_;
  std::uint32_t capacity_;
};

/// A player's own counters, by CounterKey. Slots are only ever filled, so a reader needs no version for them.
class CounterTable {
 public:
  struct Slot {
    Shared<std::uint64_t> key;
    SharedCell cell;
  };

  /// With room for at least `count` counters.
  static std::unique_ptr<CounterTable> make(std::size_t count);
  static void* operator new(std::size_t header, std::size_t capacity, std::nullptr_t);
  static void operator delete(void* memory) { ::operator delete(memory); }

  static std::uint64_t mix(std::uint64_t key) { return (key ^ key >> 29) * 0x9e3779b97f4a7c15; }

  std::size_t size() const { return size_; }
  bool full() const { return 4 * (std::size_t{size_} + 1) > 3 * slots().size(); }
  std::span<Slot> slots() const {
    return {reinterpret_cast<Slot*>(const_cast<CounterTable*>(this) + 1), std::size_t{mask_} + 1};
  }

  SharedCell* find(std::uint64_t key) const {
    for (std::size_t at = home(key);; ++at) {
      Slot& slot = slots()[at & mask_];
      const std::uint64_t found = slot.key.get();
      if (found == key) return &slot.cell;
      if (found == 0) return nullptr;
    }
  }
  /// The key must be new, and the table not full.
  void insert(std::uint64_t key, Cell cell);

 private:
  explicit CounterTable(std::size_t capacity) : mask_(static_cast<std::uint32_t>(capacity - 1)) {}
  static std::size_t home(std::uint64_t key) { return mix(key) >> 32; }

  std::uint32_t size_ = 0;
  std::uint32_t mask_;
};

struct PlayerRecord {
  /// Stats are numbered as they are first named, so these are the ones that rules read, as far as they go.
  static constexpr StatId inline_stats = 4;

  Published<CounterTable> counters;
  std::array<Shared<double>, inline_stats> first_stats;
  Shared<Time> last_active{long_ago};
  Shared<Span> played;  ///< while online, less the time of day: then it needs no updating
  Published<StatTable> other_stats;
  Shared<GroupId> group;
  Shared<bool> online;

  // Only the writer uses the rest.
  bool known = false;
  bool swept = false;      ///< in the list of those who may have counters
  std::uint8_t dirty = 0;  ///< see CheckpointCycle
  Time due = never;        ///< the player's timer, if there is one
  EventNumber last_event = 0;

  Span played_at(Time now) const { return played.get() + (online.get() ? now : 0); }
  /// Any stat but hours_played.
  double stat(StatId id) const { return stored_stat(id) + 0.0; }
  bool has_stat(StatId id) const { return is_stored(stored_stat(id)); }
  double stored_stat(StatId id) const {
    if (id - 1 < inline_stats) return first_stats[id - 1].get();
    const StatTable* const table = other_stats.get();
    return table != nullptr ? table->get(id) : 0;
  }
  template <class Visit>
  void each_stat(const Visit& visit) const {
    for (StatId id = 1; id <= inline_stats; ++id) {
      if (has_stat(id)) visit(StatValue{id, stored_stat(id)});
    }
    const StatTable* const table = other_stats.get();
    for (std::size_t i = 0; table != nullptr && i < table->size(); ++i) visit((*table)[i]);
  }
  std::size_t stat_count() const {
    std::size_t count = other_stats.get() != nullptr ? other_stats.get()->size() : 0;
    for (const Shared<double>& value : first_stats) count += is_stored(value.get()) ? 1 : 0;
    return count;
  }
  /// Calls `visit(key, cell)` for those that are not untouched.
  template <class Visit>
  void each_counter(const Visit& visit) const {
    if (counters.get() == nullptr) return;
    for (const CounterTable::Slot& slot : counters.get()->slots()) {
      if (slot.cell.get().stamp != 0) visit(slot.key.get(), slot.cell.get());
    }
  }
  Cell counter(std::uint64_t key) const {
    const CounterTable* const table = counters.get();
    const SharedCell* const cell = table != nullptr ? table->find(key) : nullptr;
    return cell != nullptr ? cell->get() : Cell{};
  }
};
static_assert(sizeof(PlayerRecord) == 88);

/// What few economies use, so it lies apart from the record. An account's counters are in a record like a
/// player's, which is never known.
struct PlayerLinks {
  Shared<PlayerId> holder;       ///< of a player in an account: that record
  Id account = 0;                ///< of that record: the account's name
  Time sold_until = long_ago;    ///< while a sale can be bought back, buys are logged
  std::uint64_t last_buy = 0;    ///< the latest one's place in the order log, plus 1
  EventNumber joined_after = 0;  ///< the latest event that a character had before they joined
  EventNumber bought_back = 0;   ///< the latest buy-back since opening

  bool is_empty() const { return holder.get() == 0 && account == 0 && sold_until == long_ago; }
};

constexpr double hours_in(Span span) { return static_cast<double>(span) / hour; }

/// A stat as a rule names it.
struct StatRef {
  StatId id = 0;
  bool is_hours_played = false;

  double of(const PlayerRecord& player, Time now) const {
    return is_hours_played ? hours_in(player.played_at(now)) : player.stat(id);
  }
  bool operator==(const StatRef&) const = default;
};

class Players {
 public:
  /// Whether a counter still differs from one that nobody has touched.
  using Matters = std::function<bool(std::uint64_t key, Cell cell)>;

  explicit Players(RetireList& retired) : retired_(retired) {}

  /// For readers too. Anyone without a record gets a stranger's.
  const PlayerRecord& view(PlayerId id) const {
    const Page* const page = page_of(id);
    return page != nullptr ? page->records[id % page_size] : stranger_;
  }
  /// A player's record, with a sieve that spares a quote two cache misses for most counters that are not
  /// there.
  struct Sieved {
    const PlayerRecord* record;
    const Shared<std::uint64_t>* sieve;  ///< null if they have no counters

    Cell counter(std::uint64_t key) const {
      const bool may_have =
          sieve != nullptr && (sieve[sieve_word(key)].get() & sieve_bits(key)) == sieve_bits(key);
      return may_have ? record->counter(key) : Cell{};
    }
  };
  /// For readers too.
  Sieved sieved(PlayerId id) const {
    const Page* const page = page_of(id);
    if (page == nullptr) return {&stranger_, nullptr};
    const Sieves* const sieves = page->sieves.get();
    return {&page->records[id % page_size], sieves != nullptr ? &(*sieves)[first_sieve_word(id)] : nullptr};
  }
  void prefetch(PlayerId id) const {
    const Sieved player = sieved(id);
    prefetch_line(player.record);
    prefetch_line(&player.record->online);
    if (player.sieve != nullptr)
      prefetch_line(player.sieve);  // a null one would cost a walk of the page tables
  }
  PlayerRecord& record(PlayerId id) {
    const PlayerRecord& found = view(id);
    return &found != &stranger_ ? const_cast<PlayerRecord&>(found) : create(id);
  }
  /// For readers too.
  const PlayerLinks& links(PlayerId id) const {
    const Page* const page = page_of(id);
    const PageLinks* const all = page != nullptr ? page->links.get() : nullptr;
    return all != nullptr ? (*all)[id % page_size] : no_links_;
  }
  /// For readers too. The record that has the player's `per_account` counters.
  PlayerId holder_of(PlayerId id) const {
    const PlayerId holder = links(id).holder.get();
    return holder != 0 ? holder : id;
  }
  PlayerLinks& change_links(PlayerId id);
  void unlink(PlayerId id) {
    if (!links(id).is_empty()) change_links(id) = {};
  }
  /// Whether checkpoints have it.
  bool is_kept(PlayerId id) const { return view(id).known || links(id).account != 0; }
  /// No record has this number or a higher one.
  PlayerId end() const { return end_; }

  /// They must be sorted.
  void set_stats(PlayerRecord& player, std::span<const StatValue> values);
  /// Leaves the player with just these stats, which are sorted and not 0, and with no counters.
  void restore(PlayerRecord& player, std::span<const StatValue> stats);
  [[gnu::noinline]] void set_counter(PlayerId id, std::uint64_t key, Cell cell);
  /// Leaves the record as a stranger's.
  void clear(PlayerRecord& player);

  std::int64_t counter_count() const { return counter_count_; }
  /// Everyone who has counters, and perhaps some who no longer do.
  const std::deque<PlayerId>& counter_holders() const { return holders_; }
  /// Drops the counters that no longer matter from the next few holders, in turn. Calls `changing` first.
  /// Returns how many it came to.
  std::size_t sweep(std::size_t holders, const Matters& matters,
                    const std::function<void(PlayerId)>& changing);

 private:
  static constexpr std::size_t page_size = 256;
  /// A Bloom filter of each player's counters.
  static constexpr std::size_t sieve_words = 4;
  using Sieves = std::array<Shared<std::uint64_t>, page_size * sieve_words>;
  using PageLinks = std::array<PlayerLinks, page_size>;
  struct Page {
    std::array<PlayerRecord, page_size> records;
    Published<Sieves> sieves;    ///< null until one of them has a counter
    Published<PageLinks> links;  ///< likewise
  };
  using Directory = std::vector<Shared<Page*>>;

  static std::size_t first_sieve_word(PlayerId id) { return id % page_size * sieve_words; }
  static std::size_t sieve_word(std::uint64_t key) { return (CounterTable::mix(key) >> 52) % sieve_words; }
  static std::uint64_t sieve_bits(std::uint64_t key) {
    const std::uint64_t mixed = CounterTable::mix(key);
    return std::uint64_t{1} << (mixed >> 58) | std::uint64_t{1} << (mixed >> 46) % 64;
  }
  Page* page_of(PlayerId id) const {
    const Directory* const directory = directory_.get();
    return directory != nullptr && id / page_size < directory->size() ? (*directory)[id / page_size].get()
                                                                      : nullptr;
  }
  /// Takes the keys that are gone out of the player's sieve.
  void resieve(PlayerId id);

  [[gnu::noinline]] PlayerRecord& create(PlayerId id);
  void make_room_for_stats(PlayerRecord& player, std::size_t needed);
  void replace_counters(PlayerRecord& player, std::unique_ptr<CounterTable> table);

  PlayerRecord stranger_;
  PlayerLinks no_links_;
  Published<Directory> directory_;
  RetireList& retired_;
  std::vector<std::unique_ptr<Page>> pages_;
  PlayerId end_ = 0;
  // Apart from what readers use, because every trade may write these.
  alignas(64) std::deque<PlayerId> holders_;
  std::int64_t counter_count_ = 0;
};

}  // namespace ducat::model
