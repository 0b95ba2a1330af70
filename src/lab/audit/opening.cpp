// Dates are chosen in pairs: a sale on both sides makes neither date look better on its own.
#include <cmath>

#include "lab/audit/climber.hpp"

namespace ducat::lab::audit {

Plan quickest_plan(const Scene& scene, Side first) {
  const Parcel& traded = scene.deal.on(Side::sell)[0];
  const model::Time start = scene.engine.start();
  Plan plan{.first = first, .begin = start, .end = start};
  for (const Side side : both_sides) {
    for (const Dial& dial : scene.dials[model::index_of(side)])
      plan.on(side).settings.push_back(dial.initial);
  }

  // The shortest wait for the guard, in which least decays, begins at the very end of a window.
  const model::Span window = scene.window(traded, first);
  if (window > 0) plan.begin = period_after(scene.config->settings, window, start, 1) - 1;
  return plan;
}

Plan opening_plan(const Scene& scene, Side first) {
  Plan plan = quickest_plan(scene, first);
  const Parcel& traded = scene.deal.on(Side::sell)[0];
  model::Engine engine = scene.engine.clone();
  std::vector<std::array<double, 2>> gains;  // by instant and side, as logarithms
  for (const model::Time time : scene.instants) {
    engine.advance(time);
    gains.push_back({-std::log(scene.batch_price(engine, Side::buy) + 1e-9),
                     std::log(scene.batch_price(engine, Side::sell) + 1e-9)});
  }
  const std::size_t opening = model::index_of(first);
  double best = gains[0][0] + gains[0][1];
  std::size_t begin = 0;
  std::size_t next_begin = 0;
  for (std::size_t end = 0; end < gains.size(); ++end) {
    for (; next_begin < end && scene.lapse(traded, first, scene.instants[next_begin]) <= scene.instants[end];
         ++next_begin) {
      if (gains[next_begin][opening] > gains[begin][opening] + 1e-6) begin = next_begin;
    }
    const double gain = gains[begin][opening] + gains[end][1 - opening];
    if (gain <= best + 1e-6) continue;
    best = gain;
    plan.begin = scene.instants[begin];
    plan.end = scene.instants[end];
  }
  return plan;
}

}  // namespace ducat::lab::audit
