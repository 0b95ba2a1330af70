#include "model/state/names.hpp"

#include <algorithm>
#include <stdexcept>

#include "model/base/hash.hpp"

namespace ducat::model {

namespace {

std::size_t first_slot(std::uint32_t hash, std::size_t slots) { return hash * std::uint64_t{slots} >> 32; }

}  // namespace

std::size_t NameTable::shard_of(std::string_view name) { return (Hash::of(name) >> 32) % shard_count; }

bool NameTable::is_current(Slot slot) const {
  return !name(slot.id).empty() && static_cast<std::uint32_t>(Hash::of(name(slot.id))) == slot.hash;
}

Id NameTable::find(std::string_view wanted) const {
  if (shards_.empty() || wanted.empty()) return 0;
  const std::uint64_t hash = Hash::of(wanted);
  const std::vector<Slot>& slots = shards_[(hash >> 32) % shard_count].slots;
  if (slots.empty()) return 0;
  Id found = 0;
  for (std::size_t at = first_slot(static_cast<std::uint32_t>(hash), slots.size());; ++at) {
    if (at == slots.size()) at = 0;
    const Slot slot = slots[at];
    if (slot.id == 0) return found;
    const bool is_older = found == 0 || slot.id < found;
    if (slot.hash == static_cast<std::uint32_t>(hash) && is_older && name(slot.id) == wanted) found = slot.id;
  }
}

Id NameTable::intern(std::string_view wanted) {
  if (const Id known = find(wanted)) return known;
  restore(last() + 1, wanted);
  return last();
}

std::string_view NameTable::name(Id id) const {
  if (id == 0 || id > last() || places_[id - 1] == 0) return {};
  const std::uint32_t place = places_[id - 1] - 1;
  const char* const entry = chunks_[place / chunk_bytes].data() + place % chunk_bytes;
  const std::size_t length =
      static_cast<unsigned char>(entry[0]) | std::size_t{static_cast<unsigned char>(entry[1])} << 8;
  return {entry + 2, length};
}

std::string_view NameTable::first_name(Id id) const {
  const auto found = first_names_.find(id);
  return found != first_names_.end() ? found->second : name(id);
}

void NameTable::rename(Id id, std::string_view to) {
  first_names_.try_emplace(id, name(id));
  restore(id, to);
}

bool NameTable::mark_stored(Id id) {
  if (id >= stored_.size()) stored_.resize(std::size_t{id} + 1);
  const bool is_new = !stored_[id];
  if (is_new) stored_[id] = true;
  return is_new;
}

void NameTable::restore(Id id, std::string_view given) {
  if (id == 0 || given.size() + 2 > chunk_bytes) return;
  reserve(id);
  shards_.resize(shard_count);
  const std::uint64_t hash = Hash::of(given);
  Shard& shard = shards_[(hash >> 32) % shard_count];
  if (5 * (shard.used + 1) > 4 * shard.slots.size()) {
    std::vector<Slot> larger(shard.slots.size() * 4 / 3 + 4);
    for (const Slot slot : shard.slots) {
      if (slot.id != 0) place(larger, slot);
    }
    shard.slots = std::move(larger);
  }
  places_[id - 1] = store(given) + 1;
  place(shard.slots, {static_cast<std::uint32_t>(hash), id});
  ++shard.used;
}

void NameTable::reserve(Id id) {
  if (id > last()) places_.resize(id);
}

void NameTable::erase(Id id) {
  const std::size_t length = name(id).size();
  if (length == 0) return;
  const std::uint32_t place = places_[id - 1] - 1;
  chunks_[place / chunk_bytes].replace(place % chunk_bytes + 2, length, length, '\0');
  places_[id - 1] = 0;
}

void NameTable::place(std::vector<Slot>& slots, Slot slot) {
  std::size_t at = first_slot(slot.hash, slots.size());
  while (slots[at].id != 0 && (slots[at].id != slot.id || slots[at].hash != slot.hash))
    at = (at + 1) % slots.size();
  slots[at] = slot;
}

std::uint32_t NameTable::store(std::string_view given) {
  const std::size_t needed = given.size() + 2;
  if (chunks_.empty() || chunks_.back().size() + needed > std::min(chunk_bytes, chunks_.back().capacity())) {
    if (chunks_.size() + 1 == (std::size_t{1} << 32) / chunk_bytes) throw std::length_error("4 GiB of names");
    // Most tables hold a few names, and design tools make many engines.
    const std::size_t capacity = chunks_.empty() ? std::max<std::size_t>(needed, 512) : chunk_bytes;
    chunks_.emplace_back().reserve(capacity);
  }
  std::string& chunk = chunks_.back();
  const std::size_t place = (chunks_.size() - 1) * chunk_bytes + chunk.size();
  chunk += {static_cast<char>(given.size()), static_cast<char>(given.size() >> 8)};
  chunk += given;
  return static_cast<std::uint32_t>(place);
}

}  // namespace ducat::model
