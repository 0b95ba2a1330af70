// A JSON Lines file or standard input, one line at a time:
//   while (lines.next()) use(lines.number(), parse_event(lines.text()));
//   if (!lines.status()) ...
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "format/text_file.hpp"

namespace ducat::format {

class LineReader {
 public:
  /// "-" is standard input.
  static Result<LineReader> open(const std::string& path);

  /// Moves to the next line that is not blank. False at the end, and when reading fails.
  bool next();
  /// Without its ending or a byte-order mark. One that is too long is cut where parse_event still refuses it.
  std::string_view text() const { return without_byte_order_mark(line_); }
  /// From 1, counting blank lines.
  std::uint64_t number() const { return number_; }
  /// An `io_error` if reading stopped before the end.
  const Result<void>& status() const { return status_; }

  std::uint64_t bytes_read() const { return bytes_read_; }
  /// None for a pipe.
  std::optional<std::uint64_t> size() const { return size_; }

 private:
  LineReader(std::string path, OpenFile file);

  bool read_line();

  std::string path_;
  OpenFile file_;
  std::optional<std::uint64_t> size_;
  std::string line_;
  std::uint64_t number_ = 0;
  std::uint64_t bytes_read_ = 0;
  bool after_return_ = false;
  bool in_long_line_ = false;
  Result<void> status_;
};

}  // namespace ducat::format
