// Inside the store any step can fail, so failures are thrown. Its public calls turn them into results.
#pragma once

#include <new>
#include <string>
#include <type_traits>

#include "system/failure.hpp"

namespace ducat::store {

using system::fail;
using system::fail_system;
using system::Failure;

/// Runs `work`, and names the database in its failure.
template <class Work>
Result<std::invoke_result_t<Work>> guarded(const std::string& path, const Work& work) {
  try {
    try {
      if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
        work();
        return {};
      } else {
        return work();
      }
    } catch (const Failure& failure) {
      return model::failure(failure.code(), path, ": ", failure.what());
    }
  } catch (const std::bad_alloc&) {
    return Error(Code::internal, "out of memory");
  }
}

/// Runs `work`, and returns the damage that stopped it, or nothing. Other failures pass through.
template <class Work>
std::string damage_in(const Work& work) {
  try {
    work();
    return {};
  } catch (const Failure& failure) {
    if (failure.code() != Code::bad_database) throw;
    return failure.what();
  }
}

}  // namespace ducat::store
