#include <algorithm>
#include <map>

#include "format/csv.hpp"
#include "format/economy/reach.hpp"
#include "format/economy_file.hpp"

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

bool has_par(const model::ItemDef& item) { return item.price && item.par_ratio; }

bool moves(const model::RuleDef& rule, const model::ItemDef& item, Side side) {
  const std::optional<double> base = item.base(side);
  return model::includes(rule.side, side) && base &&
         (*base > 0 || rule.response.shape == model::Response::Shape::add);
}

/// With par, neither side's price can pass the other's.
bool has_open_spread(const model::ItemDef& item) {
  return !has_par(item) && item.base(Side::buy) && item.sell_price.value_or(0) > 0 &&
         *item.sell_price < *item.price;
}

bool marks_can_bind(const model::ItemDef& item) { return item.resale_window > 0 && has_open_spread(item); }

void warn_of_runaway(const model::RuleDef& rule, const ItemList& covered, Report& report) {
  const Reach reach = reach_of(rule);
  const bool adds = rule.response.shape == model::Response::Shape::add;
  const auto warn = [&](const ItemList& items, const char* how, const std::string& bound) {
    if (items.empty()) return;
    report.warn(rule.origin.line, "the rule ", in_quotes(rule.name), " has no bound to stop it ", how,
                " the price of ", some_of(items), "; set ", adds ? "" : "its " + bound + ", ", bound,
                "_price on the items or ", bound, "_ratio in [economy]");
  };
  if (reach.high == model::infinity || reach.most_added == model::infinity) {
    const auto uncapped = [&](const model::ItemDef& item) {
      return (moves(rule, item, Side::buy) && item.max_price == model::infinity) ||
             (moves(rule, item, Side::sell) && item.max_sell_price == model::infinity && !has_par(item));
    };
    warn(those(covered, uncapped), "raising", "max");
  }
  if (reach.low == 0 || reach.least_added == -model::infinity) {
    const auto unfloored = [&](const model::ItemDef& item) {
      return (moves(rule, item, Side::buy) && item.min_price == 0 && !has_par(item)) ||
             (moves(rule, item, Side::sell) && item.min_sell_price == 0);
    };
    warn(those(covered, unfloored), "lowering", "min");
  }
}

void warn_of_pumping(const model::RuleDef& rule, const ItemList& covered, Report& report) {
  const bool by_value = rule.type == model::RuleType::demand || rule.type == model::RuleType::quota;
  const bool priced_stock =
      rule.type == model::RuleType::stock && rule.response.shape != model::Response::Shape::none;
  if (!(by_value || priced_stock) || rule.scope == model::Scope::item || rule.per_value) return;

  std::map<std::string_view, std::pair<const model::ItemDef*, const model::ItemDef*>> extremes;
  for (const model::ItemDef* item : covered) {
    const bool by_family = rule.scope == model::Scope::family;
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
  if (extremes.empty()) return;
  const auto [cheap, dear] = extremes.begin()->second;
  report.warn(rule.origin.line, "cheap items can pump the rule ", in_quotes(rule.name), ": a unit of ",
              in_quotes(cheap->name), " at ", cheap->worth(), " moves its counter as much as one of ",
              in_quotes(dear->name), " at ", dear->worth(),
              extremes.size() > 1 ? model::text(" (", extremes.size(), " families are like this)") : "",
              by_value ? "; set per_value" : "; give each item its own stock");
}

constexpr std::string_view guard_advice =
    ", and one such trade moves the resale guard for everyone; set par_ratio, or narrow it";

/// The least that a rule can leave between one side's price and the other side's base.
double narrowest_spread(const model::ItemDef& item, model::Sides sides, const Reach& reach) {
  const double cheapest = std::max(*item.price * reach.low + reach.least_added, item.min_price);
  const double dearest = std::min(*item.sell_price * reach.high + reach.most_added, item.max_sell_price);
  if (sides == model::Sides::buy) return cheapest - *item.sell_price;
  if (sides == model::Sides::sell) return *item.price - dearest;
  return std::min(cheapest - *item.sell_price, *item.price - dearest);
}

void warn_of_one_sided_sale(const model::RuleDef& rule, const ItemList& covered, Report& report) {
  if (rule.type != model::RuleType::fixed || rule.side == model::Sides::both) return;
  const Reach reach = reach_of(rule);
  const ItemList crossed = those(covered, [&](const model::ItemDef& item) {
    return has_open_spread(item) && narrowest_spread(item, rule.side, reach) < 0;
  });
  if (crossed.empty()) return;
  report.warn(rule.origin.line, "the rule ", in_quotes(rule.name), " leaves the sell price of ",
              some_of(crossed), R"( above the buy price; set side = "both", or par_ratio)");
}

void warn_of_personal_price(const model::RuleDef& rule, const ItemList& covered, Report& report) {
  const bool personal = rule.per_player || rule.type == model::RuleType::player ||
                        rule.type == model::RuleType::standing ||
                        (!rule.for_segment.empty() && rule.for_segment != "all");
  if (!personal) return;
  const Reach reach = reach_of(rule);
  const ItemList crossed = those(covered, [&](const model::ItemDef& item) {
    return marks_can_bind(item) && narrowest_spread(item, rule.side, reach) <= 0;
  });
  if (crossed.empty()) return;
  report.warn(rule.origin.line, "the rule ", in_quotes(rule.name), " can give one player a price of ",
              some_of(crossed), " that reaches the other side's price", guard_advice);
}

void warn_of_items(const model::Config& config, const ItemList& all, Report& report) {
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
  warn(those(all, [](const auto& item) { return item.origin.in_catalog && !item.price && !item.sell_price; }),
       "there is no price or sell_price, so the shop never trades it");
  std::map<std::string, std::string_view> families;
  const auto respells_family = [&](const model::ItemDef& item) {
    return families.try_emplace(column_key(item.family), item.family).first->second != item.family;
  };
  warn(those(all, respells_family), "the family differs from an earlier one only in case or spacing");
  if (all.empty() && config.loot.empty() && config.routes.empty()) report.warn(0, "the economy has no items");

  const model::Settings& settings = config.settings;
  if (!settings.modifier_range_stated) return;
  const auto crossed = [&](const model::ItemDef& item) {
    return marks_can_bind(item) && (*item.price * settings.min_modifier < *item.sell_price ||
                                    *item.sell_price * settings.max_modifier > *item.price);
  };
  warn(those(all, crossed), "modifier_range can take one player's price past the other side's", guard_advice);
}

}  // namespace

std::vector<Diagnostic> find_hazards(const model::Config& config) {
  Report report(config.source.file_name);
  ItemList all;
  for (const model::ItemDef& item : config.items) all.push_back(&item);
  warn_of_items(config, all, report);
  for (const model::RuleDef& rule : config.rules) {
    const std::vector<bool> selected = model::select_items(config, rule.covers);
    const ItemList covered = those(all, [&](const model::ItemDef& item) {
      return selected[static_cast<std::size_t>(&item - config.items.data())];
    });
    if (covered.empty()) report.warn(rule.origin.line, "the rule ", in_quotes(rule.name), " covers no item");
    warn_of_runaway(rule, covered, report);
    warn_of_pumping(rule, covered, report);
    warn_of_one_sided_sale(rule, covered, report);
    warn_of_personal_price(rule, covered, report);
  }
  return report.diagnostics();
}

}  // namespace ducat::format
