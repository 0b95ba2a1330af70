#include "lab/audit/deals.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace ducat::lab::audit {
namespace {

struct Prospect {
  Outlet outlet;
  Opening opening;
  double at_best = 0;
};

/// The few that are best at first, and the few that can become best.
std::vector<Prospect> best_prospects(std::vector<Prospect> prospects, Side side, std::size_t few) {
  if (prospects.size() <= 2 * few) return prospects;
  std::stable_sort(prospects.begin(), prospects.end(), [&](const Prospect& a, const Prospect& b) {
    return a.opening.rank(side) < b.opening.rank(side);
  });
  std::stable_sort(prospects.begin() + static_cast<std::ptrdiff_t>(few), prospects.end(),
                   [&](const Prospect& a, const Prospect& b) {
                     return side == Side::buy ? a.at_best < b.at_best : a.at_best > b.at_best;
                   });
  prospects.resize(2 * few);
  return prospects;
}

/// Leaves out barters, and those that offer no more than one with the same prices and rules, and no
/// conditions.
std::vector<Outlet> without_repeats(std::vector<Outlet> outlets, Side side, const Catalog& catalog) {
  const auto has_conditions = [side](const Outlet& outlet) { return outlet.may_refuse(side); };
  std::stable_partition(outlets.begin(), outlets.end(), std::not_fn(has_conditions));
  std::set<std::tuple<std::size_t, Indexes, double, std::string>> covered;
  std::vector<Outlet> kept;
  for (const Outlet& outlet : outlets) {
    if (outlet.is_barter(side)) continue;
    const std::tuple offer(outlet.market, catalog.rules_on(outlet),
                           outlet.base(catalog.item(outlet.item), side), catalog.currency(outlet));
    const bool responds = outlet.terms().response.shape != model::Response::Shape::none;
    if (responds || !covered.contains(offer)) kept.push_back(outlet);
    if (!responds && !has_conditions(outlet)) covered.insert(offer);
  }
  return kept;
}

Deal resale(const Catalog& catalog, const Outlet& from, const Outlet& to) {
  Deal deal{.currency = catalog.currency(from)};
  deal.parcels[model::index_of(Side::buy)].push_back({from, from.bundle(Side::buy)});
  deal.parcels[model::index_of(Side::sell)].push_back({to, from.bundle(Side::buy)});
  return deal;
}

}  // namespace

std::vector<Parcel> Deal::orders(Side side) const {
  std::vector<Parcel> joined = on(side);
  for (const Craft& craft : crafts) {
    if (side == Side::buy && craft.recipe == nullptr) joined.push_back(craft.barter);
  }
  return joined;
}

std::vector<Parcel> Deal::all() const {
  std::vector<Parcel> joined = orders(Side::buy);
  joined.insert(joined.end(), on(Side::sell).begin(), on(Side::sell).end());
  return joined;
}

bool Deal::is_haul() const {
  const std::vector<Parcel> joined = all();
  return std::any_of(joined.begin(), joined.end(),
                     [&](const Parcel& parcel) { return parcel.market != joined[0].market; });
}

bool Deal::is_resale() const {
  return crafts.empty() && on(Side::buy).size() == 1 && on(Side::sell).size() == 1 &&
         on(Side::buy)[0].item == on(Side::sell)[0].item &&
         on(Side::buy)[0].terms().currency == on(Side::sell)[0].terms().currency;
}

Opening opening_price(const Catalog& catalog, const model::Engine& fresh, Side side, const Outlet& outlet) {
  const std::optional<double> price = unit_price(fresh, side, outlet, 0, true);
  const double base =
      outlet.base(catalog.item(outlet.item), side) * modifier_for(catalog.config().settings, side, true);
  return {price.value_or(base), !price};
}

std::vector<Deal> with_discards(std::vector<Deal> deals, const Catalog& catalog, const model::Engine& fresh) {
  const auto is_refused = [&](const Parcel& parcel) { return !unit_price(fresh, Side::sell, parcel); };
  const auto is_limited = [&](const Parcel& parcel) {
    return std::ranges::any_of(catalog.rules_on(parcel), [&](std::size_t rule) {
      const model::RuleType type = catalog.config().rules[rule].type;
      return type == model::RuleType::limit || type == model::RuleType::stock;
    });
  };
  for (std::size_t place = 0, given = deals.size(); place < given; ++place) {
    if (deals[place].on(Side::sell).size() < 2) continue;
    Deal lighter = deals[place];
    std::vector<Parcel>& sold = lighter.parcels[model::index_of(Side::sell)];
    if (std::erase_if(sold, is_refused) > 0 && !sold.empty()) deals.push_back(lighter);
    if (std::erase_if(sold, is_limited) > 0 && !sold.empty()) deals.push_back(lighter);
  }
  return deals;
}

std::vector<Deal> crafting_hauls(const std::vector<Deal>& deals, std::size_t most, const Catalog& catalog,
                                 const Proofs& proofs) {
  std::vector<Deal> hauls;
  for (const Deal& deal : deals) {
    // First with every parcel where it can become best, and then with one at a time moved.
    std::vector<Deal> ways{deal, deal};
    for (const Side side : both_sides) {
      for (std::size_t place = 0; place < deal.on(side).size(); ++place) {
        const Parcel& parcel = deal.on(side)[place];
        const auto rank = [&](const Outlet& outlet) {
          return (side == Side::buy ? 1 : -1) * proofs.best_price(outlet, side);
        };
        Parcel best = parcel;
        for (const Outlet& outlet : catalog.outlets(parcel.item, side, std::nullopt)) {
          if (outlet.market == parcel.market || outlet.is_barter(side) ||
              catalog.currency(outlet) != catalog.currency(parcel))
            continue;
          if (rank(outlet) < rank(best)) best = {outlet, parcel.units};
          if (ways.size() < 4 * most)
            ways.emplace_back(deal).parcels[model::index_of(side)][place] = {outlet, parcel.units};
        }
        ways[1].parcels[model::index_of(side)][place] = best;
      }
    }
    std::set<std::array<std::vector<Parcel>, 2>> seen;
    for (Deal& way : ways) {
      if (way.is_haul() && seen.size() <= most && seen.insert(way.parcels).second)
        hauls.push_back(std::move(way));
    }
  }
  return hauls;
}

std::vector<Deal> resales_of(std::size_t item, Where where, std::size_t most, const Catalog& catalog,
                             const Proofs& proofs, const model::Engine& fresh) {
  if (proofs.resale_is_safe(item, where)) return {};
  std::map<std::string, std::array<std::vector<Prospect>, 2>> by_currency;
  for (const Side side : both_sides) {
    for (const Outlet& outlet : without_repeats(catalog.outlets(item, side, where), side, catalog)) {
      by_currency[catalog.currency(outlet)][model::index_of(side)].push_back(
          {outlet, opening_price(catalog, fresh, side, outlet), proofs.best_price(outlet, side)});
    }
  }
  struct Way {
    std::pair<bool, double> at_first;  ///< lower is better in both
    double at_best;
    Outlet from;
    Outlet to;
  };
  std::vector<Way> ways;
  for (const auto& [currency, prospects] : by_currency) {
    const std::vector<Prospect> buyers =
        best_prospects(prospects[model::index_of(Side::sell)], Side::sell, most);
    for (const Prospect& from : best_prospects(prospects[model::index_of(Side::buy)], Side::buy, most)) {
      for (const Prospect& to : buyers) {
        if ((!where && from.outlet.market == to.outlet.market) || Spread{from.at_best, to.at_best}.closed())
          continue;
        ways.push_back(
            {{from.opening.is_refused || to.opening.is_refused, from.opening.price - to.opening.price},
             from.at_best - to.at_best,
             from.outlet,
             to.outlet});
      }
    }
  }
  std::vector<Deal> deals;
  // The two orders take turns.
  while (!ways.empty() && deals.size() < most) {
    const auto best = deals.size() % 2 == 0 ? std::ranges::min_element(ways, {}, &Way::at_first)
                                            : std::ranges::min_element(ways, {}, &Way::at_best);
    deals.push_back(resale(catalog, best->from, best->to));
    ways.erase(best);
  }
  return deals;
}

}  // namespace ducat::lab::audit
