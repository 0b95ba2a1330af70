// What readers ask of a database and get back, with names filled in.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "model/spec/command.hpp"
#include "model/spec/journal.hpp"

namespace ducat::store {

/// From `since` up to, not including, `until`.
struct Period {
  model::Time since = model::long_ago;
  model::Time until = model::never;
};

struct Facts {
  int schema_version = 0;
  EventNumber first_event = 0;  ///< the oldest that pruning has left; 0 if there is none
  EventNumber last_event = 0;
  std::int64_t events = 0;  ///< stored
  model::Time first_at = 0;
  model::Time clock = 0;
  EventNumber config_event = 0;  ///< the configuration in force
  std::string config_file;
  EventNumber checkpoint_event = 0;  ///< reopening reads the journal from here
  std::int64_t file_bytes = 0;
  std::int64_t wal_bytes = 0;
};

/// A line of an order or a refund, or one price of a pin.
struct EventLine {
  std::string item;
  std::string market;  ///< empty in a pin for all markets
  Side side = Side::buy;
  std::int64_t quantity = 0;
  double quality = 1;
  Money total = 0;
  double price = 0;      ///< an order: the line's mark; a pin: the pinned price
  std::string currency;  ///< of an order's or a refund's line
};

struct Event {
  EventNumber number = 0;
  /// The event as a file would state it, with `at` set. A forgotten player is called "forgotten:ID".
  /// A refund also names its order's player and market.
  /// A pin of several items names none here: see `lines`. A config's `config` holds only its `source`.
  model::Command command;
  std::vector<EventLine> lines;
  std::optional<Money> total;  ///< of orders and their reversals, in the first line's currency
  bool offered = false;        ///< an order whose price came from an offer
};

/// Calls `visit(kind, name)` for each name that a rename may change.
template <class Visit>
void each_configured_name(Event& event, const Visit& visit) {
  model::Command& command = event.command;
  visit(model::Kind::item, command.item);
  visit(model::Kind::market, command.market);
  visit(model::Kind::vendor, command.vendor);
  visit(model::Kind::rule, command.rule);
  for (model::NamedLine& line : command.lines) visit(model::Kind::item, line.item);
  for (EventLine& line : event.lines) {
    visit(model::Kind::item, line.item);
    visit(model::Kind::market, line.market);
  }
}

/// An event must meet every condition that is given. A name that was never stored matches nothing.
struct EventFilter {
  std::vector<model::EventType> types;  ///< empty: all
  std::string player;                   ///< either party to a trade between players
  std::string item;  ///< by name, not by `id`. A cart matches if any line does, and comes whole.
  std::string market;
  Period period;
  EventNumber first = 1;  ///< both ends are included
  EventNumber last = std::numeric_limits<EventNumber>::max();
  bool newest_first = false;
  std::optional<std::int64_t> limit;
  std::string vendor;
};

/// Takes one page, outside any snapshot, so it may be slow. Returns whether to go on.
template <class Row>
using PageSink = std::function<bool(const std::vector<Row>&)>;

/// Told how much of some long work is done, in any unit.
using Progress = std::function<void(std::int64_t done, std::int64_t total)>;

/// The unit prices really paid for one item, in one market and on one side.
struct Candle {
  model::Time starts = 0;
  std::string item;
  std::string market;
  Side side = Side::buy;
  double open = 0;  ///< all four are 0 if `trades` is 0, which leaves only refunds
  double high = 0;
  double low = 0;
  double close = 0;
  std::int64_t trades = 0;  ///< lines
  std::int64_t units = 0;
  double gold = 0;  ///< real, since a sum may pass what an integer holds
  std::int64_t refunded_units = 0;
  double refunded_gold = 0;
  std::string currency;  ///< empty: the item's own
};

struct CandleFilter {
  std::string item;    ///< by name; empty: all
  std::string market;  ///< empty: all, each with candles of its own
  std::optional<Side> side;
  Period period;                       ///< takes in each hour that it touches
  model::Span interval = model::hour;  ///< a whole number of hours, counted from 1970
};

struct QuotaPeriod {
  std::string rule;
  model::Time starts = 0;
  model::Time ends = 0;
  std::string market;  ///< empty for a global rule
  std::string item;    ///< both empty for scope "all"
  std::string family;
  double sold = 0;
  double quota = 0;
};

/// One family's gold in one UTC day, net of refunds.
struct Flow {
  model::Time day = 0;
  std::string family;  ///< empty: the items without one
  std::string currency;
  double sunk = 0;      ///< paid by players to shops
  double paid_out = 0;  ///< by shops to players
  /// The gold of the day's trades on both sides, before refunds, and what the same units come to at each
  /// item's first base price. Trades that have none are left out. Rows can be added up.
  double traded = 0;
  double traded_at_base = 0;

  /// 100 is the base price.
  std::optional<double> price_index() const {
    return traded_at_base > 0 ? std::optional(100 * traded / traded_at_base) : std::nullopt;
  }
};

/// One source's money outside the shops, in one currency and hour.
struct SourceFlow {
  model::Time starts = 0;
  std::string source;
  std::string currency;
  double faucets = 0;  ///< to players
  double sinks = 0;
  std::int64_t reports = 0;
  bool is_income = true;  ///< false for the wallets that come and go with players
};

/// The reported wallets at the end of an hour.
struct Balance : model::BalanceRow {
  /// What they have gained since the balance before, less the known flows. None without wallets to compare.
  std::optional<double> gap;
};

struct Ranking {
  Period period;       ///< for items, it takes in each hour that it touches
  std::string market;  ///< empty: all
  std::size_t count = 10;
};

/// One item's trade in all the markets asked for, net of refunds.
struct Volume {
  std::string item;
  std::string currency;
  std::int64_t bought = 0;  ///< units
  std::int64_t sold = 0;
  double sunk = 0;
  double paid_out = 0;
};

/// One player's trade in one currency, net of refunds, over the events that pruning has left.
struct PlayerTotals {
  std::string player;
  std::string currency;
  std::int64_t buys = 0;  ///< orders
  std::int64_t sells = 0;
  double spent = 0;
  double earned = 0;

  double net() const { return earned - spent; }
};

/// One player's money outside the shops, in one currency.
struct PlayerFlows {
  std::string currency;
  double faucets = 0;
  double sinks = 0;
};

struct PlayerHistory {
  std::vector<PlayerTotals> totals;  ///< one a currency
  std::vector<Event> latest;         ///< newest first
  std::vector<PlayerFlows> flows;
};

struct Verification {
  std::int64_t events = 0;  ///< stored
  EventNumber first_event = 0;
  EventNumber last_event = 0;
  std::vector<std::string> problems;  ///< for people; none if the database is sound
  std::vector<EventNumber>
      repriced;  ///< orders that this release would price otherwise; no problem in itself

  bool sound() const { return problems.empty(); }
};

}  // namespace ducat::store
