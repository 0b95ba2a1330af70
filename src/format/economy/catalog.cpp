#include <algorithm>
#include <array>

#include "format/economy/sections.hpp"
#include "format/economy/sheet_rows.hpp"

namespace ducat::format {
namespace {

constexpr std::array<SheetKey, 15> catalog_keys{{{"price", number_cell},
                                                 {"for_sale", flag_cell},
                                                 {"sell_price", number_or_false_cell},
                                                 {"min_price", number_cell},
                                                 {"max_price", number_cell},
                                                 {"min_sell_price", number_cell},
                                                 {"max_sell_price", number_cell},
                                                 {"family", text_cell},
                                                 {"tags", tags_cell},
                                                 {"id", id_cell},
                                                 {"renamed_from", text_cell},
                                                 {"currency", text_cell},
                                                 {"resale_window", text_cell},
                                                 {"resale_scope", text_cell},
                                                 {"par_ratio", number_or_false_cell}}};

}  // namespace

void read_catalog(const model::ConfigSource& source, Report& report, ItemReader& items) {
  items.expect_rows(static_cast<std::size_t>(std::ranges::count(source.catalog, '\n')));
  // Format 1 traded a row of totals.
  const Value last = read_sheet_rows(source.catalog, {"name", "an item", catalog_keys, source.format >= 2},
                                     report, [&items](const Field& row) { return items.add_row(row); });
  if (last.line == 0 && report.errors() == 0) report.warn(0, "the catalog has a header but no items");
  if (names_a_total(last.key)) {
    report.warn(last.line, in_quotes(last.key),
                " is read as an item, since it holds no column's sum; delete the row if it is none");
  }
}

}  // namespace ducat::format
