// Runs the built `ducat` command as a process. Link `test_command` and include "cli/process/process.hpp".
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "support/scratch.hpp"

namespace ducat::test {

struct Outcome {
  int exit_code = 0;  ///< minus the signal's number, if one ended it
  std::string out;
  std::string err;
};

struct Launch {
  std::string folder;  ///< to run in; empty: the test's own
  std::string input;   ///< its standard input
};

/// A command that is under way. It is killed if the test leaves without `finish`.
class DucatProcess {
 public:
  explicit DucatProcess(std::vector<std::string> arguments, const Launch& launch = {});
  DucatProcess(const DucatProcess&) = delete;
  DucatProcess& operator=(const DucatProcess&) = delete;
  ~DucatProcess();

  /// Waits until its standard output has this text. False if it ends first, or after a minute.
  bool wait_for_output(const std::string& text) const;
  void signal(int number) const;
  Outcome finish();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

/// Runs `ducat ARGUMENTS` to its end.
Outcome run_ducat(std::vector<std::string> arguments, const Launch& launch = {});

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace ducat::test
