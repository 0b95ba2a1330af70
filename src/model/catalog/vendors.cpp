#include "model/catalog/vendors.hpp"

#include <algorithm>

namespace ducat::model {
namespace {

std::uint32_t slots_for(const VendorDef& vendor) {
  return vendor.listings.empty() ? 0 : static_cast<std::uint32_t>(vendor.listings.size() * 3 / 2 + 1);
}

/// An item without a price of its own has the economy's ratios.
ListedPrices bounds_of(const ItemDef& item, Side side, const ItemDefaults& defaults) {
  const double base = (side == Side::buy ? item.price : item.sell_price).value_or(0);
  const ListedPrices stated = prices_of(item, side, base);
  if (base == 0) return {0, defaults.min_ratio, defaults.max_ratio, stated.par};
  ListedPrices ratios{base, math::at_most(stated.low / base, 1e300), infinity, stated.par};
  if (stated.high < 1e300) ratios.high = stated.high / base;
  return ratios;
}

bool adds(const Rule* rule) { return rule->def().response.shape == Response::Shape::add; }

}  // namespace

class Vendors::Compiler {
 public:
  Compiler(Vendors& made, const RuleSet& rules, Catalog& catalog, TextPool& texts)
      : made_(made),
        world_(made.world_),
        config_(world_.config),
        catalog_(catalog),
        texts_(texts),
        items_(world_.names[Kind::item].last() + 1) {
    made.bounds_.resize(2 * items_.size());
    for (std::size_t place = 0; place < config_.items.size(); ++place) {
      const ItemDef& def = config_.items[place];
      items_[world_.items[place]] = {&def, world_.names[Kind::family].find(def.family),
                                     catalog.traits_of(place)};
      for (const Side side : {Side::buy, Side::sell})
        made.bounds_[place_of(world_.items[place], side)] = {bounds_of(def, side, config_.item_defaults)};
    }
    for (const MarketDef& market : config_.markets) markets_.emplace(market.name, markets_.size());
    for (std::uint32_t rule = 0; rule < config_.rules.size(); ++rule) {
      for (const std::string& vendor : config_.rules[rule].vendors) rules_naming_[vendor].push_back(rule);
      if (config_.rules[rule].type == RuleType::gate)
        gates_[config_.rules[rule].name] = static_cast<const GateRule*>(rules.entries[rule].rule.get());
    }
  }

  void add(VendorId id, const VendorDef& def, std::span<VendorRow> rows) {
    const auto named = rules_naming_.find(def.name);
    const Catalog::Site& site =
        *sites_
             .insert(
                 {markets_.at(def.market), named != rules_naming_.end() ? named->second : Coverage::Places()})
             .first;
    vendor_gate_ = gates_[def.gate];
    VendorView& view = made_.views_[id];
    view = {rows.data(), static_cast<std::uint32_t>(rows.size()), world_.names[Kind::market].find(def.market),
            def.markup};
    made_.details_[id] = {&def, 0, !site.vendor_rules.empty()};
    if (def.buys || def.sells || def.resells) {
      VendorView::Unlisted& unlisted = made_.unlisted_.emplace_back();
      unlisted.gate = vendor_gate_;
      unlisted.resells = def.resells.value_or(0);
      if (def.resells) unlisted.wares[index_of(Side::buy)] = catalog_.assort({}, Side::buy, site, true);
      if (def.sells) unlisted.wares[index_of(Side::buy)] = catalog_.assort(*def.sells, Side::buy, site);
      if (def.buys) unlisted.wares[index_of(Side::sell)] = catalog_.assort(*def.buys, Side::sell, site);
      view.unlisted = &unlisted;
    }
    VendorRow* last = nullptr;
    for (const ListingDef& listing : def.listings) {
      const std::uint32_t at = place(listing, site, rows);
      if (last == nullptr) made_.details_[id].first_row = at;
      if (last != nullptr) last->next = at & ((1U << 22) - 1);
      last = &rows[at];
    }
    for (VendorRow& row : rows) choose_default(view, row);
  }

  void choose_samples(VendorId id) {
    made_.each_row(id, [&](const VendorRow& row) {
      if (config_.rules.empty() && made_.class_of(row).response == nullptr) return;
      for (const Side side : {Side::buy, Side::sell}) {
        if (row.bases[index_of(side)] <= 0) continue;
        const PriceHistories::Place at = made_.history_of(id, row, side);
        if (at.column < 2) {
          std::vector<bool>& seen = sampled_[{at.market, at.column}];
          seen.resize(items_.size());
          if (seen[at.id]) continue;
          seen[at.id] = true;
        }
        made_.sampled_.push_back({at, id, made_.class_of(row).name});
      }
    });
  }

 private:
  struct Item {
    const ItemDef* def;
    FamilyId family;
    Catalog::Traits traits;
  };

  std::uint32_t place(const ListingDef& listing, const Catalog::Site& site, std::span<VendorRow> rows) {
    const ItemId item = world_.names[Kind::item].find(listing.item);
    std::uint32_t at = ListingRows::home(item, static_cast<std::uint32_t>(rows.size()));
    std::uint32_t named = 0;
    for (; rows[at].listing.item != 0; at = at + 1 == rows.size() ? 0 : at + 1)
      named += rows[at].listing.item == item && rows[at].number != 0 ? 1 : 0;
    VendorRow& row = rows[at];
    row.listing = {item, items_[item].family, class_for(listing, items_[item], site)};
    if (!listing.terms().name.empty()) row.number = (named + 1) & 0xFFU;
    const Id currency = made_.class_of(row).currency;
    for (const Side side : {Side::buy, Side::sell}) {
      const double base = row.bases[index_of(side)] =
          listing.base(side).value_or(listing.prices[index_of(side)]);
      if (base <= 0 || (side == Side::buy && !listing.terms().cost.empty())) continue;
      if (currency == 0 && made_.bounds_[place_of(item, side)].base > 0) continue;
      double& best = made_.best_bases_[TaggedItem::of(item, currency)][index_of(side)];
      best = best > 0 ? better_for(side, base, best) : base;
    }
    return at;
  }

  /// The one without a name. Failing that, a buy must leave no doubt, and a sale goes to the first that takes
  /// it.
  static void choose_default(const VendorView& vendor, VendorRow& row) {
    if (row.number == 0) row.default_sides = 3;
    const auto first = [&](const auto& is_wanted) { return find_if(vendor, row.listing.item, is_wanted); };
    if (row.number == 0 || first([](const VendorRow& each) { return each.number == 0; }) != nullptr) return;
    const bool is_only = row.bases[0] >= 0 && first([&](const VendorRow& each) {
                                                return &each != &row && each.bases[0] >= 0;
                                              }) == nullptr;
    const bool is_first = first([](const VendorRow& each) { return each.bases[1] >= 0; }) == &row;
    row.default_sides = ((is_only ? 1U : 0U) | (is_first ? 2U : 0U)) & 3U;
  }

  std::uint32_t class_for(const ListingDef& listing, const Item& item, const Catalog::Site& site) {
    const ListingTerms& terms = listing.terms();
    const auto [entry, is_new] =
        classes_.try_emplace({&terms, &site, vendor_gate_, item.traits}, made_.classes_.size());
    if (!is_new) return entry->second;
    ListingClass made{.bundle = terms.bundle,
                      .currency = world_.names[Kind::currency].find(terms.currency),
                      .name = world_.names[Kind::listing].find(terms.name),
                      .costs = costs_of(terms),
                      .has_stock = terms.stock.has_value(),
                      .may_close = terms.from || terms.until || terms.chance < 1 ||
                                   !terms.for_segment.empty() || !terms.gate.empty() ||
                                   vendor_gate_ != nullptr,
                      .segment = world_.census.segment(terms.for_segment),
                      .gates = {vendor_gate_, gates_[terms.gate]},
                      .response = response_of(terms),
                      .stated = &terms};
    Catalog::Traits traits = item.traits;
    if (made.currency != 0) traits.currency = catalog_.number_of_currency(terms.currency);
    made.plans[index_of(Side::sell)] = &catalog_.plan_for(traits, site, Side::sell, *item.def);
    if (!terms.cost.empty()) traits.guard = {};
    made.plans[index_of(Side::buy)] = &catalog_.plan_for(traits, site, Side::buy, *item.def);
    made_.classes_.push_back(made);
    return entry->second;
  }

  std::span<const Cost> costs_of(const ListingTerms& terms) {
    std::vector<Cost> costs;
    for (const auto& [name, amount] : terms.cost)
      costs.push_back(
          {texts_.text(name), amount, items_[world_.names[Kind::item].find(name)].def != nullptr});
    return costs.empty() ? std::span<const Cost>() : texts_.costs(costs);
  }

  const CounterRule* response_of(const ListingTerms& terms) {
    if (terms.response.shape == Response::Shape::none) return nullptr;
    const CounterRule*& known = responses_[&terms];
    if (known != nullptr) return known;
    auto& [def, rule] = made_.responses_.emplace_back(terms.stock_rule(), nullptr);
    rule = make_rule(def, world_, {});
    return known = static_cast<const CounterRule*>(rule.get());
  }

  Vendors& made_;
  const World& world_;
  const Config& config_;
  Catalog& catalog_;
  TextPool& texts_;
  std::vector<Item> items_;  ///< by id
  std::unordered_map<std::string_view, std::size_t> markets_;
  std::unordered_map<std::string_view, Coverage::Places> rules_naming_;
  std::unordered_map<std::string_view, const GateRule*> gates_;
  const GateRule* vendor_gate_ = nullptr;  ///< of the one that is being added
  std::set<Catalog::Site> sites_;
  std::map<std::tuple<const ListingTerms*, const Catalog::Site*, const GateRule*, Catalog::Traits>,
           std::uint32_t>
      classes_;
  std::map<const ListingTerms*, const CounterRule*> responses_;
  std::map<std::pair<MarketId, std::uint32_t>, std::vector<bool>> sampled_;
};

Vendors::Vendors(const World& world, std::span<const VendorId> ids, const RuleSet& rules, Catalog& catalog,
                 TextPool& texts)
    : world_(world), views_(world.names[Kind::vendor].last() + 1), details_(views_.size()) {
  const std::vector<VendorDef>& defs = world.config.vendors;
  if (defs.empty()) return;
  std::size_t slots = 0;
  for (const VendorDef& def : defs) slots += slots_for(def);
  rows_.resize(slots);
  Compiler compiler(*this, rules, catalog, texts);
  std::span<VendorRow> rest = rows_;
  for (std::size_t i = 0; i < defs.size(); ++i) {
    compiler.add(ids[i], defs[i], rest.first(slots_for(defs[i])));
    rest = rest.subspan(slots_for(defs[i]));
    compiler.choose_samples(ids[i]);
  }
  std::ranges::sort(sampled_, {}, &Sampled::history);
}

bool Vendors::is_open(VendorId id, const VendorRow& row, const PlayerRecord& player, Time now) const {
  const ListingClass& listed = class_of(row);
  const ListingTerms& terms = listed.terms();
  const Settings& settings = world_.config.settings;
  if (std::ranges::any_of(listed.gates,
                          [](const GateRule* gate) { return gate != nullptr && !gate->is_open(); }))
    return false;
  if (listed.segment != nullptr && !listed.segment->admits(player, now)) return false;
  if (!is_scheduled(terms.from, terms.until, terms.every, settings.zone, now)) return false;
  if (terms.chance == 1) return true;
  const Period every = terms.every.value_or(day);
  const Periods periods = terms.from ? Periods{*terms.from, every, &settings.zone}
                                     : Periods::aligned(settings.period_anchor, every, settings.zone);
  const Names& names = world_.names;
  const std::uint64_t draw =
      Hash::of(world_.secret, names[Kind::vendor].first_name(id),
               names[Kind::item].first_name(row.listing.item), terms.name, periods.index(now));
  return static_cast<double>(draw >> 11) * 0x1p-53 < terms.chance;
}

double Vendors::shared_base(const VendorRow& row, Side side) const {
  const Id currency = class_of(row).currency;
  if (const double own = bounds_[place_of(row.listing.item, side)].base; currency == 0 && own > 0) return own;
  const auto best = best_bases_.find(TaggedItem::of(row.listing.item, currency));
  return best != best_bases_.end() && best->second[index_of(side)] > 0 ? best->second[index_of(side)]
                                                                       : row.bases[index_of(side)];
}

Located Vendors::locate_unlisted(const VendorView& vendor, Side side, ItemId item, bool has_row) {
  const bool is_first_hand = side == Side::buy && vendor.resells() == 0;
  if (is_first_hand && lists(vendor, item)) return {};
  // A line that names no listing must not slip past the named ones.
  const auto objects = [side](const VendorRow& row) {
    return row.number != 0 &&
           (side == Side::buy ? row.bases[0] >= 0 : row.bases[1] < 0 && row.bases[1] != ListingDef::unstated);
  };
  if (!has_row && find_if(vendor, item, objects) != nullptr) return {};
  Located found = Located::in(vendor.unlisted->wares[index_of(side)], item);
  if (side == Side::sell) return found;
  for (double* const price : {&found.prices.base, &found.prices.low, &found.prices.high})
    *price = math::at_most(*price * vendor.markup, 1e300);
  if (!is_first_hand) found.stock_key = item;
  return found;
}

Id Vendors::resale_key(const VendorView& vendor, const VendorRow* row, ItemId item) const {
  if (vendor.resells() == 0) return 0;
  if (row == nullptr || row->bases[index_of(Side::buy)] < 0) row = find(vendor, Side::buy, item, 0);
  if (row != nullptr && row->bases[index_of(Side::buy)] >= 0)
    return class_of(*row).has_stock ? row->stock_key() : 0;
  return item;
}

PriceHistories::Place Vendors::history_of(VendorId id, const VendorRow& row, Side side) const {
  const ListingClass& listed = class_of(row);
  const auto column = static_cast<std::uint32_t>(side);
  const bool is_alone = details_[id].has_own_rules || listed.response != nullptr ||
                        std::ranges::any_of(listed.plans[column]->rules, adds);
  return is_alone ? PriceHistories::Place{id, 2 + column, row.stock_key()}
                  : PriceHistories::Place{views_[id].market, column, row.listing.item};
}

}  // namespace ducat::model
