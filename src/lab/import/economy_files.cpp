#include <iomanip>
#include <set>
#include <sstream>

#include <ducat/source.hpp>

#include "lab/import/shops.hpp"

namespace ducat::importing {
namespace {

bool has_own_price(const Listing& listing, const Item& item) {
  return listing.currency.empty() && listing.cost.empty() && listing.price == item.price;
}

std::string catalog_text(const Shops& shops) {
  // Or an order without a vendor could buy what the game never sells.
  std::set<std::int64_t> for_sale;
  for (const Vendor& vendor : shops.vendors) {
    for (const Listing& listing : vendor.listings) {
      if (has_own_price(listing, shops.items.at(listing.item))) for_sale.insert(listing.item);
    }
  }
  Sheet sheet = Sheet::with_columns({"name", "id", "family", "price", "for_sale", "sell_price"});
  for (const auto& [id, item] : shops.items) {
    const double unit_price = static_cast<double>(item.price) / static_cast<double>(item.bundle);
    sheet.add({item.name, id, item.family, item.bundle == 1 ? Sheet::Cell(item.price) : unit_price,
               for_sale.contains(id), item.sell_price ? Sheet::Cell(*item.sell_price) : false});
  }
  return sheet.csv();
}

std::string listings_text(const Shops& shops) {
  Sheet sheet = Sheet::with_columns({"vendor", "item", "listing", "price", "sell_price", "currency", "bundle",
                                     "cost", "stock", "restock_every"});
  const Sheet::Cell blank;
  for (const Vendor& vendor : shops.vendors) {
    for (const Listing& listing : vendor.listings) {
      const Item& item = shops.items.at(listing.item);
      std::string cost;
      for (const auto& [name, amount] : listing.cost)
        cost += model::text(cost.empty() ? "" : " ", name, ':', amount);
      // A blank price follows the catalog's, which is rounded where it is a share of a bundle's.
      const bool follows = has_own_price(listing, item) && item.price % item.bundle == 0;
      sheet.add({vendor.name, item.name, listing.name, follows ? blank : listing.price,
                 vendor.buys ? blank : false, listing.currency, item.bundle == 1 ? blank : item.bundle, cost,
                 listing.stock,
                 listing.restock_seconds == 0 ? blank : model::text(listing.restock_seconds, 's')});
    }
  }
  return sheet.csv();
}

}  // namespace

EconomyFiles write_economy(const Shops& shops, const std::string& catalog_name,
                           const std::string& listings_name) {
  std::ostringstream toml;
  toml << "# The shops of " << shops.game << ", at the game's own prices.\n\n[economy]\n"
       << "catalog = " << std::quoted(catalog_name) << "\nlistings = " << std::quoted(listings_name)
       << "\ncurrency = " << std::quoted(shops.currency) << "\nmax_total = " << std::to_string(most_money)
       << R"(

# Prices move once there is a rule, such as this one:
# [rules.demand]
# type = "demand"
# per_buy = 1.001
# per_sell = 0.999
# half_life = "1d"
# min = 0.5
# max = 2

[vendors]
)";
  // Names have no control characters by now, so TOML needs no other escapes.
  for (const Vendor& vendor : shops.vendors)
    toml << std::quoted(vendor.name) << (vendor.buys ? " = { buys = \"all\" }\n" : " = {}\n");
  return {toml.str(), catalog_text(shops), listings_text(shops)};
}

}  // namespace ducat::importing
