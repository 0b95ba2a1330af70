// Files as bytes, and the one encoding that ducat reads.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "format/diagnostics.hpp"

namespace ducat::format {

constexpr std::string_view not_utf8 =
    "this is not UTF-8 text; if the file is UTF-16, Latin-1, compressed or a workbook, save it as plain "
    "UTF-8";

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// "-" is standard input.
Result<OpenFile> open_file(const std::string& path);
/// For the call that has just failed.
Error read_failure(const std::string& path);

/// The whole file, or an `io_error` if it cannot be read or has more than `max_bytes`.
Result<std::string> read_file(const std::string& path, std::size_t max_bytes);

/// Whether the bytes are UTF-8 and at most `max_bytes`. If not, the report says why and where.
bool check_text(std::string_view bytes, std::size_t max_bytes, Report& report);

std::string_view without_byte_order_mark(std::string_view text);

/// Takes the first line off `text`, with its ending: LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

std::string over_size_limit(std::size_t max_bytes);

}  // namespace ducat::format
