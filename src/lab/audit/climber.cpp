#include "lab/audit/climber.hpp"

#include <cmath>
#include <numeric>

namespace ducat::lab::audit {
namespace {

constexpr std::array flags{false, true};

/// At least one more or fewer.
std::int64_t scaled(std::int64_t count, double factor) {
  const std::int64_t moved = std::llround(static_cast<double>(count) * factor);
  return std::clamp<std::int64_t>(moved != count ? moved : count + (factor > 1 ? 1 : -1), 1,
                                  model::limits::quantity);
}

std::int64_t& batches_of(Plan& plan) { return plan.batches; }
std::int64_t& surge_of(Plan& plan) { return plan.surge; }
template <Side Pushed>
std::int64_t& push_of(Plan& plan) {
  return plan.on(Pushed).push;
}

Indexes settings_of(const Dial& dial) {
  Indexes settings(dial.settings.size());
  std::iota(settings.begin(), settings.end(), 0);
  return settings;
}

}  // namespace

Rated Climber::rate(const Plan& plan) {
  if (stopped()) return {plan};
  const Trial trial = try_plan(scene_, plan);
  allowance_ -= trial.work;
  return {plan, trial.completed ? measure_(plan, trial) : -model::infinity};
}

bool Climber::improve(Rated& best, const Plan& plan) {
  if (plan == best.plan || stopped()) return false;
  Rated other = rate(plan);
  if (other.score <= best.score + 1e-12) return false;
  best = std::move(other);
  return true;
}

template <class Field, class Values>
void Climber::try_each(Rated& best, Field field, const Values& values) {
  for (const auto& value : values) {
    Plan plan = best.plan;
    field(plan) = value;
    improve(best, plan);
  }
}

Rated Climber::sweep(Plan plan) {
  Rated best{plan};
  Rated largest{plan};
  for (plan.batches = 1; plan.batches <= model::limits::quantity; plan.batches *= 2) {
    Rated next = rate(plan);
    if (next.score == -model::infinity) break;
    largest = next;
    best = better(std::move(best), std::move(next));
  }
  // A loop may open only close to the most that the shop allows.
  if (largest.plan.batches != best.plan.batches) largest = refine(std::move(largest));
  return better(refine(std::move(best)), std::move(largest));
}

Rated Climber::refine(Rated from) {
  if (from.score == -model::infinity) return from;
  for (const double step : {1.5, 1.2, 1.08, 1.02}) {
    for (const Size size : {&batches_of, &push_of<Side::buy>, &push_of<Side::sell>, &surge_of}) {
      if (size(from.plan) == 0) continue;
      for (const double factor : {step, 1 / step}) {
        int moves = 0;
        for (Plan plan = from.plan; moves < 16; ++moves) {
          size(plan) = scaled(size(plan), factor);
          if (!improve(from, plan)) break;
        }
        if (moves > 0) break;
      }
    }
  }
  return from;
}

Rated Climber::turn_knobs(Rated from) {
  for (int pass = 0; pass < 2; ++pass) {
    const double before = from.score;
    try_each(
        from, [](Plan & plan) -> auto& { return plan.begin; }, scene_.landmarks);
    try_each(
        from, [](Plan & plan) -> auto& { return plan.end; }, scene_.landmarks);
    for (const Side side : {from.plan.first, model::opposite(from.plan.first)}) {
      const std::vector<Dial>& dials = scene_.dials[model::index_of(side)];
      for (std::size_t dial = 0; dial < dials.size(); ++dial) {
        try_each(
            from, [&](Plan & plan) -> auto& { return plan.on(side).settings[dial]; },
            settings_of(dials[dial]));
      }
      if (from.plan.on(side).push > 0) {
        try_each(
            from, [&](Plan & plan) -> auto& { return plan.on(side).undo_late; }, flags);
      }
    }
    try_each(
        from, [](Plan & plan) -> auto& { return plan.patient; }, flags);
    if (from.score == before) break;
  }
  return from;
}

Rated Climber::pull(Plan plan, Side side, std::size_t lever) {
  plan.on(side).lever = lever;
  return grow(std::move(plan), side == Side::buy ? &push_of<Side::buy> : &push_of<Side::sell>);
}

Rated Climber::surge(const Plan& plan) { return grow(plan, &surge_of); }

/// Doubles the size again and again, with the number of batches that suits each.
Rated Climber::grow(Plan plan, Size size) {
  plan.batches = 1;
  Rated best{plan};
  Rated previous{plan};
  // A small push always looks harmless, so only one that beats the push before it counts as a hump.
  Rated hump{plan};
  for (std::int64_t push = 1; push <= model::limits::quantity; push *= 2) {
    size(plan) = push;
    Rated here = rate(plan);
    for (const double factor : {3.0, 1 / 3.0}) {
      do {
        plan.batches = scaled(here.plan.batches, factor);
      } while (improve(here, plan));
    }
    if (here.score == -model::infinity) break;
    // A push that helped and now changes nothing has met a bound.
    if (here.score == previous.score && hump.score == here.score) break;
    plan.batches = here.plan.batches;
    if (push > 1 && here.score > previous.score) hump = better(std::move(hump), here);
    best = better(std::move(best), here);
    previous = std::move(here);
  }
  if (hump.plan != best.plan) hump = refine(std::move(hump));
  return better(refine(std::move(best)), std::move(hump));
}

Rated Climber::with_fewer_visits(Rated from, Side side, double least) {
  const std::int64_t had = from.plan.on(side).visits;
  for (std::int64_t visits = 1; visits < had; visits *= 2) {
    // The same in all, or the same at each visit.
    for (const std::int64_t batches : {from.plan.batches, (from.plan.batches * visits + had - 1) / had}) {
      Plan plan = from.plan;
      plan.on(side).visits = visits;
      plan.batches = batches;
      if (Rated plainer = rate(plan); plainer.score > least) return plainer;
    }
  }
  return from;
}

Rated Climber::simplify(Rated from, double least) {
  const auto take_first = [&](auto field, const auto& plainest_first) {
    for (const auto& value : plainest_first) {
      Plan plan = from.plan;
      field(plan) = value;
      if (plan == from.plan) return;
      Rated plainer = rate(plan);
      if (plainer.score <= least) continue;
      from = std::move(plainer);
      return;
    }
  };
  take_first(surge_of, std::array{0});
  for (const Side side : both_sides) {
    if (from.plan.on(side).rest > 0)
      take_first(
          [&](Plan & plan) -> auto& { return plan.on(side).rest; }, scene_.rests);
    from = with_fewer_visits(std::move(from), side, least);
    take_first(
        [&](Plan & plan) -> auto& { return plan.on(side).push; }, std::array{0});
    take_first(
        [&](Plan & plan) -> auto& { return plan.on(side).flat; }, std::array{false});
    take_first(
        [&](Plan & plan) -> auto& { return plan.on(side).haggles; }, std::array{false});
    take_first(
        [&](Plan & plan) -> auto& { return plan.on(side).undo_late; }, std::array{false});
    take_first(
        [&](Plan & plan) -> auto& { return plan.on(side).crew; }, std::array{1});
    const std::vector<Dial>& dials = scene_.dials[model::index_of(side)];
    for (std::size_t dial = 0; dial < dials.size(); ++dial) {
      take_first(
          [&](Plan & plan) -> auto& { return plan.on(side).settings[dial]; }, settings_of(dials[dial]));
    }
  }
  take_first(
      [](Plan & plan) -> auto& { return plan.one_player; }, std::array{true});
  take_first(
      [](Plan & plan) -> auto& { return plan.begin; }, scene_.landmarks);
  take_first(
      [](Plan & plan) -> auto& { return plan.end; }, scene_.landmarks);
  take_first(
      [](Plan & plan) -> auto& { return plan.patient; }, std::array{false});
  return from;
}

}  // namespace ducat::lab::audit
