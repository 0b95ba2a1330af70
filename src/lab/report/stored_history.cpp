// The journal's rows go to the engine as they do in reopening, so no trade is turned into names and back.
#include "lab/report/historian.hpp"
#include "lab/report/history.hpp"
#include "store/read/describe.hpp"

namespace ducat::lab::report {
namespace {

/// Takes rows off the front for as long as they belong.
template <class Row, class Belongs>
void take_rows(std::span<const Row>& rows, std::vector<Row>& taken, const Belongs& belongs) {
  taken.assign(rows.begin(), std::ranges::find_if_not(rows, belongs));
  rows = rows.subspan(taken.size());
}

class Retelling {
 public:
  Retelling(store::Reader& reader, model::Engine engine, store::Period period, const std::string& wallet_stat,
            const simulate::KeepGoing& keep_going)
      : reader_(reader),
        engine_(std::move(engine)),
        period_(period),
        wallet_stat_(wallet_stat),
        keep_going_(keep_going) {}

  Result<simulate::Chronicle> run(const store::Facts& facts) {
    if (engine_.config()) follow_config();
    const Result<void> read = reader_.batches(engine_.last_event(), [&](model::Batch& batch) {
      done_ = std::min(1.0, static_cast<double>(engine_.last_event() + 1 - facts.first_event) /
                                static_cast<double>(facts.events));
      return go_on() && tell_batch(batch);
    });
    if (!read) return read.error();
    pause_up_to(model::never);
    if (!state_) return state_.error();
    if (!historian_) return Error(Code::bad_database, "the journal has no economy file");
    const auto flows = reader_.source_flows(period_);
    if (!flows) return flows.error();
    return historian_->finish(*flows);
  }

 private:
  bool go_on() {
    if (state_ && keep_going_ && !keep_going_(done_)) state_ = simulate::stopped();
    return state_.code() == Code::ok;
  }

  /// Returns the time of the next pause.
  model::Time pause_up_to(model::Time time) {
    for (; historian_ && next_pause_ < historian_->pauses().size(); ++next_pause_) {
      const model::Time pause = historian_->pauses()[next_pause_];
      if (pause > time || !go_on()) return pause;
      engine_.advance(pause);
      historian_->pause(next_pause_);
    }
    return model::never;
  }

  /// In slices: the trades up to a pause or another event, or one other event.
  bool tell_batch(model::Batch& batch) {
    trades_.swap(batch.trades);
    others_.swap(batch.events);
    std::span<const model::TradeRow> trades = trades_;
    std::span<const model::EventRow> others = others_;
    while (state_ && !(trades.empty() && others.empty())) {
      const EventNumber other = others.empty() ? batch.last_event + 1 : others.front().event;
      const bool is_trade = !trades.empty() && trades.front().event < other;
      const model::Time at = is_trade ? trades.front().at : others.front().at;
      if (at >= period_.until) return false;
      const model::Time end = std::min(pause_up_to(at), period_.until);
      if (!state_) break;
      take_rows(trades, batch.trades, [&](const auto& row) { return row.event < other && row.at < end; });
      take_rows(others, batch.events, [&](const auto& row) { return !is_trade && row.event == other; });
      const Bill returned = is_trade ? Bill() : reverse_early(batch.events.front());
      state_ = engine_.restore(batch);
      if (!state_) break;
      is_trade ? tell_trades(batch) : tell_other(batch.events, returned);
    }
    return state_.code() == Code::ok;
  }

  /// The journal lacks the costs that a vendor gives back, and only a receipt has them.
  Bill reverse_early(const model::EventRow& row) {
    if (!model::is_reversal(row.type) || row.vendor == 0) return {};
    engine_.advance(row.at);
    const Result<Receipt> receipt = row.type == model::EventType::refund
                                        ? engine_.refund(row.order_id, row.subject)
                                        : engine_.buy_back(row.order_id, row.subject);
    return receipt ? receipt->bill : Bill();
  }

  void follow_config() {
    for (const model::ItemId item : engine_.items()) {
      if (currencies_.size() <= item) currencies_.resize(item + std::size_t{1});
      currencies_[item] = engine_.item(item)->currency;
    }
    if (historian_) {
      historian_->follow_config();
    } else {
      historian_ = std::make_unique<Historian>(engine_, period_, wallet_stat_);
    }
  }

  void tell_line(const JournalLine& line, model::Id currency) {
    if (currency != 0) {
      historian_->see_line(line, std::string(engine_.name(model::Kind::currency, currency)));
    } else if (line.item < currencies_.size() && !currencies_[line.item].empty()) {
      historian_->see_line(line, currencies_[line.item]);
    }
  }

  void tell_trades(const model::Batch& batch) {
    JournalLine first;
    for (const model::TradeRow& row : batch.trades) {
      const auto total = static_cast<double>(row.total);
      const JournalLine line{row.player, row.item, row.market, row.side, static_cast<double>(row.quantity),
                             total,      total};
      if (row.line == 0) first = line;
      const model::TradeDetails& details = batch.details_of(row);
      tell_line(line, details.currency);
      historian_->see_costs(first, details.costs);
    }
  }

  void tell_other(std::span<const model::EventRow> rows, const Bill& returned) {
    using model::EventType;
    const model::EventRow& first = rows.front();
    const bool is_opening = !historian_;
    if (first.type == EventType::config) follow_config();
    for (const model::EventRow& row : rows) {
      if (model::is_reversal(row.type)) {
        const auto total = -static_cast<double>(row.amount);
        const Side side = row.action == model::Action::sell ? Side::sell : Side::buy;
        const JournalLine line{row.player, row.item, row.market, side, -row.value, total, total};
        tell_line(line, row.currency);
        if (row.part == 0) historian_->see_costs(line, {returned.costs.begin(), returned.costs.end()});
      } else if (row.action == model::Action::set || row.action == model::Action::add) {
        historian_->purses().see_stat(row.player, engine_.name(model::Kind::stat, row.subject), row.value,
                                      row.action == model::Action::add);
      }
    }
    historian_->purses().see_presence(first.player, first.type);
    if (first.type == EventType::mission)
      historian_->see_mission(std::string(engine_.name(model::Kind::mission, first.subject)));
    if (backtest::is_admin(first.type) && !is_opening) tell_change(first.event);
  }

  void tell_change(EventNumber number) {
    const Result<std::optional<store::Event>> found = reader_.event(number);
    if (!found) state_ = found.error();
    if (!found || !found->has_value()) return;
    const store::Event& event = **found;
    const bool is_pin = event.command.type == model::EventType::pin;
    for (const store::Event& part : is_pin ? store::split_pin(event) : std::vector{event})
      historian_->see_change(part);
  }

  store::Reader& reader_;
  model::Engine engine_;
  store::Period period_;
  const std::string& wallet_stat_;
  const simulate::KeepGoing& keep_going_;
  std::unique_ptr<Historian> historian_;  ///< once the engine has an economy
  Result<void> state_;
  double done_ = 0;
  std::size_t next_pause_ = 0;
  std::vector<std::string> currencies_;  ///< by item, also of those that have been removed
  std::vector<model::TradeRow> trades_;
  std::vector<model::EventRow> others_;
};

/// Cut to the journal, as a backtest's is.
Result<store::Period> journal_period(store::Reader& reader, store::Period asked) {
  const Result<backtest::Rerun> rerun = backtest::Rerun::open(reader, {.period = asked});
  if (!rerun) return rerun.error();
  return rerun->period();
}

}  // namespace

Result<simulate::Chronicle> stored_history(store::Reader& reader, store::Period period,
                                           const std::string& wallet_stat,
                                           const simulate::KeepGoing& keep_going) {
  const Result<store::Period> cut = journal_period(reader, period);
  if (!cut) return cut.error();
  const Result<store::Facts> facts = reader.facts();
  if (!facts) return facts.error();
  Result<model::Engine> engine = reader.base_engine();
  if (!engine) return engine.error();
  return Retelling(reader, std::move(*engine), *cut, wallet_stat, keep_going).run(*facts);
}

}  // namespace ducat::lab::report
