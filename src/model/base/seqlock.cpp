#include "model/base/seqlock.hpp"

#include <thread>

namespace ducat::model {

void wait_for_writer(unsigned attempt) noexcept {
  // A change takes well under a microsecond, unless its thread has lost its core.
  if (attempt >= 64) std::this_thread::yield();
}

}  // namespace ducat::model
