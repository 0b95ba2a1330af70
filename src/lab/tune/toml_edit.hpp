// Changes single values in a TOML file's text, and leaves every other byte as it was.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <ducat/result.hpp>

namespace ducat::lab::tune {

/// Table names, then the key.
using KeyPath = std::vector<std::string>;

/// The path as a dotted key.
std::string spelled(const KeyPath& path);
/// The other way. None if the text is no dotted key.
std::optional<KeyPath> parse_key_path(const std::string& dotted);
/// As a TOML string.
std::string quoted(const std::string& text);

struct WrittenValue {
  std::string literal;  ///< as it stands in the file
  std::optional<double> number;
  std::optional<std::string> text;
};

/// None if the file leaves the key out.
std::optional<WrittenValue> written_value(const std::string& toml, const KeyPath& path);

/// Keys, each once, and their values as TOML spells them.
using Values = std::vector<std::pair<KeyPath, std::string>>;

/// A key that the file leaves out is added to its table, and a missing table at the end.
Result<std::string> with_values(std::string toml, const Values& values);
inline Result<std::string> with_value(std::string toml, const KeyPath& path, const std::string& literal) {
  return with_values(std::move(toml), {{path, literal}});
}

}  // namespace ducat::lab::tune
