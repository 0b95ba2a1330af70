#include "system/clock.hpp"

#include <windows.h>

namespace ducat::system {

std::int64_t milliseconds_since_boot() { return static_cast<std::int64_t>(GetTickCount64()); }

}  // namespace ducat::system
