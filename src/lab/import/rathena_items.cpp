// db/item_db.yml and its imports.
#include <algorithm>

#include "format/csv.hpp"
#include "lab/import/rathena.hpp"

namespace ducat::importing {
namespace {

struct ItemEntry {
  Place place;
  std::string name;
  std::string type = "etc";
  std::int64_t buy = 0;
  std::int64_t sell = 0;
  bool is_unsellable = false;
  // The server remembers these only of an item's last entry.
  bool states_buy = false;
  bool states_sell = false;
};

/// Whether it can stand as it is in a cell of names, of ids, or of costs.
bool suits_sheets(const std::string& name) {
  return name.size() < 200 && model::printable(name) == name && format::trimmed_cell(name) == name &&
         name.find_first_of("=+-@") != 0 && name.find_first_of(":,;") == name.npos &&
         name.find_first_not_of("0123456789.+-eE") != name.npos && !format::names_a_total(name);
}

Item priced(ItemEntry entry, std::int64_t least_sell_price) {
  if (entry.states_sell && !entry.states_buy) entry.buy = entry.sell * 2;
  if (entry.states_buy && !entry.states_sell) entry.sell = entry.buy / 2;
  // The server's own defence against Discount (25% off) with Overcharge (24% more).
  if (entry.buy * 75 < entry.sell * 124) entry.sell = 1;
  Item item{.name = entry.name, .family = entry.type, .price = entry.buy};
  if (!entry.is_unsellable) item.sell_price = std::max(entry.sell, least_sell_price);
  return item;
}

}  // namespace

void read_item_database(Rathena& server) {
  std::map<std::int64_t, ItemEntry> entries;
  const auto clear = [&] {
    entries.clear();
    server.item_ids.clear();
  };
  const auto add = [&](const Place& place, const Yaml& yaml) {
    const std::int64_t id = yaml["Id"].whole();
    const bool is_new = !entries.contains(id);
    ItemEntry entry = is_new ? ItemEntry{} : entries[id];
    if (is_new && !yaml["Name"]) yaml["Name"].refuse("is missing");
    if (const Yaml name = yaml["AegisName"]; name || is_new) {
      entry.name = name.text();
      entry.place = place;
      const auto owner = server.item_ids.find(lower_case(entry.name));
      if (owner != server.item_ids.end() && owner->second != id)
        name.refuse(model::text(format::in_quotes(entry.name), " belongs to the item ", owner->second));
    }
    if (yaml["Type"]) entry.type = server.plain_name(place, lower_case(yaml["Type"].text()));
    entry.states_buy = static_cast<bool>(yaml["Buy"]);
    entry.states_sell = static_cast<bool>(yaml["Sell"]);
    if (entry.states_buy) entry.buy = std::min(yaml["Buy"].whole(), most_money);
    if (entry.states_sell) entry.sell = std::min(yaml["Sell"].whole(), most_money);
    if (const Yaml no_sell = yaml["Trade"]["NoSell"]) entry.is_unsellable = no_sell.flag();
    if (!is_new) server.item_ids.erase(lower_case(entries[id].name));
    server.item_ids[lower_case(entry.name)] = id;
    entries[id] = std::move(entry);
  };
  server.read_database("db/item_db.yml", {}, {"ITEM_DB", clear, add});

  for (const auto& [id, entry] : entries) {
    Item& item = server.shops.items[id] = priced(entry, server.least_sell_price);
    if (suits_sheets(item.name)) continue;
    item.name = model::text("item_", id);
    while (server.item_ids.contains(item.name)) item.name += '_';
    server.shops.differ(entry.place, format::in_quotes(entry.name), " is named ",
                        format::in_quotes(item.name));
  }
}

}  // namespace ducat::importing
