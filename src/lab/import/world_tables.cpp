// AzerothCore and TrinityCore 3.3.5: `item_template` and `npc_vendor`.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "format/csv.hpp"
#include "format/limits.hpp"
#include "format/text_file.hpp"
#include "lab/import/shops.hpp"
#include "model/base/basics.hpp"

namespace ducat::importing {
namespace {

/// In FlagsExtra: the gold price is due on top of an ExtendedCost.
constexpr std::int64_t keeps_gold_price = 4;
/// Where database clients stop unless they are told otherwise.
constexpr std::size_t usual_row_limit = 1000;

constexpr auto item_classes = std::to_array<const char*>(
    {"consumable", "container", "weapon", "gem", "armor", "reagent", "projectile", "trade_goods", "generic",
     "recipe", "money", "quiver", "quest", "key", "permanent", "miscellaneous", "glyph"});

struct Column {
  const char* heading;
  std::optional<std::int64_t> otherwise;  ///< none: the file must have it
};

/// As "tough_jerky_117". The game's names are not unique, and may have anything in them.
std::string name_with_id(const std::string& shown, std::int64_t id) {
  std::string name;
  const bool is_usable = shown.size() < 200 && model::printable(shown) == shown;
  for (const char letter : is_usable ? format::column_key(shown) : "") {
    if ((letter & 0x80) != 0 || (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      name += letter;
    } else if (letter != '\'' && !name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  return model::text(name.empty() ? "item" : name, name.ends_with('_') ? "" : "_", id);
}

class WorldTables {
 public:
  Result<void> read(const std::string& path) {
    const Result<std::string> bytes = format::read_file(path, format::input_limits::csv_bytes);
    if (!bytes) return bytes.error();
    format::Report report(path);
    format::CsvReader sheet(*bytes, {"entry"}, report);
    if (report.errors() > 0) {
      report.error(0, "expected item_template or npc_vendor as CSV with column names, or rAthena's folder");
    } else if (sheet.column("item")) {
      read_vendor_rows(sheet, report);
    } else {
      read_items(sheet, report);
    }
    return report.result(Code::malformed);
  }

  Result<Shops> finish() {
    if (shops_.items.empty() || rows_.empty()) {
      return model::failure(Code::bad_argument, "found no rows of ",
                            shops_.items.empty() ? "item_template" : "npc_vendor",
                            "; give each of the two exports its own --from");
    }
    for (auto& [entry, rows] : rows_) std::ranges::stable_sort(rows, {}, &Row::slot);
    for (const auto& [entry, rows] : rows_) add_vendor(entry);
    return std::move(shops_);
  }

 private:
  struct Row {
    Place place;
    std::int64_t slot, item, most, seconds, extended_cost, type;
  };

  /// Calls `use` with each row's place and whole numbers.
  template <std::size_t count, class Use>
  void each_row(format::CsvReader& sheet, format::Report& report, const char* table,
                const std::array<Column, count>& wanted, const Use& use) {
    std::array<std::optional<std::size_t>, count> columns;
    std::vector<std::size_t> present;
    for (std::size_t i = 0; i < count; ++i) {
      columns[i] = sheet.column(format::column_key(wanted[i].heading));
      if (columns[i]) present.push_back(*columns[i]);
      if (!columns[i] && !wanted[i].otherwise)
        report.error(sheet.line(), table, " needs the column '", wanted[i].heading, '\'');
    }
    if (report.errors() > 0) return;
    sheet.survey(present.front(), present);
    std::size_t rows = 0;
    for (; sheet.next(); ++rows) {
      std::array<std::int64_t, count> numbers{};
      for (std::size_t i = 0; i < count; ++i)
        numbers[i] = columns[i] ? whole(sheet, *columns[i], report) : *wanted[i].otherwise;
      use(Place{report.file(), sheet.line()}, numbers);
    }
    if (rows == usual_row_limit)
      shops_.differ({report.file()},
                    "it has exactly 1,000 rows, so the export may have stopped at a row limit");
  }

  static std::int64_t whole(format::CsvReader& sheet, std::size_t column, format::Report& report) {
    const std::string& cell = sheet.cells()[column];
    const std::optional<double> number = sheet.number(column);
    if (number && *number == std::floor(*number) && std::abs(*number) < 0x1p32)
      return static_cast<std::int64_t>(*number);
    if (number || cell.empty()) {
      report.error(sheet.line(), sheet.headings()[column], ": ", format::in_quotes(cell),
                   " is not a whole number of 32 bits");
    }
    return 0;
  }

  void read_items(format::CsvReader& sheet, format::Report& report) {
    const std::optional<std::size_t> names = sheet.column("name");
    const auto columns = std::to_array<Column>(
        {{"entry"}, {"BuyCount"}, {"BuyPrice"}, {"SellPrice"}, {"FlagsExtra"}, {"class", -1}});
    each_row(sheet, report, "item_template", columns, [&](const Place& place, const auto& numbers) {
      const auto [id, bundle, price, sell_price, flags, kind] = numbers;
      if (id <= 0) return shops_.leave_out(place, "the entry ", id, " is no item's id");
      if (shops_.items.contains(id)) return shops_.leave_out(place, "the item ", id, " is already defined");
      if (bundle > model::limits::walked_quantity)
        return shops_.leave_out(place, "BuyCount is above the limit of ", model::limits::walked_quantity);
      shops_.items[id] = {.name = name_with_id(names ? sheet.cells()[*names] : "", id),
                          .family = kind >= 0 && kind < std::ssize(item_classes)
                                        ? item_classes[static_cast<std::size_t>(kind)]
                                        : "",
                          .price = std::max<std::int64_t>(price, 0),
                          .bundle = std::max<std::int64_t>(bundle, 1),
                          .sell_price = sell_price > 0 ? std::optional(sell_price) : std::nullopt};
      if ((flags & keeps_gold_price) != 0) keep_gold_price_.insert(id);
    });
  }

  void read_vendor_rows(format::CsvReader& sheet, format::Report& report) {
    const auto columns = std::to_array<Column>(
        {{"entry"}, {"slot", 0}, {"item"}, {"maxcount"}, {"incrtime"}, {"ExtendedCost"}, {"type", 1}});
    each_row(sheet, report, "npc_vendor", columns, [&](const Place& place, const auto& numbers) {
      const auto [entry, slot, item, most, seconds, extended_cost, type] = numbers;
      if (entry <= 0) return shops_.leave_out(place, "the entry ", entry, " is no creature's id");
      rows_[entry].push_back({place, slot, item, most, seconds, extended_cost, type});
    });
  }

  /// Why the row cannot be a listing, if it cannot.
  std::string fault_of(const Row& row) const {
    if (row.type != 1) return model::text("its type is ", row.type, ", which is not an item");
    const auto item = shops_.items.find(row.item);
    if (item == shops_.items.end()) return model::text("item_template has no item ", row.item);
    if (std::min({row.most, row.seconds, row.extended_cost}) < 0)
      return "maxcount, incrtime or ExtendedCost is below 0";
    if ((row.most > 0) != (row.seconds > 0))
      return "it has only one of maxcount and incrtime, so the game skips it";
    if (row.most > 0 && row.most < item->second.bundle)
      return model::text("maxcount is less than one bundle of ", item->second.bundle,
                         ", so nobody can buy it");
    return row.seconds > model::limits::span / 1000 ? "incrtime is over a hundred years" : "";
  }

  Listing listing_of(const Row& row) const {
    Listing listing{.place = row.place, .item = row.item, .restock_seconds = row.seconds};
    if (row.most > 0) listing.stock = row.most;
    if (row.extended_cost == 0 || keep_gold_price_.contains(row.item))
      listing.price = shops_.items.at(row.item).price;
    if (row.extended_cost != 0) {
      // What it stands for is in the client's data, not in these tables.
      listing.name = std::to_string(row.extended_cost);
      listing.cost[model::text("extended_cost#", row.extended_cost)] = 1;
    }
    return listing;
  }

  void add_vendor(std::int64_t entry) {
    Vendor vendor{.name = std::to_string(entry), .buys = true};
    std::set<std::pair<std::int64_t, std::int64_t>> listed;
    std::set<std::int64_t> included{entry};
    std::vector<const Row*> pending;
    const auto include = [&](const std::vector<Row>& rows) {
      for (std::size_t left = rows.size(); left > 0; --left) pending.push_back(&rows[left - 1]);
    };
    for (include(rows_.at(entry)); !pending.empty();) {
      const Row& row = *pending.back();
      pending.pop_back();
      if (row.item >= 0) {
        if (const std::string fault = fault_of(row); !fault.empty()) {
          shops_.leave_out(row.place, fault);
        } else if (listed.emplace(row.item, row.extended_cost).second) {
          vendor.listings.push_back(listing_of(row));
        } else {
          shops_.leave_out(row.place, "the vendor ", entry, " already has the item ", row.item,
                           " at that cost");
        }
      } else if (!rows_.contains(-row.item)) {
        shops_.leave_out(row.place, "it refers to the vendor ", -row.item, ", which has no rows");
      } else if (included.insert(-row.item).second) {
        include(rows_.at(-row.item));
      } else {
        shops_.leave_out(row.place, "the vendor ", entry, " already has the rows of ", -row.item);
      }
    }
    shops_.vendors.push_back(std::move(vendor));
  }

  Shops shops_{.game = "AzerothCore or TrinityCore", .currency = "copper"};
  std::set<std::int64_t> keep_gold_price_;
  std::map<std::int64_t, std::vector<Row>> rows_;
};

}  // namespace

Result<Shops> read_world_tables(const std::vector<std::string>& paths) {
  WorldTables tables;
  for (const std::string& path : paths) {
    if (const Result<void> read = tables.read(path); !read) return read.error();
  }
  return tables.finish();
}

}  // namespace ducat::importing
