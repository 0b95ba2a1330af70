// A file of events that is read twice: once to check it, and once to run it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "format/lines.hpp"

namespace ducat::cli {

/// What cannot be opened again, such as a pipe, is first copied to a temporary file without a name.
class EventFile {
 public:
  using Visit = std::function<void(std::uint64_t number, std::string_view text, double fraction_done)>;

  /// "-" is standard input.
  explicit EventFile(const std::string& path);

  /// For messages.
  std::string name() const { return path_ == "-" ? "<stdin>" : path_; }
  /// Each line that is not blank. Lines that were added to the file after the first call are left out.
  void each_line(const Visit& visit);

 private:
  void copy_aside(format::LineReader& lines);
  void each_copied_line(const Visit& visit);

  std::string path_;
  format::OpenFile copy_{nullptr, nullptr};
  std::optional<std::uint64_t> last_number_;
};

}  // namespace ducat::cli
