// Economies from text, for the format tests.
#pragma once

#include <doctest/doctest.h>

#include "format/economy_file.hpp"

namespace ducat::test {

inline std::string all_of(const std::vector<format::Diagnostic>& diagnostics) {
  std::string lines;
  for (const format::Diagnostic& diagnostic : diagnostics) lines += to_string(diagnostic) + '\n';
  return lines;
}

inline model::Config loaded(const std::string& toml, const std::string& catalog = "") {
  const format::ParsedEconomy parsed = format::parse_economy({"e.toml", toml, catalog});
  REQUIRE_MESSAGE(parsed.config, all_of(parsed.diagnostics));
  return *parsed.config;
}

inline std::string complaints(const std::string& toml, const std::string& catalog = "") {
  return all_of(format::parse_economy({"e.toml", toml, catalog}).diagnostics);
}

inline void check_says(const std::string& said, const std::string& part) {
  CHECK_MESSAGE(said.find(part) != std::string::npos, "wanted \"", part, "\" in: ", said.substr(0, 2000));
}

/// The economy must be refused with this one message and no other.
inline void check_refused(const std::string& toml, const std::string& part, const std::string& catalog = "") {
  const format::ParsedEconomy parsed = format::parse_economy({"e.toml", toml, catalog});
  CHECK_MESSAGE(parsed.result().code() == Code::bad_config, part);
  CHECK_MESSAGE(parsed.diagnostics.size() == 1, all_of(parsed.diagnostics));
  check_says(all_of(parsed.diagnostics), part);
}

/// The pattern `count` times, with each '#' as the count so far.
inline std::string repeated(std::string_view pattern, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    for (const char c : pattern) c == '#' ? text += std::to_string(i) : text += c;
  }
  return text;
}

using Cases = std::vector<std::pair<std::string, std::string>>;

}  // namespace ducat::test
