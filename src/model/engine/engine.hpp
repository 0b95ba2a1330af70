// An economy as a deterministic state machine. It has no I/O, no threads and no clock of its own.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/spec/journal.hpp"
#include "model/spec/order_key.hpp"

namespace ducat::model {

struct State;

struct OrderLine {
  ItemId item = 0;
  std::int64_t quantity = 1;
  double quality = 1;
  double offered_price = -1;  ///< in an offered order: of a unit, before quality
  Id listing = 0;
  std::optional<double> base_price;
  std::optional<Money> limit;
};

struct Order {
  Side side = Side::buy;
  PlayerId player = 0;  ///< 0: a stranger, for quotes
  MarketId market = 0;  ///< 0: the first
  std::span<const OrderLine> lines;
  OrderTerms terms;
  std::string_view id;
  VendorId vendor = 0;
};

/// Who asks for a single unit's price, and where.
struct Asker {
  PlayerId player = 0;
  MarketId market = 0;
  double modifier = 1;
  double quality = 1;
  bool bound = false;
  VendorId vendor = 0;
  Id listing = 0;
  std::optional<double> base_price;
};

/// A flat price that an offer can hold.
struct OfferPrice {
  Price price;      ///< of a bundle
  double unit = 0;  ///< for OrderLine::offered_price
  std::int64_t quantity = 0;
  std::int64_t bundle = 1;
};

struct PlayerCounter {
  std::string rule;
  std::string market;  ///< empty for a global rule
  std::string item;    ///< both empty for scope "all"
  std::string family;
  double value = 0;  ///< demand: the multiplier; others: the count, stock or balance
};

struct PlayerSummary {
  bool online = false;
  std::optional<Time> last_active;
  EventNumber last_event = 0;  ///< the head of the chain of `previous`
  std::string group;
  std::string account;
  std::vector<std::pair<std::string, double>> stats;  ///< by name, `hours_played` among them
  std::vector<std::string> segments;
  std::vector<PlayerCounter> counters;  ///< the account's, for a rule that is per account
};

/// An operator's pin or freeze that is in force.
struct Control {
  EventType type = EventType::freeze;  ///< pin, freeze, or a thaw inside a wider freeze
  Target target;
  Pin pin;
};

/// What the guard's lots have done to one side of an item, since they were last cleared.
struct GuardedItem {
  ItemId item = 0;
  Side side = Side::sell;  ///< of the trades that were held
  std::int64_t lines = 0;
  double coins = 0;  ///< that players lost against the rules' prices
  std::string currency;
};

struct Summary {
  std::int64_t players = 0;
  std::int64_t online = 0;
  std::int64_t player_counters = 0;
  std::int64_t order_ids = 0;
};

/// Totals since this engine was made, restored events aside. They are no part of its state.
struct Activity {
  struct Flow {
    std::string currency;
    double taken = 0;  ///< by shops, from players
    double paid = 0;
  };
  std::vector<Flow> flows;
  std::int64_t orders = 0;
  std::int64_t guarded_lines = 0;  ///< traded lines whose price the guard changed
  std::vector<ItemId> at_bound;    ///< items traded at a bound; it stops growing at 64 until it is cleared
};

/// One source's money in one currency. Its texts last until the engine next changes.
struct SourceFlow {
  std::int64_t hour = 0;  ///< since 1970; 0 in a total
  Id source = 0;          ///< 0: the shops
  std::string_view name;
  std::string_view currency;
  double faucets = 0;
  double sinks = 0;
  bool is_income = true;  ///< false for the wallets of players who come and go
};

/// Memory that readers may still be looking at.
using Retired = std::vector<std::shared_ptr<const void>>;

/// One writer calls anything. Other threads may call those marked "reader" at the same time, if the engine
/// was made with `readers` and its owner frees `take_retired()` only after the readers of that time have
/// left. Everything but `configure` and restoring needs a configuration.
class Engine {
 public:
  struct Mode {
    bool journal = false;  ///< keep rows for `take_batch`
    bool readers = false;
    bool samples = true;  ///< of prices, for the `change` of wares. Copies take none.
  };

  Engine();
  explicit Engine(Mode mode);
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  ~Engine();

  /// Before the first `configure`: makes the paths of `random` rules without a `seed` depend on this.
  void set_secret(std::uint64_t secret);
  /// The first call starts the clock, at the file's `start` or else at `at`. Later ones move it to `at` and
  /// change the economy. Either is an event.
  Result<void> configure(std::shared_ptr<const Config> config, Time at, const Reason& reason = {},
                         bool keeps_dormant = true);
  /// Runs a short step as the writer, or says why it cannot.
  using Turn = std::function<Result<void>(const std::function<Result<void>()>&)>;
  static Result<void> at_once(const std::function<Result<void>()>& step) { return step(); }
  /// A later `configure` by a thread that is the writer only in its turns, so that events go on meanwhile. It
  /// starts again if the clock moves. Returns the event.
  Result<Receipt> configure_in_turns(std::shared_ptr<const Config> config, const Reason& reason,
                                     const Turn& turn);
  /// The unit prices that `configure` would move, for a stranger. Changes nothing.
  Result<std::vector<PriceChange>> preview(std::shared_ptr<const Config> config, const Turn& turn = at_once);
  /// Null before the first `configure`.
  std::shared_ptr<const Config> config() const;
  /// An independent copy, with no journal and no readers. It costs as much as the state is large.
  Engine clone() const;

  Time start() const;
  Time now() const;  ///< reader
  EventNumber last_event() const;
  /// The latest configuration or pin, which may have set prices without regard to the guard.
  EventNumber last_correction() const;
  /// By the player's account, since opening.
  EventNumber last_buy_back(PlayerId player) const;
  /// Moves the clock, never back.
  void advance(Time to);
  /// The same in slices: stops at an earlier instant after about `budget` timers, and then returns false.
  bool advance_some(Time to, std::size_t budget);

  /// 0 if there is none. Items (also by `id`), families, markets, vendors, rules and segments must be in the
  /// config, and for those it is a reader.
  Id find(Kind kind, std::string_view name) const;
  /// For players, accounts, sources, signals, stats, missions and groups, which need no definition.
  Result<Id> intern(Kind kind, std::string_view name);
  /// Empty if there is none.
  std::string_view name(Kind kind, Id id) const;
  /// The ids of the config's items, markets and vendors, in order.
  std::span<const ItemId> items() const;
  std::span<const MarketId> markets() const;
  std::span<const VendorId> vendors() const;
  /// Keeps what wares point to.
  std::shared_ptr<const void> texts() const;
  /// Null if the item is not in the config.
  const ItemDef* item(ItemId id) const;

  /// Moves the clock to the command's `at`, and carries it out. A quote's receipt has no event, and an
  /// event that changes nothing has the number 0.
  Result<Receipt> run(const Command& command);
  /// What `run` would refuse in a command whatever came before it, other than an order's own refusals.
  Result<void> check(const Command& command) const;

  /// A reader if the order has one line.
  Result<Quote> quote(const Order& order) const;
  Result<Bill> bill(const Order& order) const;
  /// Reader. Of a line that is not flat. A refusal has no message, for which there is `quote`.
  Price price(Side side, ItemId item, const Asker& asker, std::int64_t quantity = 1) const noexcept;
  /// Reader. `price(side, item, {player})`, but quicker.
  Price default_price(Side side, ItemId item, PlayerId player) const noexcept;
  /// Reader. The same at a vendor.
  Price vendor_price(Side side, ItemId item, PlayerId player, VendorId vendor) const noexcept;
  /// Reader. Of one unit or bundle. It starts to fetch the item that is `coming` next, which may be any
  /// number.
  void price_both(ItemId item, const Asker& asker, Price& buy, Price& sell, ItemId coming = 0) const noexcept;
  /// Reader. Fills in as many of the vendor's wares as fit, with ids for handles, and returns how many it
  /// has.
  std::size_t wares(const Asker& asker, std::span<Ware> list) const noexcept;
  /// One unit's price before quality and rounding, or none if an order for it would be refused.
  std::optional<double> exact_price(Side side, ItemId item, const Asker& asker) const;
  Result<Explanation> explain(Side side, ItemId item, const Asker& asker) const;
  OfferPrice offer_price(Side side, ItemId item, const Asker& asker) const;
  Result<Receipt> trade(const Order& order);
  Result<Receipt> refund(std::string_view id, std::optional<std::int64_t> units, const Reason& reason = {});
  Result<Receipt> buy_back(std::string_view id, std::optional<std::int64_t> units,
                           std::optional<Money> wallet = {}, const Reason& reason = {});
  /// Says up to when the clock is known to be right. Nothing is forgotten or pruned for a later time, so a
  /// retry is still answered after a wrong step. It never goes back. Without it, the clock is trusted.
  void settle(Time time);
  /// Whether an order with this id is still remembered.
  bool knows_order(std::string_view id) const;
  /// That order's first result, or `unknown_order`.
  Result<Receipt> receipt(std::string_view id) const;
  /// Any event but an order, its reversal or a config, as EventRow lays it out. Fills in number, time and
  /// chain.
  Result<Receipt> record(std::span<EventRow> rows);
  /// Money that comes to a player, or with a negative amount leaves, outside the shops. It is no event,
  /// unless it has an id or its player is new. An empty currency is the economy's.
  Result<Receipt> flow(Id source, Money amount, std::string_view currency = {}, PlayerId player = 0,
                       std::string_view id = {});
  /// Logs out everyone who is online, one event each.
  void log_out_everyone();

  /// None for a player who is not known.
  std::optional<PlayerSummary> player(PlayerId id) const;
  /// The number of players in each segment, `all` first.
  std::vector<std::pair<std::string, std::int64_t>> segment_counts() const;
  std::vector<Control> controls() const;
  /// Most coins first.
  std::vector<GuardedItem> guarded_items() const;
  /// For each currency that has a wallet, as of now.
  std::vector<BalanceRow> balances() const;
  /// The reported wallets at the end of each hour that is kept, and in the current one as of now.
  std::map<std::int64_t, double> supplies(std::string_view currency) const;
  using FlowVisitor = std::function<void(const SourceFlow&)>;
  /// By hour, from that one on as far as they are kept.
  void each_flow(std::int64_t first_hour, const FlowVisitor& visit) const;
  /// Since this engine was made, restored flows aside.
  void each_flow_total(const FlowVisitor& visit) const;
  /// That of `balances`, which needs no wallet.
  std::optional<double> basket_index() const;
  /// The player's account, or 0.
  Id account_of(PlayerId player) const;
  /// None until enough players have traded it with each other.
  std::optional<double> player_price(ItemId item) const;
  std::vector<GovernorStatus> governors() const;
  Summary summary() const;
  Activity& activity();
  /// A hash of all that prices depend on. It does not depend on how the clock was stepped or on restarts.
  /// It is the sum of its slices, each of which has the same things in every engine.
  std::uint64_t digest(std::size_t first_slice = 0, std::size_t end_slice = digest_slices) const;
  static constexpr std::size_t digest_slices = 256;

  /// Swaps the rows kept since the last call into `batch`, whose old contents are dropped.
  void take_batch(Batch& batch);
  std::size_t pending_rows() const;
  /// Adds up to about `budget` rows for quota periods that have ended. Returns whether more are waiting.
  bool report_periods(std::size_t budget);
  Retired take_retired();

  /// Starts a checkpoint of the state as it is now, in place of any unfinished one. It is full if asked, and
  /// whenever the one before cannot serve as its base. It leaves out the order log up to `stored_log_end`.
  void begin_checkpoint(bool full, LogPosition stored_log_end = 0);
  /// Fills `part` with about `budget` more records. False if there is no checkpoint under way: a new config
  /// ends one.
  bool continue_checkpoint(CheckpointPart& part, std::size_t budget);

  // Restoring, into a new engine and in this order: names; a checkpoint, if there is one; later events.
  // Players' names may be left out by one who only reads.

  /// The events up to this one were guarded by marks, which hold any amount, and each in its own market.
  void restore_format_1_until(EventNumber event);
  void restore_name(Kind kind, Id id, std::string_view name);
  /// Both from `hours_kept` before the checkpoint on, in order.
  void restore_flow(const FlowRow& row);
  void restore_supply(std::int64_t in_hour, std::string_view currency, double supply);
  /// Those up to the checkpoint's event. Each name above is then given as it was at first.
  void restore_rename(const Rename& rename);
  /// `earlier` gives the configuration of an event, for dormant rules.
  using ConfigLookup = std::function<std::shared_ptr<const Config>(EventNumber)>;
  Result<void> begin_restore(std::shared_ptr<const Config> config, ConfigLookup earlier);
  Result<void> restore_part(std::string_view bytes);
  /// The order log of the last checkpoint, in order.
  Result<void> restore_log(LogPosition from, LogPosition to, std::string_view bytes);
  /// For one who only reads, before any part: the other orders need not be restored, and are not kept.
  void restore_only(std::vector<OrderKey> orders);
  Result<void> end_restore();
  /// Applies whole events that follow `last_event()`, with their stored totals. Ignores the batch's
  /// names and clock. With `repriced`, adds to it each order that would cost something else today.
  Result<void> restore(const Batch& batch, std::vector<EventNumber>* repriced = nullptr);

 private:
  std::unique_ptr<State> state_;
};

}  // namespace ducat::model
