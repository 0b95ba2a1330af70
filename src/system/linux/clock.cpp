#include "system/clock.hpp"

#include <ctime>

namespace ducat::system {

std::int64_t milliseconds_since_boot() {
  timespec since_boot{};
  clock_gettime(CLOCK_BOOTTIME, &since_boot);
  return std::int64_t{since_boot.tv_sec} * 1000 + since_boot.tv_nsec / 1'000'000;
}

}  // namespace ducat::system
