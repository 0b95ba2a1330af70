// Items from three layers: the economy's defaults, a catalog's row, and `[items.NAME]`.
#pragma once

#include <unordered_map>

#include "format/table.hpp"
#include "model/spec/config.hpp"

namespace ducat::format {

using model::ItemDefaults;

/// Those that `[economy]` has too.
void read_shared_item_keys(Table& table, model::ItemDef& item);

class ItemReader {
 public:
  ItemReader(const Field& section, ItemDefaults defaults, std::vector<model::ItemDef>& items);

  /// Makes room for about that many rows.
  void expect_rows(std::size_t count);
  /// A catalog's row, as a table whose key is the item's name. False once there are too many items.
  bool add_row(const Field& row);
  /// The tables that no row has named.
  void add_the_rest();

 private:
  /// The first layer says where the item is defined; the last has the last word.
  bool add(const Field& first, const Field& last, bool in_catalog);

  ItemDefaults defaults_;
  std::vector<Field> tables_;
  std::unordered_map<std::string_view, Field> unused_tables_;
  std::vector<model::ItemDef>& items_;
};

}  // namespace ducat::format
