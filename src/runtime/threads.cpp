#include "runtime/threads.hpp"

#include "system/cpu/cpu.hpp"

namespace ducat::runtime {

void Backoff::pause() {
  if (++pauses_ > spins) return std::this_thread::sleep_for(std::chrono::microseconds(30));
  system::relax();
}

}  // namespace ducat::runtime
