#include "model/catalog/compiled_config.hpp"

namespace ducat::model {
namespace {

template <class Def>
std::vector<Id> intern_all(NameTable& table, const std::vector<Def>& defs) {
  std::vector<Id> ids;
  ids.reserve(defs.size());
  for (const Def& def : defs) ids.push_back(table.intern(def.name));
  return ids;
}

std::vector<ItemId> basket_of(const Config& config, const std::vector<ItemId>& items) {
  std::vector<ItemId> basket;
  for (const std::size_t place : config.items_in(config.basket)) basket.push_back(items[place]);
  std::ranges::sort(basket);
  return basket;
}

}  // namespace

CompiledConfig::CompiledConfig(std::shared_ptr<const Config> of, Names with_names, Dormant kept,
                               const Surroundings& around)
    : min_modifier(of->settings.min_modifier),
      max_modifier(of->settings.max_modifier),
      min_quality(of->settings.min_quality),
      max_quality(of->settings.max_quality),
      max_total(of->settings.max_total),
      config(std::move(of)),
      names(std::move(with_names)),
      items(intern_all(names[Kind::item], config->items)),
      markets(intern_all(names[Kind::market], config->markets)),
      vendor_ids(intern_all(names[Kind::vendor], config->vendors)),
      basket(basket_of(*config, items)),
      ranges(*config, items, names),
      dormant(std::move(kept)),
      census(around.clock),
      world{*config,        items,        names,         census,       around.society,
            around.retired, around.start, around.secret, around.flows, around.player_prices,
            basket},
      guard(names[Kind::market].last() + 1, around.cycle, around.retired,
            static_cast<std::uint8_t>(Record::lots)),
      around_(around),
      coverage_(*config),
      item_defs_(names[Kind::item].last() + 1),
      market_defs_(names[Kind::market].last() + 1),
      families_(item_defs_.size()) {
  intern_all(names[Kind::segment], config->segments);
  for (const VendorDef& vendor : config->vendors) {
    for (const ListingDef& listing : vendor.listings) {
      if (!listing.terms().name.empty()) names[Kind::listing].intern(listing.terms().name);
    }
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    const ItemDef& def = config->items[i];
    item_defs_[items[i]] = &def;
    if (!def.family.empty()) families_[items[i]] = names[Kind::family].intern(def.family);
    if (!def.id.empty()) host_ids_.emplace(def.id, items[i]);
  }
  has_family_.resize(names[Kind::family].last() + 1);
  for (const FamilyId family : families_) has_family_[family] = true;
  for (std::size_t i = 0; i < markets.size(); ++i) market_defs_[markets[i]] = &config->markets[i];
}

void CompiledConfig::add_census() {
  for (const SegmentDef& def : config->segments) census.add(def, names);
  for (const DormantDef& each : dormant.segments) census.add(dormant.segment(each), names);
  for (const auto& [currency, stat_name] : config->settings.wallets) {
    const StatRef stat = stat_named(names, stat_name);
    wallets.push_back({currency, stat.id, census.track("all", {}, stat),
                       census.track(config->settings.wallet_segment, {}, stat, true)});
  }
}

void CompiledConfig::add_rule(const RuleIdentity& identity) {
  const std::size_t place = rules.entries.size();
  const bool is_dormant = place >= config->rules.size();
  const RuleDef& def =
      is_dormant ? dormant.rule(dormant.rules[place - config->rules.size()]) : config->rules[place];
  rules.add(def, world, identity, around_.tallies);
  if (!is_dormant) by_name_.emplace(def.name, rules.entries.back().rule.get());
}

void CompiledConfig::add_catalog() {
  catalog.emplace(world, coverage_, rules, ranges, around_.texts);
  vendors.emplace(world, vendor_ids, rules, *catalog, around_.texts);
  const std::size_t vendor_end = names[Kind::vendor].last() + 1;
  stocks.emplace(vendor_end, 1, around_.cycle, around_.retired,
                 [](ByteWriter& out, Stocks::Place at, const SharedStock& shared) {
                   const Stock now = shared.get();
                   out.put(Record::stock, at.market, at.id, now.missing, now.since, now.resold,
                           now.resold_until);
                 });
  histories.emplace(std::max(vendor_end, market_defs_.size()), Vendors::history_columns, around_.cycle,
                    around_.retired,
                    [](ByteWriter& out, PriceHistories::Place at, const PriceHistory& history) {
                      out.put(Record::history, at.market, at.column, at.id);
                      history.save(out);
                    });
  counters.emplace(market_defs_.size(), rules.columns.size(), around_.cycle, around_.retired,
                   [this](ByteWriter& out, SharedCounters::Place at, const SharedCell& cell) {
                     out.put(Record::counter, rules.columns[at.column].rule->identity().edition,
                             rules.columns[at.column].scope, at.market, at.id, cell.get());
                   });
  views_.resize(market_defs_.size());
  for (std::size_t i = 0; i < markets.size(); ++i) {
    const MarketId id = markets[i];
    views_[id] = {
        id, {catalog->wares(i, Side::buy), catalog->wares(i, Side::sell)}, counters->row(id), guard.view(id)};
    for (std::size_t side = 0; side < 2; ++side) {
      const Plan* const plan = views_[id].wares[side].usual_plan;
      if (plan == nullptr) continue;
      const auto add = [&](std::vector<SharedCounters::Column>& columns,
                           const std::vector<CounterRef>& refs) {
        for (const CounterRef& ref : refs) {
          if (ref.scope != Scope::item || ref.per_player) continue;
          const SharedCounters::Column column = &counters->row(ref.global ? 0 : id).tables[ref.column];
          if (std::ranges::find(columns, column) == columns.end()) columns.push_back(column);
        }
      };
      add(views_[id].usual_columns[side], plan->plain);
      add(views_[id].traded_columns[side], plan->plain);
      add(views_[id].traded_columns[side], plan->moved);
    }
  }
  first_view_ = views_[markets.front()];
  reads_players = catalog->reads_players();
}

Rule* CompiledConfig::rule(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

Id CompiledConfig::find(Kind kind, std::string_view name) const {
  const Id id = names[kind].find(name);
  switch (kind) {
    case Kind::item: {
      if (item(id) != nullptr) return id;
      const auto found = host_ids_.find(name);
      return found != host_ids_.end() ? found->second : 0;
    }
    case Kind::family: return id < has_family_.size() && has_family_[id] ? id : 0;
    case Kind::market: return market(id) != nullptr ? id : 0;
    case Kind::vendor: return vendors->view(id).market != 0 ? id : 0;
    case Kind::rule: return rule(name) != nullptr ? id : 0;
    case Kind::segment: return find_named(config->segments, name) != nullptr ? id : 0;
    default: return id;
  }
}

bool CompiledConfig::acts_in(std::uint32_t place, MarketId id) const {
  return coverage_.acting_in(static_cast<std::size_t>(market(id) - config->markets.data()))[place];
}

bool CompiledConfig::covers(std::uint32_t place, ItemId id) const {
  return coverage_.covers(place, static_cast<std::size_t>(item(id) - config->items.data()));
}

std::vector<CounterRef> CompiledConfig::counters_of(MarketId market_id, ItemId id) const {
  std::vector<CounterRef> refs;
  const std::uint32_t item_class =
      coverage_.class_of(static_cast<std::size_t>(item(id) - config->items.data()));
  for (const std::uint32_t place :
       coverage_.rules_of(item_class, static_cast<std::size_t>(market(market_id) - config->markets.data()))) {
    if (const RuleSet::Counter* const counter =
            rules.by_edition(rules.entries[place].rule->identity().edition))
      refs.push_back(counter->ref(family_of(id) != 0));
  }
  return refs;
}

std::optional<LotTerms> CompiledConfig::lot_terms(ItemId id) const {
  if (const ItemDef* const def = item(id))
    return LotTerms{ranges.hash(id, *def), ranges.guard_terms(id, *def)};
  const auto found = dormant.items.find(id);
  return found != dormant.items.end() ? std::optional(found->second.terms) : std::nullopt;
}

Cell CompiledConfig::cell_at(SharedCounters::Place at) const {
  const SharedCell* const cell = at.market < market_defs_.size() ? counters->find(at) : nullptr;
  return cell != nullptr ? cell->get() : Cell{};
}

void CompiledConfig::open(Time now) {
  rules.pass(now);
  for (const RuleSet::Entry& each : rules.entries) each.rule->observe(now);
  for (Rule* const each : rules.standings) {
    for (const MarketId id : markets) each->influence_changed(id);
  }
  publish(now);
}

void CompiledConfig::relist() const {
  counters->each([&](SharedCounters::Place at, const SharedCell& cell) {
    CounterRule* const of = rules.columns[at.column].rule;
    if (of->is_tally()) static_cast<SalesTally*>(of)->relist(address_of(at), cell.get());
  });
}

void CompiledConfig::publish(Time now) {
  rules.publish(now);
  catalog->refresh_common_effects();
}

}  // namespace ducat::model
