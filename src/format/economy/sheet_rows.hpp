// A sheet's rows as the tables that an economy file would have, so that one reader checks both.
#pragma once

#include "format/csv.hpp"
#include "format/table.hpp"

namespace ducat::format {

/// Gives the value the type that its key has in TOML, or leaves it null after reporting a fault.
using CellReader = void(CsvReader& sheet, std::size_t column, Report& report, Value& value);
CellReader text_cell, flag_cell, number_cell, number_or_false_cell, tags_cell, id_cell, amounts_cell;

struct SheetKey {
  std::string_view key;
  CellReader* read;
};

struct SheetShape {
  std::string_view name_column;  ///< it gives each table its key
  const char* noun;              ///< what a row is, with its article
  std::span<const SheetKey> keys;
  bool drops_totals = true;
  std::string_view totals_column = name_column;  ///< a row with any other name there is no row of totals
};

/// Calls `add(row)` until that returns false. Returns the last row, whose line is 0 if there was none.
Value read_sheet_rows(std::string_view bytes, const SheetShape& shape, Report& report,
                      const std::function<bool(const Field&)>& add);

}  // namespace ducat::format
