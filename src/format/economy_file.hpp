// Reading an economy file and its sheets.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <ducat/source.hpp>

#include "format/diagnostics.hpp"
#include "format/economy/differences.hpp"
#include "model/spec/config.hpp"

namespace ducat::format {

struct ParsedEconomy {
  std::shared_ptr<const model::Config> config;  ///< null if there is any error
  std::vector<Diagnostic> diagnostics;          ///< in the order of files and lines

  /// The config, or a `bad_config` that lists every error.
  Result<std::shared_ptr<const model::Config>> result() const;
};

/// Reads the file, and the sheets that it names. For one that it does not name, it takes the rows that a host
/// supplied to the economy in force.
ParsedEconomy read_economy(const std::string& path, const model::Config* in_force = nullptr);
/// Rows alone take the place of those of the economy in force, which keeps the rest.
ParsedEconomy read_economy(const EconomySource& given, const model::Config* in_force = nullptr);
/// The same from bytes already read. It opens no file, unless it needs a zone's offsets.
ParsedEconomy parse_economy(model::ConfigSource source);

/// Warnings about rules that can run away.
std::vector<Diagnostic> find_hazards(const model::Config& config);
/// One of those: the items that `fixed` rules would make worth hauling, and that state no `resale_scope`.
std::optional<Diagnostic> find_held_hauls(const model::Config& config);

}  // namespace ducat::format
