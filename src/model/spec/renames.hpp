// Which item, rule or market of one economy file is which of the next.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "model/spec/config.hpp"

namespace ducat::model {

/// For each of `after`, the name that it had, if that was another: by an item's `id`, by its `renamed_from`,
/// or by a `renamed_from` in `before` that the new file takes back. The name need not be in `before`.
template <class Def>
std::vector<std::string_view> earlier_names(const std::vector<Def>& before, const std::vector<Def>& after) {
  std::unordered_map<std::string_view, std::string_view> by_id;
  std::unordered_map<std::string_view, std::string_view> taken_back;
  for (const Def& def : before) {
    if (!def.renamed_from.empty()) taken_back.emplace(def.renamed_from, def.name);
    if constexpr (requires { def.id; }) {
      if (!def.id.empty()) by_id.emplace(def.id, def.name);
    }
  }
  if (!taken_back.empty()) {
    std::unordered_set<std::string_view> staying;
    for (const Def& def : after) staying.insert(def.name);
    std::erase_if(taken_back, [&staying](const auto& each) { return staying.contains(each.second); });
  }
  std::vector<std::string_view> names;
  for (const Def& def : after) {
    std::string_view name = def.renamed_from;
    if (const auto found = taken_back.find(def.name); name.empty() && found != taken_back.end())
      name = found->second;
    if constexpr (requires { def.id; }) {
      const auto found = by_id.find(def.id);
      if (def.renamed_from.empty() && found != by_id.end()) name = found->second;
    }
    names.push_back(name == def.name ? std::string_view() : name);
  }
  return names;
}

}  // namespace ducat::model
