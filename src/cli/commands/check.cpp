#include <algorithm>
#include <set>

#include "cli/base/command.hpp"
#include "cli/inputs/economy_input.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "format/economy_file.hpp"

namespace ducat::cli {
namespace {

using Severity = format::Diagnostic::Severity;

std::vector<format::Diagnostic> all_findings(const std::string& path, const format::ParsedEconomy& parsed) {
  std::vector<format::Diagnostic> findings = parsed.diagnostics;
  if (!parsed.config) return findings;
  const auto configured = model::Engine().configure(parsed.config, system_time());
  if (!configured) findings.push_back({Severity::error, path, 0, configured.error().message()});
  const auto hazards = format::find_hazards(*parsed.config);
  findings.insert(findings.end(), hazards.begin(), hazards.end());
  return findings;
}

Json findings_json(const std::vector<format::Diagnostic>& findings, Severity severity) {
  Json list = Json::array();
  for (const format::Diagnostic& each : findings) {
    if (each.severity != severity) continue;
    const Json line = each.line == 0 ? Json() : Json(each.line);
    list.push(Json::object().set("file", each.file).set("line", line).set("message", each.message));
  }
  return list;
}

/// The names in listings' costs that are no item's. A misspelt item shows here.
std::vector<std::string> cost_currencies(const model::Config& config) {
  std::set<std::string> names;
  for (const model::VendorDef& vendor : config.vendors) {
    for (const model::ListingDef& listing : vendor.listings) {
      for (const auto& [name, amount] : listing.terms().cost) names.insert(name);
    }
  }
  for (const model::ItemDef& item : config.items) names.erase(item.name);
  return {names.begin(), names.end()};
}

std::int64_t count_listings(const model::Config& config) {
  std::int64_t count = 0;
  for (const model::VendorDef& vendor : config.vendors) count += std::ssize(vendor.listings);
  return count;
}

void print_cost_currencies(const std::vector<std::string>& names) {
  constexpr std::size_t most = 40;
  std::string list;
  for (const std::string& name : std::span(names).first(std::min(most, names.size())))
    list += model::text(list.empty() ? "" : ", ", name);
  if (names.size() > most) list += model::text(" and ", names.size() - most, " more, which --json lists");
  if (!names.empty()) print_line("These costs name no item, so they are currencies: ", list, '.');
}

Exit run_check(const Arguments& arguments) {
  const std::string path = arguments.text("ECONOMY", "economy.toml");
  const format::ParsedEconomy parsed = format::read_economy(path);
  const auto findings = all_findings(path, parsed);
  const std::int64_t errors = std::count_if(
      findings.begin(), findings.end(), [](const auto& each) { return each.severity == Severity::error; });
  const std::int64_t warnings = std::ssize(findings) - errors;
  const bool passed = errors == 0 && (warnings == 0 || !arguments.has("--strict"));
  const model::Config* const config = errors == 0 ? parsed.config.get() : nullptr;
  if (arguments.json()) {
    Json json = Json::object().set("ok", passed);
    json.set("errors", findings_json(findings, Severity::error));
    json.set("warnings", findings_json(findings, Severity::warning));
    if (config != nullptr) {
      json.set("items", config->items.size()).set("rules", config->rules.size());
      json.set("markets", config->markets.size()).set("vendors", config->vendors.size());
      json.set("listings", count_listings(*config)).set("cost_currencies", cost_currencies(*config));
    }
    print_json(json);
  } else {
    for (const format::Diagnostic& each : findings) print_line(format::to_string(each));
    if (config == nullptr) {
      print_line(path, " has ", counted(errors, "error"), " and ", counted(warnings, "warning"), '.');
    } else {
      print_cost_currencies(cost_currencies(*config));
      const std::string vendors = model::text(counted(std::ssize(config->vendors), "vendor"), " with ",
                                              counted(count_listings(*config), "listing"), ", ");
      print_line(path, " is valid: ", counted(std::ssize(config->items), "item"), ", ",
                 config->vendors.empty() ? "" : vendors, counted(std::ssize(config->rules), "rule"), ", ",
                 counted(std::ssize(config->markets), "market"), ", ", counted(warnings, "warning"), '.');
    }
  }
  return passed ? Exit::fine : Exit::failed;
}

}  // namespace

CommandSpec check_command() {
  return {.summary = "List an economy file's errors, and rules that can run away",
          .section = Section::start,
          .order = 2,
          .examples = {"ducat check economy.toml", "ducat check economy.toml --strict --json"},
          .parameters = {positional("ECONOMY", "The economy file (default: economy.toml)"),
                         flag("--strict", "Exit with 1 for warnings too")},
          .run = run_check};
}

}  // namespace ducat::cli
