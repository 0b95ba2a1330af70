#include "format/economy_file.hpp"

#include <filesystem>

#include "format/economy/sections.hpp"
#include "format/limits.hpp"
#include "format/text_file.hpp"
#include "system/files.hpp"

namespace ducat::format {
namespace {

/// Where a sheet that the economy file names comes from.
enum class Sheets : std::uint8_t {
  in_source,
  on_disk,
  on_disk_or_supplied,  ///< it is an error for the host to supply one that the file names
};

/// A sheet of the economy: a file that it names, or rows from the host.
struct SheetSource {
  Report report;
  bool is_wanted = false;
  bool is_there = false;

  bool is_lost() const { return is_wanted && (!is_there || report.errors() > 0); }
  /// Fetches its bytes, if they are on disk.
  void load(const Field& key, Sheets from, const std::string& file_name, std::string& bytes) {
    constexpr std::size_t longest_path = 4096;
    is_wanted = true;
    is_there = false;
    const std::optional<std::string> name = key.name(longest_path);
    if (!name) return;
    if (from == Sheets::on_disk_or_supplied && !bytes.empty())
      return key.error("names a file, and the host supplies those rows too; keep one of them");
    const std::string path = system::beside(file_name, *name);
    report = Report(path);
    if (from != Sheets::in_source) {
      Result<std::string> read = read_file(path == "-" ? "./-" : path, input_limits::csv_bytes);
      if (!read) return key.report().error(key.line(), "the ", key.key(), ": ", read.error().message());
      bytes = std::move(*read);
    }
    is_there = true;
  }
};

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

ParsedEconomy parse_files(model::ConfigSource given, Sheets from) {
  auto config = std::make_shared<model::Config>();
  model::ConfigSource& source = config->source = std::move(given);
  Report report(source.file_name);
  SheetSource catalog{Report("the host's items"), !source.catalog.empty(), !source.catalog.empty()};
  SheetSource listings{Report("the host's listings"), !source.listings.empty(), !source.listings.empty()};
  config->host_supplies = {catalog.is_there, listings.is_there};

  read_toml(source.toml, report, [&](Table& file) {
    ItemDefaults& defaults = config->item_defaults;
    file["economy"].table([&](Table& economy) {
      config->settings = read_settings(economy, source);
      defaults = read_item_defaults(economy);
      for (const char* const key : {"wallets", "wallet_segment", "basket"}) economy[key];  // read below
      if (economy["catalog"]) catalog.load(economy["catalog"], from, source.file_name, source.catalog);
      if (economy["listings"]) listings.load(economy["listings"], from, source.file_name, source.listings);
      config->host_supplies.items &= !economy["catalog"];
      config->host_supplies.listings &= !economy["listings"];
    });
    ItemReader items(file["items"], defaults, config->items);
    if (catalog.is_there) read_catalog(source, catalog.report, items);
    const bool catalog_lost = config->items.empty() && catalog.is_lost();
    items.add_the_rest();

    const Goods goods(config->items, report, catalog.report, !catalog_lost);
    read_map(file, goods, *config);
    read_segments(file["segments"], *config);
    if (file["economy"].is(Value::Type::table)) {
      file["economy"].table([&](Table& economy) {
        read_money(economy, goods, *config);
        economy.ignore_other_keys();
      });
    }
    config->settings.wallets.try_emplace(defaults.item.currency, defaults.item.currency);
    read_vendors(file["vendors"], listings.is_there ? &listings.report : nullptr, goods,
                 find_gates(file["rules"]), *config);
    KnownNames vendors("vendor", config->vendors);
    if (listings.is_lost()) vendors.accept_any();
    read_rules(file["rules"], goods, vendors, *config);
    read_crafting(file, goods, *config);
    check_renames("item", config->items, report, catalog.report);
    check_renames("market", config->markets, report, report);
    check_renames("vendor", config->vendors, report, report);
    check_renames("rule", config->rules, report, report);
  });

  ParsedEconomy parsed{nullptr, report.diagnostics()};
  for (const SheetSource* const sheet : {&catalog, &listings}) {
    for (Diagnostic& diagnostic : sheet->report.diagnostics())
      parsed.diagnostics.push_back(std::move(diagnostic));
  }
  if (report.errors() + catalog.report.errors() + listings.report.errors() == 0)
    parsed.config = std::move(config);
  return parsed;
}

ParsedEconomy read_files(model::ConfigSource source, Sheets from) {
  const std::string& path = source.file_name;
  Result<std::string> toml = read_file(path, input_limits::toml_bytes);
  if (!toml) return {nullptr, {{Diagnostic::Severity::error, path, 0, toml.error().message()}}};
  // What a failed save leaves. Applied to a live economy, it would remove every item.
  if (toml->empty()) return {nullptr, {{Diagnostic::Severity::error, path, 0, "the file is empty"}}};
  std::error_code unknown;
  source.path = system::to_text(std::filesystem::weakly_canonical(system::to_path(path), unknown));
  source.toml = std::move(*toml);
  return parse_files(std::move(source), from);
}

}  // namespace

Result<std::shared_ptr<const model::Config>> ParsedEconomy::result() const {
  if (config) return config;
  return Error(Code::bad_config, list_errors(diagnostics));
}

ParsedEconomy read_economy(const std::string& path, const model::Config* in_force) {
  model::ConfigSource source{path};
  if (in_force != nullptr && in_force->host_supplies.items) source.catalog = in_force->source.catalog;
  if (in_force != nullptr && in_force->host_supplies.listings) source.listings = in_force->source.listings;
  return read_files(std::move(source), Sheets::on_disk);
}

ParsedEconomy read_economy(const EconomySource& given, const model::Config* in_force) {
  for (const auto& [name, sheet] :
       {std::pair("items", &given.items), std::pair("listings", &given.listings)}) {
    if (!sheet->fault().empty())
      return {nullptr, {{Diagnostic::Severity::error, model::text("the host's ", name), 0, sheet->fault()}}};
  }
  if (in_force != nullptr && given.file.empty() && given.text.empty()) {
    if (given.items.csv().empty() && given.listings.csv().empty())
      return {nullptr,
              {{Diagnostic::Severity::error, "the host's source", 0, "it has no file, text or rows"}}};
    model::ConfigSource kept = in_force->source;
    if (!given.items.csv().empty()) kept.catalog = given.items.csv();
    if (!given.listings.csv().empty()) kept.listings = given.listings.csv();
    return parse_economy(std::move(kept));
  }
  model::ConfigSource source{.file_name = given.file.empty() ? "economy.toml" : given.file,
                             .toml = given.text,
                             .catalog = given.items.csv(),
                             .listings = given.listings.csv()};
  const bool is_on_disk = given.text.empty() && !given.file.empty();
  return (is_on_disk ? read_files : parse_files)(std::move(source), Sheets::on_disk_or_supplied);
}

ParsedEconomy parse_economy(model::ConfigSource source) {
  return parse_files(std::move(source), Sheets::in_source);
}

}  // namespace ducat::format
