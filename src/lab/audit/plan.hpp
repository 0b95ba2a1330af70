// How and when a deal is carried out, and what comes of it.
#pragma once

#include "lab/audit/scene.hpp"

namespace ducat::lab::audit {

/// The buying or the selling.
struct Leg {
  bool flat = false;
  bool haggles = true;    ///< uses the best modifier
  std::int64_t crew = 1;  ///< how many players share it
  std::int64_t visits = 1;
  model::Span rest = 0;  ///< between visits
  Indexes settings;      ///< one for each of the scene's dials
  std::size_t lever = 0;
  std::int64_t push = 0;   ///< how many units the lever trades just before; 0 for none
  bool undo_late = false;  ///< the push is undone once its lots have ended

  bool operator==(const Leg&) const = default;
};

struct Plan {
  std::int64_t batches = 1;
  Side first = Side::buy;
  model::Time begin = 0;  ///< of the first leg
  model::Time end = 0;    ///< the second leg comes no earlier
  bool patient = true;    ///< and waits for the first one's lots to end
  bool one_player = false;
  /// The item as its own pump: units that one more visit adds to the first leg, and the second trades back.
  std::int64_t surge = 0;
  std::array<Leg, 2> legs;  ///< by side

  Leg& on(Side side) { return legs[model::index_of(side)]; }
  const Leg& on(Side side) const { return legs[model::index_of(side)]; }
  bool operator==(const Plan&) const = default;
};

struct Trial {
  bool completed = false;  ///< no event was refused
  std::int64_t work = 0;   ///< roughly, in calls to the engine
  Money takings = 0;       ///< from the deal's own sales
  /// Its purchases and fees, and what the levers lost. What a lever gains belongs to another deal.
  Money outlay = 0;
  double other_ratio = model::infinity;  ///< the least takings over outlay in any other currency
  double turnover = 0;
  double exposure = 0;  ///< the stake, and the base price of the goods that are needed
  Loop loop;            ///< with its story and witness only if they were asked for
  model::Engine after;

  double ratio() const {
    return std::min(static_cast<double>(takings) / std::max(static_cast<double>(outlay), 0.5), other_ratio);
  }
  /// The engine's own rounding, of one coin in 10^12, is no gain.
  bool gains() const {
    return completed && other_ratio >= 1 && static_cast<double>(takings - outlay) > 1e-10 * turnover;
  }
};

enum class Keep : std::uint8_t { numbers, witness };

/// Carries the plan out in a copy of the scene's engine.
Trial try_plan(const Scene& scene, const Plan& plan, Keep keep = Keep::numbers);

}  // namespace ducat::lab::audit
