// Runs a database's journal through an engine again: as it happened, or under another economy.
#pragma once

#include "lab/simulate/chronicle.hpp"
#include "store/reader.hpp"

namespace ducat::lab::backtest {

using simulate::KeepGoing;

struct Premise {
  /// In force from the journal's start to its end. Null: every order keeps its stored total.
  std::shared_ptr<const model::Config> economy;
  bool keep_admin = false;  ///< with an economy: still apply pins, freezes, resets and new quotas
  store::Period period;     ///< what is looked at. Earlier events still run.
};

/// What became of one event.
struct Outcome {
  bool left_out = false;  ///< an operator's change that the premise drops
  Code code = Code::ok;
  Money total = 0;              ///< in the first line's currency
  std::vector<double> lines;    ///< each in its own currency
  std::vector<Amount> costs;    ///< of listings, in currencies
  bool other_currency = false;  ///< some line is no longer in the one that it was
};

struct Listener {
  /// In order. The clock stops at each, before the events of that instant.
  std::vector<model::Time> pauses;
  std::function<void(std::size_t index)> on_pause;
  /// Before each event of the period.
  std::function<void(const store::Event&)> before;
  /// After each event, from the journal's start.
  std::function<void(const store::Event&, const Outcome&)> after;
};

constexpr bool is_order(model::EventType type) {
  return type == model::EventType::buy || type == model::EventType::sell;
}
constexpr bool is_admin(model::EventType type) {
  return type == model::EventType::quota || model::is_for_operators(type);
}

class Rerun {
 public:
  /// Fails if the period holds none of the journal's time. The reader must outlive it.
  static Result<Rerun> open(store::Reader& reader, Premise premise);

  const model::Engine& engine() const { return engine_; }
  /// The premise's period, cut to the journal.
  const store::Period& period() const { return period_; }
  bool is_in_period(const store::Event& event) const { return *event.command.at >= period_.since; }

  Result<void> run(const Listener& listener, const KeepGoing& keep_going);

 private:
  Rerun(store::Reader& reader, Premise premise, model::Engine engine)
      : reader_(&reader), premise_(std::move(premise)), engine_(std::move(engine)) {}

  Result<void> begin();
  Result<void> take_reported_flows();
  void use_premises_names(store::Event& event) const;
  Outcome apply(const store::Event& event);
  std::vector<double> line_weights(const store::Event& event);
  void share_out(const store::Event& event, const Bill& bill, Outcome& outcome) const;

  store::Reader* reader_;
  Premise premise_;
  std::map<std::pair<model::Kind, std::string>, std::string> renamed_;  ///< by the premise's economy
  model::Engine engine_;
  store::Period period_;
  EventNumber done_ = 0;
  EventNumber last_ = 0;  ///< a running game's later events are left for another time
};

}  // namespace ducat::lab::backtest
