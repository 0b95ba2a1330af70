// Chains of recipes. Each step adds a recipe in the proportion that cancels one ingredient or product.
#include <numeric>
#include <set>

#include "lab/audit/deals.hpp"
#include "lab/audit/exchanges.hpp"

namespace ducat::lab::audit {
namespace {

constexpr int longest_chain = 12;
constexpr int longest_detour = 3;  // recipes added to a workable chain without making it better
constexpr std::size_t chains_followed = 6;
constexpr std::size_t chains_kept = 2;
constexpr std::int64_t most_crafts = 10'000;

struct Chain {
  std::map<std::size_t, std::int64_t> crafts;
  model::Yield net;
  Flows flows;
  int missing = 0;   ///< ingredients that no shop sells, and fees in a currency that is left out
  double ratio = 0;  ///< takings over outlay, at opening prices

  bool operator<(const Chain& other) const {
    return std::tie(missing, other.ratio, crafts) < std::tie(other.missing, ratio, other.crafts);
  }
};

struct Outlet {
  std::size_t item = 0;
  std::size_t market = 0;
  Opening opening;
};

class ChainFinder {
 public:
  ChainFinder(Where where, const Catalog& catalog, const Proofs& proofs, const model::Engine& fresh)
      : where_(where), catalog_(catalog), proofs_(proofs) {
    for (const model::RecipeDef& recipe : catalog.config().recipes) {
      nets_.push_back(net_yield(recipe));
      for (const auto& [name, units] : nets_.back()) recipes_with_[name].push_back(nets_.size() - 1);
    }
    for (const auto& [name, recipes] : recipes_with_) {
      if (const auto item = catalog.find_item(name)) find_outlets(*item, fresh);
    }
  }

  std::vector<Deal> deals() {
    std::vector<Deal> found;
    std::set<std::pair<std::map<std::size_t, std::int64_t>, std::string>> seen;
    bool may_cross = false;
    for (std::size_t recipe = 0; recipe < nets_.size(); ++recipe) {
      for (const auto& [name, units] : nets_[recipe]) {
        const auto item = catalog_.find_item(name);
        if (units < 0 || !item || proofs_.crafting_is_safe(*item, where_)) continue;
        may_cross = may_cross || proofs_.floors(where_).crosses_currencies(*item);
        currency_ = catalog_.item(*item).currency;
        for (const Chain& chain : best_chains_from(recipe, chains_kept)) {
          if (seen.emplace(chain.crafts, currency_).second) found.push_back(deal_of(chain, currency_));
        }
      }
    }
    if (may_cross) add_currency_loops(found);
    return found;
  }

 private:
  void add_currency_loops(std::vector<Deal>& found) {
    currency_.clear();
    std::vector<Chain> chains;
    std::vector<Flows> flows;
    std::set<std::map<std::size_t, std::int64_t>> seen;
    for (std::size_t recipe = 0; recipe < nets_.size(); ++recipe) {
      for (Chain& chain : best_chains_from(recipe, longest_chain)) {
        if (!seen.insert(chain.crafts).second) continue;
        flows.push_back(chain.flows);
        chains.push_back(std::move(chain));
      }
    }
    for (const CurrencyLoop& loop : currency_loops(flows, proofs_.floors(where_).rates(), most_crafts)) {
      std::optional<Chain> joined = Chain{};
      for (const auto& [chain, times] : loop.times) {
        for (const auto& [recipe, count] : chains[chain].crafts) {
          if (joined && times > 0) joined = extended(std::move(*joined), 1, recipe, count * times);
        }
      }
      if (!joined) continue;
      joined->ratio = loop.ratio;
      found.push_back(deal_of(*joined, loop.currency));
    }
  }

  void find_outlets(std::size_t item, const model::Engine& fresh) {
    for (const Side side : both_sides) {
      for (const std::size_t market : where_ ? Indexes{*where_} : catalog_.distinct_markets()) {
        const std::optional<Opening> opening = opening_price(catalog_, fresh, side, item, market);
        if (!opening) continue;
        const Outlet here{item, market, *opening};
        Outlet& best = outlets_[model::index_of(side)].emplace(catalog_.item(item).name, here).first->second;
        if (here.opening.rank(side) < best.opening.rank(side)) best = here;
      }
    }
  }

  /// Where to buy a shortfall or sell a surplus, in the chain's currency.
  const Outlet* outlet_for(const std::string& name, std::int64_t units) const {
    const auto& outlets = outlets_[model::index_of(units < 0 ? Side::buy : Side::sell)];
    const auto found = outlets.find(name);
    return found != outlets.end() && allows(catalog_.item(found->second.item).currency) ? &found->second
                                                                                        : nullptr;
  }

  bool allows(const std::string& currency) const { return currency_.empty() || currency == currency_; }

  std::optional<Chain> priced(Chain chain) const {
    const Rates& rates = proofs_.floors(where_).rates();
    double outlay = 0;
    double takings = 0;
    chain.missing = 0;
    chain.flows.clear();
    const auto gain = [&](const std::string& currency, double coins) {
      (coins < 0 ? outlay : takings) +=
          std::abs(coins) * (currency_.empty() && rates.contains(currency) ? rates.at(currency) : 1);
      if (coins != 0) chain.flows[currency] += coins;
    };
    for (const auto& [used, count] : chain.crafts) {
      const model::RecipeDef& recipe = catalog_.config().recipes[used];
      const double fee = static_cast<double>(recipe.cost) * static_cast<double>(count);
      if (count > most_crafts || fee > 1e15) return std::nullopt;
      if (fee == 0) continue;
      gain(catalog_.fee_currency(recipe), -fee);
      if (!allows(catalog_.fee_currency(recipe))) ++chain.missing;
    }
    for (const auto& [name, units] : chain.net) {
      if (std::abs(units) > model::limits::quantity) return std::nullopt;
      if (const Outlet* outlet = outlet_for(name, units)) {
        gain(catalog_.item(outlet->item).currency, outlet->opening.price * static_cast<double>(units));
      } else if (units < 0) {
        ++chain.missing;
      }
    }
    chain.ratio = takings / std::max(outlay, 1e-9);
    return chain;
  }

  /// `scale` of the chain and `times` of the recipe. None if its numbers get out of hand.
  std::optional<Chain> extended(Chain chain, std::int64_t scale, std::size_t recipe,
                                std::int64_t times) const {
    if (scale > most_crafts || times > most_crafts) return std::nullopt;
    for (auto& [used, count] : chain.crafts) count *= scale;
    for (auto& [name, units] : chain.net) units *= scale;
    chain.crafts[recipe] += times;
    for (const auto& [name, units] : nets_[recipe]) {
      if (std::abs(units) > model::limits::quantity) return std::nullopt;
      chain.net[name] += units * times;
    }
    std::erase_if(chain.net, [](const auto& entry) { return entry.second == 0; });
    return priced(std::move(chain));
  }

  void add_extensions(const Chain& chain, std::set<Chain>& next) const {
    for (const auto& [name, units] : chain.net) {
      for (const std::size_t recipe : recipes_with_.at(name)) {
        const std::int64_t yield = nets_[recipe].at(name);
        if ((yield > 0) == (units > 0)) continue;
        const std::int64_t common = std::gcd(yield, units);
        if (auto longer = extended(chain, std::abs(yield) / common, recipe, std::abs(units) / common)) {
          next.insert(std::move(*longer));
        }
        if (next.size() > chains_followed) next.erase(std::prev(next.end()));
      }
    }
  }

  /// A longer chain is kept only if it returns more, so that detours do not crowd out the plain way.
  std::vector<Chain> best_chains_from(std::size_t recipe, std::size_t most) const {
    std::vector<Chain> best;
    std::set<Chain> chains;
    if (auto first = extended({}, 1, recipe, 1)) chains.insert(std::move(*first));
    int last_length = longest_chain;
    for (int length = 1; length <= last_length && !chains.empty(); ++length) {
      for (const Chain& chain : chains) {
        const double to_beat = best.empty() ? 0 : best.front().ratio * (1 + 1e-6);
        if (chain.missing > 0 || chain.ratio <= to_beat) continue;
        best.insert(best.begin(), chain);
        last_length = std::min(length + longest_detour, longest_chain);
      }
      // Once a chain pays, a longer one would only make the story harder to follow.
      if (!best.empty() && best.front().ratio > 1.05) break;
      std::set<Chain> next;
      for (const Chain& chain : chains) {
        if (length < last_length) add_extensions(chain, next);
      }
      chains = std::move(next);
    }
    best.resize(std::min(best.size(), most));
    return best;
  }

  /// Puts the crafts in a workable order, and finds what must be at hand for the first of a cycle.
  void schedule(std::map<std::size_t, std::int64_t> waiting, model::Yield held, Deal& deal) const {
    const auto& recipes = catalog_.config().recipes;
    const auto is_ready = [&](const auto& craft) {
      const model::Yield& inputs = recipes[craft.first].inputs;
      return std::all_of(inputs.begin(), inputs.end(),
                         [&](const auto& input) { return held[input.first] >= input.second; });
    };
    while (!waiting.empty()) {
      auto craft = std::find_if(waiting.begin(), waiting.end(), is_ready);
      if (craft == waiting.end()) craft = waiting.begin();
      const std::size_t recipe = craft->first;
      for (const auto& [name, units] : recipes[recipe].inputs) {
        if (held[name] < units) deal.needs[name] += units - held[name];
        held[name] = std::max<std::int64_t>(held[name] - units, 0);
      }
      for (const auto& [name, units] : recipes[recipe].outputs) held[name] += units;
      auto listed = std::find_if(deal.crafts.begin(), deal.crafts.end(),
                                 [&](const auto& entry) { return entry.first == recipe; });
      if (listed == deal.crafts.end()) listed = deal.crafts.emplace(listed, recipe, 0);
      ++listed->second;
      if (--craft->second == 0) waiting.erase(craft);
    }
  }

  Deal deal_of(const Chain& chain, const std::string& currency) const {
    Deal deal{.crafted = chain.net, .currency = currency, .promise = chain.ratio};
    for (const auto& [used, count] : chain.crafts) {
      const model::RecipeDef& recipe = catalog_.config().recipes[used];
      if (recipe.cost > 0)
        deal.fees[deal.fee_currencies[recipe.name] = catalog_.fee_currency(recipe)] += recipe.cost * count;
    }
    model::Yield bought;
    for (const auto& [name, units] : chain.net) {
      const Outlet* outlet = outlet_for(name, units);
      if (outlet == nullptr) continue;
      deal.parcels[model::index_of(units < 0 ? Side::buy : Side::sell)].push_back(
          {outlet->item, outlet->market, std::abs(units)});
      if (units < 0) bought[name] = -units;
    }
    schedule(chain.crafts, bought, deal);
    return deal;
  }

  Where where_;
  const Catalog& catalog_;
  const Proofs& proofs_;
  std::vector<model::Yield> nets_;
  std::map<std::string, Indexes> recipes_with_;
  std::array<std::map<std::string, Outlet>, 2> outlets_;  ///< by side
  std::string currency_;  ///< of the chains that are being looked for, or empty for any
};

}  // namespace

std::vector<Deal> crafting_deals(Where where, const Catalog& catalog, const Proofs& proofs,
                                 const model::Engine& fresh) {
  return ChainFinder(where, catalog, proofs, fresh).deals();
}

}  // namespace ducat::lab::audit
