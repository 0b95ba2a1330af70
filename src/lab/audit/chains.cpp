// Chains of recipes. Each step adds a recipe in the proportion that cancels one ingredient or product. A
// listing with a `cost`, and a trade in another currency than the item's own, count as recipes.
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

struct Stall {
  Outlet outlet;
  Opening opening;
};

/// A recipe, or one bundle's trade.
struct Link {
  model::RecipeDef def;
  model::Yield net;
  std::string currency;
  double coins = 0;                          ///< gained
  const model::RecipeDef* recipe = nullptr;  ///< null for a trade
  Side side = Side::buy;
  Outlet outlet;
};

/// The best price may be one that few can get, or for few units.
enum class Prefer : std::uint8_t { open, any, sure };

class ChainFinder {
 public:
  ChainFinder(Where where, Prefer prefer, const Catalog& catalog, const Proofs& proofs,
              const model::Engine& fresh)
      : where_(where), prefer_(prefer), catalog_(catalog), proofs_(proofs), fresh_(fresh) {
    for (const model::RecipeDef& recipe : catalog.config().recipes)
      add_link({recipe, {}, catalog.fee_currency(recipe), -static_cast<double>(recipe.cost), &recipe});
    for (const Outlet& barter : catalog.barters(where)) {
      const Stall stall = stall_at(barter, Side::buy);
      if (prefer != Prefer::sure || !barter.may_refuse(Side::buy)) add_trade(stall, Side::buy);
    }
    for (std::size_t item = 0; item < catalog.config().items.size(); ++item) {
      if (catalog.has_foreign_outlet(item) || recipes_with_.contains(catalog.item(item).name))
        find_stalls(item);
    }
  }

  bool met_refusals() const { return met_refusals_; }

  std::vector<Deal> deals() {
    std::vector<Deal> found;
    std::set<std::pair<std::map<std::size_t, std::int64_t>, std::string>> seen;
    std::map<std::string, std::vector<std::string>> open;  // by item
    bool may_cross = false;
    for (const auto& [name, recipes] : recipes_with_) {
      const auto item = catalog_.find_item(name);
      if (!item) continue;
      for (const std::string& currency : open[name] = proofs_.open_currencies(*item, where_))
        may_cross = may_cross || proofs_.floors(where_).crosses_currencies({*item, currency});
    }
    for (std::size_t recipe = 0; recipe < links_.size(); ++recipe) {
      for (const auto& [name, units] : links_[recipe].net) {
        if (units < 0) continue;
        for (const std::string& currency : open[name]) {
          currency_ = currency;
          for (const Chain& chain : best_chains_from(recipe, chains_kept)) {
            if (seen.emplace(chain.crafts, currency_).second) found.push_back(deal_of(chain, currency_));
          }
        }
      }
    }
    if (may_cross) add_currency_loops(found);
    std::erase_if(found, [](const Deal& deal) { return deal.on(Side::sell).empty(); });
    return found;
  }

 private:
  void add_currency_loops(std::vector<Deal>& found) {
    currency_.clear();
    std::vector<Chain> chains;
    std::vector<Flows> flows;
    std::set<std::map<std::size_t, std::int64_t>> seen;
    for (std::size_t recipe = 0; recipe < links_.size(); ++recipe) {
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

  void add_link(Link link) {
    link.net = net_yield(link.def);
    for (const auto& [name, units] : link.net) recipes_with_[name].push_back(links_.size());
    links_.push_back(std::move(link));
  }

  void add_trade(const Stall& stall, Side side) {
    const Outlet& outlet = stall.outlet;
    const bool buying = side == Side::buy;
    add_link({.def = buying ? as_recipe(outlet) : model::RecipeDef{.inputs = {{outlet.listing->item, 1}}},
              .currency = catalog_.currency(outlet),
              .coins = stall.opening.price * static_cast<double>(buying ? -outlet.bundle(side) : 1),
              .side = side,
              .outlet = outlet});
  }

  Stall stall_at(const Outlet& outlet, Side side) {
    Stall stall{outlet, opening_price(catalog_, fresh_, side, outlet)};
    met_refusals_ = met_refusals_ || outlet.may_refuse(side);
    if (prefer_ != Prefer::open)
      stall.opening.is_refused = prefer_ == Prefer::sure && outlet.may_refuse(side);
    return stall;
  }

  void find_stalls(std::size_t item) {
    for (const Side side : both_sides) {
      std::map<std::string, Stall> best;  // by the listing's currency
      for (const Outlet& outlet : catalog_.outlets(item, side, where_)) {
        if (outlet.is_barter(side)) continue;
        const Stall here = stall_at(outlet, side);
        Stall& known = best.emplace(outlet.terms().currency, here).first->second;
        if (here.opening.rank(side) < known.opening.rank(side)) known = here;
      }
      for (const auto& [currency, stall] : best) {
        if (currency.empty()) stalls_[model::index_of(side)].emplace(catalog_.item(item).name, stall);
        if (!currency.empty()) add_trade(stall, side);
      }
    }
  }

  /// Where to buy a shortfall or sell a surplus, in the chain's currency.
  const Stall* stall_for(const std::string& name, std::int64_t units) const {
    const auto& stalls = stalls_[model::index_of(units < 0 ? Side::buy : Side::sell)];
    const auto found = stalls.find(name);
    return found != stalls.end() && allows(catalog_.currency(found->second.outlet)) ? &found->second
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
      const double coins = links_[used].coins * static_cast<double>(count);
      if (count > most_crafts || std::abs(coins) > 1e15) return std::nullopt;
      if (coins == 0) continue;
      gain(links_[used].currency, coins);
      if (!allows(links_[used].currency)) ++chain.missing;
    }
    for (const auto& [name, units] : chain.net) {
      if (std::abs(units) > model::limits::quantity) return std::nullopt;
      if (const Stall* stall = stall_for(name, units)) {
        gain(catalog_.currency(stall->outlet), stall->opening.price * static_cast<double>(units));
      } else if (units < 0 && catalog_.is_coin(name) && allows(name)) {
        gain(name, static_cast<double>(units));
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
    for (const auto& [name, units] : links_[recipe].net) {
      if (std::abs(units) > model::limits::quantity) return std::nullopt;
      chain.net[name] += units * times;
    }
    std::erase_if(chain.net, [](const auto& entry) { return entry.second == 0; });
    return priced(std::move(chain));
  }

  void add_extensions(const Chain& chain, std::set<Chain>& next) const {
    for (const auto& [name, units] : chain.net) {
      for (const std::size_t recipe : recipes_with_.at(name)) {
        const std::int64_t yield = links_[recipe].net.at(name);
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
    std::map<std::size_t, std::size_t> places;  // among the deal's crafts
    const auto is_ready = [&](const auto& craft) {
      const model::Yield& inputs = links_[craft.first].def.inputs;
      return std::all_of(inputs.begin(), inputs.end(),
                         [&](const auto& input) { return held[input.first] >= input.second; });
    };
    while (!waiting.empty()) {
      auto craft = std::find_if(waiting.begin(), waiting.end(), is_ready);
      if (craft == waiting.end()) craft = waiting.begin();
      const Link& link = links_[craft->first];
      for (const auto& [name, units] : link.def.inputs) {
        if (held[name] < units) deal.needs[name] += units - held[name];
        held[name] = std::max<std::int64_t>(held[name] - units, 0);
      }
      for (const auto& [name, units] : link.def.outputs) held[name] += units;
      const auto [place, is_new] = places.emplace(craft->first, deal.crafts.size());
      if (is_new) deal.crafts.push_back({link.recipe, 0, {link.outlet, 0}});
      ++deal.crafts[place->second].times;
      deal.crafts[place->second].barter.units += link.outlet.bundle(Side::buy);
      if (--craft->second == 0) waiting.erase(craft);
    }
  }

  Deal deal_of(const Chain& chain, const std::string& currency) const {
    Deal deal{.currency = currency, .promise = chain.ratio};
    model::Yield bought;
    const auto add_parcel = [&](Side side, const Outlet& outlet, std::int64_t units) {
      deal.parcels[model::index_of(side)].push_back({outlet, units});
      if (side == Side::buy) bought[catalog_.item(outlet.item).name] += units;
    };
    std::map<std::size_t, std::int64_t> crafts;
    for (const auto& [used, count] : chain.crafts) {
      const Link& link = links_[used];
      if (link.recipe == nullptr && !link.outlet.is_barter(link.side)) {
        add_parcel(link.side, link.outlet, count * link.outlet.bundle(link.side));
        continue;
      }
      crafts[used] = count;
      if (link.recipe == nullptr) continue;
      for (const auto& [name, units] : link.net) deal.crafted[name] += units * count;
      if (link.def.cost > 0)
        deal.fees[deal.fee_currencies[link.def.name] = link.currency] += link.def.cost * count;
    }
    for (const auto& [name, units] : chain.net) {
      if (const Stall* stall = stall_for(name, units)) {
        add_parcel(units < 0 ? Side::buy : Side::sell, stall->outlet, std::abs(units));
      } else if (units < 0 && catalog_.is_coin(name)) {
        for (model::Yield* gains : {&deal.fees, &deal.crafted, &bought}) (*gains)[name] -= units;
      }
    }
    schedule(crafts, bought, deal);
    return deal;
  }

  Where where_;
  Prefer prefer_;
  const Catalog& catalog_;
  const Proofs& proofs_;
  const model::Engine& fresh_;
  bool met_refusals_ = false;
  std::vector<Link> links_;
  std::map<std::string, Indexes> recipes_with_;
  std::array<std::map<std::string, Stall>, 2> stalls_;  ///< by side, in the items' own currencies
  std::string currency_;  ///< of the chains that are being looked for, or empty for any
};

}  // namespace

std::vector<Deal> crafting_deals(Where where, const Catalog& catalog, const Proofs& proofs,
                                 const model::Engine& fresh) {
  std::vector<Deal> deals;
  std::set<std::pair<std::vector<Parcel>, model::Yield>> seen;
  for (const Prefer prefer : {Prefer::open, Prefer::any, Prefer::sure}) {
    ChainFinder finder(where, prefer, catalog, proofs, fresh);
    for (Deal& deal : finder.deals()) {
      if (seen.emplace(deal.all(), deal.crafted).second || prefer == Prefer::open)
        deals.push_back(std::move(deal));
    }
    if (!finder.met_refusals()) break;
  }
  return deals;
}

}  // namespace ducat::lab::audit
