// Where exceptions stop.
#pragma once

#include <exception>

#include "model/base/text.hpp"

namespace ducat::runtime {

/// The exception that is being handled, as `internal`. It allocates nothing.
[[gnu::cold]] inline Error current_failure() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return model::refusal(Code::internal, "out of memory");
  } catch (const std::exception& failure) {
    return model::refusal(Code::internal, failure.what());
  } catch (...) {
    return model::refusal(Code::internal, "an exception of unknown type");
  }
}

/// Runs work that returns a Result.
template <class Work>
[[gnu::always_inline]] inline auto guarded(const Work& work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (...) {
    return current_failure();
  }
}

/// Drops the value.
template <class T>
Result<void> outcome_of(const Result<T>& result) {
  if (!result) return result.error();
  return {};
}

[[gnu::cold]] inline Error closed_error() { return model::refusal(Code::closed, "the economy is closed"); }

[[gnu::cold]] inline Error inherited_error() {
  return model::refusal(
      Code::closed,
      "the economy belongs to the process that this one was forked from: open it after the fork");
}

}  // namespace ducat::runtime
