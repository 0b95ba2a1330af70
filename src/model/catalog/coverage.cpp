#include "model/catalog/coverage.hpp"

#include <algorithm>

namespace ducat::model {
namespace {

bool takes_all(const Selector& selector) { return selector.everything && selector.except.empty(); }

}  // namespace

Coverage::Coverage(const Config& config)
    : config_(config),
      class_of_(config.items.size()),
      acting_(config.markets.size(), std::vector<bool>(config.rules.size())),
      covering_all_(config.markets.size()) {
  const auto names_items = [](const Selector& selector) { return !takes_all(selector); };
  if (std::ranges::any_of(config.rules, names_items, &RuleDef::covers) ||
      std::ranges::any_of(config.markets, names_items, &MarketDef::trades))
    index_.build(config.items);
  std::unordered_map<std::string_view, std::size_t> markets;
  for (const MarketDef& market : config.markets) markets.emplace(market.name, markets.size());

  for (std::uint32_t rule = 0; rule < config.rules.size(); ++rule) {
    const RuleDef& def = config.rules[rule];
    const auto act_in = [&](std::size_t market) {
      if (takes_all(def.covers) && !acting_[market][rule]) covering_all_[market].push_back(rule);
      acting_[market][rule] = true;
    };
    for (std::size_t market = 0; def.markets.empty() && market < acting_.size(); ++market) act_in(market);
    for (const std::string& name : def.markets) {
      if (const auto found = markets.find(name); found != markets.end()) act_in(found->second);
    }
    if (takes_all(def.covers)) continue;
    std::unordered_map<std::uint32_t, std::uint32_t> split;
    for (const std::size_t item : select(def.covers)) {
      const auto [child, is_new] = split.try_emplace(class_of_[item], classes_.size());
      if (is_new) classes_.push_back({class_of_[item], rule});
      class_of_[item] = child->second;
    }
  }
}

Coverage::Places Coverage::rules_of(std::uint32_t item_class, std::size_t market) const {
  Places rules = covering_all_[market];
  for (; item_class != 0; item_class = classes_[item_class].parent) {
    if (acting_[market][classes_[item_class].rule]) rules.push_back(classes_[item_class].rule);
  }
  std::sort(rules.begin(), rules.end());
  return rules;
}

bool Coverage::covers(std::uint32_t rule, std::size_t item) const {
  for (std::uint32_t each = class_of_[item]; each != 0; each = classes_[each].parent) {
    if (classes_[each].rule == rule) return true;
  }
  return takes_all(config_.rules[rule].covers);
}

}  // namespace ducat::model
