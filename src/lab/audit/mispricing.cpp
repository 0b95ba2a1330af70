#include "lab/audit/mispricing.hpp"

#include "lab/audit/floors.hpp"
#include "model/base/text.hpp"
#include "model/rules/description.hpp"

namespace ducat::lab::audit {
namespace {

/// Every vendor, and not one of each sort, since each must be named.
std::vector<Outlet> plain_outlets(const Catalog& catalog, std::size_t item, Side side, Where where) {
  std::vector<Outlet> found;
  const Outlets& all = catalog.all_outlets();
  for (const Outlet& outlet : where ? all.at_vendors(item, side, *where) : all.at_vendors(item, side)) {
    if (!outlet.is_barter(side) && !outlet.is_second_hand(side)) found.push_back(outlet);
  }
  for (const Outlet& outlet : catalog.outlets(item, side, where)) {
    if (outlet.vendor == nullptr) found.push_back(outlet);
  }
  return found;
}

bool has_vendor(const std::vector<Stand>& stands) {
  return std::ranges::any_of(stands, [](const Stand& stand) { return !stand.vendor.empty(); });
}

std::string stand_name(const Stand& stand) {
  if (stand.vendor.empty()) return "the market " + stand.market;
  return stand.listing.empty() ? stand.vendor : model::text(stand.vendor, " (", stand.listing, ')');
}

std::string first_of(const std::vector<Stand>& stands) {
  return stand_name(stands[0]) + (stands.size() > 1 ? model::text(" (one of ", stands.size(), ')') : "");
}

}  // namespace

std::string describe(const Mispricing& mispricing) {
  const Stand& seller = mispricing.sellers[0];
  return model::text(seller.item, ": ", first_of(mispricing.sellers), " sells it for ",
                     model::rough(seller.price.value_or(0)), ' ', mispricing.currency, ", and ",
                     first_of(mispricing.buyers), " pays ",
                     model::rough(mispricing.buyers[0].price.value_or(0)));
}

std::string describe_sell_price(const Stand& stand) {
  return model::text(stand.item, " at ", stand_name(stand),
                     ": sell_price = ", stand.price ? model::text(*stand.price) : "false");
}

std::vector<Mispricing> crossed_prices(const Catalog& catalog, const model::Engine& fresh, std::size_t item,
                                       Where where) {
  std::map<std::string, Mispricing> by_currency;
  for (const Side side : both_sides) {
    for (const Outlet& outlet : plain_outlets(catalog, item, side, where)) {
      std::optional<double> price = unit_price(fresh, side, outlet);
      if (!price && outlet.may_close()) price = outlet.base(catalog.item(item), side);
      if (!price) continue;
      Mispricing& all = by_currency[catalog.currency(outlet)];
      (side == Side::buy ? all.sellers : all.buyers).push_back(catalog.stand(outlet, price));
    }
  }
  std::vector<Mispricing> crossed;
  for (auto& [currency, found] : by_currency) {
    if (found.sellers.empty() || found.buyers.empty()) continue;
    std::ranges::stable_sort(found.sellers, std::less(), &Stand::price);
    std::ranges::stable_sort(found.buyers, std::greater(), &Stand::price);
    const Spread best{*found.sellers[0].price, *found.buyers[0].price};
    if (best.closed()) continue;
    std::erase_if(found.sellers, [&](const Stand& each) {
      return Spread{*each.price, best.most_paid}.closed();
    });
    std::erase_if(found.buyers, [&](const Stand& each) {
      return Spread{best.least_charged, *each.price}.closed();
    });
    found.currency = currency;
    crossed.push_back(std::move(found));
  }
  return crossed;
}

std::vector<Mispricing> find_mispricings(const Catalog& catalog, const model::Engine& fresh) {
  std::vector<Mispricing> found;
  if (catalog.config().vendors.empty()) return found;
  const std::vector<Where> markets(catalog.distinct_markets().begin(), catalog.distinct_markets().end());
  for (std::size_t item = 0; item < catalog.config().items.size(); ++item) {
    for (const Where where : catalog.item(item).allows_hauls() ? markets : std::vector{Where()}) {
      for (Mispricing& each : crossed_prices(catalog, fresh, item, where)) {
        if (has_vendor(each.sellers) || has_vendor(each.buyers)) found.push_back(std::move(each));
      }
    }
  }
  return found;
}

}  // namespace ducat::lab::audit
