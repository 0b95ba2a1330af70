#include <algorithm>
#include <array>

#include "format/economy/listing.hpp"
#include "format/economy/sections.hpp"
#include "format/economy/sheet_rows.hpp"

namespace ducat::format {
namespace {

constexpr auto listing_keys = std::to_array<SheetKey>({{"item", id_cell},
                                                       {"listing", text_cell},
                                                       {"price", number_or_false_cell},
                                                       {"sell_price", number_or_false_cell},
                                                       {"currency", text_cell},
                                                       {"bundle", number_cell},
                                                       {"cost", amounts_cell},
                                                       {"stock", number_cell},
                                                       {"restock", number_cell},
                                                       {"restock_every", text_cell},
                                                       {"factor", number_cell},
                                                       {"slope", number_cell},
                                                       {"elasticity", number_cell},
                                                       {"add", number_cell},
                                                       {"pivot", number_cell},
                                                       {"per", number_cell},
                                                       {"min", number_cell},
                                                       {"max", number_cell},
                                                       {"for_segment", text_cell},
                                                       {"from", text_cell},
                                                       {"until", text_cell},
                                                       {"every", text_cell},
                                                       {"chance", number_cell},
                                                       {"gate", text_cell}});

/// "all", a list of families and tags, or a table of a selector's keys.
std::optional<model::Selector> read_goods(const Field& field, const Goods& goods) {
  if (!field) return std::nullopt;
  model::Selector selector;
  if (field.is(Value::Type::table)) {
    field.table([&](Table& table) { selector = goods.read_selector(table); });
  } else if (field.is(Value::Type::list)) {
    selector.everything = false;
    for (const Field& each : field.list()) {
      const std::string word = each.name().value_or("");
      if (goods.tags.find(word)) selector.tags.push_back(word);
      if (goods.families.find(word) || (!goods.tags.find(word) && goods.families.read(each)))
        selector.families.push_back(word);
    }
  } else if (!field.is(Value::Type::text) || field.text() != "all") {
    field.mismatch(R"("all", or a list of families and tags)");
  }
  return selector;
}

class VendorReader {
 public:
  VendorReader(const Goods& goods, const KnownNames& gates, model::Config& config)
      : goods_(goods), gates_(gates), config_(config), listings_(goods, gates, config) {}

  void read_tables(const Field& vendors) {
    const KnownNames markets("market", config_.markets);
    read_definitions(vendors, model::limits::vendors, config_.vendors,
                     [&](Table& table, model::VendorDef& vendor) {
                       vendor.market = markets.read(table["market"]).value_or(config_.markets.front().name);
                       vendor.buys = model::RareSelector(read_goods(table["buys"], goods_));
                       assign(vendor.markup, table["markup"].number({1e-6, 1e6}));
                       vendor.resells = table["resells"].duration();
                       vendor.sells = model::RareSelector(read_goods(table["sells"], goods_));
                       if (vendor.sells && vendor.resells) table["sells"].error("does not go with 'resells'");
                       assign(vendor.gate, gates_.read(table["gate"]));
                       for (const Field& entry : table["listings"].list()) {
                         if (!add(vendor, entry, false)) return;
                       }
                     });
  }

  void read_sheet(Report& report) {
    std::vector<model::VendorDef>& vendors = config_.vendors;
    std::unordered_map<std::string, std::size_t> places;
    for (const model::VendorDef& vendor : vendors) places.emplace(vendor.name, places.size());
    read_sheet_rows(
        config_.source.listings, {"vendor", "a listing", listing_keys, true, "item"}, report,
        [&](const Field& row) {
          const auto [place, is_new] = places.try_emplace(row.key(), vendors.size());
          if (is_new && vendors.size() == model::limits::vendors) {
            row.error("is past the limit of ", model::limits::vendors, " vendors");
            return false;
          }
          if (is_new)
            vendors.push_back(
                {.name = row.key(), .market = config_.markets.front().name, .origin = {row.line(), true}});
          return add(vendors[place->second], row, true);
        });
  }

 private:
  bool add(model::VendorDef& vendor, const Field& entry, bool in_sheet) {
    const bool is_full = vendor.listings.size() == model::limits::listings_per_vendor;
    if (is_full || ++count_ > model::limits::listings) {
      entry.error("is past the limit of ",
                  is_full ? model::limits::listings_per_vendor : model::limits::listings,
                  is_full ? " listings at one vendor" : " listings");
      return false;
    }
    if (std::optional<model::ListingDef> listing = listings_.read(entry, in_sheet))
      vendor.listings.push_back(std::move(*listing));
    return true;
  }

  const Goods& goods_;
  const KnownNames& gates_;
  model::Config& config_;
  ListingReader listings_;
  std::size_t count_ = 0;
};

void check_repeats(const model::VendorDef& vendor, Report& file, Report& sheet) {
  std::vector<const model::ListingDef*> sorted;
  sorted.reserve(vendor.listings.size());
  for (const model::ListingDef& listing : vendor.listings) sorted.push_back(&listing);
  std::ranges::sort(sorted, {}, [](const model::ListingDef* each) {
    return std::tuple<std::string_view, std::string_view, const void*>(each->item, each->terms().name, each);
  });
  for (std::size_t i = 1, alike = 1; i < sorted.size(); ++i) {
    const model::ListingDef& first = *sorted[i - 1];
    const model::ListingDef& second = *sorted[i];
    Report& report = second.origin.in_catalog ? sheet : file;
    alike = first.item == second.item ? alike + 1 : 1;
    if (alike == model::limits::listings_per_item + 1) {
      report.error(second.origin.line, in_quotes(vendor.name), " is past the limit of ",
                   model::limits::listings_per_item, " listings of ", in_quotes(second.item));
    }
    if (alike == 1 || first.terms().name != second.terms().name) continue;
    report.error(second.origin.line, in_quotes(vendor.name), " already lists ", in_quotes(second.item),
                 " (line ", first.origin.line,
                 first.origin.in_catalog == second.origin.in_catalog ? "" : " of the economy file",
                 "); to have both, give each its own 'listing' name");
  }
}

}  // namespace

void read_vendors(const Field& vendors, Report* sheet, const Goods& goods, const KnownNames& gates,
                  model::Config& config) {
  VendorReader reader(goods, gates, config);
  reader.read_tables(vendors);
  if (sheet != nullptr) reader.read_sheet(*sheet);
  config.vendors.shrink_to_fit();
  for (model::VendorDef& vendor : config.vendors) {
    vendor.listings.shrink_to_fit();
    check_repeats(vendor, vendors.report(), sheet != nullptr ? *sheet : vendors.report());
  }
}

}  // namespace ducat::format
