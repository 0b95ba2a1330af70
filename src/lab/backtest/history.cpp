#include "lab/backtest/history.hpp"

#include "lab/backtest/purses.hpp"
#include "lab/simulate/affordability.hpp"
#include "lab/simulate/observer.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::backtest {
namespace {

/// The finest round step that keeps a chart readable.
simulate::Timeline timeline_over(const model::Config& config, store::Period period) {
  constexpr model::Span most_steps = 200;
  const model::Span needed = (period.until - period.since) / most_steps;
  model::Span unit = (needed / model::day + 1) * model::day;
  for (const model::Span hours : {6, 1}) unit = hours * model::hour > needed ? hours * model::hour : unit;
  const model::Span grid = std::min(unit, model::day);
  return simulate::timeline_for(
      config, model::floor_divide(period.since, grid) * grid,
      model::floor_divide(period.until + model::hour - 1, model::hour) * model::hour, unit);
}

std::string admin_text(const model::Command& command) {
  std::string text = command.type == model::EventType::config ? "new configuration" : name_of(command.type);
  for (const std::string* target : {&command.rule, &command.item, &command.family}) {
    if (!target->empty()) text += ' ' + *target;
  }
  if (command.type == model::EventType::quota) text += model::text(" = ", command.value);
  if (!command.market.empty()) text += " in " + command.market;
  if (!command.reason.who.empty()) text += ", by " + command.reason.who;
  if (!command.reason.why.empty()) text += ": " + command.reason.why;
  return text;
}

class Historian {
 public:
  Historian(simulate::Chronicle& chronicle, const Rerun& rerun, const std::string& wallet_stat)
      : chronicle_(chronicle),
        rerun_(rerun),
        observer_(chronicle, rerun.engine()),
        purses_(chronicle, rerun, wallet_stat) {}

  Listener listener() {
    const simulate::Timeline& timeline = chronicle_.timeline;
    std::multimap<model::Time, std::function<void()>> plan;
    plan.emplace(rerun_.period().since, [this] { purses_.open_books(); });
    for (const model::Time at : observer_.look_times()) plan.emplace(at, [this] { observer_.look(); });
    for (std::size_t step = 0; step < timeline.steps(); ++step) {
      plan.emplace(timeline.start_of(step + 1),
                   [this, step] { purses_.close_books(step, observer_.outlets()); });
    }
    Listener listener{
        .on_pause = [this](std::size_t index) { tasks_[index](); },
        .after = [this](const store::Event& event, const Outcome& outcome) { see(event, outcome); }};
    for (auto& [at, task] : plan) {
      listener.pauses.push_back(at);
      tasks_.push_back(std::move(task));
    }
    return listener;
  }

  void finish() {
    observer_.finish();
    simulate::add_hours_to_afford(chronicle_);
  }

 private:
  void see(const store::Event& event, const Outcome& outcome) {
    const model::Command& command = event.command;
    if (command.type == model::EventType::config && !outcome.left_out) {
      observer_.follow_config();
      purses_.follow_config();
    }
    purses_.see(event, outcome);
    if (outcome.left_out || outcome.code != Code::ok || !rerun_.is_in_period(event)) return;
    if (event.total) see_trade(event, outcome);
    if (command.type == model::EventType::mission) observer_.completed(command.mission, 1);
    if (!is_admin(command.type)) return;
    if (event.number == marked_) {  // a pin comes once for each of its items
      if (!chronicle_.marks.back().text.ends_with(" (and more)"))
        chronicle_.marks.back().text += " (and more)";
      return;
    }
    marked_ = event.number;
    chronicle_.marks.push_back({*command.at, simulate::Mark::Type::admin, admin_text(command)});
  }

  void see_trade(const store::Event& event, const Outcome& outcome) {
    const model::Engine& engine = rerun_.engine();
    const double sign = model::is_reversal(event.command.type) ? -1 : 1;
    for (std::size_t i = 0; i < event.lines.size(); ++i) {
      const store::EventLine& line = event.lines[i];
      const model::ItemId item = engine.find(model::Kind::item, line.item);
      const model::MarketId market = engine.find(model::Kind::market, line.market);
      if (engine.item(item) == nullptr || market == 0) continue;  // a refund of what has since been removed
      observer_.traded(item, market, line.side, line.currency, sign * static_cast<double>(line.quantity),
                       sign * outcome.lines[i]);
    }
    const model::ItemId first = engine.find(model::Kind::item, event.lines.front().item);
    for (const Amount& cost : outcome.costs) {
      if (engine.item(first) != nullptr)
        observer_.paid_cost(first, cost.name, sign * static_cast<double>(cost.amount));
    }
  }

  simulate::Chronicle& chronicle_;
  const Rerun& rerun_;
  simulate::Observer observer_;
  Purses purses_;
  std::vector<std::function<void()>> tasks_;
  EventNumber marked_ = 0;
};

}  // namespace

Result<simulate::Chronicle> chronicle_of(store::Reader& reader, const Premise& premise,
                                         const std::string& wallet_stat, const KeepGoing& keep_going) {
  Result<Rerun> rerun = Rerun::open(reader, premise);
  if (!rerun) return rerun.error();
  simulate::Chronicle chronicle{timeline_over(*rerun->engine().config(), rerun->period())};
  Historian historian(chronicle, *rerun, wallet_stat);
  if (const Result<void> ran = rerun->run(historian.listener(), keep_going); !ran) return ran.error();
  historian.finish();
  return chronicle;
}

}  // namespace ducat::lab::backtest
