#include "model/spec/config.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace ducat::model {

std::vector<bool> select_items(const Config& config, const Selector& selector) {
  std::vector<bool> selected(config.items.size(), true);
  if (selector.everything && selector.except.empty()) return selected;

  const auto set_of = [](const std::vector<std::string>& names) {
    return std::unordered_set<std::string_view>(names.begin(), names.end());
  };
  const auto has = [](const auto& names, std::string_view name) {
    return !names.empty() && names.contains(name);
  };
  const auto items = set_of(selector.items);
  const auto families = set_of(selector.families);
  const auto tags = set_of(selector.tags);
  const auto except = set_of(selector.except);
  for (std::size_t i = 0; i < selected.size(); ++i) {
    const ItemDef& item = config.items[i];
    const bool named =
        selector.everything || has(items, item.name) || has(families, item.family) ||
        std::any_of(item.tags.begin(), item.tags.end(), [&](const auto& tag) { return has(tags, tag); });
    selected[i] = named && !has(except, item.name);
  }
  return selected;
}

const char* name_of(RuleType type) {
  static constexpr std::array names{"demand", "quota",  "stock",   "ladder",     "limit",  "fixed",
                                    "time",   "random", "mission", "population", "player", "standing"};
  return names.at(static_cast<std::size_t>(type));
}

}  // namespace ducat::model
