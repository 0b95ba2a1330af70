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

/// Otherwise a key that was left in the file would take the state of a later namesake.
template <class Def>
void check_renames(const char* kind, const std::vector<Def>& defs, Report& report, Report& catalog_report) {
  std::unordered_map<std::string_view, const Def*> heirs;
  const auto refuse = [&](const Def& def, const std::string& cause) {
    (def.origin.in_catalog ? catalog_report : report)
        .error(def.origin.line, "the ", kind, ' ', in_quotes(def.name), " is renamed_from ",
               in_quotes(def.renamed_from), cause);
  };
  for (const Def& def : defs) {
    if (def.renamed_from.empty()) continue;
    if (const auto [first, is_new] = heirs.emplace(def.renamed_from, &def); !is_new)
      refuse(def, ", and so is " + in_quotes(first->second->name));
  }
  if (heirs.empty()) return;
  for (const Def& def : defs) {
    if (const auto heir = heirs.find(def.name); heir != heirs.end())
      refuse(*heir->second, ", which is still defined; once the rename is applied, the key can go");
  }
}

ParsedEconomy parse_files(model::ConfigSource source, CatalogFrom from) {
  auto config = std::make_shared<model::Config>();
  config->source = std::move(source);
  Report report(config->source.file_name);
  Report catalog_report("");

  read_toml(config->source.toml, report, [&](Table& file) {
    ItemDefaults& defaults = config->item_defaults;
    bool names_catalog = false;
    bool has_catalog = false;
    file["economy"].table([&](Table& economy) {
      config->settings = read_settings(economy);
      defaults = read_item_defaults(economy);
      names_catalog = static_cast<bool>(economy["catalog"]);
      has_catalog = load_catalog(economy["catalog"], from, config->source, catalog_report);
    });
    ItemReader items(file["items"], defaults, config->items);
    if (has_catalog) read_catalog(config->source, catalog_report, items);
    const bool catalog_lost =
        names_catalog && config->items.empty() && (!has_catalog || catalog_report.errors() > 0);
    items.add_the_rest();

    const Goods goods(config->items, report, catalog_report, !catalog_lost);
    read_map(file, goods, *config);
    read_segments(file["segments"], *config);
    read_rules(file["rules"], goods, *config);
    read_crafting(file, goods, *config);
    check_renames("item", config->items, report, catalog_report);
    check_renames("market", config->markets, report, catalog_report);
    check_renames("rule", config->rules, report, catalog_report);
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
  std::error_code unknown;
  const std::string whole_path = std::filesystem::weakly_canonical(path, unknown).string();
  return parse_files({path, std::move(*toml), "", whole_path}, CatalogFrom::disk);
}

ParsedEconomy parse_economy(model::ConfigSource source) {
  return parse_files(std::move(source), CatalogFrom::source);
}

}  // namespace ducat::format
