// Live NPC shop prices. Start at Economy::open.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <ducat/operations.hpp>
#include <ducat/options.hpp>
#include <ducat/result.hpp>
#include <ducat/types.hpp>

namespace ducat {

namespace runtime {
class Core;
}

/// The release, such as "0.2.0".
DUCAT_API const char* version() noexcept;

struct OfferLine {
  Item item;
  Price price;                ///< of each unit, or of each bundle
  std::int64_t quantity = 0;  ///< the most that this price holds for
  Listing listing{};
  std::int64_t bundle = 1;
};

/// Flat prices held for one player. It needs no cleaning up.
struct Offer {
  std::uint64_t number = 0;
  Instant expires;
  std::vector<OfferLine> lines;
};

struct StatChange {
  Stat stat;
  double value = 0;
  bool add = false;  ///< add the value instead of setting it
};

/// Money outside the shops.
struct Flow {
  Source source;
  Money amount = 0;             ///< what comes to players; negative for what leaves them
  Player player{};              ///< if there is one
  std::string_view currency{};  ///< empty: the economy's
  std::string_view id{};        ///< makes a retry harmless, but costs a row of the journal
};

/// Name both players where you can: that is what keeps a few of them from moving the price.
struct PlayerTrade {
  Item item;
  std::int64_t quantity = 1;
  Money total = 0;
  Player buyer{};
  Player seller{};
  std::string_view id{};
};

/// The prices that a host last saw, for Economy::changes. One thread uses it at a time.
struct PriceWatch {
  std::vector<ItemPrices> seen;
  Player player;
  Market market;
  double modifier = 1;
  Vendor vendor{};
};

/// A host's record of one buy, for Economy::purchase. A repeated packet must find the same one.
struct Purchase {
  enum class Stage : std::uint8_t { unsent, unsettled, delivered };

  std::string id;
  Item item;
  std::int64_t quantity = 1;
  Money shown_total = 0;  ///< the most to pay
  Terms terms{};          ///< but for the id and the limit
  Stage stage = Stage::unsent;
  std::int64_t to_refund = 0;

  /// Then save it with the character, and repeat the call later.
  bool is_open() const noexcept { return stage == Stage::unsettled || to_refund > 0; }
};

/// What the host is to do now. Nothing, if it has been told before.
struct Delivery {
  std::int64_t units = 0;     ///< to hand over
  std::vector<Amount> costs;  ///< to take; a negative one is to be given back
  EventNumber event = 0;
};

/// Hears what became of an order. The rules for the callbacks in Options hold for it.
using OnReceipt = std::function<void(Result<Receipt>)>;

/// One economy. Any thread may call anything. Copies share the economy, which closes with the last of them.
///
/// Calls are stamped with the economy's clock, which ticks move. A call that records an event returns before
/// it is on disk: see `flush` and `wait_durable`. A refused call changes nothing.
class DUCAT_API Economy {
 public:
  /// Everyone who was online when the database was last used is logged out, at its stored time.
  static Result<Economy> open(Options options);
  /// Stores all that was accepted and stops ducat's threads. Calls in flight finish; later ones get `closed`.
  Result<void> close();

  // Names. These take the writer's lock, so resolve once and keep the handle. 42 and "42" are the same.

  /// By name, or by the item's `id`.
  Result<Item> item(std::string_view name) const;
  Result<Item> item(std::uint64_t id) const;
  Result<Market> market(std::string_view name) const;
  Result<Vendor> vendor(std::string_view name) const;
  Result<Vendor> vendor(std::uint64_t id) const;
  Result<Listing> listing(std::string_view name) const;
  /// Any name is valid. The player becomes known with their first accepted event.
  Result<Player> player(std::string_view name) const;
  Result<Player> player(std::uint64_t id) const;
  Result<Source> source(std::string_view name) const;
  Result<Stat> stat(std::string_view name) const;
  Result<Mission> mission(std::string_view name) const;
  Result<Group> group(std::string_view name) const;
  /// The items of a family, or all, in the file's order.
  Result<std::vector<Item>> items(std::string_view family = {}) const;
  Result<std::vector<Market>> markets() const;
  Result<std::vector<Vendor>> vendors() const;
  Result<std::string> name(Vendor vendor) const;
  Result<std::string> name(Listing listing) const;
  Result<std::string> name(Item item) const;
  Result<std::string> name(Market market) const;

  // Prices. A quote equals the trade that follows it, unless something else happens in between.

  /// Takes no lock, allocates nothing and waits for neither the disk nor a tick. Calls that take no lock
  /// price for a forgotten player as for a stranger.
  Result<Quote> quote(Side side, Player player, Item item, std::int64_t quantity = 1) const;
  Result<Quote> quote(Side side, Player player, Item item, std::int64_t quantity, const Terms& terms) const;
  /// Each line sees the ones before it. Takes the writer's lock.
  Result<Quote> quote(Side side, Player player, const std::vector<Line>& cart, const Terms& terms = {}) const;
  /// The same, with each line's total, the totals by currency and the costs.
  Result<Bill> bill(Side side, Player player, const std::vector<Line>& cart, const Terms& terms = {}) const;
  /// A vendor's window: its listings that are open to this player, in the file's order, and then what else
  /// it sells. Takes no lock.
  Result<std::vector<Ware>> wares(Player player, Vendor vendor, const Terms& terms = {}) const;
  /// The same without allocating. Returns how many there are, and fills in as many as fit.
  Result<std::size_t> wares(Player player, Vendor vendor, Ware* list, std::size_t capacity,
                            const Terms& terms = {}) const;
  /// A shop list: one unit of each item on both sides, each item consistent in itself. Takes no lock.
  Result<std::vector<ItemPrices>> prices(Player player, const std::vector<Item>& items,
                                         const Terms& terms = {}) const;
  /// The same without allocating: fills in the prices of `list[0..count)`, whose items the caller has set.
  Result<void> prices(Player player, ItemPrices* list, std::size_t count, const Terms& terms = {}) const;
  Result<Explanation> explain(Side side, Player player, Item item, const Terms& terms = {}) const;
  /// Starts to follow these items, as `player` sees them.
  Result<PriceWatch> watch(Player player, const std::vector<Item>& items, const Terms& terms = {}) const;
  /// The watched items whose price, in whole coins, has changed since the last call. Takes no lock.
  Result<std::vector<ItemPrices>> changes(PriceWatch& watch) const;

  // Trades. Each is priced and applied as one step, whole or not at all. The host moves the money and goods.

  Result<Receipt> buy(Player player, Item item, std::int64_t quantity = 1, const Terms& terms = {});
  Result<Receipt> sell(Player player, Item item, std::int64_t quantity = 1, const Terms& terms = {});
  Result<Receipt> buy(Player player, const std::vector<Line>& cart, const Terms& terms = {});
  Result<Receipt> sell(Player player, const std::vector<Line>& cart, const Terms& terms = {});
  /// Buys out of `wallet`, and refunds the units or bundles that are past `room`. It sets the shown total
  /// aside while the outcome is unknown, and is safe to repeat. It is refused as `cannot_afford` if the
  /// wallet has less than that.
  Result<Delivery> purchase(Player player, Purchase& purchase, Money& wallet, std::int64_t room);
  /// Holds flat prices for `offer_lifetime`. It replaces this player's last offer on that side, at that
  /// market or vendor. Of the terms, it takes `market`, `vendor`, `listing`, `modifier` and `bound`, and
  /// refuses the others.
  Result<Offer> offer(Side side, Player player, const std::vector<Item>& items, const Terms& terms = {});
  /// The same for all of a vendor's wares on that side.
  Result<Offer> offer_wares(Side side, Player player, Vendor vendor, const Terms& terms = {});
  /// Trades some of what an offer holds; the rest stays on offer. Of the terms, it takes `quality`,
  /// `listing`, `limit`, `wallet` and `id`, and refuses the others. It is refused as `price_changed` only
  /// where the held price would break the resale guard, or could be looped with a price that an operator has
  /// set since.
  Result<Receipt> take(const Offer& offer, const std::vector<Line>& cart, const Terms& terms = {});
  /// Undoes the order with this id, or only its last `units`. For failed deliveries and operators: a refund
  /// that players can trigger makes moving prices free.
  Result<Receipt> refund(std::string_view id, std::optional<std::int64_t> units = {},
                         const Reason& reason = {});
  /// Returns the goods of the sale with this id, or its last `units`, for what they fetched. Players may do
  /// it at will.
  Result<Receipt> buy_back(std::string_view id, std::optional<std::int64_t> units = {},
                           std::optional<Money> wallet = {});
  /// Of a listing that has a `stock`, and up to that.
  Result<void> set_stock(Vendor vendor, Item item, std::int64_t units, Listing listing = {});
  /// The receipt of the accepted order with this id, or `unknown_order`. In a cluster it waits for all that
  /// this node has sent, so it settles an order that has timed out through this node.
  Result<Receipt> receipt(std::string_view id);

  // The same trades without waiting for a cluster. Unless the call itself fails, `done` is called exactly
  // once, on ducat's thread or inside `close`. Orders from one thread are carried out in their order.

  Result<void> buy_async(Player player, const std::vector<Line>& cart, const Terms& terms, OnReceipt done);
  Result<void> sell_async(Player player, const std::vector<Line>& cart, const Terms& terms, OnReceipt done);
  Result<void> take_async(const Offer& offer, const std::vector<Line>& cart, const Terms& terms,
                          OnReceipt done);

  // What players do.

  Result<void> login(Player player);
  Result<void> logout(Player player);
  /// Drops the player, their stats, their counters and their name in the database. The handle goes stale.
  Result<void> forget(Player player);
  /// Ties characters together for `per_account` rules and buy-backs. The account's name is kept for ever.
  Result<void> set_account(Player player, std::string_view account);
  /// The handle, the state and the history stay. A name that another known player has is refused.
  Result<void> rename(Player player, std::string_view name);
  /// Here and below, an `id` makes a retry harmless.
  Result<void> complete(Player player, Mission mission, std::string_view id = {});
  Result<void> set_stat(Player player, Stat stat, double value);
  Result<void> add_stat(Player player, Stat stat, double amount, std::string_view id = {});
  /// Several changes as one event, in order.
  Result<void> change_stats(Player player, const std::vector<StatChange>& changes, std::string_view id = {});
  /// The count of a segment with `reported = true`.
  Result<void> report_population(std::string_view segment, std::int64_t count);
  /// An empty group leaves.
  Result<void> join(Player player, Group group);
  Result<void> add_influence(Group group, double points, Market market = {}, std::string_view id = {});
  /// Checks all, then records one event a player. Importing a player again changes nothing.
  Result<void> import_players(const std::vector<ImportedPlayer>& players);

  // The rest of the game's money.

  /// As cheap as a trade. It is added to its hour's sum, and is on disk after the next `flush`.
  Result<void> report_flow(const Flow& flow);
  Result<void> report_trade(const PlayerTrade& trade);
  /// A named number that rules can follow. An empty market is the world, which holds for markets without
  /// their own.
  Result<void> set_signal(std::string_view name, double value, Market market = {});
  /// What the item goes for between players. None until enough of them have traded it.
  Result<std::optional<double>> player_price(Item item) const;
  Result<std::vector<GovernorStatus>> governors() const;

  // Time and durability.

  /// Moves the clock, which never goes back. For Ticking::manual; it does no disk work.
  Result<void> tick(Instant now);
  /// The same, to the time of Options::clock.
  Result<void> tick();
  Instant now() const noexcept;
  /// Returns when every event accepted so far is on disk, or with `unavailable` if the disk fails or stalls.
  Result<void> flush();
  Result<void> wait_durable(EventNumber event, Duration timeout);
  /// The latest event that is on disk. All before it are too.
  EventNumber durable_event() const noexcept;

  // Operating it. The `ducat` command does the same from outside.

  /// Switches to a changed economy file, or rejects it whole. Quotes go on meanwhile. Rows that the host has
  /// supplied stay, unless the file names a sheet in their place.
  Result<ConfigChange> apply(const std::string& economy_file, const Reason& reason = {});
  Result<ConfigChange> apply(const EconomySource& source, const Reason& reason = {});
  /// What `apply` would do.
  Result<ConfigChange> preview(const EconomySource& source) const;
  Result<ConfigChange> preview(const std::string& economy_file) const;
  Result<void> set_quota(std::string_view rule, double quota, const Reason& reason = {});
  Result<void> pin(const Target& target, const Pin& prices, const Reason& reason = {});
  Result<void> unpin(const Target& target, const Reason& reason = {});
  Result<void> freeze(const Target& target, const Reason& reason = {});
  Result<void> thaw(const Target& target, const Reason& reason = {});
  /// Starts the target's counters afresh: of one rule or all, and of one player or everyone.
  Result<void> reset_counters(const Target& target, std::string_view rule = {}, Player player = {},
                              const Reason& reason = {});
  /// Clears the resale guard's lots.
  Result<void> reset_marks(const Target& target, const Reason& reason = {});
  /// Lets the clock make the leap that it is held back from.
  Result<void> confirm_leap(const Reason& reason = {});
  Result<Status> status() const;
  /// In Prometheus text format.
  Result<std::string> metrics() const;

  /// Moving copies, so that no Economy is ever empty.
  Economy(const Economy& other) noexcept;
  Economy& operator=(const Economy& other) noexcept;
  ~Economy();

 private:
  explicit Economy(std::shared_ptr<runtime::Core> core) noexcept;

  std::shared_ptr<runtime::Core> core_;
};

}  // namespace ducat
