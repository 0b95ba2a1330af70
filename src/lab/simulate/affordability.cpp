#include "lab/simulate/affordability.hpp"

#include <set>

namespace ducat::lab::simulate {
namespace {

/// Each asks in a different market first, and goes on to the next until one has the item.
std::optional<double> average_asking_price(const model::Engine& engine, const Outlets& outlets,
                                           std::size_t item, const std::string& currency,
                                           const Shoppers& shoppers, std::size_t sample_size) {
  const model::ItemDef& def = engine.config()->items[item];
  const auto unit_price = [&](model::PlayerId player, std::size_t market) -> std::optional<double> {
    for (const Outlet& outlet : outlets.typical(item, Side::buy, market)) {
      if (outlet.currency(def) != currency || outlet.is_barter(Side::buy)) continue;
      const std::int64_t bundle = outlet.bundle(Side::buy);
      const Price price = engine.price(Side::buy, engine.items()[item],
                                       outlet.asker(engine, player, shoppers.modifier), bundle);
      if (price) return static_cast<double>(price.total) / static_cast<double>(bundle);
    }
    return std::nullopt;
  };
  double sum = 0;
  double answers = 0;
  for (std::size_t i = 0; i < sample_size; ++i) {
    const model::PlayerId player =
        shoppers.players[(2 * i + 1) * shoppers.players.size() / (2 * sample_size)];
    for (std::size_t tried = 0; tried < shoppers.markets.size(); ++tried) {
      const std::optional<double> price =
          unit_price(player, shoppers.markets[(i + tried) % shoppers.markets.size()]);
      if (!price) continue;
      sum += *price;
      answers += 1;
      break;
    }
  }
  return answers > 0 ? std::optional(sum / answers) : std::nullopt;
}

}  // namespace

std::vector<Basket> family_baskets(const model::Config& config, const Outlets& outlets) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> members;
  for (std::size_t place = 0; place < config.items.size(); ++place) {
    const model::ItemDef& item = config.items[place];
    std::set<std::string> currencies;
    if (item.base(Side::buy)) currencies.insert(item.currency);
    for (const Outlet& outlet : outlets.at_vendors(place, Side::buy))
      currencies.insert(outlet.currency(item));
    for (const std::string& currency : currencies)
      members[{item.family.empty() ? item.name : item.family, currency}].push_back(item.name);
  }
  std::vector<Basket> baskets;
  baskets.reserve(members.size());
  for (auto& [key, items] : members) baskets.push_back({key.first, key.second, std::move(items)});
  return baskets;
}

void note_asking_prices(Chronicle& chronicle, const model::Engine& engine, const Outlets& outlets,
                        const std::vector<Basket>& baskets, const Shoppers& shoppers, std::size_t step) {
  if (shoppers.players.empty()) return;
  const std::size_t room = std::clamp<std::size_t>(8000 / (engine.items().size() + 1), 1, 16);
  const std::size_t sample_size = std::min(room, shoppers.players.size());
  std::vector<double> prices;
  for (const Basket& basket : baskets) {
    prices.clear();
    for (const std::string& name : basket.items) {
      const model::ItemDef* const item = engine.item(engine.find(model::Kind::item, name));
      const auto place = static_cast<std::size_t>(item - engine.config()->items.data());
      const auto price = average_asking_price(engine, outlets, place, basket.currency, shoppers, sample_size);
      if (price) prices.push_back(*price);
    }
    if (prices.empty()) continue;
    std::sort(prices.begin(), prices.end());
    chronicle.series({Topic::asked, basket.name, basket.currency, shoppers.kind})[step] =
        (prices[(prices.size() - 1) / 2] + prices[prices.size() / 2]) / 2;
  }
}

void add_hours_to_afford(Chronicle& chronicle) {
  Tables hours;
  for (const auto& [key, asked] : entries_about(chronicle.tables, Topic::asked)) {
    const auto earnings = chronicle.tables.find({Topic::earnings, "", key.place, key.part});
    if (earnings == chronicle.tables.end()) continue;
    Series& series = hours[key.about(Topic::hours_to_afford)];
    for (std::size_t i = 0; i < asked.size(); ++i) {
      series.push_back(earnings->second[i] > 0 ? asked[i] / earnings->second[i] : no_value);
    }
  }
  chronicle.tables.merge(hours);
}

}  // namespace ducat::lab::simulate
