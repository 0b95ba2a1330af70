#include "lab/report/historian.hpp"

#include "lab/simulate/affordability.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::report {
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

}  // namespace

Historian::Historian(const model::Engine& engine, store::Period period, const std::string& wallet_stat)
    : engine_(engine),
      chronicle_{timeline_over(*engine.config(), period)},
      observer_(chronicle_, engine),
      purses_(chronicle_, engine, wallet_stat) {
  std::multimap<model::Time, std::function<void()>> plan;
  plan.emplace(period.since, [this] {
    is_in_period_ = true;
    purses_.open_books();
  });
  for (const model::Time at : observer_.look_times()) plan.emplace(at, [this] { observer_.look(); });
  for (std::size_t step = 0; step < chronicle_.timeline.steps(); ++step) {
    plan.emplace(chronicle_.timeline.start_of(step + 1),
                 [this, step] { purses_.close_books(step, observer_.outlets()); });
  }
  for (auto& [at, task] : plan) {
    pauses_.push_back(at);
    tasks_.push_back(std::move(task));
  }
}

void Historian::follow_config() {
  observer_.follow_config();
  purses_.follow_config();
}

void Historian::see_line(const JournalLine& line, const std::string& currency) {
  const double to_player = line.side == Side::sell ? 1 : -1;
  purses_.see_trade(line.player, currency, line.side, to_player * line.stored,
                    to_player * line.coins.value_or(0));
  // A refund may be of what has since been removed.
  if (is_in_period_ && line.coins && engine_.item(line.item) != nullptr && line.market != 0)
    observer_.traded(line.item, line.market, line.side, currency, line.units, *line.coins);
}

void Historian::see_costs(const JournalLine& line, std::span<const Amount> costs) {
  for (const Amount& cost : costs) {
    if (engine_.find(model::Kind::item, cost.name) != 0) continue;
    const auto coins = static_cast<double>(line.units < 0 ? -cost.amount : cost.amount);
    purses_.see_trade(line.player, cost.name, Side::buy, -coins, -coins);
    if (is_in_period_ && engine_.item(line.item) != nullptr) observer_.paid_cost(line.item, cost.name, coins);
  }
}

void Historian::see_mission(const std::string& mission) {
  if (is_in_period_) observer_.completed(mission, 1);
}

void Historian::see_change(const store::Event& event) {
  if (!is_in_period_) return;
  if (std::exchange(marked_, event.number) != event.number) {
    chronicle_.marks.push_back({engine_.now(), simulate::Mark::Type::admin, admin_text(event.command)});
  } else if (!chronicle_.marks.back().text.ends_with(" (and more)")) {
    chronicle_.marks.back().text += " (and more)";
  }
}

simulate::Chronicle Historian::finish(const std::vector<store::SourceFlow>& flows) {
  purses_.add_flows(flows);
  observer_.finish();
  simulate::add_hours_to_afford(chronicle_);
  return std::move(chronicle_);
}

}  // namespace ducat::lab::report
