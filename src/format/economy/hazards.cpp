#include <algorithm>
#include <map>
#include <set>

#include "format/csv.hpp"
#include "format/economy_file.hpp"
#include "model/rules/description.hpp"

namespace ducat::format {
namespace {

using ItemList = std::vector<const model::ItemDef*>;

template <class Test>
ItemList those(const ItemList& items, const Test& test) {
  ItemList found;
  for (const model::ItemDef* item : items) {
    if (test(*item)) found.push_back(item);
  }
  return found;
}

/// As "'a', 'b', 'c' and 40 more".
std::string some_of(const ItemList& items) {
  const std::size_t shown = std::min<std::size_t>(items.size(), 3);
  std::string names;
  for (std::size_t i = 0; i < shown; ++i) {
    names += (i == 0 ? "" : i + 1 == items.size() ? " and " : ", ") + in_quotes(items[i]->name);
  }
  return shown < items.size() ? model::text(names, " and ", items.size() - shown, " more") : names;
}

/// The items of one selector. Many rules may share it, so each question about them is answered once.
class Covered {
 public:
  /// A word for what is asked, and all that the answer depends on.
  using Question = std::pair<std::string_view, std::array<double, 2>>;

  Covered(const model::Config& config, const model::Selector& selector) {
    for (const std::size_t place : config.items_in(selector)) items_.push_back(&config.items[place]);
  }

  bool empty() const { return items_.empty(); }
  template <class Answer>
  const std::string& ask(const Question& question, const Answer& answer) {
    const auto [entry, is_new] = answers_.try_emplace(question);
    if (is_new) entry->second = answer(items_);
    return entry->second;
  }
  /// Names some of those that pass the test. Empty if none does.
  template <class Test>
  const std::string& some(const Question& question, const Test& test) {
    return ask(question, [&](const ItemList& items) { return some_of(those(items, test)); });
  }

 private:
  ItemList items_;
  std::map<Question, std::string> answers_;
};

bool has_par(const model::ItemDef& item) { return item.price && item.par_ratio; }

/// For each item that vendors list, whether any has a price above 0, by side.
using Listed = std::map<std::string_view, std::array<bool, 2>>;

Listed listed_items(const model::Config& config) {
  Listed listed;
  for (const model::VendorDef& vendor : config.vendors) {
    for (const model::ListingDef& listing : vendor.listings) {
      std::array<bool, 2>& sides = listed[listing.item];
      for (std::size_t side = 0; side < sides.size(); ++side)
        sides[side] = sides[side] || listing.prices[side] > 0;
    }
  }
  return listed;
}

/// Of the prices that the rule moves on that side, a floor that is 0 if any lacks one, and likewise a
/// ceiling.
std::optional<std::pair<double, double>> bounds_under(const model::RuleDef& rule, const model::ItemDef& item,
                                                      Side side, const Listed& listed,
                                                      const model::ItemDefaults& defaults) {
  const auto listings = listed.find(item.name);
  const bool is_listed = listings != listed.end() && listings->second[model::index_of(side)];
  const std::optional<double> base = item.base(side);
  const bool moves_own = base && (*base > 0 || rule.response.shape == model::Response::Shape::add);
  if (!model::includes(rule.side, side) || (!moves_own && !is_listed)) return std::nullopt;
  if (!moves_own && (side == Side::buy ? item.price : item.sell_price).value_or(0) == 0)
    return std::pair(defaults.min_ratio, defaults.max_ratio);
  return side == Side::buy ? std::pair(item.min_price, item.max_price)
                           : std::pair(item.min_sell_price, item.max_sell_price);
}

/// With par, neither side's price can pass the other's.
bool has_open_spread(const model::ItemDef& item) {
  return !has_par(item) && item.base(Side::buy) && item.sell_price.value_or(0) > 0 &&
         *item.sell_price < *item.price;
}

void warn_of_runaway(const model::RuleDef& rule, const Listed& listed, const model::ItemDefaults& defaults,
                     Covered& covered, Report& report) {
  const auto bounds = [&](const model::ItemDef& item, Side side) {
    return bounds_under(rule, item, side, listed, defaults).value_or(std::pair(1.0, 1.0));
  };
  const model::RuleRange range = model::usual_range(rule);
  const bool adds = rule.response.shape == model::Response::Shape::add;
  const auto warn = [&](const auto& test, const char* how, const std::string& bound) {
    const std::string& items = covered.some({how, {static_cast<double>(rule.side), adds ? 1.0 : 0.0}}, test);
    if (items.empty()) return;
    report.warn(rule.origin.line, "the rule ", in_quotes(rule.name), " has no bound to stop it ", how,
                " the price of ", items, "; set ", adds ? "" : "its " + bound + ", ", bound,
                "_price on the items or ", bound, "_ratio in [economy]");
  };
  if (range.high == model::infinity || range.most_added == model::infinity) {
    const auto uncapped = [&](const model::ItemDef& item) {
      return bounds(item, Side::buy).second == model::infinity ||
             (bounds(item, Side::sell).second == model::infinity && !has_par(item));
    };
    warn(uncapped, "raising", "max");
  }
  if (range.low == 0 || range.least_added == -model::infinity) {
    const auto unfloored = [&](const model::ItemDef& item) {
      return (bounds(item, Side::buy).first == 0 && !has_par(item)) || bounds(item, Side::sell).first == 0;
    };
    warn(unfloored, "lowering", "min");
  }
}

/// Names a cheap and a dear item that share a counter. Empty if all that do are of like worth.
std::string unequal_sharers(const ItemList& covered, bool by_family) {
  std::map<std::string_view, std::pair<const model::ItemDef*, const model::ItemDef*>> extremes;
  for (const model::ItemDef* item : covered) {
    if ((by_family && item->family.empty()) || (!item->base(Side::buy) && !item->sell_price)) continue;
    auto& [cheap, dear] =
        extremes.try_emplace(by_family ? item->family : std::string_view(), item, item).first->second;
    if (item->worth() < cheap->worth()) cheap = item;
    if (item->worth() > dear->worth()) dear = item;
  }
  std::erase_if(extremes, [](const auto& group) {
    constexpr double wide_spread = 10;
    const double dear = group.second.second->worth();
    return dear == 0 || dear < wide_spread * group.second.first->worth();
  });
  if (extremes.empty()) return "";
  const auto [cheap, dear] = extremes.begin()->second;
  return model::text(
      "a unit of ", in_quotes(cheap->name), " at ", cheap->worth(), " moves its counter as much as one of ",
      in_quotes(dear->name), " at ", dear->worth(),
      extremes.size() > 1 ? model::text(" (", extremes.size(), " families are like this)") : "");
}

void warn_of_pumping(const model::RuleDef& rule, Covered& covered, Report& report) {
  const model::RuleTraits traits = model::traits_of(rule);
  const bool priced_stock = rule.type == model::RuleType::stock && traits.prices;
  if (!(traits.takes_per_value || priced_stock) || rule.scope == model::Scope::item || rule.per_value) return;
  const std::string& sharers = covered.ask(
      {"pumping", {static_cast<double>(rule.scope)}},
      [&](const ItemList& items) { return unequal_sharers(items, rule.scope == model::Scope::family); });
  if (sharers.empty()) return;
  report.warn(rule.origin.line, "cheap items can pump the rule ", in_quotes(rule.name), ": ", sharers,
              priced_stock ? "; give each item its own stock" : "; set per_value");
}

void warn_of_one_sided_sale(const model::RuleDef& rule, Covered& covered, Report& report) {
  // A vendor may have other prices than the item's, so its sales are left to the audit.
  if (rule.type != model::RuleType::fixed || rule.side == model::Sides::both || !rule.vendors.empty()) return;
  const double factor = model::usual_range(rule).low;
  const std::string& crossed =
      covered.some({"sale", {static_cast<double>(rule.side), factor}}, [&](const model::ItemDef& item) {
        if (!has_open_spread(item)) return false;
        return rule.side == model::Sides::buy
                   ? std::max(*item.price * factor, item.min_price) < *item.sell_price
                   : std::min(*item.sell_price * factor, item.max_sell_price) > *item.price;
      });
  if (crossed.empty()) return;
  report.warn(rule.origin.line, "the rule ", in_quotes(rule.name), " leaves the sell price of ", crossed,
              R"( above the buy price; set side = "both", or par_ratio)");
}

void warn_of_items(const model::Config& config, const ItemList& all, const Listed& listed, Report& report) {
  const auto warn = [&](const ItemList& items, const auto&... parts) {
    if (items.empty()) return;
    const model::Origin first = items.front()->origin;
    report.warn(first.in_catalog ? 0 : first.line, some_of(items),
                first.in_catalog ? model::text(" (catalog line ", first.line, ')') : "", ": ", parts...);
  };
  warn(those(all,
             [](const auto& item) {
               return item.base(Side::buy) && item.sell_price.value_or(0) > *item.price;
             }),
       "the sell price is above the buy price, so only the resale guard keeps players from printing money");
  warn(those(all,
             [&](const auto& item) {
               return item.origin.in_catalog && !item.price && !item.sell_price &&
                      !listed.contains(item.name);
             }),
       "there is no price or sell_price, so the shop never trades it");
  std::map<std::string, std::string_view> families;
  const auto respells_family = [&](const model::ItemDef& item) {
    return families.try_emplace(column_key(item.family), item.family).first->second != item.family;
  };
  warn(those(all, respells_family), "the family differs from an earlier one only in case or spacing");
  if (all.empty() && config.loot.empty() && config.routes.empty()) report.warn(0, "the economy has no items");
}

void warn_of_idle_gates(const model::Config& config, Report& report) {
  std::set<std::string_view> used;
  for (const model::VendorDef& vendor : config.vendors) {
    used.insert(vendor.gate);
    for (const model::ListingDef& listing : vendor.listings) used.insert(listing.terms().gate);
  }
  for (const model::RuleDef& rule : config.rules) {
    if (rule.type == model::RuleType::gate && !used.contains(rule.name))
      report.warn(rule.origin.line, "no vendor or listing has the gate ", in_quotes(rule.name));
  }
}

void warn_of_unknown_currencies(const model::Config& config, Report& report) {
  const auto is_known = [&config](const std::string& currency) {
    const auto is_listed = [&](const model::ListingDef& listing) {
      return listing.terms().currency == currency || listing.terms().cost.contains(currency);
    };
    return config.settings.wallets.contains(currency) ||
           std::ranges::count(config.items, currency, &model::ItemDef::currency) > 0 ||
           std::ranges::any_of(config.vendors, [&](const model::VendorDef& vendor) {
             return std::ranges::any_of(vendor.listings, is_listed);
           });
  };
  for (const model::RuleDef& rule : config.rules) {
    if (rule.measure != model::Measure::flow || rule.currency.empty() || is_known(rule.currency)) continue;
    report.warn(rule.origin.line, "the rule ", in_quotes(rule.name), " measures the flow of ",
                in_quotes(rule.currency), ", in which there is no price or wallet");
  }
}

/// The least that any market charges for an item, and the most that any pays, by the rules that never change.
struct StatedPrices {
  double charged = model::infinity;
  double paid = 0;
  bool crosses_at_home = false;
};

void add_market(const model::Config& config, const model::Selector& trades,
                const std::vector<const model::RuleDef*>& rules, std::vector<StatedPrices>& stated) {
  std::vector<std::array<double, 2>> factors(stated.size(), {1, 1});
  for (const model::RuleDef* rule : rules) {
    const double factor = model::usual_range(*rule).low;
    for (const std::size_t place : config.items_in(rule->covers)) {
      for (const Side side : {Side::buy, Side::sell})
        factors[place][model::index_of(side)] *= model::includes(rule->side, side) ? factor : 1;
    }
  }
  for (const std::size_t place : config.items_in(trades)) {
    const model::ItemDef& item = config.items[place];
    if (!item.base(Side::buy) || !item.sell_price) continue;
    const double charged = std::clamp(*item.price * factors[place][0], item.min_price, item.max_price);
    const double paid =
        std::clamp(*item.sell_price * factors[place][1], item.min_sell_price, item.max_sell_price);
    StatedPrices& prices = stated[place];
    prices = {std::min(prices.charged, charged), std::max(prices.paid, paid),
              prices.crosses_at_home || paid > charged};
  }
}

}  // namespace

std::optional<Diagnostic> find_held_hauls(const model::Config& config) {
  std::vector<const model::RuleDef*> lasting;
  for (const model::RuleDef& rule : config.rules) {
    const bool is_for_all = rule.for_segment.empty() || rule.for_segment == "all";
    if (rule.type == model::RuleType::fixed && !rule.until && is_for_all && rule.vendors.empty())
      lasting.push_back(&rule);
  }
  if (std::all_of(lasting.begin(), lasting.end(), [](const auto* rule) { return rule->markets.empty(); }))
    return {};
  std::vector<StatedPrices> stated(config.items.size());
  std::set<std::pair<model::Selector, std::vector<const model::RuleDef*>>> seen;
  for (const model::MarketDef& market : config.markets) {
    std::vector<const model::RuleDef*> rules = lasting;
    std::erase_if(rules, [&](const model::RuleDef* rule) {
      return !rule->markets.empty() && std::ranges::find(rule->markets, market.name) == rule->markets.end();
    });
    if (seen.emplace(market.trades, rules).second) add_market(config, market.trades, rules, stated);
  }
  ItemList held;
  for (std::size_t place = 0; place < stated.size(); ++place) {
    const model::ItemDef& item = config.items[place];
    const bool pays = stated[place].paid > stated[place].charged && !stated[place].crosses_at_home;
    if (pays && !item.resale_scope && item.resale_window > 0 && !has_par(item)) held.push_back(&item);
  }
  if (held.empty()) return {};
  return Diagnostic{
      Diagnostic::Severity::warning, config.source.file_name,
      held[0]->origin.in_catalog ? 0 : held[0]->origin.line,
      model::text(
          "the stated prices would make a haul of ", some_of(held),
          " between markets pay, but the resale guard stops that; ",
          R"(set resale_scope = "market" on them or in [economy] to allow it, or "world" if it is meant not to pay)")};
}

std::vector<Diagnostic> find_hazards(const model::Config& config) {
  Report report(config.source.file_name);
  ItemList all;
  for (const model::ItemDef& item : config.items) all.push_back(&item);
  const Listed listed = listed_items(config);
  warn_of_items(config, all, listed, report);
  std::map<model::Selector, Covered> by_selector;
  for (const model::RuleDef& rule : config.rules) {
    constexpr std::size_t selectors_kept = 64;  // each may list every item
    if (by_selector.size() > selectors_kept) by_selector.clear();
    Covered& covered = by_selector.try_emplace(rule.covers, config, rule.covers).first->second;
    if (covered.empty()) report.warn(rule.origin.line, "the rule ", in_quotes(rule.name), " covers no item");
    warn_of_runaway(rule, listed, config.item_defaults, covered, report);
    warn_of_pumping(rule, covered, report);
    warn_of_one_sided_sale(rule, covered, report);
  }
  warn_of_idle_gates(config, report);
  warn_of_unknown_currencies(config, report);
  std::vector<Diagnostic> hazards = report.diagnostics();
  if (std::optional<Diagnostic> hauls = find_held_hauls(config)) hazards.push_back(std::move(*hauls));
  return hazards;
}

}  // namespace ducat::format
