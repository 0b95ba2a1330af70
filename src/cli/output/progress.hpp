// Long work: a progress bar, and a clean stop on Ctrl-C.
#pragma once

#include <chrono>
#include <string>

namespace ducat::cli {

/// Drawn on standard error if that is a terminal, once the work has taken a moment. One thread uses it.
class Progress {
 public:
  explicit Progress(std::string label);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// From 0 to 1. It redraws ten times a second at most, so call it freely.
  void show(double fraction);
  /// Takes the bar off the screen until the next `show`, so that a line can be printed.
  void clear();

 private:
  std::string label_;
  bool on_terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

/// From now on SIGINT and SIGTERM only set `interrupted()`. A second one ends the process.
void catch_interrupts();
/// Any thread may ask.
bool interrupted();
/// Throws a Failure whose message is "interrupted; " and `outcome`, such as "nothing was stored".
void stop_if_interrupted(const char* outcome);

}  // namespace ducat::cli
