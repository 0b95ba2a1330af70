#include "cli/inputs/event_file.hpp"

#include <cerrno>
#include <cstring>

#include "cli/base/failure.hpp"
#include "system/files.hpp"

namespace ducat::cli {
namespace {

/// Comes before each line's bytes in the copy.
struct CopiedLine {
  std::uint64_t number = 0;
  std::uint64_t size = 0;
};

void need_temporary_file(bool worked) {
  if (!worked) fail(Code::io_error, "cannot keep the events in a temporary file: ", std::strerror(errno));
}

double share_of(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

EventFile::EventFile(const std::string& path) : path_(path) {
  format::LineReader lines = must(format::LineReader::open(path));
  if (path == "-" || !lines.size()) copy_aside(lines);
}

void EventFile::copy_aside(format::LineReader& lines) {
  copy_ = {system::open_temporary(), [](std::FILE* file) { return std::fclose(file); }};
  need_temporary_file(copy_ != nullptr);
  while (lines.next()) {
    const CopiedLine line{lines.number(), lines.text().size()};
    need_temporary_file(std::fwrite(&line, sizeof line, 1, copy_.get()) == 1 &&
                        std::fwrite(lines.text().data(), line.size, 1, copy_.get()) == 1);
  }
  must(lines.status());
  need_temporary_file(std::fflush(copy_.get()) == 0);
  last_number_ = lines.number();
}

void EventFile::each_copied_line(const Visit& visit) {
  std::rewind(copy_.get());
  std::string text;
  for (CopiedLine line; std::fread(&line, sizeof line, 1, copy_.get()) == 1;) {
    text.resize(line.size);
    need_temporary_file(std::fread(text.data(), line.size, 1, copy_.get()) == 1);
    visit(line.number, text, share_of(line.number, last_number_.value_or(1)));
  }
  need_temporary_file(std::ferror(copy_.get()) == 0);
}

void EventFile::each_line(const Visit& visit) {
  if (copy_) return each_copied_line(visit);
  format::LineReader lines = must(format::LineReader::open(path_));
  std::uint64_t number = 0;
  while (number != last_number_ && lines.next()) {
    number = lines.number();
    visit(number, lines.text(), share_of(lines.bytes_read(), lines.size().value_or(1)));
  }
  must(lines.status());
  if (number != last_number_.value_or(number)) fail(Code::io_error, path_, " changed while it was read");
  last_number_ = number;
}

}  // namespace ducat::cli
