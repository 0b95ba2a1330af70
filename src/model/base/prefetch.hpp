// Asking for memory ahead of its use.
#pragma once

#include <cstddef>

#include "system/cpu/cpu.hpp"

namespace ducat::model {

using system::prefetch_line;

template <class Object>
void prefetch_all(const Object* object) {
  const auto* const bytes = reinterpret_cast<const char*>(object);
  for (std::size_t byte = 0; byte < sizeof(Object); byte += 64) prefetch_line(bytes + byte);
  prefetch_line(bytes + sizeof(Object) - 1);
}

}  // namespace ducat::model
