// Any call to the system can fail, so failures are thrown. The store's public calls turn them into results.
#pragma once

#include <exception>
#include <string_view>
#include <utility>

#include "model/base/text.hpp"

namespace ducat::system {

class Failure : public std::exception {
 public:
  explicit Failure(Error error) : error_(std::move(error)) {}

  Code code() const noexcept { return error_.code(); }
  const char* what() const noexcept override { return error_.message(); }

 private:
  Error error_;
};

template <class... Parts>
[[noreturn]] void fail(Code code, const Parts&... parts) {
  throw Failure(model::failure(code, parts...));
}

/// Fails with what the system says of `number`: an errno, or on Windows what GetLastError gave.
[[noreturn]] void fail_system(std::string_view action, int number);

}  // namespace ducat::system
