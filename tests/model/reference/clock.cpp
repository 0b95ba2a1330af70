// What time alone does.
#include <algorithm>
#include <cmath>

#include "reference/reference.hpp"

namespace ducat::model::test {

Reference::Reference(std::shared_ptr<const Config> config)
    : config_(std::move(config)), now_(config_->settings.start.value()) {
  for (const RuleDef& def : config_->rules) {
    const Real level = def.type == RuleType::stock ? static_cast<Real>(def.initial) : 0;
    rules_.push_back({.def = &def, .quota = def.quota, .untouched = {.level = level}});
  }
}

Outcome Reference::run(const Command& command) {
  if (command.at) advance(*command.at);
  if (is_trade(command) || command.type == EventType::quote) return trade(command);
  return command.type == EventType::refund ? undo(command) : record(command);
}

std::int64_t Reference::period_at(Time time, Span period) const {
  return std::llround(std::floor(static_cast<Real>(time - config_->settings.period_anchor) / period));
}

/// The next instant at which a period ends or someone may enter or leave a segment.
Time Reference::next_change() const {
  Time next = never;
  const auto consider = [&](Time time) { next = time > now_ ? std::min(next, time) : next; };
  for (const RuleDef& def : config_->rules) {
    for (const auto& period : {def.period, def.growth}) {
      if (period)
        consider(config_->settings.period_anchor + (period_at(now_, period->length) + 1) * period->length);
    }
  }
  for (const auto& [name, who] : people_) {
    for (const SegmentDef& segment : config_->segments) {
      if (segment.active_within) consider(who.last_active + *segment.active_within);
      for (const auto* conditions : {&segment.below, &segment.at_least}) {
        const auto hours = conditions->find("hours_played");
        if (hours == conditions->end() || !who.online) continue;
        consider(now_ + std::llround(std::ceil(hours->second * hour)) - who.played_ms);
      }
    }
  }
  return next;
}

/// Crosses a stretch in which no segment changes and no period ends.
void Reference::pass_time(Time to) {
  const auto elapsed = static_cast<Real>(to - now_);
  const auto age = [&](const Rule& rule, Counter& counter) {
    const RuleDef& def = *rule.def;
    if (def.type == RuleType::demand && def.half_life) counter.level *= std::exp2(-elapsed / *def.half_life);
    if (def.type == RuleType::quota && def.mode == QuotaMode::smooth) {
      counter.level = held_level(def, counter.level - quota_owed(rule) * elapsed / def.period->length);
    }
  };
  for (auto& [key, counter] : counters_) age(rules_[std::get<0>(key)], counter);
  for (Rule& rule : rules_) {
    age(rule, rule.untouched);
    if (rule.def->half_life) rule.completions *= std::exp2(-elapsed / *rule.def->half_life);
  }
  for (auto& [name, who] : people_) who.played_ms += who.online ? to - now_ : 0;
  now_ = to;
}

void Reference::end_periods() {
  const auto ends = [&](std::optional<Period> period) {
    return period && (now_ - config_->settings.period_anchor) % period->length == 0;
  };
  const auto close = [&](const Rule& rule, Counter& counter) {
    const RuleDef& def = *rule.def;
    if (!ends(def.period)) return;
    if (def.type == RuleType::quota && def.mode == QuotaMode::carry) {
      counter.level = held_level(def, counter.level + counter.units - quota_owed(rule));
    }
    if (def.type == RuleType::stock) {
      counter.level += std::clamp<Real>(def.target - counter.level, -def.restock, def.restock);
    }
    counter.units = 0;
  };
  for (auto& [key, counter] : counters_) close(rules_[std::get<0>(key)], counter);
  for (Rule& rule : rules_) {
    close(rule, rule.untouched);
    if (!ends(rule.def->growth)) continue;
    rule.earlier_measure = rule.latest_measure;
    rule.latest_measure = measure_population(*rule.def);
  }
}

void Reference::advance(Time to) {
  while (now_ < to) {
    pass_time(std::min(to, next_change()));
    end_periods();
  }
}

}  // namespace ducat::model::test
