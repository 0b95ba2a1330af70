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
    std::string currency;  ///< empty if no shop trades it
    Spread prices;
    double bought = priceless;  ///< these three are worths, at the rates of the latest `settle`
    double crafted = priceless;
    double share = 1;  ///< of an output: its part of a recipe's cost, before scaling
  };

  Network(const Catalog& catalog, const std::function<Spread(std::size_t)>& spread_of) {
    for (const model::RecipeDef& def : catalog.config().recipes) {
      Recipe& recipe =
          recipes_.emplace_back(Recipe{static_cast<double>(def.cost), catalog.fee_currency(def)});
      if (def.cost > 0) even_rates[recipe.currency] = 1;
      for (const auto& [name, units] : net_yield(def)) {
        const auto [entry, is_new] = goods.try_emplace(name, Good{catalog.find_item(name)});
        Good& good = entry->second;
        if (is_new && good.item) good.prices = spread_of(*good.item);
        if (good.prices.most_paid > 0 || good.prices.least_charged < model::infinity)
          even_rates[good.currency = catalog.item(*good.item).currency] = 1;
        (units > 0 ? recipe.outputs : recipe.inputs)
            .emplace_back(&good, static_cast<double>(std::abs(units)));
      }
    }
  }

  /// A currency without a rate cannot be spent.
  void settle(const Rates& rates) {
    for (auto& [name, good] : goods) {
      const auto rate = rates.find(good.currency);
      const bool has_rate = rate != rates.end();
      const auto [charged, paid] = good.prices;
      good.bought =
          has_rate && charged < model::infinity ? std::min(charged, highest_price) * rate->second : priceless;
      good.crafted = priceless;
      good.share =
          !has_rate ? least_rate(rates) : (paid > 0 && paid < highest_price ? paid : 1) * rate->second;
    }
    bool moved = true;
    for (int round = 0; moved; ++round) {
      moved = false;
      for (const Recipe& recipe : recipes_) moved = recipe.settle(rates, round > settling_rounds) || moved;
    }
  }

  /// Of the outputs that shops trade, in their own currencies.
  std::map<std::size_t, double> floors(const Rates& rates) const {
    std::map<std::size_t, double> found;
    for (const auto& [name, good] : goods) {
      if (good.crafted < out_of_reach && rates.contains(good.currency))
        found[*good.item] = good.crafted / rates.at(good.currency);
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

  static double least_rate(const Rates& rates) {
    double least = 1;
    for (const auto& [currency, rate] : rates) least = std::min(least, rate);
    return least;
  }

  std::vector<Recipe> recipes_;
};

}  // namespace

model::Yield net_yield(const model::RecipeDef& recipe) {
  model::Yield net = recipe.outputs;
  for (const auto& [name, units] : recipe.inputs) net[name] -= units;
  std::erase_if(net, [](const auto& entry) { return entry.second == 0; });
  return net;
}

Floors::Floors(const Catalog& catalog, const std::function<Spread(std::size_t)>& spread_of) {
  Network network(catalog, spread_of);
  Rates rates = rates_ = network.even_rates;
  std::map<std::size_t, double> domestic;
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
    const std::map<std::size_t, double> floors = network.floors(rates);
    Rates next = rates;
    std::size_t open = 0;
    for (const auto& [item, floor] : floors) {
      const double paid = spread_of(item).most_paid;
      const bool is_open_at_home = domestic.contains(item) && !Spread{domestic.at(item), paid}.closed();
      if (is_open_at_home || floor == 0 || paid > highest_price || Spread{floor, paid}.closed()) continue;
      ++open;
      // Where a recipe also takes the currency that it earns, exact steps would only come ever closer.
      const double extra = round < rates.size() ? 1 : 1 - 0.01 * static_cast<double>(round - rates.size());
      const std::string& currency = catalog.item(item).currency;
      next[currency] = std::clamp(rates[currency] * floor / paid * extra, lowest_rate, next[currency]);
    }
    if (open < fewest_open) {
      fewest_open = open;
      rates_ = rates;
      floors_ = floors;
    }
    rates = std::move(next);
  }
  for (const auto& [item, floor] : floors_) {
    if (!domestic.contains(item) || floor < domestic.at(item) * (1 - 1e-9)) crossing_.insert(item);
  }
}

double Floors::of(std::size_t item) const {
  const auto found = floors_.find(item);
  if (found == floors_.end()) return model::infinity;
  return found->second;
}

}  // namespace ducat::lab::audit
