// Calling the host back.
#pragma once

namespace ducat::c_api {

/// Closing waits for ducat's threads and for calls in flight, so from a callback it would wait for itself.
inline thread_local int callback_depth = 0;

template <class Function, class... Arguments>
auto call_host(Function function, Arguments... arguments) {
  struct Depth {
    Depth() { ++callback_depth; }
    ~Depth() { --callback_depth; }
  } const depth;
  return function(arguments...);
}

}  // namespace ducat::c_api
