#include "format/economy/names.hpp"

namespace ducat::format {

std::size_t KnownNames::add(std::string_view name) {
  const std::size_t place = add_alias(name, names_.size());
  if (place == names_.size()) names_.push_back(name);
  return place;
}

std::size_t KnownNames::add_alias(std::string_view alias, std::size_t place) {
  return places_.try_emplace(alias, place).first->second;
}

void KnownNames::reserve(std::size_t count) {
  names_.reserve(count);
  places_.reserve(2 * count);
}

std::optional<std::size_t> KnownNames::place_of(std::string_view name) const {
  const auto found = places_.find(name);
  return found != places_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::string_view> KnownNames::find(std::string_view name) const {
  const std::optional<std::size_t> place = place_of(name);
  return place ? std::optional(names_[*place]) : std::nullopt;
}

std::optional<std::string> KnownNames::resolve(std::string_view name, const Field& where) const {
  if (const std::optional<std::string_view> known = find(name)) return std::string(*known);
  if (!complete_) return std::string(name);
  // Each suggestion compares every name, so a large catalog gets them for its first errors only.
  constexpr std::size_t comparisons = 1'000'000;
  const bool affordable = where.report().errors() * names_.size() <= comparisons;
  const std::string advice = names_.empty() ? "; the economy has none"
                             : affordable   ? suggest(name, names_)
                                            : "";
  where.report().missing(where.line(), kind_, std::string(name),
                         model::text(where.path(), " names an unknown ", kind_, ' ', in_quotes(name), advice),
                         names_.empty());
  return std::nullopt;
}

std::optional<std::string> KnownNames::read(const Field& field) const {
  const std::optional<std::string> name = field.name();
  return name ? resolve(*name, field) : std::nullopt;
}

std::vector<std::string> KnownNames::read_list(const Field& field) const {
  std::vector<std::string> names;
  for (const Field& element : field.list()) {
    // An unknown name stays, since an empty list may mean all.
    if (const std::optional<std::string> name = element.name())
      names.push_back(resolve(*name, element).value_or(*name));
  }
  return names;
}

Goods::Goods(const std::vector<model::ItemDef>& defs, Report& report, Report& catalog_report, bool complete) {
  const auto clash = [&](const model::ItemDef& item, const model::ItemDef& other, const std::string& what) {
    const bool same_file = item.origin.in_catalog == other.origin.in_catalog;
    (item.origin.in_catalog ? catalog_report : report)
        .error(item.origin.line, "the item ", in_quotes(item.name), what, " (line ", other.origin.line,
               same_file                 ? ""
               : other.origin.in_catalog ? " of the catalog"
                                         : " of the economy file",
               ')');
  };
  items.reserve(defs.size());
  for (const model::ItemDef& item : defs) {
    const std::size_t place = items.add(item.name);
    if (place == distinct.size()) {
      distinct.push_back(&item);
    } else {
      clash(item, *distinct[place], " is already listed");
    }
    if (!item.family.empty()) families.add(item.family);
    for (const std::string& tag : item.tags) tags.add(tag);
  }
  for (std::size_t place = 0; place < distinct.size(); ++place) {
    const model::ItemDef& item = *distinct[place];
    if (item.id.empty()) continue;
    const model::ItemDef& owner = *distinct[items.add_alias(item.id, place)];
    if (&owner == &item) continue;
    clash(item, owner,
          model::text(" has the id ", item.id, ", which is the ", owner.name == item.id ? "name" : "id",
                      " of ", in_quotes(owner.name)));
  }
  const bool past_limit =
      defs.size() == model::limits::items && report.errors() + catalog_report.errors() > 0;
  if (complete && !past_limit && !catalog_report.has_lost_rows()) return;
  for (KnownNames* names : {&items, &families, &tags}) names->accept_any();
}

model::Selector Goods::read_selector(Table& table) const {
  return {!table["items"] && !table["families"] && !table["tags"], items.read_list(table["items"]),
          families.read_list(table["families"]), tags.read_list(table["tags"]),
          items.read_list(table["except"])};
}

}  // namespace ducat::format
