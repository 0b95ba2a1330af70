// Names and their numbers, compact enough for millions of players.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/basics.hpp"

namespace ducat::model {

/// It grows in small pieces, so that no insertion stalls the writer. Names stay where they are.
class NameTable {
 public:
  /// A name's shard is the same in every engine.
  static constexpr std::size_t shard_count = 256;
  static std::size_t shard_of(std::string_view name);
  template <class Visit>
  void each_in_shard(std::size_t shard, const Visit& visit) const {
    if (shards_.empty()) return;
    for (const Slot slot : shards_[shard].slots) {
      if (is_current(slot)) visit(slot.id);
    }
  }

  Id find(std::string_view wanted) const;
  Id intern(std::string_view wanted);
  /// Empty for a number that has no name.
  std::string_view name(Id id) const;
  /// The highest number given out.
  Id last() const { return static_cast<Id>(places_.size()); }

  /// The name before any rename. What must not change with a name, such as a random path, follows from it.
  std::string_view first_name(Id id) const;
  void rename(Id id, std::string_view to);
  /// Returns false if it has been marked before.
  bool mark_stored(Id id);

  /// A journal's names are restored ahead of their events, so two may be alike. Then the older is found.
  void restore(Id id, std::string_view given);
  /// Makes sure that numbers up to `id` are never given out.
  void reserve(Id id);
  /// Wipes the name. Its number is not given out again.
  void erase(Id id);

 private:
  struct Slot {
    std::uint32_t hash = 0;
    Id id = 0;
  };
  struct Shard {
    std::vector<Slot> slots;
    std::size_t used = 0;
  };
  static constexpr std::size_t chunk_bytes = 1 << 16;

  /// Not free, and not left from a name that was erased or changed.
  bool is_current(Slot slot) const;
  static void place(std::vector<Slot>& slots, Slot slot);
  std::uint32_t store(std::string_view given);

  std::vector<Shard> shards_;
  std::vector<std::string> chunks_;   ///< each name after two bytes of length
  std::deque<std::uint32_t> places_;  ///< by id - 1: where in the chunks, plus 1; 0 for no name
  std::map<Id, std::string> first_names_;
  std::vector<bool> stored_;
};

/// Copies share their tables, until they are given their own.
class Names {
 public:
  Names() {
    for (auto& table : tables_) table = std::make_shared<NameTable>();
  }

  NameTable& operator[](Kind kind) { return *tables_[static_cast<std::size_t>(kind)]; }
  const NameTable& operator[](Kind kind) const { return *tables_[static_cast<std::size_t>(kind)]; }
  void unshare(Kind kind) {
    tables_[static_cast<std::size_t>(kind)] = std::make_shared<NameTable>((*this)[kind]);
  }

 private:
  std::array<std::shared_ptr<NameTable>, kind_count> tables_;
};

/// The kinds that only a configuration adds to.
inline constexpr std::array configured_kinds{Kind::item,    Kind::family, Kind::market,  Kind::rule,
                                             Kind::segment, Kind::vendor, Kind::listing, Kind::currency};

constexpr std::string_view hours_played_stat = "hours_played";
constexpr std::string_view mission_stat_prefix = "missions.";

}  // namespace ducat::model
