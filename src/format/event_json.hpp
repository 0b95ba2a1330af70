// Events as JSON, one object a line.
#pragma once

#include <string>
#include <string_view>

#include "model/spec/command.hpp"

namespace ducat::format {

/// One line of an events file. A `malformed` error names the cause; the caller adds the file and line.
Result<model::Command> parse_event(std::string_view line, const model::TimeZone& zone = {});

/// The same, but it also takes the types that only operators state, and `who` and `why`. A `config` carries
/// its files' text, which is parsed here.
Result<model::Command> parse_operator_event(std::string_view line);

/// One line without its newline, which the parsers above read back to the same command.
std::string write_event(const model::Command& command);

}  // namespace ducat::format
