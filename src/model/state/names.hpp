// Names and their numbers, compact enough for millions of players.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/basics.hpp"

namespace ducat::model {

/// It grows in small pieces, so that no insertion stalls the writer. Names stay where they are.
class NameTable {
 public:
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
  static constexpr std::size_t shard_count = 256;
  static constexpr std::size_t chunk_bytes = 1 << 16;

  static void place(std::vector<Slot>& slots, Slot slot);
  std::uint32_t store(std::string_view given);

  std::vector<Shard> shards_;
  std::vector<std::string> chunks_;   ///< each name after two bytes of length
  std::deque<std::uint32_t> places_;  ///< by id - 1: where in the chunks, plus 1; 0 for no name
  std::map<Id, std::string> first_names_;
  std::vector<bool> stored_;
};

class Names {
 public:
  NameTable& operator[](Kind kind) { return tables_[static_cast<std::size_t>(kind)]; }
  const NameTable& operator[](Kind kind) const { return tables_[static_cast<std::size_t>(kind)]; }

 private:
  std::array<NameTable, kind_count> tables_;
};

const char* name_of(Kind kind);

constexpr std::string_view hours_played_stat = "hours_played";
constexpr std::string_view mission_stat_prefix = "missions.";

}  // namespace ducat::model
