// Which item, rule or market of one economy file is which of the next.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "model/spec/config.hpp"

namespace ducat::model {

/// For each of `after`, the name that it had, if that was another. An item's `id` decides first, then a
/// `renamed_from` that is new, or one in `before` that the new file takes back. The name need not be in
/// `before`.
template <class Def>
std::vector<std::string_view> earlier_names(const std::vector<Def>& before, const std::vector<Def>& after) {
  std::unordered_map<std::string_view, const Def*> by_name;
  std::unordered_map<std::string_view, std::string_view> by_id;
  std::unordered_map<std::string_view, std::string_view> taken_back;
  for (const Def& def : before) {
    by_name.emplace(def.name, &def);
    if (!def.renamed_from.empty()) taken_back.emplace(def.renamed_from, def.name);
    if constexpr (requires { def.id; }) {
      if (!def.id.empty()) by_id.emplace(def.id, def.name);
    }
  }
  std::vector<std::string_view> names(after.size());
  std::unordered_set<std::string_view> staying;
  std::unordered_set<std::string_view> matched;
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (!taken_back.empty()) staying.insert(after[i].name);
    if constexpr (requires { after[i].id; }) {
      if (const auto found = by_id.find(after[i].id); found != by_id.end())
        matched.insert(names[i] = found->second);
    }
  }
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Def& def = after[i];
    if (names[i].empty()) {
      std::string_view name = def.renamed_from;
      const auto same = by_name.find(def.name);
      if (same != by_name.end() && same->second->renamed_from == name)
        name = {};  // the key has done its work
      const auto back = taken_back.find(def.name);
      if (back != taken_back.end() && !staying.contains(back->second) && same == by_name.end() &&
          !by_name.contains(name))
        name = back->second;
      if (!matched.contains(name)) names[i] = name;
    }
    if (names[i] == def.name) names[i] = {};
  }
  return names;
}

}  // namespace ducat::model
