// What the parsers promise for any bytes at all.
#pragma once

#include <string>
#include <string_view>

namespace ducat::test {

struct Verdict {
  bool accepted = false;
  std::string broken_promise;  ///< empty if all were kept
};

/// Input that starts with '{' is an event. Any other is an economy file, with its catalog after a line "%%".
Verdict try_input(std::string_view input);

}  // namespace ducat::test
