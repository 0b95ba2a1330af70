// The frame around every C function: no exception leaves it, and each failure leaves a message.
#pragma once

#include <ducat/ducat.h>

#include <exception>
#include <utility>

#include "c_api/registry.hpp"

namespace ducat::c_api {

/// Keeps the message for ducat_last_error.
ducat_code report(Code code, const char* message) noexcept;

inline ducat_code report(const Error& error) noexcept { return report(error.code(), error.message()); }
inline ducat_code report(const Result<void>& result) noexcept {
  return result ? DUCAT_OK : report(result.error());
}

/// Hands a success to `deliver`.
template <class T, class Deliver>
ducat_code report(Result<T>&& result, Deliver deliver) {
  if (!result) return report(result.error());
  deliver(*result);
  return DUCAT_OK;
}

/// Wrong arguments are thrown as an Error. Refusals are returned, since they must be cheap.
template <class Body>
ducat_code guarded(Body body) noexcept {
  try {
    return body();
  } catch (const Error& error) {
    return report(error);
  } catch (const std::exception& error) {
    return report(Code::internal, error.what());
  }
}

template <class Body>
ducat_code with_economy(ducat_economy handle, Body body) noexcept {
  return guarded([&] {
    const Visit visit(handle.bits);
    return visit.economy() != nullptr ? body(*visit.economy()) : report(why_not_open(handle.bits));
  });
}

/// Holds a reply until this thread next keeps one for the same C function, which is the template's argument.
/// Its place is allocated once a thread.
template <auto function, class Reply>
Reply& keep(Reply reply) {
  // A plain pointer, since a host's atexit handlers run after its thread-local objects are destroyed.
  thread_local Reply* kept = nullptr;
  struct Sweeper {
    ~Sweeper() { delete std::exchange(kept, nullptr); }
  };
  thread_local const Sweeper sweeper;
  if (kept == nullptr) kept = new Reply();
  return *kept = std::move(reply);
}

}  // namespace ducat::c_api
