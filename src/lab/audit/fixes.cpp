#include "lab/audit/fixes.hpp"

#include <cmath>
#include <set>

#include "model/base/text.hpp"

namespace ducat::lab::audit {
namespace {

using model::text;

/// Each lower price changes how recipes share their cost among their outputs, so it can take a few.
constexpr int most_rounds = 12;

std::string table_name(const char* kind, const std::string& name) {
  const auto is_bare = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
  };
  if (std::all_of(name.begin(), name.end(), is_bare)) return text(kind, '.', name);
  std::string quoted;
  for (const char letter : name) {
    const auto code = static_cast<unsigned char>(letter);
    constexpr std::string_view digits = "0123456789ABCDEF";
    if (code < 0x20 || code == 0x7F || letter == '"' || letter == '\\') {
      quoted += text("\\u00", digits[code / 16], digits[code % 16]);
    } else {
      quoted += letter;
    }
  }
  return text(kind, ".\"", quoted, '"');
}

/// Rounded down to three digits, which a file states exactly as they are checked.
double tidy(double value) {
  if (value < 1e-6) return 0;
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 2);
  return std::stod(text(std::floor(value / unit * (1 + 1e-14)) * unit));
}

std::vector<model::RecipeDef> recipes_and_barters(const Catalog& catalog) {
  std::vector<model::RecipeDef> recipes = catalog.config().recipes;
  for (const Outlet& barter : catalog.barters(std::nullopt)) recipes.push_back(as_recipe(barter));
  return recipes;
}

/// The items, and all that they can be made from.
std::set<std::size_t> with_ingredients(const Catalog& catalog, const std::vector<model::RecipeDef>& recipes,
                                       const Indexes& items) {
  std::set<std::string> goods;
  for (const std::size_t item : items) goods.insert(catalog.item(item).name);
  for (bool grew = true; grew;) {
    grew = false;
    for (const model::RecipeDef& recipe : recipes) {
      if (std::ranges::none_of(recipe.outputs, [&](const auto& good) { return goods.contains(good.first); }))
        continue;
      for (const auto& [name, units] : recipe.inputs) grew = goods.insert(name).second || grew;
    }
  }
  std::set<std::size_t> found;
  for (const std::string& name : goods) {
    if (const std::optional<std::size_t> item = catalog.find_item(name)) found.insert(*item);
  }
  return found;
}

class Fixer {
 public:
  Fixer(const Catalog& catalog, bool closes_hauls)
      : config_(catalog.config()),
        places_(catalog.distinct_markets().begin(), catalog.distinct_markets().end()) {
    if (closes_hauls) places_.emplace_back();
  }

  Fixes run() {
    floor_ingredients();
    for (int round = 0; round <= most_rounds + 1 && !fixes_.proven; ++round) {
      const model::Config before = config_;
      const Catalog catalog(before);
      const Proofs proofs(catalog);
      fixes_.proven = true;
      for (std::size_t item = 0; item < before.items.size(); ++item) {
        const Floors::Sale own{item, before.items[item].currency};
        double floor = model::infinity;
        for (const Where where : places_) {
          if (!proofs.resale_is_safe(item, where)) guard(item, where);
          fixes_.proven = fixes_.proven && proofs.is_safe(item, where);
          if (proofs.crafting_is_safe(item, where)) continue;
          if (pays_too_much_unlisted(catalog, proofs, own, where))
            floor = std::min(floor, proofs.floors(where).of(own));
          lower_listings(catalog, proofs, item, where, round >= most_rounds);
        }
        if (floor < model::infinity)
          lower_sell_price(item, round < most_rounds ? tidy(floor / config_.settings.max_modifier) : 0);
      }
    }
    return std::move(fixes_);
  }

 private:
  /// Nothing could be paid for what is made from goods that can become all but free.
  void floor_ingredients() {
    const Catalog catalog(config_);
    const Proofs proofs(catalog);
    Indexes crafted;
    for (std::size_t item = 0; item < config_.items.size(); ++item) {
      if (std::ranges::any_of(places_, [&](Where where) { return !proofs.crafting_is_safe(item, where); }))
        crafted.push_back(item);
    }
    std::set<std::string> inputs;
    fixes_.recipes = recipes_and_barters(catalog);
    for (const model::RecipeDef& recipe : fixes_.recipes) {
      for (const auto& [name, units] : recipe.inputs) inputs.insert(name);
    }
    for (const std::size_t index : with_ingredients(catalog, fixes_.recipes, crafted)) {
      model::ItemDef& item = config_.items[index];
      const double price = std::min(item.base(Side::buy).value_or(0), item.max_price);
      if (!inputs.contains(item.name) ||
          proofs.spreads(index, std::nullopt, false)[item.currency].least_charged >= price / 100)
        continue;
      fixes_.by_item[index]["min_price"] = text(item.min_price = tidy(price / 2));
      // It would otherwise follow.
      if (item.sell_price) fixes_.by_item[index]["min_sell_price"] = text(item.min_sell_price);
    }
  }

  void guard(std::size_t index, Where where) {
    model::ItemDef& item = config_.items[index];
    if (std::exchange(item.resale_window, model::forever) != model::forever)
      fixes_.by_item[index]["resale_window"] = R"("forever")";
    if (where || !item.allows_hauls()) return;
    item.resale_scope = model::ResaleScope::world;
    fixes_.by_item[index]["resale_scope"] = R"("world")";
  }

  static bool pays_too_much_unlisted(const Catalog& catalog, const Proofs& proofs, const Floors::Sale& sale,
                                     Where where) {
    return std::ranges::any_of(catalog.outlets(sale.first, Side::sell, where), [&](const Outlet& outlet) {
      return outlet.listing == nullptr &&
             !Spread{proofs.floors(where).of(sale), proofs.best_price(outlet, Side::sell)}.closed();
    });
  }

  /// A listing's bounds scale with its price, so that is all that needs to come down.
  void lower_listings(const Catalog& catalog, const Proofs& proofs, std::size_t item, Where where,
                      bool gives_up) {
    for (const Outlet& outlet : catalog.all_outlets().at_vendors(item, Side::sell)) {
      if (outlet.listing == nullptr || outlet.market != where.value_or(outlet.market)) continue;
      const Spread spread{proofs.floors(where).of({item, catalog.currency(outlet)}),
                          proofs.best_price(outlet, Side::sell)};
      if (spread.closed()) continue;
      const auto vendor = static_cast<std::size_t>(outlet.vendor - catalog.config().vendors.data());
      const auto listing = static_cast<std::size_t>(outlet.listing - outlet.vendor->listings.data());
      double& price = config_.vendors[vendor].listings[listing].prices[model::index_of(Side::sell)];
      const double base = outlet.base(catalog.item(item), Side::sell);
      price = std::min(price, gives_up ? 0 : tidy(base * spread.least_charged / spread.most_paid));
      if (price == 0) price = model::ListingDef::not_traded;
      const Stand stand = catalog.stand(outlet, price > 0 ? std::optional(price) : std::nullopt);
      fixes_.sell_prices[item][{stand.vendor, stand.listing}] = stand;
    }
  }

  /// The base price if that is too high, and then the most that rules can make of it.
  void lower_sell_price(std::size_t index, double most) {
    model::ItemDef& item = config_.items[index];
    std::map<std::string, std::string>& keys = fixes_.by_item[index];
    if (most == 0) {
      item.sell_price.reset();
      keys["sell_price"] = "false";
    } else if (item.sell_price > most) {
      item.sell_price = most;
      keys["sell_price"] = text(most);
    } else {
      keys["max_sell_price"] = text(item.max_sell_price = most);
    }
    if (most > 0 && item.min_sell_price > most)
      keys["min_sell_price"] = text(item.min_sell_price = tidy(most / 2));
  }

  model::Config config_;
  std::vector<Where> places_;  ///< where each item must become safe
  Fixes fixes_;
};

void add_changes(const Catalog& catalog, std::size_t item, const std::map<std::string, std::string>& keys,
                 Fix& fix) {
  for (const auto& [key, value] : keys)
    fix.changes.push_back({table_name("items", catalog.item(item).name), key, value});
}

}  // namespace

Fix Fixes::all(const Catalog& catalog) const {
  Fix fix{.proven = proven};
  for (const auto& [item, keys] : by_item) add_changes(catalog, item, keys, fix);
  for (const auto& [item, listings] : sell_prices) {
    for (const auto& [name, stand] : listings) fix.sell_prices.push_back(stand);
  }
  return fix;
}

Fix Fixes::for_items(const Catalog& catalog, const Indexes& items) const {
  Fix fix{.proven = proven};
  for (const std::size_t item : with_ingredients(catalog, recipes, items)) {
    if (by_item.contains(item)) add_changes(catalog, item, by_item.at(item), fix);
    if (!sell_prices.contains(item)) continue;
    for (const auto& [name, stand] : sell_prices.at(item)) fix.sell_prices.push_back(stand);
  }
  return fix;
}

Fixes find_fixes(const Catalog& catalog, bool closes_hauls) { return Fixer(catalog, closes_hauls).run(); }

}  // namespace ducat::lab::audit
