// A thing that is renamed keeps its number, and with it its state and history.
#include "model/spec/renames.hpp"

#include "model/base/text.hpp"
#include "model/engine/changes.hpp"

namespace ducat::model {
namespace {

/// The new name of each number. The first claim on one holds.
using Claims = std::map<Id, std::string_view>;

template <class Def>
Claims claims_of(const NameTable& table, const std::vector<Def>& before, const std::vector<Def>& after) {
  Claims claims;
  const std::vector<std::string_view> earlier = earlier_names(before, after);
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (const Id id = table.find(earlier[i])) claims.emplace(id, after[i].name);
  }
  return claims;
}

/// An item may come back under another name, with the `id` that it left with.
void claim_dormant_items(const CompiledConfig& compiled, const Config& config, Claims& claims) {
  std::unordered_map<std::string_view, ItemId> by_host_id;
  for (const auto& [item, dormant] : compiled.dormant.items) by_host_id.emplace(dormant.host_id, item);
  for (const ItemDef& def : config.items) {
    const auto found = by_host_id.find(def.id);
    if (found == by_host_id.end() || !def.renamed_from.empty() || compiled.find(Kind::item, def.name) != 0)
      continue;
    if (compiled.world.names[Kind::item].name(found->second) != def.name)
      claims.emplace(found->second, def.name);
  }
}

/// In steps that each lead to a free name, so that two may swap theirs.
void rename_all(Names& names, Kind kind, const Claims& claims, std::vector<Rename>& renames) {
  NameTable& table = names[kind];
  const auto rename = [&](Id id, std::string to) {
    renames.push_back({kind, id, std::string(table.name(id)), std::move(to)});
    table.rename(id, renames.back().to);
  };
  for (const auto& [id, name] : claims) {
    if (const Id holder = table.find(name)) rename(holder, text(name, " (replaced ", holder, ')'));
  }
  for (const auto& [id, name] : claims) rename(id, std::string(name));
}

}  // namespace

std::vector<Rename> rename_for(State& state, const Config& config) {
  const CompiledConfig* const compiled = state.published.get();
  if (compiled == nullptr) return {};
  Names& names = state.names;
  const Config& before = *compiled->config;
  Claims items = claims_of(names[Kind::item], before.items, config.items);
  claim_dormant_items(*compiled, config, items);
  std::vector<Rename> renames;
  rename_all(names, Kind::item, items, renames);
  rename_all(names, Kind::rule, claims_of(names[Kind::rule], before.rules, config.rules), renames);
  rename_all(names, Kind::market, claims_of(names[Kind::market], before.markets, config.markets), renames);
  return renames;
}

}  // namespace ducat::model
