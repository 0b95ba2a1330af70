#include "lab/audit/floors.hpp"

#include <algorithm>
#include <cmath>

namespace ducat::lab::audit {
namespace {

/// The worth of what cannot be had. Any above `out_of_reach` derives from it, and so could be as high as we
/// like.
constexpr double priceless = 1e90;
constexpr double out_of_reach = 1e65;
constexpr double highest_price = 1e16;
constexpr double lowest_rate = 1e-20;
/// Floors that still fall after this many rounds belong to recipes that multiply goods.
constexpr int settling_rounds = 400;
constexpr std::size_t rate_rounds = 24;

/// The recipes, as a network in which worth flows from inputs to outputs.
class Network {
 public:
  struct Good {
    std::optional<std::size_t> item;
    Spreads prices;
    double bought = priceless;  ///< these three are worths, at the rates of the latest `settle`
    double crafted = priceless;
    double share = 1;  ///< of an output: its part of a recipe's cost, before scaling
  };

  Network(const Catalog& catalog, Where where, const BestPrice& best_price)
      : catalog_(catalog), where_(where), best_price_(best_price) {
    for (const model::RecipeDef& def : catalog.config().recipes)
      add_recipe(def, static_cast<double>(def.cost), catalog.fee_currency(def));
    for (const Outlet& barter : catalog.barters(where)) {
      add_recipe(as_recipe(barter),
                 best_price(barter, Side::buy) * static_cast<double>(barter.terms().bundle),
                 catalog.currency(barter));
    }
    for (std::size_t item = 0; item < catalog.config().items.size(); ++item) {
      if (catalog.has_foreign_outlet(item)) good_named(catalog.item(item).name);
    }
  }

  /// A currency without a rate cannot be spent.
  void settle(const Rates& rates) {
    const double least = least_rate(rates);
    for (auto& [name, good] : goods) {
      good.bought = bought_for(good, rates, "");
      good.crafted = priceless;
      good.share = 0;
      for (const auto& [currency, spread] : good.prices) {
        const double paid = spread.most_paid;
        if (rates.contains(currency))
          good.share =
              std::max(good.share, (paid > 0 && paid < highest_price ? paid : 1) * rates.at(currency));
      }
      if (good.share == 0) good.share = least;
    }
    bool moved = true;
    for (int round = 0; moved; ++round) {
      moved = false;
      for (const Recipe& recipe : recipes_) moved = recipe.settle(rates, round > settling_rounds) || moved;
    }
  }

  /// Of the goods that shops trade, in each currency that they do.
  std::map<Floors::Sale, double> floors(const Rates& rates) const {
    std::map<Floors::Sale, double> found;
    for (const auto& [name, good] : goods) {
      for (const auto& [currency, spread] : good.prices) {
        if (!good.item || !rates.contains(currency)) continue;
        const double unguarded = std::min(good.crafted, bought_for(good, rates, currency));
        if (unguarded < out_of_reach) found[{*good.item, currency}] = unguarded / rates.at(currency);
      }
    }
    return found;
  }

  std::map<std::string, Good> goods;
  Rates even_rates;

 private:
  struct Recipe {
    double fee;
    std::string currency;
    std::vector<std::pair<Good*, double>> inputs;
    std::vector<std::pair<Good*, double>> outputs;

    /// Lowers the outputs' worths until crafting gains nothing. Returns whether it had to.
    bool settle(const Rates& rates, bool give_up) const {
      double spent = fee == 0 ? 0 : rates.contains(currency) ? fee * rates.at(currency) : priceless;
      double made = 0;
      double shares = 0;
      for (const auto& [good, units] : inputs) spent += std::min(good->bought, good->crafted) * units;
      for (const auto& [good, units] : outputs) {
        made += good->crafted * units;
        shares += good->share * units;
      }
      if (made <= spent * (1 + 1e-13)) return false;
      for (const auto& [good, units] : outputs)
        good->crafted = give_up ? 0 : std::min(good->crafted, spent * (good->share / shares));
      return true;
    }
  };

  Good& good_named(const std::string& name) {
    const auto [entry, is_new] = goods.try_emplace(name, Good{catalog_.find_item(name)});
    Good& good = entry->second;
    if (!is_new) return good;
    if (good.item) good.prices = spreads_of(catalog_, *good.item, where_, best_price_);
    if (catalog_.is_coin(name)) good.prices[name].least_charged = 1;
    std::erase_if(good.prices, [](const auto& each) {
      return each.second.most_paid == 0 && each.second.least_charged == model::infinity;
    });
    for (const auto& [currency, spread] : good.prices) even_rates[currency] = 1;
    return good;
  }

  void add_recipe(const model::RecipeDef& def, double fee, const std::string& currency) {
    Recipe& recipe = recipes_.emplace_back(Recipe{std::min(fee, highest_price), currency});
    if (fee > 0) even_rates[currency] = 1;
    for (const auto& [name, units] : net_yield(def))
      (units > 0 ? recipe.outputs : recipe.inputs)
          .emplace_back(&good_named(name), static_cast<double>(std::abs(units)));
  }

  /// The least worth that buys it, in any currency but one.
  static double bought_for(const Good& good, const Rates& rates, std::string_view left_out) {
    double least = priceless;
    for (const auto& [currency, spread] : good.prices) {
      if (currency != left_out && rates.contains(currency) && spread.least_charged < model::infinity)
        least = std::min(least, std::min(spread.least_charged, highest_price) * rates.at(currency));
    }
    return least;
  }

  static double least_rate(const Rates& rates) {
    double least = 1;
    for (const auto& [currency, rate] : rates) least = std::min(least, rate);
    return least;
  }

  const Catalog& catalog_;
  Where where_;
  const BestPrice& best_price_;
  std::vector<Recipe> recipes_;
};

}  // namespace

model::Yield net_yield(const model::RecipeDef& recipe) {
  model::Yield net = recipe.outputs;
  for (const auto& [name, units] : recipe.inputs) net[name] -= units;
  std::erase_if(net, [](const auto& entry) { return entry.second == 0; });
  return net;
}

model::RecipeDef as_recipe(const Outlet& bought) {
  return {.inputs = bought.terms().cost, .outputs = {{bought.listing->item, bought.terms().bundle}}};
}

Spreads spreads_of(const Catalog& catalog, std::size_t item, Where where, const BestPrice& best_price) {
  Spreads spreads;
  for (const Side side : both_sides) {
    for (const Outlet& outlet : catalog.outlets(item, side, where)) {
      if (outlet.is_barter(side)) continue;
      Spread& spread = spreads[catalog.currency(outlet)];
      const double price = best_price(outlet, side);
      if (side == Side::buy) spread.least_charged = std::min(spread.least_charged, price);
      if (side == Side::sell) spread.most_paid = std::max(spread.most_paid, price);
    }
  }
  return spreads;
}

Floors::Floors(const Catalog& catalog, Where where, const BestPrice& best_price) {
  Network network(catalog, where, best_price);
  Rates rates = rates_ = network.even_rates;
  std::map<Sale, double> domestic;
  for (const auto& rate : rates) {
    network.settle({rate});
    domestic.merge(network.floors({rate}));
  }
  floors_ = domestic;
  if (rates.size() < 2) return;

  // A currency that is too easy to earn with others is worth less. Round a loop, that never ends.
  std::size_t fewest_open = std::numeric_limits<std::size_t>::max();
  for (std::size_t round = 0; round < rates.size() + rate_rounds && fewest_open > 0; ++round) {
    network.settle(rates);
    const std::map<Sale, double> floors = network.floors(rates);
    Rates next = rates;
    std::size_t open = 0;
    for (const auto& [sale, floor] : floors) {
      const std::string& currency = sale.second;
      const double paid = network.goods.at(catalog.item(sale.first).name).prices.at(currency).most_paid;
      const bool is_open_at_home = domestic.contains(sale) && !Spread{domestic.at(sale), paid}.closed();
      if (is_open_at_home || floor == 0 || paid > highest_price || Spread{floor, paid}.closed()) continue;
      ++open;
      // Where a recipe also takes the currency that it earns, exact steps would only come ever closer.
      const double extra = round < rates.size() ? 1 : 1 - 0.01 * static_cast<double>(round - rates.size());
      next[currency] = std::clamp(rates[currency] * floor / paid * extra, lowest_rate, next[currency]);
    }
    if (open < fewest_open) {
      fewest_open = open;
      rates_ = rates;
      floors_ = floors;
    }
    rates = std::move(next);
  }
  for (const auto& [sale, floor] : floors_) {
    if (!domestic.contains(sale) || floor < domestic.at(sale) * (1 - 1e-9)) crossing_.insert(sale);
  }
}

double Floors::of(const Sale& sale) const {
  const auto found = floors_.find(sale);
  if (found == floors_.end()) return model::infinity;
  return found->second;
}

}  // namespace ducat::lab::audit
