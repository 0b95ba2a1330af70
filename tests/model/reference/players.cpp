// Players, segments and groups, and the events that change them.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "reference/reference.hpp"

namespace ducat::model::test {

Reference::Real Reference::Person::stat(const std::string& name) const {
  if (name == "hours_played") return static_cast<Real>(played_ms) / hour;
  return stats.contains(name) ? stats.at(name) : 0;
}

const Reference::Person& Reference::person(const std::string& name) const {
  static const Person stranger;
  return people_.contains(name) ? people_.at(name) : stranger;
}

bool Reference::meets(const Person& who, const std::string& segment) const {
  const SegmentDef* def = find_named(config_->segments, segment);
  if (def == nullptr) return true;
  for (const auto& [stat, value] : def->below) {
    if (who.stat(stat) >= value) return false;
  }
  for (const auto& [stat, value] : def->at_least) {
    if (who.stat(stat) < value) return false;
  }
  if (def->online && *def->online != who.online) return false;
  if (def->active_within && !who.online && now_ - who.last_active >= *def->active_within) return false;
  return !def->reported;
}

Reference::Real Reference::head_count(const std::string& segment) const {
  Real count = reported_.contains(segment) ? reported_.at(segment) : 0;
  for (const auto& [name, who] : people_) count += meets(who, segment) ? 1 : 0;
  return count;
}

Reference::Signal Reference::measure_mission(const Rule& rule) const {
  const RuleDef& def = *rule.def;
  if (def.measure == Measure::completions) return rule.completions;
  Real done = 0;
  Real undone = 0;
  for (const auto& [name, who] : people_) {
    if (meets(who, def.among)) ++(who.stat("missions." + def.mission) >= 1 ? done : undone);
  }
  if (def.measure == Measure::difference) return done - undone;
  if (def.measure == Measure::ratio) return done / std::max<Real>(undone, 1);
  return done + undone == 0 ? Signal() : 100 * done / (done + undone);
}

Reference::Signal Reference::measure_population(const RuleDef& def) const {
  Real inside = 0;
  Real sum = 0;
  Real per_sum = 0;
  for (const auto& [name, who] : people_) {
    if (!meets(who, def.among) || !meets(who, def.segment)) continue;
    ++inside;
    sum += who.stat(def.stat);
    per_sum += who.stat(def.per_stat);
  }
  if (reported_.contains(def.segment)) inside = reported_.at(def.segment);
  const Real outside = std::max<Real>(head_count(def.among) - inside, 0);
  if (def.measure == Measure::count) return inside;
  if (def.measure == Measure::ratio) return inside / std::max<Real>(outside, 1);
  if (def.measure == Measure::share) return inside + outside == 0 ? Signal() : inside / (inside + outside);
  if (!def.per_stat.empty()) return per_sum == 0 ? Signal() : sum / per_sum;
  if (inside == 0) return {};
  return def.measure == Measure::sum ? sum : sum / inside;
}

Reference::Real Reference::award(const RuleDef& def, const std::string& group,
                                 const std::string& market) const {
  if (!influence_.contains(market) || !influence_.at(market).contains(group)) return 0;
  const Influence& own = influence_.at(market).at(group);
  if (own.points <= 0) return 0;
  std::size_t ranked = 0;
  std::size_t place = 0;
  for (const auto& [name, other] : influence_.at(market)) {
    const bool wins_tie = (def.ties == Ties::first_in && other.sequence < own.sequence) ||
                          (def.ties == Ties::last_in && other.sequence > own.sequence);
    if (other.points > 0) ++ranked;
    if (other.points > own.points || (other.points == own.points && wins_tie)) ++place;
  }
  if (def.order == AwardOrder::bottom_up && ranked < def.awards.size()) place += def.awards.size() - ranked;
  return place < def.awards.size() ? def.awards[place] : 0;
}

void Reference::add_influence(const std::string& group, const std::string& market, Real points) {
  Influence& held = influence_[market][group];
  held = {held.points + points, ++influence_events_};
}

void Reference::add_completions(const std::string& mission, Real count) {
  for (Rule& rule : rules_) rule.completions += rule.def->mission == mission ? count : 0;
}

void Reference::change_stats(const Command& command) {
  const std::string prefix = "missions.";
  Person& who = people_[command.player];
  for (const NamedStat& stat : command.stats) {
    if (command.type == EventType::import && stat.name.starts_with(prefix)) {
      add_completions(stat.name.substr(prefix.size()), std::max<Real>(stat.value - who.stat(stat.name), 0));
    }
    if (stat.name == "hours_played") {
      who.played_ms = (stat.add ? who.played_ms : 0) + std::llround(stat.value * hour);
    } else {
      who.stats[stat.name] = (stat.add ? who.stat(stat.name) : 0) + stat.value;
    }
  }
  if (command.last_seen) who.last_active = std::max(who.last_active, std::min(*command.last_seen, now_));
}

Outcome Reference::record(const Command& command) {
  const std::string& name = command.player;
  const std::string& market = command.market.empty() ? config_->markets.front().name : command.market;
  if (find_named(config_->markets, market) == nullptr) return {Code::unknown_market};
  switch (command.type) {
    case EventType::mission:
      ++people_[name].stats["missions." + command.mission];
      people_[name].last_active = now_;
      add_completions(command.mission, 1);
      break;
    case EventType::login: people_[name].online = true; break;
    case EventType::logout:
      if (!person(name).online) break;
      people_[name].online = false;
      people_[name].last_active = now_;
      break;
    case EventType::forget:
      people_.erase(name);
      ++times_forgotten_[name];
      break;
    case EventType::stats:
    case EventType::import: change_stats(command); break;
    case EventType::population: reported_[command.segment] = command.value; break;
    case EventType::quota:
      for (Rule& rule : rules_) rule.quota = rule.def->name == command.rule ? command.value : rule.quota;
      break;
    case EventType::join: people_[name].group = command.group; break;
    case EventType::influence: add_influence(command.group, market, command.value); break;
    default: throw std::logic_error("the reference knows no operators' events");
  }
  return {};
}

}  // namespace ducat::model::test
