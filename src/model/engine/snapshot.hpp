// The bytes of checkpoints: a header, then records in any order. A later record of a thing replaces an
// earlier. Databases keep these, so a change needs a new `version`, and reading must go on taking the old
// ones.
#pragma once

#include <string>

#include "model/engine/state.hpp"

namespace ducat::model::snapshot {

constexpr std::uint32_t version = 2;

enum class Record : std::uint8_t {
  header = 1,
  block = 2,
  player = 3,
  order_by_id = 4,
  order = 5
};  // version 1 has orders by id

/// Dormant state is large and seldom changes, so a header may leave it as the one before has it.
void write_header(const State& state, bool with_dormant, std::string& bytes);
void write_block(const State& state, const Block& block, std::string& bytes);
void write_player(PlayerId id, const PlayerRecord& player, std::string& bytes);
void write_order(const LoggedOrder& order, std::string& bytes);

/// False if the bytes are not such records.
bool read_records(State& state, std::string_view bytes);

}  // namespace ducat::model::snapshot
