#include "format/economy_file.hpp"

#include <filesystem>

#include "format/economy/sections.hpp"
#include "format/limits.hpp"
#include "format/text_file.hpp"

namespace ducat::format {
namespace {

enum class CatalogFrom : std::uint8_t { source, disk };

/// Fetches the catalog's bytes into the config's source, and returns whether they are there.
bool load_catalog(const Field& key, CatalogFrom from, model::ConfigSource& source, Report& catalog_report) {
  constexpr std::size_t longest_path = 4096;
  const std::optional<std::string> name = key.name(longest_path);
  if (!name) return false;
  const std::string path = (std::filesystem::path(source.file_name).parent_path() / *name).string();
  catalog_report = Report(path);
  if (from == CatalogFrom::source) return true;
  Result<std::string> bytes = read_file(path == "-" ? "./-" : path, input_limits::csv_bytes);
  if (bytes) {
    source.catalog = std::move(*bytes);
  } else {
    key.report().error(key.line(), "the catalog: ", bytes.error().message());
  }
  return static_cast<bool>(bytes);
}

ParsedEconomy parse_files(model::ConfigSource source, CatalogFrom from) {
  auto config = std::make_shared<model::Config>();
  config->source = std::move(source);
  Report report(config->source.file_name);
  Report catalog_report("");

  read_toml(config->source.toml, report, [&](Table& file) {
    ItemDefaults defaults;
    bool names_catalog = false;
    bool has_catalog = false;
    file["economy"].table([&](Table& economy) {
      config->settings = read_settings(economy);
      defaults = read_item_defaults(economy);
      names_catalog = static_cast<bool>(economy["catalog"]);
      has_catalog = load_catalog(economy["catalog"], from, config->source, catalog_report);
    });
    ItemReader items(file["items"], defaults, config->items);
    if (has_catalog) read_catalog(config->source.catalog, catalog_report, items);
    const bool catalog_lost =
        names_catalog && config->items.empty() && (!has_catalog || catalog_report.errors() > 0);
    items.add_the_rest();

    const Goods goods(config->items, report, catalog_report, !catalog_lost);
    read_map(file, goods, *config);
    read_segments(file["segments"], *config);
    read_rules(file["rules"], goods, *config);
    read_crafting(file, goods, *config);
  });

  ParsedEconomy parsed{nullptr, report.diagnostics()};
  for (Diagnostic& diagnostic : catalog_report.diagnostics())
    parsed.diagnostics.push_back(std::move(diagnostic));
  if (report.errors() + catalog_report.errors() == 0) parsed.config = std::move(config);
  return parsed;
}

}  // namespace

Result<std::shared_ptr<const model::Config>> ParsedEconomy::result() const {
  if (config) return config;
  return Error(Code::bad_config, list_errors(diagnostics));
}

ParsedEconomy read_economy(const std::string& path) {
  Result<std::string> toml = read_file(path, input_limits::toml_bytes);
  if (!toml) return {nullptr, {{Diagnostic::Severity::error, path, 0, toml.error().message()}}};
  // What a failed save leaves. Applied to a live economy, it would remove every item.
  if (toml->empty()) return {nullptr, {{Diagnostic::Severity::error, path, 0, "the file is empty"}}};
  return parse_files({path, std::move(*toml), ""}, CatalogFrom::disk);
}

ParsedEconomy parse_economy(model::ConfigSource source) {
  return parse_files(std::move(source), CatalogFrom::source);
}

}  // namespace ducat::format
