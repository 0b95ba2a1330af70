#include "format/lines.hpp"

#include <utility>

#include "format/limits.hpp"
#include "system/files.hpp"

namespace ducat::format {

Result<LineReader> LineReader::open(const std::string& path) {
  Result<OpenFile> file = open_file(path);
  if (!file) return file.error();
  return LineReader(path, std::move(*file));
}

LineReader::LineReader(std::string path, OpenFile file)
    : path_(std::move(path)), file_(std::move(file)), size_(system::size_of_stream(file_.get())) {}

bool LineReader::next() {
  while (read_line()) {
    ++number_;
    if (in_long_line_ || text().find_first_not_of(" \t") != std::string_view::npos) return true;
  }
  return false;
}

bool LineReader::read_line() {
  constexpr std::size_t longest_kept = input_limits::line_bytes + 4;  // over it even after a byte-order mark
  line_.clear();
  for (int byte = 0; (byte = system::next_byte(file_.get())) != EOF;) {
    ++bytes_read_;
    if (std::exchange(after_return_, byte == '\r') && byte == '\n') continue;
    if (byte == '\n' || byte == '\r') {
      if (!std::exchange(in_long_line_, false)) return true;
    } else if (!in_long_line_) {
      line_.push_back(static_cast<char>(byte));
      in_long_line_ = line_.size() == longest_kept;
      if (in_long_line_) return true;
    }
  }
  if (std::ferror(file_.get()) == 0) return !line_.empty();
  status_ = read_failure(path_);
  return false;
}

}  // namespace ducat::format
