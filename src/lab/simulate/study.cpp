#include "lab/simulate/study.hpp"

#include <cmath>

namespace ducat::lab::simulate {
namespace {

void add_to_band(Band& band, const Series& series, const Timeline& timeline) {
  band.steps.resize(series.size());
  for (std::size_t i = 0; i < series.size(); ++i) band.steps[i].add(series[i]);
  for (std::size_t i = 0; i < band.statistics.size(); ++i) {
    band.statistics[i].add(statistic_of(static_cast<Statistic>(i), series, timeline));
  }
}

}  // namespace

double statistic_of(Statistic statistic, const Series& series, const Timeline& timeline, Window window) {
  const std::size_t last = timeline.step_at(timeline.start + window.until - 1);
  double result = no_value;
  double weights = 0;
  for (std::size_t i = timeline.step_at(timeline.start + window.after); i <= last; ++i) {
    const double value = series[i];
    if (std::isnan(value)) continue;
    const double weight = static_cast<double>(timeline.length_of(i)) / static_cast<double>(timeline.step);
    const double sum = weights > 0 ? result : 0;
    switch (statistic) {
      case Statistic::mean: result = sum + value * weight; break;
      case Statistic::total: result = sum + value; break;
      case Statistic::lowest: result = std::fmin(result, value); break;
      case Statistic::highest: result = std::fmax(result, value); break;
      case Statistic::last: result = value; break;
    }
    weights += weight;
  }
  return statistic == Statistic::mean && weights > 0 ? result / weights : result;
}

double statistic_of(Statistic statistic, const Chronicle& chronicle, const Key& key, Window window) {
  const auto found = chronicle.tables.find(key);
  if (found == chronicle.tables.end()) return starts_at_zero(key.topic) ? 0 : no_value;
  return statistic_of(statistic, found->second, chronicle.timeline, window);
}

double sink_share(const Chronicle& chronicle, const std::string& currency, Window window) {
  const double faucets = statistic_of(Statistic::total, chronicle, {Topic::faucets, "", currency}, window);
  const double sinks = statistic_of(Statistic::total, chronicle, {Topic::sinks, "", currency}, window);
  return faucets > 0 ? sinks / faucets : no_value;
}

double average_paid(const Chronicle& chronicle, const Key& key, Window window) {
  const double units = statistic_of(Statistic::total, chronicle, key.about(Topic::units), window);
  return units > 0 ? statistic_of(Statistic::total, chronicle, key.about(Topic::coins), window) / units
                   : no_value;
}

void Spread::add(double value) {
  if (std::isnan(value)) return;
  sum_ += value;
  count_ += 1;
  low_ = std::min(low_, value);
  high_ = std::max(high_, value);
}

void Study::add(const Chronicle& run) {
  if (runs == 0) {
    timeline = run.timeline;
    items = run.items;
    marks = run.marks;
  }
  const Series zeros(timeline.steps());
  for (auto& [key, band] : bands) {
    if (starts_at_zero(key.topic) && !run.tables.contains(key)) add_to_band(band, zeros, timeline);
  }
  for (const auto& [key, series] : run.tables) {
    const auto [entry, is_new] = bands.try_emplace(key);
    const int runs_without = is_new && starts_at_zero(key.topic) ? runs : 0;
    for (int i = 0; i < runs_without; ++i) add_to_band(entry->second, zeros, timeline);
    add_to_band(entry->second, series, timeline);
    if (key.topic == Topic::faucets)
      bands[key.about(Topic::sink_share)].statistics[0].add(sink_share(run, key.place));
    if (key.topic == Topic::units) bands[key.about(Topic::paid)].statistics[0].add(average_paid(run, key));
  }
  ++runs;
}

Spread Study::figure(const Key& key, Statistic statistic) const {
  if (const auto found = bands.find(key); found != bands.end()) return found->second[statistic];
  Spread missing;
  if (starts_at_zero(key.topic)) missing.add(0);
  return missing;
}

}  // namespace ducat::lab::simulate
