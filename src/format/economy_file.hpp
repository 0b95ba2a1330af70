// Reading an economy file and its catalog.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/config.hpp"

namespace ducat::format {

struct Diagnostic {
  enum class Severity : std::uint8_t { error, warning };
  Severity severity = Severity::error;
  std::string file;
  std::uint32_t line = 0;  ///< 0: the file as a whole
  std::string message;
};

/// As "economy.toml:12: error: …".
std::string to_string(const Diagnostic& diagnostic);

struct ParsedEconomy {
  std::shared_ptr<const model::Config> config;  ///< null if there is any error
  std::vector<Diagnostic> diagnostics;          ///< in the order of files and lines

  /// The config, or a `bad_config` that lists every error.
  Result<std::shared_ptr<const model::Config>> result() const;
};

/// Reads the file, and the catalog that it names.
ParsedEconomy read_economy(const std::string& path);
/// The same from bytes already read. It opens no file.
ParsedEconomy parse_economy(model::ConfigSource source);

/// Warnings about rules that can run away.
std::vector<Diagnostic> find_hazards(const model::Config& config);

/// What differs, one line each, and which rules would restart. Empty if they mean the same.
std::vector<std::string> describe_differences(const model::Config& before, const model::Config& after);

}  // namespace ducat::format
