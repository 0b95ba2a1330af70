// A configuration made ready to price. A new one replaces it whole.
#pragma once

#include "model/catalog/dormant.hpp"
#include "model/catalog/vendors.hpp"
#include "model/guard/guard.hpp"
#include "model/state/stock.hpp"

namespace ducat::model {

/// Checkpoints are a header, then these in any order. A later record of a thing replaces an earlier.
enum class Record : std::uint8_t {
  header = 1,
  format_1_block,
  player,
  format_1_order,
  counter,
  lots,
  stock,
  history,
  account,
  links,
  trade_book
};

using SharedCounters = MarketTables<SharedCell>;

/// All that a quote reads of one market.
struct MarketView {
  MarketId market = 0;  ///< 0 for one that is not in the file, which lists nothing
  std::array<Catalog::Wares, 2> wares;
  SharedCounters::Row counters;
  Guard::View guard;
  /// By side, the item counters that most listings read.
  std::array<std::vector<SharedCounters::Column>, 2> usual_columns;
  /// The same, for those that a trade reads or moves.
  std::array<std::vector<SharedCounters::Column>, 2> traded_columns;

  /// Starts to fetch what prices an item. Otherwise its counters would wait for its plan, which names them.
  void prefetch(Side side, ItemId item) const {
    for (const SharedCounters::Column column : usual_columns[index_of(side)]) column->get()->prefetch(item);
    guard.prefetch(side, item);
  }
};

/// It is made in three steps, so that the slow ones need not keep events waiting.
class CompiledConfig {
 public:
  /// What outlasts a compiled config.
  struct Surroundings {
    const Society& society;
    RetireList& retired;
    CheckpointCycle& cycle;
    TextPool& texts;
    const Shared<Time>& clock;
    Time start;
    std::uint64_t secret;
    bool tallies;
    const FlowLedger& flows;
    const PlayerPrices& player_prices;
  };

  /// The first step adds to the tables of `configured_kinds`, and touches nothing else.
  CompiledConfig(std::shared_ptr<const Config> of, Names with_names, Dormant kept,
                 const Surroundings& around);
  /// The second is the writer's: the census, and then each of the config's rules and the dormant ones.
  void add_census();
  void add_rule(const RuleIdentity& identity);
  /// The third touches nothing else. After it, no player is counted yet and no rule has published.
  void add_catalog();

  /// These give null, or 0, for what the file does not have.
  const ItemDef* item(ItemId id) const { return id < item_defs_.size() ? item_defs_[id] : nullptr; }
  const MarketDef* market(MarketId id) const { return id < market_defs_.size() ? market_defs_[id] : nullptr; }
  FamilyId family_of(ItemId id) const { return id < families_.size() ? families_[id] : 0; }
  Rule* rule(std::string_view name) const;
  Id find(Kind kind, std::string_view name) const;
  /// For any number; 0 is the first market.
  const MarketView& view(MarketId id) const {
    return id == 0 ? first_view_ : views_[id < views_.size() ? id : 0];
  }
  MarketId resolve(MarketId id) const { return view(id).market; }
  /// Where an order trades. 0 if there is no such place, or the vendor stands in another market.
  MarketId resolve(MarketId id, VendorId vendor) const {
    if (vendor == 0) return resolve(id);
    const MarketId home = vendors->view(vendor).market;
    return id == 0 || id == home ? home : 0;
  }
  /// Starts to fetch an item's row.
  void prefetch_listing(const MarketView& in, VendorId vendor, Side side, ItemId id) const {
    if (vendor == 0) return in.wares[index_of(side)].listings.prefetch(id);
    vendors->prefetch(vendors->view(vendor), side, id);
  }

  bool allows_modifier(double modifier) const { return modifier >= min_modifier && modifier <= max_modifier; }
  bool allows_quality(double quality) const {
    return quality > 0 && quality >= min_quality && quality <= max_quality;
  }
  /// What one unit adds to the rule's level.
  double step(const CounterRule& of, const Subject& line) const {
    return of.weighs() ? of.weighed_step(line.side, item_defs_[line.item]->worth() * line.scale)
                       : of.step(line.side);
  }
  /// By the places of a rule in `rules`, for an item and a market of the file, listed there or not.
  bool acts_in(std::uint32_t place, MarketId id) const;
  bool covers(std::uint32_t place, ItemId id) const;
  std::vector<CounterRef> counters_of(MarketId market_id, ItemId id) const;
  /// Of an item of the file, or a dormant one.
  std::optional<LotTerms> lot_terms(ItemId id) const;
  /// Calls `visit(place)` for the item's lots in each currency.
  template <class Visit>
  void each_ledger(MarketId market_id, ItemId id, const Visit& visit) const {
    for (Id currency = 0; currency <= names[Kind::currency].last(); ++currency)
      visit(GuardPlace{market_id, TaggedItem::of(id, currency)});
  }
  /// The name of a line's currency, which is empty if that was its own and the item has gone.
  std::string_view currency_name(ItemId id, Id currency) const {
    if (currency != 0 || item(id) == nullptr) return names[Kind::currency].name(currency);
    return item(id)->currency;
  }
  /// Of a vendor of the file, up to date.
  Stock stock(VendorId vendor, Id key, const ListingTerms& terms, Time now) const {
    return stocks->row(vendor).get(0, key).get().at(terms, now);
  }
  /// Calls `visit(tables)` for each of its tables.
  template <class Visit>
  void each_tables(const Visit& visit) {
    visit(*counters);
    visit(guard.tables());
    visit(*stocks);
    visit(*histories);
  }

  static SharedCounters::Place place_of(const RuleSet::Counter& counter, CounterAddress at) {
    return {at.market, counter.column(at.scope), at.index};
  }
  CounterAddress address_of(SharedCounters::Place at) const {
    return {at.id, static_cast<std::uint16_t>(at.market), rules.columns[at.column].scope};
  }
  /// For any place.
  Cell cell_at(SharedCounters::Place at) const;

  /// Brings every rule up to `now`, once its state is loaded and the players are counted.
  void open(Time now);
  /// Lets the tallies find their cells, once those are restored.
  void relist() const;
  void publish(Time now);

 private:
  MarketView first_view_;  ///< ahead of all else, with the next six, since every quote reads it

 public:
  const double min_modifier;
  const double max_modifier;
  const double min_quality;
  const double max_quality;
  const Money max_total;
  bool reads_players = false;

  const std::shared_ptr<const Config> config;
  Names names;
  const std::vector<ItemId> items;  ///< of the config's, in order
  const std::vector<MarketId> markets;
  const std::vector<VendorId> vendor_ids;
  const std::vector<ItemId> basket;  ///< ascending
  const PriceRanges ranges;
  const Dormant dormant;
  Census census;
  const World world;
  RuleSet rules;
  const std::vector<Rule*>& watchers = rules.watchers;
  std::optional<Catalog> catalog;
  std::optional<SharedCounters> counters;
  Guard guard;
  /// The stat that holds each player's money in a currency.
  struct Wallet {
    std::string_view currency;
    StatId stat;
    Census::Tally everyone;
    Census::Tally described;
  };
  std::vector<Wallet> wallets;
  std::optional<Vendors> vendors;
  std::optional<Stocks> stocks;
  std::optional<PriceHistories> histories;

 private:
  const Surroundings around_;
  const Coverage coverage_;
  std::vector<MarketView> views_;
  std::vector<const ItemDef*> item_defs_;
  std::vector<const MarketDef*> market_defs_;
  std::vector<FamilyId> families_;  ///< by item
  std::vector<bool> has_family_;
  std::unordered_map<std::string_view, ItemId> host_ids_;
  std::unordered_map<std::string_view, Rule*> by_name_;
};

}  // namespace ducat::model
