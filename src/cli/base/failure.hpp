// Exit codes, and how a command gives up.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "model/base/text.hpp"

namespace ducat::cli {

enum class Exit : std::uint8_t {
  fine = 0,
  failed = 1,  ///< also: found what it looks for, such as an error or an exploit
  usage = 2,
  interrupted = 130,
};

/// main prints it to standard error, and with --json also as {"ok":false,"error":…,"message":…}.
class Failure : public std::runtime_error {
 public:
  Failure(Exit exit, const char* error, const std::string& message)
      : std::runtime_error(message), exit_(exit), error_(error) {}

  Exit exit() const { return exit_; }
  /// A Code's name, "usage" or "interrupted".
  const char* error() const { return error_; }

 private:
  Exit exit_;
  const char* error_;
};

template <class... Parts>
[[noreturn]] void fail(Code code, const Parts&... parts) {
  throw Failure(Exit::failed, to_string(code), model::text(parts...));
}

template <class... Parts>
[[noreturn]] void fail_usage(const Parts&... parts) {
  throw Failure(Exit::usage, "usage", model::text(parts...));
}

/// The result's value, or its error as a Failure.
template <class T>
T must(Result<T> result) {
  if (!result) fail(result.code(), result.error().message());
  return std::move(result).value();
}

}  // namespace ducat::cli
