// Writes a chronicle of a journal, as an engine goes through it.
#pragma once

#include "lab/report/purses.hpp"
#include "lab/simulate/observer.hpp"

namespace ducat::lab::report {

/// A line of an order, with the engine's ids. In a refund or a buy-back, its numbers are negative.
struct JournalLine {
  model::PlayerId player = 0;
  model::ItemId item = 0;
  model::MarketId market = 0;
  Side side = Side::buy;
  double units = 0;
  double stored = 0;
  std::optional<double> coins;  ///< none if the engine refused it
};

/// It is told of each event after the engine has had it, from the journal's start.
class Historian {
 public:
  Historian(const model::Engine& engine, store::Period period, const std::string& wallet_stat);

  /// In order. The engine's clock must stop at each, before the events of that instant, for `pause`.
  const std::vector<model::Time>& pauses() const { return pauses_; }
  void pause(std::size_t index) { tasks_[index](); }

  Purses& purses() { return purses_; }
  void follow_config();
  void see_line(const JournalLine& line, const std::string& currency);
  /// `line` is the order's first.
  void see_costs(const JournalLine& line, std::span<const Amount> costs);
  void see_mission(const std::string& mission);
  /// An operator's change. A pin comes once for each of its items.
  void see_change(const store::Event& event);
  simulate::Chronicle finish(const std::vector<store::SourceFlow>& flows);

 private:
  const model::Engine& engine_;
  simulate::Chronicle chronicle_;
  simulate::Observer observer_;
  Purses purses_;
  std::vector<model::Time> pauses_;
  std::vector<std::function<void()>> tasks_;
  bool is_in_period_ = false;
  EventNumber marked_ = 0;
};

}  // namespace ducat::lab::report
