// A forked process that runs a part of a test, and reports to it through a socket.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

namespace ducat::test {

/// It is killed if the test leaves without `finish`.
class Child {
 public:
  /// The child runs `work`, which may use `say` and `hear` too, and then ends with no teardown.
  explicit Child(const std::function<void(Child&)>& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void say(const std::string& text) const;
  /// The other side's next text. "silence" if it has ended, or hangs.
  std::string hear() const;
  /// Waits for its end, and returns its exit code, or minus the signal's number.
  int finish();
  void kill();

 private:
  pid_t id_ = 0;
  int socket_ = -1;
};

}  // namespace ducat::test
