// Which records a checkpoint still needs, while events go on changing them.
#pragma once

#include <cstdint>
#include <string>

namespace ducat::model {

/// Each record has a `dirty` byte: clean, or one of two marks that take turns. The current mark says "changed
/// since the latest checkpoint began". The other says "changed before that, and not yet written". A record
/// that the checkpoint still needs is written just before it changes, so nothing is copied and nothing stops.
struct CheckpointCycle {
  static constexpr std::uint8_t clean = 0;

  std::uint8_t mark = clean;  ///< clean while there is no checkpoint to build on, so that nothing is tracked
  bool under_way = false;
  bool full = false;
  std::string bytes;  ///< of the next part

  bool owes(std::uint8_t dirty) const { return under_way && dirty != mark && (full || dirty != clean); }
  void next_mark() { mark = mark == 1 ? 2 : 1; }
};

}  // namespace ducat::model
