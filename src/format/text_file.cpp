#include "format/text_file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "format/limits.hpp"
#include "system/files.hpp"

namespace ducat::format {

Result<OpenFile> open_file(const std::string& path) {
  if (path == "-") return OpenFile(stdin, [](std::FILE*) { return 0; });
  OpenFile file(system::open_to_read(path), [](std::FILE* open) { return std::fclose(open); });
  if (!file) return read_failure(path);
  return file;
}

Error read_failure(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  return model::failure(Code::io_error, "cannot read ", model::printable(path), ": ", cause);
}

Result<std::string> read_file(const std::string& path, std::size_t max_bytes) {
  const Result<OpenFile> file = open_file(path);
  if (!file) return file.error();
  const auto too_large = [&] {
    return model::failure(Code::io_error, model::printable(path), " is ", over_size_limit(max_bytes));
  };
  if (system::size_of_stream(file->get()) > max_bytes) return too_large();

  constexpr std::size_t block = 65'536;
  std::string bytes;
  while (std::feof(file->get()) == 0) {
    const std::size_t size = bytes.size();
    bytes.resize(size + block);
    bytes.resize(size + std::fread(bytes.data() + size, 1, block, file->get()));
    if (std::ferror(file->get()) != 0) return read_failure(path);
    if (bytes.size() > max_bytes) return too_large();
  }
  return bytes;
}

bool check_text(std::string_view bytes, std::size_t max_bytes, Report& report) {
  if (bytes.size() > max_bytes) {
    report.error(0, "the file is ", over_size_limit(max_bytes));
    return false;
  }
  if (model::is_text(bytes)) return true;
  std::uint32_t line = 1;
  while (model::is_text(take_line(bytes))) ++line;
  report.error(line, not_utf8);
  return false;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

std::string_view take_line(std::string_view& text) {
  std::size_t length = 0;
  while (length < text.size() && text[length] != '\n' && text[length] != '\r') ++length;
  const std::string_view line = text.substr(0, length + (text.substr(length).starts_with("\r\n") ? 2 : 1));
  text.remove_prefix(line.size());
  return line;
}

std::string over_size_limit(std::size_t max_bytes) {
  return model::text("larger than the limit of ", max_bytes / input_limits::mebibyte, " MiB");
}

}  // namespace ducat::format
