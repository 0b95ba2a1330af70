// What the engine hands out to be stored, and takes back to restore itself.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/spec/clock_state.hpp"
#include "model/spec/command.hpp"

namespace ducat::model {

/// The inputs that most trades leave at their defaults.
struct TradeDetails {
  OrderTerms terms;  ///< `paid` says only whether the host named the total, which is shared among the lines
  double quality = 1;
  std::uint32_t id_start = 0;  ///< in Batch::ids
  std::uint32_t id_size = 0;
  std::int64_t contents =
      0;  ///< with an id of format 1: a hash of the order, to tell a retry from a conflict
  VendorId vendor = 0;
  Id listing = 0;
  Id currency = 0;  ///< 0: the item's own
  std::optional<double> base_price;
  std::vector<Amount> costs;  ///< for people; they are not read back
};

/// One line of an accepted order.
struct TradeRow {
  EventNumber event;
  Time at;
  EventNumber previous;  ///< this player's event before this one, or 0: a chain in place of an index
  Money total;
  double mark;  ///< the line's best unit price for the player, after the guard and before quality
  PlayerId player;
  ItemId item;
  MarketId market;
  std::int32_t quantity;
  std::int32_t details;  ///< an index into Batch::details, or -1 for the defaults
  std::uint16_t line;    ///< from 0
  Side side;
};

/// What a row of a stats, import, pin or refund event does.
enum class Action : std::uint8_t { none, set, add, seen, buy, sell };

/// One part of any other accepted event. Its columns follow from its keys in `event_types.hpp`. Besides:
/// - A refund or buy-back has a row for each line, with the order's side as `action`, units as `value` and
/// coins as
///   `amount`. Its `subject` is how many of the order's units have now been refunded in all.
/// - An account's `amount` is the number, among the players', of the record that holds its counters.
/// - A config's `amount` is the economy's secret in the first, and later the settled time.
struct EventRow {
  EventNumber event = 0;
  std::uint32_t part = 0;  ///< from 0
  EventType type = EventType::login;
  Action action = Action::none;
  Time at = 0;
  EventNumber previous = 0;  ///< as in TradeRow, if the row has a player
  PlayerId player = 0;
  MarketId market = 0;
  ItemId item = 0;
  FamilyId family = 0;
  Id subject = 0;
  double value = 0;
  std::int64_t amount = 0;
  std::string order_id;
  std::shared_ptr<const Reason> reason;  ///< on part 0, if one was given
  VendorId vendor = 0;
  Id listing = 0;
  Id currency = 0;            ///< of a refunded line, as in TradeDetails
  std::string currency_name;  ///< of a flow. The store has it as the row's `action`.
};

/// The kind of name that `subject` holds in a row of this type.
std::optional<Kind> subject_kind(EventType type);

/// A name, with the first event that uses it, or a player's new one. A `forget` row means that a player's
/// must be deleted.
struct NameRow {
  Kind kind = Kind::item;
  Id id = 0;
  std::string name;
};

struct Rename {
  Kind kind = Kind::item;
  Id id = 0;
  std::string from;
  std::string to;
};

struct ConfigRow {
  EventNumber event = 0;
  std::shared_ptr<const Config> config;
  Time at = 0;
  std::vector<Rename> renames;
  Time settled = 0;           ///< what had been dormant for too long by then was dropped
  bool keeps_dormant = true;  ///< false in events of format 1, which dropped the state of what they removed
};

/// What one shared quota counter counted in a period that has ended. The same row may come more than once.
struct QuotaPeriodRow {
  Id rule = 0;
  Time starts = 0;
  Time ends = 0;
  MarketId market = 0;  ///< 0 for a global rule
  ItemId item = 0;      ///< both 0 for scope "all"
  FamilyId family = 0;
  double sold = 0;
  double quota = 0;
};

/// What the source 0 is called.
constexpr std::string_view shops_source = "shops";

/// One source's money in one currency and hour so far. It replaces any earlier row for them. Flows are no
/// events: they are restored ahead of the journal, and rules read only hours that have ended.
struct FlowRow {
  std::int64_t hour = 0;  ///< since 1970
  Id source = 0;          ///< 0: the shops
  std::string currency;
  Money faucets = 0;  ///< to players
  Money sinks = 0;
  std::int64_t reports = 0;
};

/// How many hours of flows and supplies an engine keeps before the current one: alerts look a week back.
constexpr std::int64_t hours_kept = 7 * 24 + 1;

/// A flow that named a player.
struct PlayerFlow {
  std::int32_t day = 0;  ///< since 1970
  PlayerId player = 0;
  const char* currency = "";  ///< it lasts as long as Engine::texts
  Money amount = 0;
};

/// A currency's reported wallets, and the index, at the end of an hour.
struct BalanceRow {
  std::int64_t hour = 0;
  std::string currency;
  double supply = 0;         ///< of all known players
  std::int64_t players = 0;  ///< in `wallet_segment`, with more than 0. The next six describe those.
  double mean = 0;
  double p10 = 0;
  double median = 0;
  double p90 = 0;
  double p99 = 0;
  double gini = 0;
  std::optional<double> index;
};

/// A name is held as its number, so that it can be changed or erased.
struct AlertRow {
  Time at = 0;
  std::string kind;
  std::string name_kind;  ///< as `name_of` spells it; empty if the alert is about no name
  Id name_id = 0;
  std::string topic;  ///< the currency, file or node
  std::string words;  ///< the message, after the name
};

/// Whole events, with no gaps, each list in order.
struct Batch {
  std::vector<TradeRow> trades;
  std::vector<TradeDetails> details;
  std::string ids;  ///< of the details, end to end, so that an order allocates nothing
  std::vector<EventRow> events;
  std::vector<NameRow> names;
  std::vector<ConfigRow> configs;
  std::vector<QuotaPeriodRow> quota_periods;
  std::vector<FlowRow> flows;
  std::vector<PlayerFlow> player_flows;
  std::vector<BalanceRow> balances;
  EventNumber last_event = 0;  ///< the engine's, when the batch was taken
  Time clock = 0;
  Time settled = never;                   ///< see Engine::settle
  std::optional<ClockState> clock_state;  ///< a server adds it
  std::vector<AlertRow> alerts;           ///< likewise. They are no part of the queue's `rows`.

  const TradeDetails& details_of(const TradeRow& row) const {
    static const TradeDetails defaults;
    return row.details < 0 ? defaults : details.at(static_cast<std::size_t>(row.details));
  }
  std::string_view id_of(const TradeDetails& of) const {
    return std::string_view(ids).substr(of.id_start, of.id_size);
  }
  void set_id(TradeDetails& of, std::string_view id) {
    of.id_start = static_cast<std::uint32_t>(ids.size());
    of.id_size = static_cast<std::uint32_t>(id.size());
    ids += id;
  }
  std::size_t rows() const {
    return trades.size() + events.size() + names.size() + quota_periods.size() + flows.size() +
           player_flows.size() + balances.size();
  }
  void clear() {
    trades.clear();
    details.clear();
    ids.clear();
    events.clear();
    names.clear();
    configs.clear();
    quota_periods.clear();
    flows.clear();
    player_flows.clear();
    balances.clear();
    alerts.clear();
  }
};

/// A place in the log of orders with ids. The log only grows at its end, so checkpoints share it.
using LogPosition = std::uint64_t;

struct LogSlice {
  LogPosition from = 0;
  LogPosition to = 0;
  std::string bytes;
};

/// A slice of a checkpoint: the state just after `event`, though later events go on while it is written.
/// Restoring reads the parts of a full checkpoint and of each later one, all in order.
struct CheckpointPart {
  EventNumber event = 0;
  Time clock = 0;
  EventNumber config_event =
      0;                    ///< the configuration in force; the same from one full checkpoint to the next
  bool full = false;        ///< otherwise only what changed since the checkpoint before
  std::uint32_t index = 0;  ///< 0 starts a checkpoint, and abandons any that is unfinished
  bool last = false;
  std::string bytes;
  LogPosition log_first = 0;  ///< the checkpoint has the orders from here to `log_end`
  LogPosition log_end = 0;
  LogPosition stored_log_end = 0;  ///< as given to Engine::begin_checkpoint
  LogSlice log;
};

}  // namespace ducat::model
