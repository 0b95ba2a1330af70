#include "format/economy/listing.hpp"

#include <algorithm>

#include "format/economy/sections.hpp"
#include "format/time_text.hpp"
#include "model/base/hash.hpp"

namespace ducat::format {
namespace {

using model::ListingDef;
using model::ListingTerms;

void read_stock(Table& table, ListingTerms& terms) {
  constexpr auto most = static_cast<std::int64_t>(model::limits::count);
  terms.stock = table["stock"].whole(0, most);
  terms.restock = table["restock"].whole(1, most).value_or(terms.bundle);
  terms.restock_every = table["restock_every"].duration();
  if (!table["restock_every"]) table["restock"].error("needs 'restock_every'");
  if (terms.stock.value_or(0) > 0 && terms.stock < terms.bundle)
    table["stock"].error("is in units, and is less than one bundle of ", terms.bundle);
  terms.response.pivot = static_cast<double>(terms.stock.value_or(0));
  read_response(table, terms.response, false);
  read_bounds(table, terms.min, terms.max);
  const bool responds = terms.response.shape != model::Response::Shape::none;
  for (const char* const key : {"min", "max"}) {
    if (!responds) table[key].error("bounds a response to the stock, and there is none");
  }
  if (table["stock"]) return;
  for (const char* const key : {"restock_every", "factor", "slope", "elasticity", "add"})
    table[key].error("needs 'stock'");
}

double read_price(const Field& field, std::optional<double> otherwise) {
  if (field.is_false()) return ListingDef::not_traded;
  return field.number({0, 1e300}).value_or(otherwise.value_or(ListingDef::unstated));
}

}  // namespace

ListingTerms ListingReader::read_terms(Table& table) const {
  ListingTerms terms;
  assign(terms.name, table["listing"].name());
  assign(terms.currency, table["currency"].name());
  assign(terms.bundle, table["bundle"].whole(1, model::limits::walked_quantity));
  const std::vector<Field> costs = table["cost"].entries();
  if (costs.size() > model::limits::costs_per_listing)
    table["cost"].error("is past the limit of ", model::limits::costs_per_listing, " entries");
  for (const Field& cost : costs)
    terms.cost[std::string(goods_.items.find(cost.key()).value_or(cost.key()))] +=
        cost.whole(1, model::limits::cost).value_or(1);
  read_stock(table, terms);
  terms.for_segment = read_segment_name(table["for_segment"], config_, true, "");
  assign(terms.gate, gates_.read(table["gate"]));
  assign(terms.chance, table["chance"].number({0, 1}));
  read_dates(table, config_.settings.zone, terms, static_cast<bool>(table["chance"]));
  if (terms.chance < 1 && !terms.every && !terms.until)
    terms.every = parse_period("1d", config_.settings.zone);
  return terms;
}

ListingReader::SharedTerms ListingReader::share(ListingTerms terms) {
  if (terms == ListingTerms::defaults()) return nullptr;
  model::Hash hash;
  hash.add(terms.name, terms.currency, terms.bundle, terms.stock.value_or(-1), terms.restock,
           terms.restock_every.value_or(0), terms.response.amount, terms.for_segment, terms.from.value_or(0),
           terms.until.value_or(0), terms.chance);
  for (const auto& [name, amount] : terms.cost) hash.add(name, amount);
  const auto [first, last] = terms_.equal_range(hash.value());
  const auto found = std::find_if(first, last, [&](const auto& each) { return *each.second == terms; });
  if (found != last) return found->second;
  return terms_.emplace(hash.value(), std::make_shared<const ListingTerms>(std::move(terms)))->second;
}

std::optional<ListingDef> ListingReader::read(const Field& entry, bool in_sheet) {
  std::optional<ListingDef> listing;
  entry.table([&](Table& table) {
    const Field named = table.need("item");
    const std::optional<std::string> name = named.name();
    const std::optional<std::size_t> place = name ? goods_.items.place_of(*name) : std::nullopt;
    if (name && !place) goods_.items.resolve(*name, named);
    ListingTerms terms = read_terms(table);
    const model::ItemDef none;
    const model::ItemDef& item = place ? *goods_.distinct[*place] : none;
    if (terms.currency == item.currency) terms.currency.clear();

    std::optional<double> price = item.base(Side::buy);
    if (price) *price *= static_cast<double>(terms.bundle);
    if (!price && !terms.cost.empty()) price = 0;
    // What the item fetches in gold is no guide to what it should in tokens.
    const std::array prices{
        read_price(table["price"], price),
        read_price(table["sell_price"], terms.currency.empty() ? item.sell_price : std::nullopt)};
    if (!place) return;
    if (prices[0] > 1e300) return entry.error("has a price too large for a bundle");
    if (prices[0] == ListingDef::unstated && prices[1] == ListingDef::unstated)
      entry.error("needs a 'price' or a 'sell_price', since the item ", in_quotes(item.name),
                  " has none to take");
    for (const char* const key : {"stock", "cost"}) {
      if (prices[0] < 0) table[key].error("is for what the vendor sells, and this listing has no price");
    }
    listing = {item.name, prices, share(std::move(terms)), {entry.line(), in_sheet}};
  });
  return listing;
}

}  // namespace ducat::format
