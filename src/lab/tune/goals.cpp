#include "lab/tune/goals.hpp"

#include <cmath>

#include "model/base/math.hpp"

namespace ducat::lab::tune {
namespace {

using simulate::Key;
using simulate::Statistic;
using simulate::Topic;

Reading read_items(const Goal& goal, const simulate::Chronicle& run) {
  const auto figure = [&](Statistic statistic, const Key& key) {
    return statistic_of(statistic, run, key, goal.window);
  };
  Reading prices;
  simulate::Spread held;
  double units = 0;
  for (const auto& entry : entries_about(run.tables, Topic::price)) {
    const Key& key = entry.first;
    const bool here = goal.market.empty() || key.place == goal.market;
    if (!here || key.side != goal.side || !goal.items.contains(key.subject)) continue;
    if (goal.measure == Measure::paid) {
      const double paid = average_paid(run, key, goal.window);
      prices = {std::fmin(prices.low, paid), std::fmax(prices.high, paid)};
      continue;
    }
    held.add(figure(Statistic::mean, key.about(Topic::held)));
    units += figure(Statistic::total, key.about(Topic::units));
    const double unit = goal.measure == Measure::price ? 1 : figure(Statistic::last, key.about(Topic::base));
    if (unit == 0) continue;
    prices.low = std::fmin(prices.low, figure(Statistic::lowest, key) / unit);
    prices.high = std::fmax(prices.high, figure(Statistic::highest, key) / unit);
  }
  if (goal.measure == Measure::time_at_bounds) return {held.mean(), held.mean()};
  if (goal.measure != Measure::units_per_day) return prices;
  simulate::Series days;
  for (std::size_t step = 0; step < run.timeline.steps(); ++step) {
    days.push_back(static_cast<double>(run.timeline.length_of(step)) / model::day);
  }
  units /= statistic_of(Statistic::total, days, run.timeline, goal.window);
  return {units, units};
}

double read_players(const Goal& goal, const simulate::Chronicle& run) {
  const auto figure = [&](Statistic statistic, Topic topic, const std::string& subject,
                          const std::string& currency) {
    return statistic_of(statistic, run, {topic, subject, currency, goal.players}, goal.window);
  };
  switch (goal.measure) {
    case Measure::hours_to_afford:
      return figure(Statistic::mean, Topic::hours_to_afford, goal.name, goal.currency);
    case Measure::wallet: return figure(Statistic::last, Topic::wallet, "", goal.currency);
    case Measure::unmet_wants:
      return figure(Statistic::total, Topic::unmet, "", "") /
             std::max(figure(Statistic::total, Topic::wanted, "", ""), 1.0);
    default: return sink_share(run, goal.currency, goal.window);
  }
}

}  // namespace

void focus_on(const std::vector<Goal>& goals, simulate::Setup& setup) {
  setup.watched.emplace();
  setup.baskets.emplace();
  for (const Goal& goal : goals) {
    if (goal.measure == Measure::hours_to_afford) {
      setup.baskets->push_back({goal.name, goal.currency, {goal.items.begin(), goal.items.end()}});
    } else {
      setup.watched->insert(goal.items.begin(), goal.items.end());
    }
  }
}

Reading read_off(const Goal& goal, const simulate::Chronicle& run) {
  if (is_about_items(goal.measure) && goal.measure != Measure::hours_to_afford) return read_items(goal, run);
  const double value = read_players(goal, run);
  return {value, value};
}

double shortfall(const Goal& goal, const Reading& reading) {
  constexpr double unmeasured = 100;
  if (std::isnan(reading.low) || std::isnan(reading.high)) return unmeasured;
  const auto miss = [&](double bound, double beyond) {
    if (std::isinf(bound)) return 0.0;
    const double size = bound != 0 ? std::abs(bound) : 1;
    const double margin = bound != 0 ? std::min(0.03 * size, (goal.max - goal.min) / 4) : 0;
    // Logarithmic far out, so that one runaway price does not drown the other goals.
    return model::math::log(1 + std::max(beyond + margin, 0.0) / size) + (beyond > 0 ? 0.01 : 0);
  };
  return std::min(miss(goal.min, goal.min - reading.low) + miss(goal.max, reading.high - goal.max),
                  unmeasured);
}

}  // namespace ducat::lab::tune
