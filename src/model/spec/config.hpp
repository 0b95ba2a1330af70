// An economy file as plain data, with defaults filled in. The format layer checks it; the model trusts it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/calendar.hpp"

namespace ducat::model {

/// The files that a Config came from. The database keeps these, so it can be parsed again anywhere.
struct ConfigSource {
  std::string file_name;
  std::string toml;
  std::string catalog;   ///< the CSV file's bytes, if the economy names one
  std::string path;      ///< absolute and without links, if it has just been read from a file
  int format = 2;        ///< of the database that first stored it, since a stored file must keep its meaning
  std::string listings;  ///< like the catalog
  std::string zone;      ///< the time zone's offsets, as they were when the file was first read

  /// What makes it this economy, wherever it came from.
  std::array<std::string_view, 4> texts() const { return {toml, catalog, listings, zone}; }
};

/// Where something is defined. It takes no part in comparisons: moving a table changes nothing.
struct Origin {
  std::uint32_t line = 0;
  bool in_catalog = false;   ///< or, of a vendor or a listing, in the listings' file
  std::uint16_t stated = 0;  ///< of an item: a bit for each of `derivable_keys` that it states itself

  friend bool operator==(Origin, Origin) { return true; }
};

struct Settings {
  std::optional<Time> start;
  Time period_anchor = 4 * day;  // 1970-01-05, a Monday
  double flat_slippage = 0.1;
  double min_modifier = 0.5;
  double max_modifier = 2;
  double min_quality = 0;  ///< 0 itself is never allowed
  double max_quality = 1000;
  Money max_total = limits::total;
  Span id_lifetime = 2 * day;  ///< how long an order can be retried or refunded; at least a day
  Span offer_lifetime = minute;
  Span max_leap = 30 * day;
  std::optional<Span> retention;  ///< older events are pruned
  double payout_alert = 5;        ///< alert when an hour pays out this many times the usual; inf: never
  double outlier_alert = 20;      ///< the same for what a player takes from shops, against their peers
  double gap_alert = 0.25;        ///< and for a day's unexplained money, as a share of its faucets
  std::string timezone = "UTC";
  TimeZone zone;
  std::map<std::string, std::string> wallets;  ///< by currency, the stat that holds a player's
  std::string wallet_segment = "all";          ///< whose wealth is described

  bool operator==(const Settings&) const = default;
};

/// The keys of an item that otherwise follow from its price or from `[economy]`.
constexpr std::array<std::string_view, 9> derivable_keys{"sell_price",     "min_price",      "max_price",
                                                         "min_sell_price", "max_sell_price", "currency",
                                                         "resale_window",  "resale_scope",   "par_ratio"};

/// Which markets share the guard's lots.
enum class ResaleScope : std::uint8_t { world, market };
/// The `resale_window` that never ends.
constexpr Span forever = never;

struct ItemDef {
  std::string name;
  std::string id;      ///< the host's number as text, or empty
  std::string family;  ///< or empty
  std::vector<std::string> tags;
  std::optional<double> price;
  bool for_sale = true;
  std::optional<double> sell_price;  ///< none: the shop does not buy it
  double min_price = 0;
  double max_price = infinity;
  double min_sell_price = 0;
  double max_sell_price = infinity;
  std::string currency = "gold";
  Span resale_window = forever;
  std::optional<ResaleScope> resale_scope;  ///< the world, unless the file says
  std::optional<double> par_ratio;          ///< has no effect without a price
  std::string renamed_from;
  Origin origin;

  /// The base price, or none if the shop does not trade it on that side.
  std::optional<double> base(Side side) const {
    return side == Side::sell ? sell_price : for_sale ? price : std::nullopt;
  }
  /// Of the lots that trades on that side leave. What shops paid would otherwise hold prices high for years
  /// after a boom.
  Span window(Side side) const { return side == Side::buy ? resale_window : std::min(resale_window, hour); }
  bool allows_hauls() const { return resale_scope == ResaleScope::market; }
  /// What a unit counts as under `per_value`.
  double worth() const { return price.value_or(sell_price.value_or(0)); }
  bool operator==(const ItemDef&) const = default;
};

/// Some of the items. Items are named by their names here, never by their ids.
struct Selector {
  bool everything = true;  ///< false once the file gives any of the three lists, even an empty one
  std::vector<std::string> items;
  std::vector<std::string> families;
  std::vector<std::string> tags;
  std::vector<std::string> except;

  auto operator<=>(const Selector&) const = default;  // NOLINT(modernize-use-nullptr): it sees a 0 in this
};

struct SegmentDef {
  std::string name;
  std::map<std::string, double> below;
  std::map<std::string, double> at_least;
  std::optional<bool> online;
  std::optional<Span> active_within;
  bool reported = false;
  Origin origin;

  bool operator==(const SegmentDef&) const = default;
};

/// Every type of rule: its name, and whether it counts trades. Its file in rules/ says the rest.
// clang-format off
#define DUCAT_RULE_TYPES(TYPE) \
  TYPE(demand, true)           \
  TYPE(quota, true)            \
  TYPE(stock, true)            \
  TYPE(ladder, true)           \
  TYPE(limit, true)            \
  TYPE(fixed, false)           \
  TYPE(time, false)            \
  TYPE(random, false)          \
  TYPE(mission, false)         \
  TYPE(population, false)      \
  TYPE(player, false)          \
  TYPE(standing, false)        \
  TYPE(signal, false)          \
  TYPE(governor, false)        \
  TYPE(gate, false)
// clang-format on

#define DUCAT_ENUMERATOR(name, counter) name,
#define DUCAT_NAME(name, counter) std::string_view(#name),
#define DUCAT_COUNTER(name, counter) counter,
enum class RuleType : std::uint8_t { DUCAT_RULE_TYPES(DUCAT_ENUMERATOR) };
inline constexpr std::array rule_type_names{DUCAT_RULE_TYPES(DUCAT_NAME)};
inline constexpr std::array rule_type_counts_trades{DUCAT_RULE_TYPES(DUCAT_COUNTER)};
#undef DUCAT_ENUMERATOR
#undef DUCAT_NAME
#undef DUCAT_COUNTER

/// The type as the file spells it.
constexpr const char* name_of(RuleType type) {
  return rule_type_names[static_cast<std::size_t>(type)].data();
}

enum class Sides : std::uint8_t { buy, sell, both };
enum class Scope : std::uint8_t { item, family, all };
enum class QuotaMode : std::uint8_t { carry, reset, smooth };
enum class Curve : std::uint8_t { linear, triangular, square, fibonacci, exponential };
enum class Measure : std::uint8_t {
  completions,
  difference,
  ratio,
  percent,
  count,
  share,
  sum,
  mean,
  median,
  percentile,
  flow,
  price,
  index,
  number
};
enum class AwardOrder : std::uint8_t { bottom_up, top_down };
enum class Ties : std::uint8_t { first_in, last_in, friendly };

constexpr bool includes(Sides sides, Side side) {
  return sides == Sides::both || (sides == Sides::buy) == (side == Side::buy);
}

/// How a signal becomes a change of price.
struct Response {
  enum class Shape : std::uint8_t { none, factor, slope, elasticity, add };
  Shape shape = Shape::none;
  double amount = 0;  ///< the value of the key that the shape names
  double pivot = 0;
  double per = 1;

  bool operator==(const Response&) const = default;
};

/// Any rule. Each type reads the fields that its keys name.
struct RuleDef {
  std::string name;
  RuleType type = RuleType::fixed;
  Selector covers;
  std::vector<std::string> markets;  ///< empty: all
  std::vector<std::string> vendors;  ///< empty: all, and the markets themselves
  Sides side = Sides::both;
  double min = 1e-300;
  double max = 1e300;
  std::optional<Time> from;
  std::optional<Time> until;
  std::optional<Period> every;  ///< needs both from and until
  std::string for_segment;      ///< empty: everyone

  Scope scope = Scope::item;  ///< counter rules and random
  bool per_player = false;    ///< true for every ladder, and with `per_account`
  bool per_account = false;
  bool global = false;
  std::optional<double> per_value;
  std::optional<Period> period;   ///< always set for quota, stock, time and random
  std::optional<Span> half_life;  ///< demand, mission
  double factor = 1;              ///< quota, ladder, fixed, time, random
  Response response;              ///< stock and the signal rules

  double per_buy = 1;
  double per_sell = 1;
  double spill = 0;  ///< demand: the share of a trade that reaches another market at no route cost
  double spill_half_cost = infinity;  ///< the route cost that halves that share

  double quota = 0;
  QuotaMode mode = QuotaMode::carry;
  Side counts = Side::buy;
  std::optional<double> per_players;
  bool relative = false;

  std::int64_t target = 0;
  std::int64_t initial = 0;
  std::int64_t restock = 0;
  std::optional<std::int64_t> capacity;

  Curve curve = Curve::linear;
  bool total = false;
  std::int64_t units = 0;
  std::optional<Money> coins;        ///< limit: in place of units
  std::optional<std::int64_t> seed;  ///< none: from the rule's name and the economy's secret

  std::string mission;
  Measure measure = Measure::completions;
  std::string segment = "all";  ///< quota, population
  std::string among = "all";
  std::string stat;
  std::string per_stat;
  std::optional<Period> growth;

  double percentile = 50;
  std::string currency;  ///< flow; empty: the economy's
  std::string source;    ///< flow; empty: all
  std::string item;      ///< price
  std::string signal;    ///< number

  std::optional<double> goal;  ///< governor: its `target`
  std::optional<double> target_growth;
  double max_step = 0.05;
  std::int64_t min_players = 20;
  bool watch = false;
  double opens_at = 0;  ///< gate
  double closes_at = 0;

  std::vector<double> awards;
  AwardOrder order = AwardOrder::bottom_up;
  Ties ties = Ties::first_in;

  std::string renamed_from;
  Origin origin;

  bool is_counter() const { return rule_type_counts_trades[static_cast<std::size_t>(type)]; }
  /// Whether it can go on from the state of a rule that was defined so.
  bool continues(const RuleDef& was) const {
    return type == was.type && scope == was.scope && per_player == was.per_player && global == was.global &&
           per_account == was.per_account && coins.has_value() == was.coins.has_value();
  }
  bool operator==(const RuleDef&) const = default;
};

struct MarketDef {
  std::string name;
  Selector trades;
  double influence_per_coin = 0;  ///< points that a player's group gains for each coin of a buy here
  std::string renamed_from;
  Origin origin;

  bool operator==(const MarketDef&) const = default;
};

/// A place on the map without a shop.
struct PlaceDef {
  std::string name;
  Origin origin;

  bool operator==(const PlaceDef&) const = default;
};

struct RouteDef {
  std::string from;  ///< a market or a place
  std::string to;
  double cost = 0;
  bool one_way = false;
  Origin origin;

  bool operator==(const RouteDef&) const = default;
};

/// How many of each item or symbol.
using Yield = std::map<std::string, std::int64_t>;

/// All that a listing says beside its item and prices. Most say none of it, and many say the same.
struct ListingTerms {
  std::string name;
  std::string currency;  ///< empty: the item's
  std::int64_t bundle = 1;
  Yield cost;

  std::optional<std::int64_t> stock;
  std::int64_t restock = 1;
  std::optional<Span> restock_every;
  Response response;  ///< to the stock, within `min` and `max`
  double min = 1e-300;
  double max = 1e300;

  std::string for_segment;
  std::optional<Time> from;
  std::optional<Time> until;
  std::optional<Period> every;
  double chance = 1;
  std::string gate;

  static const ListingTerms& defaults();
  /// The `stock` rule that responds as the listing does.
  RuleDef stock_rule() const;
  bool operator==(const ListingTerms&) const = default;
};

/// There may be millions, so it is small.
struct ListingDef {
  static constexpr double not_traded = -1;
  /// Not on these terms, though the vendor's `buys` may take it.
  static constexpr double unstated = -2;

  std::string item;
  std::array<double, 2> prices{unstated,
                               unstated};      ///< by side: of a bundle before the markup, and of a unit
  std::shared_ptr<const ListingTerms> stated;  ///< null: the defaults
  Origin origin;

  const ListingTerms& terms() const { return stated ? *stated : ListingTerms::defaults(); }
  /// Of one unit, before the markup.
  std::optional<double> base(Side side) const;
  bool operator==(const ListingDef& other) const {
    return item == other.item && prices == other.prices && terms() == other.terms();
  }
};

/// An optional Selector that takes little room when there is none, since there may be a million vendors.
class RareSelector {
 public:
  RareSelector() = default;
  explicit RareSelector(std::optional<Selector> given)
      : selector_(given ? std::make_shared<const Selector>(std::move(*given)) : nullptr) {}

  explicit operator bool() const { return selector_ != nullptr; }
  /// Selects nothing if there is none.
  const Selector& operator*() const {
    static const Selector nothing{false};
    return selector_ ? *selector_ : nothing;
  }
  bool operator==(const RareSelector& other) const { return !*this == !other && **this == *other; }

 private:
  std::shared_ptr<const Selector> selector_;
};

struct VendorDef {
  std::string name;
  std::string market;
  RareSelector buys;  ///< besides what it lists
  double markup = 1;
  std::optional<Span> resells;
  std::string gate;    ///< the rule that opens it, if any
  RareSelector sells;  ///< of what it does not list; never with `resells`
  std::vector<ListingDef> listings;
  std::string renamed_from;
  Origin origin;

  bool operator==(const VendorDef&) const = default;
};

struct RecipeDef {
  std::string name;
  Yield inputs;
  Yield outputs;
  Money cost = 0;
  Origin origin;

  bool operator==(const RecipeDef&) const = default;
};

struct DieDef {
  std::string name;
  std::vector<Yield> faces;
  std::vector<double> weights;  ///< one a face
  Origin origin;

  bool operator==(const DieDef&) const = default;
};

struct LootDef {
  std::string name;
  Yield roll;  ///< how many of each die
  Yield at_least;
  Yield at_most;
  Origin origin;

  bool operator==(const LootDef&) const = default;
};

/// Finds a selector's items without looking at the others. A copy is empty, as a copied Config may be edited.
class ItemIndex {
 public:
  ItemIndex() = default;
  ItemIndex(const ItemIndex& /*other*/) {}
  ItemIndex& operator=(const ItemIndex& other) {
    if (this != &other) places_.reset();
    return *this;
  }
  ~ItemIndex() = default;

  /// The items must not change afterwards.
  void build(const std::vector<ItemDef>& items);
  /// Ascending places in `items`. An empty index has to look at them all.
  std::vector<std::size_t> select(const std::vector<ItemDef>& items, const Selector& selector) const;

 private:
  struct Places;
  std::shared_ptr<const Places> places_;
};

/// What `[economy]` says of items. They have it worked in already.
struct ItemDefaults {
  ItemDef item;
  double sell_ratio = 0.5;
  double min_ratio = 0;
  double max_ratio = infinity;
};

/// Every list is in the file's order, with the catalog's items first.
struct Config {
  ConfigSource source;
  Settings settings;
  std::vector<ItemDef> items;
  std::vector<SegmentDef> segments;  ///< without the built-in `all`
  std::vector<RuleDef> rules;
  std::vector<MarketDef> markets;  ///< never empty: `main` if the file has none
  std::vector<VendorDef> vendors;  ///< the economy file's first
  std::vector<PlaceDef> places;
  std::vector<RouteDef> routes;
  std::vector<RecipeDef> recipes;
  std::vector<DieDef> dice;
  std::vector<LootDef> loot;
  struct {
    bool items = false;
    bool listings = false;
  } host_supplies;  ///< as rows, in place of a file
  Selector basket;  ///< of the index of prices between players
  ItemDefaults item_defaults;
  ItemIndex item_index;  ///< built by the parser

  /// The places in `items` of those that the selector takes in, ascending.
  std::vector<std::size_t> items_in(const Selector& selector) const {
    return item_index.select(items, selector);
  }
};

/// Whether the selector takes in each of `config.items`.
std::vector<bool> select_items(const Config& config, const Selector& selector);

/// The definition with that name, or null.
template <class Def>
const Def* find_named(const std::vector<Def>& defs, std::string_view name) {
  for (const Def& def : defs) {
    if (def.name == name) return &def;
  }
  return nullptr;
}

}  // namespace ducat::model
