#include "model/spec/config.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace ducat::model {

struct ItemIndex::Places {
  using ByWord = std::unordered_map<std::string_view, std::vector<std::size_t>>;

  explicit Places(const std::vector<ItemDef>& items) {
    for (std::size_t place = 0; place < items.size(); ++place) {
      names[items[place].name].push_back(place);
      families[items[place].family].push_back(place);
      for (const std::string& tag : items[place].tags) tags[tag].push_back(place);
    }
  }

  ByWord names;
  ByWord families;
  ByWord tags;
};

void ItemIndex::build(const std::vector<ItemDef>& items) { places_ = std::make_shared<const Places>(items); }

std::vector<std::size_t> ItemIndex::select(const std::vector<ItemDef>& items,
                                           const Selector& selector) const {
  std::vector<std::size_t> taken(selector.everything ? items.size() : 0);
  std::iota(taken.begin(), taken.end(), 0);
  if (selector.everything && selector.except.empty()) return taken;

  const auto places = places_ ? places_ : std::make_shared<const Places>(items);
  const auto add = [](const Places::ByWord& index, const std::vector<std::string>& words, auto& to) {
    for (const std::string& word : words) {
      const auto found = index.find(word);
      if (found != index.end()) to.insert(to.end(), found->second.begin(), found->second.end());
    }
    if (!std::is_sorted(to.begin(), to.end())) std::sort(to.begin(), to.end());
    to.erase(std::unique(to.begin(), to.end()), to.end());
  };
  add(places->names, selector.items, taken);
  add(places->families, selector.families, taken);
  add(places->tags, selector.tags, taken);
  std::vector<std::size_t> excepted;
  add(places->names, selector.except, excepted);
  std::erase_if(
      taken, [&](std::size_t place) { return std::binary_search(excepted.begin(), excepted.end(), place); });
  return taken;
}

RuleDef ListingTerms::stock_rule() const {
  return {.name = "stock",
          .type = RuleType::stock,
          .min = min,
          .max = max,
          .period = day,
          .response = response,
          .target = stock.value_or(0)};
}

const ListingTerms& ListingTerms::defaults() {
  static const ListingTerms unstated;
  return unstated;
}

std::optional<double> ListingDef::base(Side side) const {
  const double price = prices[index_of(side)];
  if (price < 0) return std::nullopt;
  return side == Side::buy ? price / static_cast<double>(terms().bundle) : price;
}

std::vector<bool> select_items(const Config& config, const Selector& selector) {
  const bool all = selector.everything && selector.except.empty();
  std::vector<bool> selected(config.items.size(), all);
  if (all) return selected;
  for (const std::size_t place : config.items_in(selector)) selected[place] = true;
  return selected;
}

}  // namespace ducat::model
