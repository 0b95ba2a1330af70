#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_map>

#include "format/economy/stated_keys.hpp"
#include "format/economy_file.hpp"
#include "format/value.hpp"

namespace ducat::format {
namespace {

/// As "price 100 -> 120, family none -> 'potions'".
std::string changed_keys(const StatedKeys& before, const StatedKeys& after) {
  std::string changes;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i] == after[i]) continue;
    changes += model::text(changes.empty() ? "" : ", ", before[i].first, ' ', before[i].second, " -> ",
                           after[i].second);
  }
  return changes;
}

template <class Def>
std::string changes_to(const Def& before, const Def& after) {
  return changed_keys(stated_keys(before), stated_keys(after));
}

std::string changes_to(const model::RuleDef& before, const model::RuleDef& after) {
  const std::string changes =
      before.type == after.type
          ? changed_keys(stated_keys(before), stated_keys(after))
          : model::text("type ", model::name_of(before.type), " -> ", model::name_of(after.type));
  const bool restarts = before.type != after.type || before.scope != after.scope ||
                        before.per_player != after.per_player || before.global != after.global;
  return restarts ? changes + "; the rule restarts" : changes;
}

template <class Def>
void compare_named(const char* kind, const std::vector<Def>& before, const std::vector<Def>& after,
                   std::vector<std::string>& lines) {
  // One changed ratio changes every item of a catalog.
  constexpr std::size_t shown = 200;
  std::size_t count = 0;
  const auto note = [&](const Def& def, const std::string& what) {
    if (++count <= shown) lines.push_back(model::text(kind, " '", def.name, "': ", what));
  };
  std::unordered_map<std::string_view, const Def*> unmatched;
  for (const Def& def : before) unmatched.emplace(def.name, &def);
  for (const Def& def : after) {
    const auto old = unmatched.extract(def.name);
    if (!old) {
      note(def, "added");
    } else if (!(*old.mapped() == def)) {
      if (const std::string changes = changes_to(*old.mapped(), def); !changes.empty()) note(def, changes);
    }
  }
  for (const Def& def : before) {
    if (unmatched.contains(def.name)) note(def, "removed");
  }
  if (count > shown) lines.push_back(model::text("and ", count - shown, " more ", kind, " changes"));
}

std::multiset<std::string> route_lines(const model::Config& config) {
  std::multiset<std::string> lines;
  for (const model::RouteDef& route : config.routes) {
    const bool turned = !route.one_way && route.to < route.from;
    lines.insert(model::text("route ", route.one_way ? "from '" : "between '", turned ? route.to : route.from,
                             route.one_way ? "' to '" : "' and '", turned ? route.from : route.to,
                             "' at cost ", write_number(route.cost)));
  }
  return lines;
}

void compare_routes(const model::Config& before, const model::Config& after,
                    std::vector<std::string>& lines) {
  std::multiset<std::string> unmatched = route_lines(before);
  for (const std::string& route : route_lines(after)) {
    if (!unmatched.extract(route)) lines.push_back(route + ": added");
  }
  for (const std::string& route : unmatched) lines.push_back(route + ": removed");
}

}  // namespace

std::vector<std::string> describe_differences(const model::Config& before, const model::Config& after) {
  std::vector<std::string> lines;
  if (const std::string changes = changes_to(before.settings, after.settings); !changes.empty()) {
    lines.push_back("economy: " + changes);
  }
  compare_named("rule", before.rules, after.rules, lines);
  compare_named("segment", before.segments, after.segments, lines);
  compare_named("market", before.markets, after.markets, lines);
  if (before.markets.front().name != after.markets.front().name) {
    lines.push_back(model::text("default market: '", before.markets.front().name, "' -> '",
                                after.markets.front().name, '\''));
  }
  if (const std::string& first = before.markets.front().name; std::none_of(
          after.markets.begin(), after.markets.end(), [&](const auto& each) { return each.name == first; })) {
    lines.push_back(model::text("the counters, limits and marks of '", first,
                                "' are dropped; a market of that name would keep them"));
  }
  compare_named("place", before.places, after.places, lines);
  compare_routes(before, after, lines);
  compare_named("item", before.items, after.items, lines);
  compare_named("recipe", before.recipes, after.recipes, lines);
  compare_named("die", before.dice, after.dice, lines);
  compare_named("loot", before.loot, after.loot, lines);
  for (std::string& line : lines) line = model::printable(line);
  return lines;
}

}  // namespace ducat::format
