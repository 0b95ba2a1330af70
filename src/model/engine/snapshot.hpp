// The bytes of checkpoints: a header, then records in any order. A later record of a thing replaces an
// earlier. Databases keep these, so a change needs a new `version`, and reading must go on taking the old
// ones.
#pragma once

#include <string>

#include "model/engine/state.hpp"

namespace ducat::model::snapshot {

constexpr std::uint32_t version = 2;

/// What is dormant changes only with the configuration, so only a full checkpoint has it.
void write_header(const State& state, bool full, std::string& bytes);
void write_player(PlayerId id, const Players& players, std::string& bytes);

/// False if the bytes are not such records.
bool read_records(State& state, std::string_view bytes);

}  // namespace ducat::model::snapshot
