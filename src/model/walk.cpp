// Between the units at which a counter meets a bound, a line's logarithm is straight, so its sum has a closed
// form.
#include <algorithm>

#include "model/sight.hpp"

namespace ducat::model {
namespace {

/// The least whole number that is at least `units`, held within 0 to `most`.
double whole_units(double units, double most) {
  units = math::clamp(units, 0, most);
  const auto whole = static_cast<double>(static_cast<std::int64_t>(units));
  return whole < units ? whole + 1 : whole;
}

/// Calls `take(run, first price, last price)` in order until it returns false.
template <class Take>
class Walker {
 public:
  Walker(const Sight& sight, const Take& take) : sight_(sight), finish_(sight.finish), take_(take) {}

  void walk(double quantity) const {
    if (sight_.gauge_count > 0) return unit_by_unit(quantity);
    // Each ramp rests on one bound until `starts`, moves, and rests on the other from `stops` on.
    struct Moving {
      double starts;
      double stops;
    };
    std::array<Moving, limits::counters_per_item> moving;
    for (std::size_t i = 0; i < sight_.ramp_count; ++i) {
      const Ramp& ramp = sight_.ramps[i];
      const double units_per_log = ramp.step != 0 ? 1 / ramp.step : 0;
      const double to_low = (ramp.low - ramp.start) * units_per_log;
      const double to_high = (ramp.high - ramp.start) * units_per_log;
      moving[i] = {whole_units(math::at_most(to_low, to_high), quantity),
                   whole_units(math::at_least(to_low, to_high), quantity)};
    }
    for (double unit = 0; unit < quantity;) {
      double next = quantity;
      double slope = 0;
      for (std::size_t i = 0; i < sight_.ramp_count; ++i) {
        if (unit >= moving[i].stops) continue;
        const bool started = unit >= moving[i].starts;
        next = math::at_most(next, started ? moving[i].stops : moving[i].starts);
        slope += started ? sight_.ramps[i].step : 0;
      }
      if (!straight(linear_log(unit), slope, next - unit)) return;
      unit = next;
    }
  }

 private:
  double linear_log(double unit) const {
    double log = sight_.steady.log;
    for (std::size_t i = 0; i < sight_.ramp_count; ++i) {
      const Ramp& ramp = sight_.ramps[i];
      log += math::clamp(ramp.start + unit * ramp.step, ramp.low, ramp.high);
    }
    return log;
  }

  void unit_by_unit(double quantity) const {
    for (std::int64_t whole = 0; whole < static_cast<std::int64_t>(quantity); ++whole) {
      const auto unit = static_cast<double>(whole);
      Effect effect{linear_log(unit), sight_.steady.add};
      for (std::size_t i = 0; i < sight_.gauge_count; ++i) {
        const Sight::Gauge& gauge = sight_.gauges[i];
        effect += gauge.rule->effect_at(gauge.rule->hold(gauge.level + unit * gauge.step));
      }
      if (!level_run(1, finish_(finish_.after_rules(effect)))) return;
    }
  }

  bool level_run(double count, double price) const {
    return count <= 0 || take_(Run{count, price}, price, price);
  }

  /// Units whose logarithm starts at `log` and gains `slope` each. The item's bounds and the guard may cut
  /// off either end.
  bool straight(double log, double slope, double count) const {
    const double add = sight_.steady.add;
    const auto varying = [&](double unit) { return finish_.base * math::exp(log + unit * slope); };
    double first_part = varying(0);
    const double first = finish_(first_part + add);
    if (slope == 0 || count == 1) return level_run(count, first);
    const double stuck_early = finish_(slope > 0 ? -infinity : infinity);
    const double stuck_late = finish_(slope > 0 ? infinity : -infinity);
    if (first == stuck_late) return level_run(count, first);
    double last_part = varying(count - 1);
    const double last = finish_(last_part + add);
    if (first == last) return level_run(count, first);

    const auto reaching = [&](double price) {
      return whole_units((math::log((price / finish_.modifier - add) / finish_.base) - log) / slope, count);
    };
    const double begin = first == stuck_early ? reaching(first) : 0;
    const double end = math::at_least(last == stuck_late ? reaching(last) : count, begin);
    if (!level_run(begin, first)) return false;
    if (end > begin) {
      if (begin > 0) first_part = varying(begin);
      if (end < count) last_part = varying(end - 1);
      const Run run{end - begin, add * finish_.modifier,
                    math::at_least(first_part, last_part) * finish_.modifier, slope};
      if (!take_(run, finish_(first_part + add), finish_(last_part + add))) return false;
    }
    return level_run(count - end, last);
  }

  const Sight& sight_;
  const Finish& finish_;
  const Take& take_;
};

template <class Take>
void each_run(const Sight& sight, std::int64_t quantity, const Take& take) {
  Walker<Take>(sight, take).walk(static_cast<double>(quantity));
}

void list_run(std::vector<Run>& runs, const Run& run) {
  if (!runs.empty() && run.peak == 0 && runs.back().peak == 0 && runs.back().constant == run.constant) {
    runs.back().count += run.count;
  } else {
    runs.push_back(run);
  }
}

}  // namespace

Walk walk(const Sight& sight, std::int64_t quantity, std::vector<Run>* runs) {
  double sum = 0;
  double lowest = infinity;
  double highest = 0;
  each_run(sight, quantity, [&](const Run& run, double first, double last) {
    sum += run.sum();
    lowest = math::at_most(lowest, math::at_most(first, last));
    highest = math::at_least(highest, math::at_least(first, last));
    if (runs != nullptr) list_run(*runs, run);
    return true;
  });
  return {sum, sight.subject.side == Side::buy ? lowest : highest};
}

bool slips(const Sight& sight, double first_price, double quantity, double walked_sum) {
  const double flat = first_price * quantity;
  const double loss = sight.subject.side == Side::buy ? walked_sum - flat : flat - walked_sum;
  return loss > flat * (sight.book->config->settings.flat_slippage + 1e-9);
}

std::int64_t most_flat(const Sight& sight, std::int64_t quantity) {
  const double first_price = sight.first_price();
  double passed = 0;
  double sum = 0;
  each_run(sight, quantity, [&](const Run& run, double /*first*/, double /*last*/) {
    const auto fails = [&](double units) {
      return slips(sight, first_price, passed + units, sum + run.sum_of_first(units));
    };
    if (!fails(run.count)) {
      sum += run.sum();
      passed += run.count;
      return true;
    }
    double good = 0;
    for (double bad = run.count; bad - good > 1;) {
      const double middle = std::floor((good + bad) / 2);
      (fails(middle) ? bad : good) = middle;
    }
    passed += good;
    return false;
  });
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(passed), std::min<std::int64_t>(1, quantity),
                                  quantity);
}

}  // namespace ducat::model
