#include "cli/inputs/unknown_names.hpp"

#include <set>

#include "cli/base/failure.hpp"
#include "format/diagnostics.hpp"

namespace ducat::cli {
namespace {

template <class Def>
[[noreturn]] void fail_unknown(Code code, const char* kind, const std::string& name,
                               const std::vector<Def>& defs, std::string Def::*field) {
  std::set<std::string_view> valid;
  for (const Def& def : defs) valid.insert(def.*field);
  valid.erase("");
  fail(code, "there is no ", kind, " '", name, "'", format::suggest(name, {valid.begin(), valid.end()}));
}

}  // namespace

void fail_unknown_item(const model::Config& config, const std::string& name) {
  fail_unknown(Code::unknown_item, "item", name, config.items, &model::ItemDef::name);
}

void fail_unknown_family(const model::Config& config, const std::string& name) {
  fail_unknown(Code::unknown_item, "family", name, config.items, &model::ItemDef::family);
}

void fail_unknown_vendor(const model::Config& config, const std::string& name) {
  fail_unknown(Code::unknown_vendor, "vendor", name, config.vendors, &model::VendorDef::name);
}

void fail_unknown_market(const model::Config& config, const std::string& name) {
  fail_unknown(Code::unknown_market, "market", name, config.markets, &model::MarketDef::name);
}

}  // namespace ducat::cli
