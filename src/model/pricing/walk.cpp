// Between the units at which a counter meets a bound, a line's logarithm is straight, so its sum has a closed
// form.
#include <algorithm>

#include "model/engine/sight.hpp"

namespace ducat::model {
namespace {

/// The least whole number that is at least `units`, held within 0 to `most`.
double whole_units(double units, double most) {
  units = math::clamp(units, 0, most);
  const auto whole = static_cast<double>(static_cast<std::int64_t>(units));
  return whole < units ? whole + 1 : whole;
}

/// A ramp that rests on one bound until the unit `starts`, moves, and rests on the other from `stops` on.
struct Bend {
  const Ramp* ramp;
  double starts;
  double stops;
};

Bend bend_of(const Ramp& ramp, double quantity) {
  const double to_first = (ramp.step > 0 ? ramp.low : ramp.high) - ramp.start;
  const double to_second = (ramp.step > 0 ? ramp.high : ramp.low) - ramp.start;
  return {&ramp, to_first * ramp.step > 0 ? whole_units(to_first / ramp.step, quantity) : 0,
          whole_units(to_second / ramp.step, quantity)};
}

/// The item's bounds and the guard may cut off either end of the stretch. It sets its last unit's price.
template <class Take>
[[gnu::always_inline]] inline bool walk_stretch(const LineBounds& bounds, LogLine line, double count,
                                                Take& take, double& last) {
  const auto part_at = [&](double unit) { return bounds.part(line.log + unit * line.slope); };
  const auto level = [&](double units, double price) {
    return units <= 0 || take(PricedRun::level(units, price));
  };
  const double first_part = bounds.part(line.log);
  const double last_part = part_at(count - 1);
  const double first = bounds.price(first_part);
  last = bounds.price(last_part);
  if (first == last) return level(count, first);
  if (bounds.frees(first, last)) [[likely]]
    return take(bounds.series(count, line.slope, first_part, last_part));

  const auto reaching = [&](double price) {
    const double log = math::quick_log((price / bounds.modifier - bounds.add) / bounds.base);
    return whole_units((log - line.log) / line.slope, count);
  };
  const bool rising = line.slope > 0;
  const double begin = first == (rising ? bounds.lowest : bounds.highest) ? reaching(first) : 0;
  const double end =
      last == (rising ? bounds.highest : bounds.lowest) ? math::at_least(reaching(last), begin) : count;
  if (!level(begin, first)) return false;
  if (end > begin && !take(bounds.series(end - begin, line.slope, begin > 0 ? part_at(begin) : first_part,
                                         end < count ? part_at(end - 1) : last_part)))
    return false;
  return level(count - end, last);
}

template <class Take>
[[gnu::noinline]] Take walk_unit_by_unit(const PriceInputs& inputs, std::int64_t quantity, Take take) {
  const LineBounds bounds = inputs.finish.bounds(0);
  for (std::int64_t whole = 0; whole < quantity; ++whole) {
    const auto unit = static_cast<double>(whole);
    Effect effect = inputs.steady;
    for (const Ramp& ramp : std::span(inputs.ramps.data(), inputs.ramp_count)) {
      effect.log += math::clamp(ramp.start + unit * ramp.step, ramp.low, ramp.high);
    }
    for (const PriceInputs::WalkedCounter& gauge : std::span(inputs.gauges.data(), inputs.gauge_count)) {
      effect += gauge.rule->effect_at(gauge.rule->clamp_level(gauge.level + unit * gauge.step));
    }
    if (!take(PricedRun::level(1, bounds.price(inputs.finish.after_rules(effect))))) break;
  }
  return take;
}

/// Calls `take(leg)` in order until it returns false, and gives `take` back.
template <class Take>
[[gnu::always_inline]] inline Take each_run(const PriceInputs& inputs, std::int64_t whole_quantity,
                                            Take take) {
  if (inputs.gauge_count > 0) return walk_unit_by_unit(inputs, whole_quantity, take);
  const auto quantity = static_cast<double>(whole_quantity);
  const LineBounds bounds = inputs.finish.bounds(inputs.steady.add);
  LogLine line{inputs.steady.log};
  std::array<Bend, limits::counters_per_item> bends;
  Bend* bends_end = bends.data();
  double least_step = 0;
  double most_step = 0;
  for (const Ramp& ramp : std::span(inputs.ramps.data(), inputs.ramp_count)) {
    if (!line.add(ramp, quantity - 1)) *bends_end++ = bend_of(ramp, quantity);
    least_step = math::at_most(least_step, ramp.step);
    most_step = math::at_least(most_step, ramp.step);
  }
  // Where all ramps go one way, a price that has come this far stays.
  const double final_price = least_step == 0 ? bounds.highest : most_step == 0 ? bounds.lowest : -1;
  for (double unit = 0; unit < quantity;) {
    double next = quantity;
    LogLine piece{line.log + unit * line.slope, line.slope};
    for (Bend* bend = bends.data(); bend != bends_end;) {
      const Ramp& ramp = *bend->ramp;
      const double log = math::clamp(ramp.start + unit * ramp.step, ramp.low, ramp.high);
      piece.log += log;
      if (unit >= bend->stops) {
        line.log += log;
        *bend = *--bends_end;
        continue;
      }
      if (unit >= bend->starts) piece.slope += ramp.step;
      next = math::at_most(next, unit >= bend->starts ? bend->stops : bend->starts);
      ++bend;
    }
    double last = 0;
    if (!walk_stretch(bounds, piece, next - unit, take, last)) break;
    unit = next;
    if (last == final_price && unit < quantity) {
      take(PricedRun::level(quantity - unit, last));
      break;
    }
  }
  return take;
}

struct Summing {
  double sum = 0;

  bool operator()(const PricedRun& priced) {
    sum += priced.sum;
    return true;
  }
};

struct Surveying {
  std::vector<Run>* runs;
  double sum = 0;
  double lowest = infinity;
  double highest = 0;

  bool operator()(const PricedRun& priced) {
    sum += priced.sum;
    lowest = math::at_most(lowest, math::at_most(priced.first, priced.last));
    highest = math::at_least(highest, math::at_least(priced.first, priced.last));
    if (runs != nullptr) list_run(*runs, priced.run);
    return true;
  }
};

/// The last whole number from 0 before `holds` begins to, which it does by `end`.
template <class Holds>
double last_before(double end, const Holds& holds) {
  double last = 0;
  while (end - last > 1) {
    const double middle = std::floor((last + end) / 2);
    (holds(middle) ? end : last) = middle;
  }
  return last;
}

}  // namespace

[[gnu::noinline]] void list_run(std::vector<Run>& runs, Run run) {
  if (!runs.empty() && run.peak == 0 && runs.back().peak == 0 && runs.back().constant == run.constant) {
    runs.back().count += run.count;
  } else {
    runs.push_back(run);
  }
}

[[gnu::flatten, gnu::noinline]] Walk walk(const PriceInputs& inputs, std::int64_t quantity,
                                          std::vector<Run>* runs) {
  const Surveying survey = each_run(inputs, quantity, Surveying{runs});
  return {survey.sum, inputs.subject.side == Side::buy ? survey.lowest : survey.highest};
}

[[gnu::flatten, gnu::noinline]] double walked_sum(const PriceInputs& inputs, std::int64_t quantity) {
  return each_run(inputs, quantity, Summing{}).sum;
}

bool slips(const PriceInputs& inputs, double first_price, double quantity, double sum) {
  const double flat = first_price * quantity;
  const double loss = inputs.subject.side == Side::buy ? sum - flat : flat - sum;
  return loss > flat * (inputs.compiled->config->settings.flat_slippage + 1e-9);
}

[[gnu::noinline]] std::int64_t most_flat(const PriceInputs& inputs, std::int64_t quantity) {
  const double first_price = inputs.first_price();
  double passed = 0;
  double sum = 0;
  each_run(inputs, quantity, [&](const PricedRun& priced) {
    const Run& run = priced.run;
    const auto fails = [&](double units) {
      return slips(inputs, first_price, passed + units, sum + run.sum_of_first(units));
    };
    // Where prices turn the player's way again, the slippage peaks at the last unit that is itself too bad.
    const bool improving = run.peak != 0 && (run.log_ratio < 0) == (inputs.subject.side == Side::buy);
    const double worst = !improving ? run.count : last_before(run.count + 1, [&](double units) {
      return !slips(inputs, first_price, 1, run.sum_of_first(units) - run.sum_of_first(units - 1));
    });
    if (worst == 0 || !fails(worst)) {
      sum += priced.sum;
      passed += run.count;
      return true;
    }
    passed += last_before(worst, fails);
    return false;
  });
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(passed), std::min<std::int64_t>(1, quantity),
                                  quantity);
}

}  // namespace ducat::model
