// A thing that is renamed keeps its number, and with it its state and history.
#include "model/spec/renames.hpp"

#include "model/base/hash.hpp"
#include "model/base/text.hpp"
#include "model/engine/draft.hpp"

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
void claim_dormant_items(const CompiledConfig& old, const Config& config, Claims& claims) {
  std::unordered_map<std::string_view, ItemId> by_host_id;
  for (const auto& [item, dormant] : old.dormant.items) {
    if (!dormant.host_id.empty()) by_host_id.emplace(dormant.host_id, item);
  }
  for (const ItemDef& def : config.items) {
    const auto found = by_host_id.find(def.id);
    if (found == by_host_id.end()) continue;
    const ItemId holder = old.names[Kind::item].find(def.name);
    if (old.item(holder) != nullptr && !claims.contains(holder)) continue;
    std::erase_if(claims, [&](const auto& claim) { return claim.second == def.name; });
    if (found->second != holder) claims[found->second] = def.name;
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

std::uint64_t hash_of_text(const Config& config) {
  Hash hash;
  for (const std::string_view each : config.source.texts()) hash.add(each);
  return hash.value();
}

std::vector<Rename> rename_for(const CompiledConfig& old, const Config& config, Names& names) {
  const Config& before = *old.config;
  std::map<Kind, Claims> claims;
  if (!config.source.toml.empty() && hash_of_text(config) == old.dormant.previous_text) {
    for (const Rename& rename : old.dormant.renames) claims[rename.kind].emplace(rename.id, rename.from);
  } else {
    claims = {{Kind::item, claims_of(names[Kind::item], before.items, config.items)},
              {Kind::rule, claims_of(names[Kind::rule], before.rules, config.rules)},
              {Kind::market, claims_of(names[Kind::market], before.markets, config.markets)},
              {Kind::vendor, claims_of(names[Kind::vendor], before.vendors, config.vendors)}};
    claim_dormant_items(old, config, claims[Kind::item]);
  }
  std::vector<Rename> renames;
  for (const auto& [kind, of_kind] : claims) rename_all(names, kind, of_kind, renames);
  return renames;
}

}  // namespace ducat::model
