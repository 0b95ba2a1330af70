#include "format/economy/items.hpp"

#include <algorithm>
#include <cmath>

#include "format/spelling.hpp"

namespace ducat::format {
namespace {

struct StatedBounds {
  std::optional<double> min;
  std::optional<double> max;
};

/// An item before its defaults, which depend on the final price.
struct ItemDraft {
  model::ItemDef item;
  bool never_bought = false;
  StatedBounds buy;
  StatedBounds sell;
};

void read_item_keys(Table& table, ItemDraft& draft) {
  constexpr Range ceiling{0, model::infinity};
  model::ItemDef& item = draft.item;
  assign(item.price, table["price"].number(zero_or_more));
  assign(item.for_sale, table["for_sale"].flag());
  if (const Field sell_price = table["sell_price"]) {
    draft.never_bought = sell_price.is_false();
    item.sell_price = draft.never_bought ? std::nullopt : sell_price.number(zero_or_more);
  }
  assign(draft.buy.min, table["min_price"].number(zero_or_more));
  assign(draft.buy.max, table["max_price"].number(ceiling));
  assign(draft.sell.min, table["min_sell_price"].number(zero_or_more));
  assign(draft.sell.max, table["max_sell_price"].number(ceiling));
  assign(item.family, table["family"].name());
  assign(item.id, table["id"].name());
  if (const Field tags = table["tags"]) {
    item.tags.clear();
    for (const Field& tag : tags.list()) item.tags.push_back(tag.name().value_or(""));
  }
  assign(item.renamed_from, table["renamed_from"].name());
  read_shared_item_keys(table, item);
  for (std::size_t i = 0; i < model::derivable_keys.size(); ++i)
    item.origin.stated |= table[model::derivable_keys[i]] ? 1U << i : 0;
}

void fill_item_defaults(ItemDraft& draft, const ItemDefaults& defaults) {
  model::ItemDef& item = draft.item;
  if (item.price) {
    if (!item.sell_price && !draft.never_bought) item.sell_price = *item.price * defaults.sell_ratio;
    item.min_price = *item.price * defaults.min_ratio;
    if (defaults.max_ratio < model::infinity) item.max_price = *item.price * defaults.max_ratio;
  }
  assign(item.min_price, draft.buy.min);
  assign(item.max_price, draft.buy.max);
  if (item.price.value_or(0) > 0 && item.sell_price) {
    item.min_sell_price = item.min_price * *item.sell_price / *item.price;
    if (item.max_price < model::infinity)
      item.max_sell_price = item.max_price * *item.sell_price / *item.price;
  }
  assign(item.min_sell_price, draft.sell.min);
  assign(item.max_sell_price, draft.sell.max);
}

void check_item(const ItemDraft& draft, Table& table) {
  const auto ordered = [&](const char* min_key, double min, const char* max_key, double max,
                           StatedBounds stated) {
    if (min <= max) return true;
    const Field where = table[min_key] ? table[min_key] : table[max_key] ? table[max_key] : table.self();
    where.report().error(where.line(), table.self().path(), ": ", min_key, ' ', min,
                         stated.min ? "" : " (derived)", " is above ", max_key, ' ', max,
                         stated.max ? "" : " (derived)");
    return false;
  };
  const model::ItemDef& item = draft.item;
  const double par = item.price.value_or(0) * item.par_ratio.value_or(0);
  for (const double derived : {item.sell_price.value_or(0), item.min_price, item.min_sell_price, par}) {
    if (!std::isfinite(derived)) return table.self().error("has a price too large to derive the others from");
  }
  if (ordered("min_price", item.min_price, "max_price", item.max_price, draft.buy)) {
    ordered("min_sell_price", item.min_sell_price, "max_sell_price", item.max_sell_price, draft.sell);
  }
}

}  // namespace

void read_shared_item_keys(Table& table, model::ItemDef& item) {
  assign(item.currency, table["currency"].name());
  if (const Field window = table["resale_window"])
    assign(item.resale_window, window.is(Value::Type::text) && window.text() == spelling::forever
                                   ? model::forever
                                   : window.duration(0));
  if (const Field scope = table["resale_scope"])
    item.resale_scope = scope.choice(spelling::resale_scope, model::ResaleScope::world);
  if (const Field par = table["par_ratio"])
    item.par_ratio = par.is_false() ? std::nullopt : par.number(zero_or_more);
}

ItemReader::ItemReader(const Field& section, ItemDefaults defaults, std::vector<model::ItemDef>& items)
    : defaults_(std::move(defaults)), tables_(section.entries()), items_(items) {
  for (const Field& table : tables_) unused_tables_.emplace(table.key(), table);
}

void ItemReader::expect_rows(std::size_t count) {
  items_.reserve(std::min(count + tables_.size(), model::limits::items));
}

bool ItemReader::add_row(const Field& row) {
  const auto table = unused_tables_.extract(row.key());
  return add(row, table ? table.mapped() : row, true);
}

void ItemReader::add_the_rest() {
  for (const Field& table : tables_) {
    if (unused_tables_.contains(table.key()) && !add(table, table, false)) return;
  }
}

bool ItemReader::add(const Field& first, const Field& last, bool in_catalog) {
  if (items_.size() == model::limits::items) {
    first.error("is past the limit of ", model::limits::items, " items");
    return false;
  }
  ItemDraft draft{defaults_.item};
  draft.item.name = first.key();
  draft.item.origin = {first.line(), in_catalog};
  if (&first.report() != &last.report()) first.table([&](Table& row) { read_item_keys(row, draft); });
  last.table([&](Table& table) {
    read_item_keys(table, draft);
    fill_item_defaults(draft, defaults_);
    check_item(draft, table);
  });
  items_.push_back(std::move(draft.item));
  return true;
}

}  // namespace ducat::format
