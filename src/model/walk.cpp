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

/// A run with what walking it has already worked out.
struct Leg {
  Run run;
  double sum;
  double first;  ///< unit prices
  double last;
};

/// Calls `take(leg)` in order until it returns false.
template <class Take>
class Walker {
 public:
  Walker(const Sight& sight, const Take& take)
      : sight_(sight),
        base_(sight.finish.base),
        modifier_(sight.finish.modifier),
        lowest_(sight.finish(-infinity)),
        highest_(sight.finish(infinity)),
        take_(take) {}

  /// The first unit's price after the rules alone.
  double first_raw() const { return first_raw_; }

  void walk(double quantity) {
    if (sight_.gauge_count > 0) return unit_by_unit(quantity);
    double log = sight_.steady.log;
    double slope = 0;
    std::array<Bend, limits::counters_per_item> bends;
    std::size_t bend_count = 0;
    for (const Ramp& ramp : std::span(sight_.ramps.data(), sight_.ramp_count)) {
      const double end = ramp.start + (quantity - 1) * ramp.step;
      const double least = math::at_most(ramp.start, end);
      const double most = math::at_least(ramp.start, end);
      if (least >= ramp.low && most <= ramp.high) {
        log += ramp.start;
        slope += ramp.step;
      } else if (most <= ramp.low || least >= ramp.high) {
        log += most <= ramp.low ? ramp.low : ramp.high;
      } else {
        bends[bend_count++] = bend_of(ramp, quantity);
      }
    }
    for (double unit = 0; unit < quantity;) {
      double next = quantity;
      double piece_log = log + unit * slope;
      double piece_slope = slope;
      for (const Bend& bend : std::span(bends.data(), bend_count)) {
        const Ramp& ramp = *bend.ramp;
        piece_log += math::clamp(ramp.start + unit * ramp.step, ramp.low, ramp.high);
        if (unit >= bend.stops) continue;
        next = math::at_most(next, unit >= bend.starts ? bend.stops : bend.starts);
        if (unit >= bend.starts) piece_slope += ramp.step;
      }
      const double first_part = math::times_exp(base_, piece_log);
      if (unit == 0) first_raw_ = first_part + sight_.steady.add;
      if (!straight(first_part, piece_log, piece_slope, next - unit)) return;
      unit = next;
    }
  }

 private:
  /// A ramp that rests on one bound until the unit `starts`, moves, and rests on the other from `stops` on.
  struct Bend {
    const Ramp* ramp;
    double starts;
    double stops;
  };

  static Bend bend_of(const Ramp& ramp, double quantity) {
    const double to_first = (ramp.step > 0 ? ramp.low : ramp.high) - ramp.start;
    const double to_second = (ramp.step > 0 ? ramp.high : ramp.low) - ramp.start;
    return {&ramp, to_first * ramp.step > 0 ? whole_units(to_first / ramp.step, quantity) : 0,
            whole_units(to_second / ramp.step, quantity)};
  }

  double finish(double raw) const { return math::clamp(raw * modifier_, lowest_, highest_); }

  [[gnu::noinline]] void unit_by_unit(double quantity) {
    for (std::int64_t whole = 0; whole < static_cast<std::int64_t>(quantity); ++whole) {
      const auto unit = static_cast<double>(whole);
      Effect effect = sight_.steady;
      for (const Ramp& ramp : std::span(sight_.ramps.data(), sight_.ramp_count)) {
        effect.log += math::clamp(ramp.start + unit * ramp.step, ramp.low, ramp.high);
      }
      for (const Sight::Gauge& gauge : std::span(sight_.gauges.data(), sight_.gauge_count)) {
        effect += gauge.rule->effect_at(gauge.rule->hold(gauge.level + unit * gauge.step));
      }
      const double raw = sight_.finish.after_rules(effect);
      if (whole == 0) first_raw_ = raw;
      if (!level(1, finish(raw))) return;
    }
  }

  bool level(double count, double price) const {
    return count <= 0 || take_(Leg{{count, price}, count * price, price, price});
  }

  /// Units whose logarithm starts at `log` and gains `slope` each. The item's bounds and the guard may cut
  /// off either end.
  bool straight(double first_part, double log, double slope, double count) const {
    const double add = sight_.steady.add;
    const auto varying = [&](double unit) { return math::times_exp(base_, log + unit * slope); };
    const auto series = [&](double units, double from, double to) {
      const Run run{units, add * modifier_, math::at_least(from, to) * modifier_, slope};
      return take_(
          Leg{run, run.sum(math::at_most(from, to) * modifier_), finish(from + add), finish(to + add)});
    };
    const double first = finish(first_part + add);
    const double stuck_early = slope > 0 ? lowest_ : highest_;
    const double stuck_late = slope > 0 ? highest_ : lowest_;
    if (slope == 0 || count == 1 || first == stuck_late) return level(count, first);
    const double last_part = varying(count - 1);
    const double last = finish(last_part + add);
    if (first == last) return level(count, first);
    if (first != stuck_early && last != stuck_late) [[likely]]
      return series(count, first_part, last_part);

    const auto reaching = [&](double price) {
      return whole_units((math::quick_log((price / modifier_ - add) / base_) - log) / slope, count);
    };
    const double begin = first == stuck_early ? reaching(first) : 0;
    const double end = last == stuck_late ? math::at_least(reaching(last), begin) : count;
    if (!level(begin, first)) return false;
    if (end > begin && !series(end - begin, begin > 0 ? varying(begin) : first_part,
                               end < count ? varying(end - 1) : last_part))
      return false;
    return level(count - end, last);
  }

  const Sight& sight_;
  double base_;
  double modifier_;
  double lowest_;
  double highest_;
  double first_raw_ = 0;
  const Take& take_;
};

/// Returns the first unit's price after the rules alone.
template <class Take>
double each_leg(const Sight& sight, std::int64_t quantity, const Take& take) {
  Walker<Take> walker(sight, take);
  walker.walk(static_cast<double>(quantity));
  return walker.first_raw();
}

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

[[gnu::flatten, gnu::noinline]] Walk walk(const Sight& sight, std::int64_t quantity, std::vector<Run>* runs) {
  double sum = 0;
  double lowest = infinity;
  double highest = 0;
  const double first_raw = each_leg(sight, quantity, [&](const Leg& leg) {
    sum += leg.sum;
    lowest = math::at_most(lowest, math::at_most(leg.first, leg.last));
    highest = math::at_least(highest, math::at_least(leg.first, leg.last));
    if (runs != nullptr) list_run(*runs, leg.run);
    return true;
  });
  return {sum, first_raw, sight.subject.side == Side::buy ? lowest : highest};
}

bool slips(const Sight& sight, double first_price, double quantity, double walked_sum) {
  const double flat = first_price * quantity;
  const double loss = sight.subject.side == Side::buy ? walked_sum - flat : flat - walked_sum;
  return loss > flat * (sight.book->config->settings.flat_slippage + 1e-9);
}

[[gnu::noinline]] std::int64_t most_flat(const Sight& sight, std::int64_t quantity) {
  const double first_price = sight.first_price();
  double passed = 0;
  double sum = 0;
  each_leg(sight, quantity, [&](const Leg& leg) {
    const Run& run = leg.run;
    const auto fails = [&](double units) {
      return slips(sight, first_price, passed + units, sum + run.sum_of_first(units));
    };
    // Where prices turn the player's way again, the slippage peaks at the last unit that is itself too bad.
    const bool improving = run.peak != 0 && (run.log_ratio < 0) == (sight.subject.side == Side::buy);
    const double worst = !improving ? run.count : last_before(run.count + 1, [&](double units) {
      return !slips(sight, first_price, 1, run.sum_of_first(units) - run.sum_of_first(units - 1));
    });
    if (worst == 0 || !fails(worst)) {
      sum += leg.sum;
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
