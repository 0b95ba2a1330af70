#pragma once

#include <cstdint>

namespace ducat::system {

/// Nobody can set it. Unlike the steady clock, it counts the time of a suspend.
std::int64_t milliseconds_since_boot();

}  // namespace ducat::system
