// The simulated game server's calls to the engine, which it can also write down as events.
#pragma once

#include <functional>

#include "model/engine/engine.hpp"

namespace ducat::lab::simulate {

using EventSink = std::function<void(const model::Command&)>;

/// One line of one player's order.
struct Deal {
  Side side = Side::buy;
  model::Asker asker;
  model::ItemId item = 0;
  std::int64_t units = 1;
};

class Host {
 public:
  Host(model::Engine& engine, EventSink events) : engine_(engine), events_(std::move(events)) {}

  const model::Engine& engine() const { return engine_; }
  bool writes_events() const { return static_cast<bool>(events_); }
  /// The first thing that the engine refused, other than an order.
  const std::optional<Error>& failure() const { return failure_; }

  model::Id name(model::Kind kind, std::string_view name);
  /// An event of one row.
  void tell(model::EventRow row);
  /// Coins that come to a player outside the shops, or leave them if negative.
  void report_flow(std::string_view source, double coins, const std::string& currency,
                   model::PlayerId player);
  /// Adds to the next stats event. A stat of 0 is one that nobody reads, and is left out.
  void stage_stat(model::StatId stat, model::Action action, double value);
  /// Sends the staged stats, if there are any.
  void send_stats(model::PlayerId player);
  /// Makes a player known, with the staged stats. One who is `established` was last seen just now.
  void introduce(model::PlayerId player, bool established);

  // Each is the total, or none if the order is refused.
  std::optional<Money> quote(const Deal& deal, std::optional<Money> limit = {}) const;
  std::optional<Money> trade(const Deal& deal, std::optional<Money> limit = {});

 private:
  void record(std::span<model::EventRow> rows);
  model::Command command_for(model::EventType type, model::PlayerId player, model::MarketId market) const;

  model::Engine& engine_;
  EventSink events_;
  std::vector<model::EventRow> stats_;
  std::optional<Error> failure_;
};

}  // namespace ducat::lab::simulate
