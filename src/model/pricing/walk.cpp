// Between the units at which a counter meets a bound, a line's logarithm is straight, so its sum has a closed
// form.
#include <algorithm>

#include "model/pricing/log_line.hpp"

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

/// The item's bounds and par may cut off either end of the stretch. It sets its last unit's price.
template <class Take>
bool walk_stretch(const LineBounds& bounds, LogLine line, double count, Take& take, double& last) {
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
[[gnu::noinline]] Take walk_unit_by_unit(const PriceClamp& clamp, const LinePath& path, std::int64_t quantity,
                                         Take take) {
  const LineBounds bounds(clamp, 0);
  for (std::int64_t whole = 0; whole < quantity; ++whole) {
    const auto unit = static_cast<double>(whole);
    Effect effect = path.steady;
    for (const Ramp& ramp : std::span(path.ramps.data(), path.ramp_count)) {
      effect.log += math::clamp(ramp.start + unit * ramp.step, ramp.low, ramp.high);
    }
    for (const LinePath::CurvedCounter& each : std::span(path.curved.data(), path.curved_count)) {
      effect += each.curve->effect_of_level(each.level + unit * each.step);
    }
    if (!take(PricedRun::level(1, bounds.price(clamp.after_rules(effect))))) break;
  }
  return take;
}

/// Calls `take(leg)` in order until it returns false, and gives `take` back.
template <class Take>
Take each_run(const PriceClamp& clamp, const LinePath& path, std::int64_t whole_quantity, Take take) {
  if (path.curved_count > 0) return walk_unit_by_unit(clamp, path, whole_quantity, take);
  const auto quantity = static_cast<double>(whole_quantity);
  const LineBounds bounds(clamp, path.steady.add);
  LogLine line{path.steady.log};
  std::array<Bend, LinePath::capacity> bends;
  Bend* bends_end = bends.data();
  double least_step = 0;
  double most_step = 0;
  for (const Ramp& ramp : std::span(path.ramps.data(), path.ramp_count)) {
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

}  // namespace

void Summing::list(const Run& run) const {
  Run* const last = runs->empty() ? nullptr : &runs->back();
  if (last != nullptr && run.peak == 0 && last->peak == 0 && last->constant == run.constant) {
    last->count += run.count;
  } else {
    runs->push_back(run);
  }
}

[[gnu::flatten]] Walk walk(const PriceClamp& clamp, const LinePath& path, std::int64_t quantity,
                           std::vector<Run>* runs) {
  return each_run(clamp, path, quantity, Summing{runs}).line;
}

void visit_runs(const PriceClamp& clamp, const LinePath& path, std::int64_t quantity, RunVisitor& visitor) {
  each_run(clamp, path, quantity, [&visitor](const PricedRun& priced) {
    visitor.visit(priced);
    return true;
  });
}

std::int64_t most_flat(const PriceClamp& clamp, const LinePath& path, FlatPrice flat, std::int64_t quantity) {
  double passed = 0;
  double sum = 0;
  each_run(clamp, path, quantity, [&](const PricedRun& priced) {
    const Run& run = priced.run;
    const auto fails = [&](double units) {
      return flat.slips(passed + units, sum + run.sum_of_first(units));
    };
    // Where prices turn the player's way again, the slippage peaks at the last unit that is itself too bad.
    const bool improving = run.peak != 0 && (run.log_ratio < 0) == (clamp.side == Side::buy);
    const double worst = !improving ? run.count : last_before(run.count + 1, [&](double units) {
      return !flat.slips(1, run.sum_of_first(units) - run.sum_of_first(units - 1));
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
