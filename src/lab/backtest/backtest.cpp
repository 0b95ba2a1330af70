#include "lab/backtest/backtest.hpp"

#include <utility>

namespace ducat::lab::backtest {
namespace {

class Comparer {
 public:
  Comparer(const Rerun& rerun, const OrderSink& orders)
      : rerun_(rerun), engine_(rerun.engine()), orders_(orders) {
    result.period = rerun.period();
  }

  void before(const store::Event& event) {
    segments_.clear();
    if (!event.total || engine_.config()->segments.empty()) return;
    const auto player = engine_.player(engine_.find(model::Kind::player, event.command.player));
    if (player) segments_ = player->segments;
    std::erase(segments_, "all");
  }

  void after(const store::Event& event, const Outcome& outcome) {
    if (!rerun_.is_in_period(event)) return;
    if (!event.total) {
      if (std::exchange(last_counted_, event.number) == event.number) return;  // a pin comes in parts
      if (outcome.left_out) ++result.admin_left_out;
      if (outcome.code != Code::ok) ++result.other_left_out;
      return;
    }
    const std::string error = error_of(event, outcome);
    if (orders_) orders_(event, outcome.total, error);
    if (!error.empty()) {
      ++result.refused[error];
      return;
    }
    if (is_order(event.command.type)) count_order(event, outcome);
    for (std::size_t i = 0; i < event.lines.size(); ++i) count_line(event, event.lines[i], outcome.lines[i]);
  }

  Comparison result;

 private:
  const model::ItemDef* item_of(const store::EventLine& line) const {
    return engine_.item(engine_.find(model::Kind::item, line.item));
  }

  std::string error_of(const store::Event& event, const Outcome& outcome) const {
    if (outcome.code != Code::ok) return to_string(outcome.code);
    for (const store::EventLine& line : event.lines) {
      if (item_of(line) == nullptr) return to_string(Code::unknown_item);
    }
    return outcome.other_currency ? "other_currency" : "";
  }

  void count_order(const store::Event& event, const Outcome& outcome) {
    const model::Command& order = event.command;
    bool changed = outcome.total != *event.total;
    for (std::size_t i = 0; i < event.lines.size(); ++i) {
      const store::EventLine& line = event.lines[i];
      changed = changed || (line.currency != event.lines[0].currency &&
                            outcome.lines[i] != static_cast<double>(line.total));
    }
    ++result.orders;
    if (changed) ++result.changed;
    if (order.terms.limit &&
        (order.side == Side::buy ? outcome.total > *order.terms.limit : outcome.total < *order.terms.limit))
      ++result.past_limit;
  }

  void count_line(const store::Event& event, const store::EventLine& line, double repriced) {
    const model::ItemDef& item = *item_of(line);
    const bool refund = model::is_reversal(event.command.type);
    const auto add = [&](Tallies& tallies, const std::string& name) {
      Tally& tally = tallies[{name, line.currency}];
      ThenAndNow& coins = line.side == Side::buy ? tally.spent : tally.earned;
      tally.lines += refund ? 0 : 1;
      coins.actual += static_cast<double>(refund ? -line.total : line.total);
      coins.repriced += refund ? -repriced : repriced;
    };
    add(result.totals, "");
    add(result.families, item.family.empty() ? item.name : item.family);
    add(result.items, item.name);
    add(result.players, event.command.player);
    for (const std::string& segment : segments_) add(result.segments, segment);
  }

  const Rerun& rerun_;
  const model::Engine& engine_;
  const OrderSink& orders_;
  std::vector<std::string> segments_;
  EventNumber last_counted_ = 0;
};

}  // namespace

Result<Comparison> compare(store::Reader& reader, const Premise& premise, const KeepGoing& keep_going,
                           const OrderSink& orders) {
  Result<Rerun> rerun = Rerun::open(reader, premise);
  if (!rerun) return rerun.error();
  Comparer comparer(*rerun, orders);
  const Listener listener{
      .before = [&](const store::Event& event) { comparer.before(event); },
      .after = [&](const store::Event& event, const Outcome& outcome) { comparer.after(event, outcome); }};
  if (const Result<void> ran = rerun->run(listener, keep_going); !ran) return ran.error();
  return std::move(comparer.result);
}

}  // namespace ducat::lab::backtest
