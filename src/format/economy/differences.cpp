#include "format/economy/differences.hpp"

#include <algorithm>
#include <set>

#include "format/economy/stated_keys.hpp"
#include "format/value.hpp"
#include "model/spec/renames.hpp"

namespace ducat::format {
namespace {

struct KeyChange {
  std::string_view key;
  std::string text;  ///< as "price 100 -> 120"
  std::string before;
  std::string after;
  bool derived = false;  ///< the new value follows from other keys
};

struct Difference {
  std::string_view kind;
  std::string subject;             ///< by its earlier name, if it has one
  std::vector<KeyChange> changes;  ///< with an empty key, of the whole definition
  std::string consequence;         ///< if it is grave
};
using Differences = std::vector<Difference>;

template <class Def>
std::vector<KeyChange> changed_keys(const Def& before, const Def& after) {
  const StatedKeys was = stated_keys(before);
  const StatedKeys is = stated_keys(after);
  std::vector<KeyChange> changes;
  for (std::size_t i = 0; i < was.size(); ++i) {
    if (was[i] != is[i])
      changes.push_back({is[i].first, model::text(is[i].first, ' ', was[i].second, " -> ", is[i].second),
                         was[i].second, is[i].second});
  }
  return changes;
}

template <class Def>
void compare(const Def& before, const Def& after, Difference& difference) {
  difference.changes = changed_keys(before, after);
}

void compare(const model::RuleDef& before, const model::RuleDef& after, Difference& difference) {
  difference.changes = changed_keys(before, after);
  if (before.type != after.type)
    std::erase_if(difference.changes, [](const KeyChange& change) { return change.key != "type"; });
  if (!after.continues(before)) difference.consequence = "the rule restarts";
}

bool moves_tenfold(const auto& before, const auto& after) {
  return std::ranges::any_of(std::array{Side::buy, Side::sell}, [&](Side side) {
    if (!before.base(side) || !after.base(side)) return false;
    const auto [low, high] = std::minmax({*before.base(side), *after.base(side)});
    return high > low && high >= 10 * low;
  });
}
constexpr const char* tenfold = "a base price moves tenfold or more";

void compare(const model::ItemDef& before, const model::ItemDef& after, Difference& difference) {
  difference.changes = changed_keys(before, after);
  for (KeyChange& change : difference.changes) {
    const auto& keys = model::derivable_keys;
    const auto found = std::find(keys.begin(), keys.end(), change.key);
    change.derived = found != keys.end() && (after.origin.stated >> (found - keys.begin()) & 1) == 0;
  }
  if (moves_tenfold(before, after)) difference.consequence = tenfold;
}

template <class Def>
void compare_named(std::string_view kind, const std::vector<Def>& before, const std::vector<Def>& after,
                   Differences& differences) {
  constexpr bool has_state = requires(Def def) { def.renamed_from; };
  const auto subject = [kind](const Def& def) { return model::text(kind, " '", def.name, '\''); };
  std::unordered_map<std::string_view, const Def*> unmatched;
  for (const Def& def : before) unmatched.emplace(def.name, &def);
  std::vector<const Def*> matches(after.size());
  const auto match = [&](std::size_t i, std::string_view name) {
    if (matches[i] != nullptr) return;
    if (const auto old = unmatched.extract(name)) matches[i] = old.mapped();
  };
  std::vector<std::string_view> earlier(after.size());
  if constexpr (has_state) earlier = model::earlier_names(before, after);
  for (std::size_t i = 0; i < after.size(); ++i) match(i, earlier[i]);
  for (std::size_t i = 0; i < after.size(); ++i) match(i, after[i].name);

  for (std::size_t i = 0; i < after.size(); ++i) {
    const Def& def = after[i];
    const Def* const old = matches[i];
    if (old != nullptr && *old == def) continue;
    Difference difference{kind, subject(old != nullptr ? *old : def)};
    if (old == nullptr) {
      difference.changes = {{"", "added"}};
    } else {
      compare(*old, def, difference);
      if (old->name != def.name)
        difference.changes.insert(difference.changes.begin(), {"name", "renamed to '" + def.name + '\''});
    }
    if constexpr (has_state) {
      // The key may come late, for state that is dormant by now.
      if (old != nullptr && old->name == def.name && !earlier[i].empty() &&
          old->renamed_from != def.renamed_from)
        difference.changes.push_back({"renamed_from", model::text("takes the state of '", earlier[i], '\'')});
    }
    if (!difference.changes.empty()) differences.push_back(std::move(difference));
  }
  for (const Def& def : before) {
    if (unmatched.contains(def.name))
      differences.push_back({kind,
                             subject(def),
                             {{"", "removed"}},
                             std::same_as<Def, model::VendorDef> ? "its stock is dropped"
                             : has_state                         ? "its state lies dormant"
                                                                 : ""});
  }
}

void compare_listings(const model::VendorDef& before, const model::VendorDef& after,
                      Differences& differences) {
  if (before.listings == after.listings) return;
  using Key = std::pair<std::string_view, std::string_view>;
  const auto subject = [&](const model::ListingDef& of) {
    const std::string& name = of.terms().name;
    return model::text("listing '", of.item, name.empty() ? "" : "' as '", name, "' at '", before.name, '\'');
  };
  std::map<Key, const model::ListingDef*> unmatched;
  for (const model::ListingDef& each : before.listings)
    unmatched.emplace(Key(each.item, each.terms().name), &each);
  const std::size_t found = differences.size();
  for (const model::ListingDef& each : after.listings) {
    const auto old = unmatched.extract(Key(each.item, each.terms().name));
    if (!old) {
      differences.push_back({"listing", subject(each), {{"", "added"}}});
    } else if (*old.mapped() != each) {
      differences.push_back({"listing", subject(each), changed_keys(*old.mapped(), each),
                             moves_tenfold(*old.mapped(), each) ? tenfold : ""});
    }
  }
  for (const auto& [key, each] : unmatched)
    differences.push_back({"listing", subject(*each), {{"", "removed"}}});
  if (differences.size() == found)
    differences.push_back(
        {"listing", model::text("listings at '", before.name, '\''), {{"", "in another order"}}});
}

void compare_listings(const model::Config& before, const model::Config& after, Differences& differences) {
  std::unordered_map<std::string_view, const model::VendorDef*> by_name;
  for (const model::VendorDef& vendor : before.vendors) by_name.emplace(vendor.name, &vendor);
  for (const model::VendorDef& vendor : after.vendors) {
    auto old = by_name.find(vendor.name);
    if (old == by_name.end()) old = by_name.find(vendor.renamed_from);
    if (old != by_name.end()) compare_listings(*old->second, vendor, differences);
  }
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

void compare_routes(const model::Config& before, const model::Config& after, Differences& differences) {
  std::multiset<std::string> unmatched = route_lines(before);
  for (const std::string& route : route_lines(after)) {
    if (!unmatched.extract(route)) differences.push_back({"route", route, {{"", "added"}}});
  }
  for (const std::string& route : unmatched) differences.push_back({"route", route, {{"", "removed"}}});
}

Differences find_differences(const model::Config& before, const model::Config& after) {
  Differences differences{{"economy", "economy", changed_keys(before.settings, after.settings)}};
  if (differences.back().changes.empty()) differences.clear();
  if (std::vector<KeyChange> basket = changed_keys(before.basket, after.basket); !basket.empty())
    differences.push_back({"economy", "basket", std::move(basket)});
  compare_named("rule", before.rules, after.rules, differences);
  compare_named("segment", before.segments, after.segments, differences);
  compare_named("market", before.markets, after.markets, differences);
  if (const std::string& was = before.markets.front().name, &is = after.markets.front().name; was != is)
    differences.push_back({"market", "default market", {{"", model::text('\'', was, "' -> '", is, '\'')}}});
  compare_named("place", before.places, after.places, differences);
  compare_routes(before, after, differences);
  compare_named("item", before.items, after.items, differences);
  compare_named("vendor", before.vendors, after.vendors, differences);
  compare_listings(before, after, differences);
  compare_named("recipe", before.recipes, after.recipes, differences);
  compare_named("die", before.dice, after.dice, differences);
  compare_named("loot", before.loot, after.loot, differences);
  return differences;
}

std::vector<std::string> lines_of(const Differences& differences) {
  // One changed ratio changes every item of a catalog.
  constexpr std::size_t shown_of_a_kind = 200;
  std::vector<std::string> lines;
  std::size_t count = 0;
  for (auto each = differences.begin(); each != differences.end(); ++each) {
    if (++count <= shown_of_a_kind) {
      std::string line = each->subject;
      for (const KeyChange& change : each->changes)
        line += (&change == each->changes.data() ? ": " : ", ") + change.text;
      lines.push_back(model::printable(each->consequence.empty() ? line : line + "; " + each->consequence));
    }
    if (each + 1 != differences.end() && each[1].kind == each->kind) continue;
    if (count > shown_of_a_kind)
      lines.push_back(model::text("and ", count - shown_of_a_kind, " more ", each->kind, " changes"));
    count = 0;
  }
  return lines;
}

/// The entries of a list of names, or of a table, each with its value. Anything else is one nameless entry.
std::map<std::string, std::string> entries_of(const std::string& value) {
  const bool is_table = value.starts_with('{');
  if (!is_table && !value.starts_with("['") && value != "[]") return {{"", value}};
  std::map<std::string, std::string> entries;
  for (std::size_t start = 1; start + 1 < value.size();) {
    const std::size_t end = std::min(value.find(", ", start), value.size() - 1);
    const std::string entry = value.substr(start, end - start);
    entries.emplace(is_table ? entry.substr(0, entry.find(" = ")) : entry, entry);
    start = end + 2;
  }
  return entries;
}

/// Whether an edit has touched every entry of a key that an operator has.
bool covers(const KeyChange& edit, const KeyChange& applied) {
  auto base = entries_of(applied.before);
  auto operators = entries_of(applied.after);
  auto edited = entries_of(edit.after);
  for (const auto& entries : {base, operators}) {
    for (const auto& [name, unused] : entries) {
      if (operators[name] != base[name] && edited[name] == base[name]) return false;
    }
  }
  // A sell price that merely follows an edited price does not touch one that the operator stated.
  return !edit.derived || applied.derived || edit.text == applied.text;
}

}  // namespace

std::vector<std::string> describe_differences(const model::Config& before, const model::Config& after) {
  return lines_of(find_differences(before, after));
}

std::vector<std::string> describe_grave_differences(const model::Config& before, const model::Config& after) {
  Differences differences = find_differences(before, after);
  std::erase_if(differences, [](const Difference& each) { return each.consequence.empty(); });
  return lines_of(differences);
}

std::vector<std::string> describe_undone(const model::Config& base, const model::Config& applied,
                                         const model::Config& edited) {
  const Differences edits = find_differences(base, edited);
  std::unordered_map<std::string_view, const Difference*> edit_of;
  for (const Difference& each : edits) edit_of.emplace(each.subject, &each);
  std::set<std::string> unlike;
  for (const Difference& each : find_differences(applied, edited)) unlike.insert(each.subject);
  Differences undone = find_differences(base, applied);
  undone.push_back({"economy", "economy", changed_keys(base.item_defaults, applied.item_defaults)});
  const std::vector<KeyChange> edited_defaults = changed_keys(base.item_defaults, edited.item_defaults);
  for (Difference& each : undone) {
    each.consequence.clear();
    const auto edit = edit_of.find(each.subject);
    const bool is_defaults = &each == &undone.back();
    if (edit == edit_of.end() && !is_defaults) continue;
    const std::vector<KeyChange>& made = is_defaults ? edited_defaults : edit->second->changes;
    std::erase_if(each.changes, [&](const KeyChange& change) {
      if (change.text == "added" && unlike.contains(each.subject)) return false;  // by both, but otherwise
      return std::any_of(made.begin(), made.end(), [&change](const KeyChange& other) {
        return other.key.empty() || (other.key == change.key && covers(other, change));
      });
    });
  }
  std::erase_if(undone, [](const Difference& each) { return each.changes.empty(); });
  return lines_of(undone);
}

}  // namespace ducat::format
