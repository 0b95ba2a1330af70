// An excerpt in the real engine, with all that players could do there.
#pragma once

#include "lab/audit/audit.hpp"
#include "lab/audit/dials.hpp"

namespace ducat::lab::audit {

/// A trade that moves one of the deal's prices in the players' favour, and is undone afterwards.
struct Lever {
  Parcel parcel;
  Side side = Side::buy;
};

struct Scene {
  Scene(const Excerpt& excerpt, const Options& options);

  /// One batch at the next units' prices, with its fee if bought. What would be refused counts at its base.
  double batch_price(const model::Engine& state, Side side, model::PlayerId player = 0) const;
  /// The window of the lots that a trade on that side leaves, as far as players can wait them out.
  model::Span window(const Parcel& parcel, Side side) const;
  /// When those of a trade at `time` have ended.
  model::Time lapse(const Parcel& parcel, Side side, model::Time time) const;
  /// The longest rest that fits this many visits into the horizon, in whole recoveries if it can be.
  model::Span longest_rest(std::int64_t visits) const;

  std::shared_ptr<const model::Config> config;
  model::Engine engine;  ///< in which nothing has happened
  Deal deal;
  std::array<std::vector<Dial>, 2> dials;    ///< by side
  std::array<std::vector<Lever>, 2> levers;  ///< by the side that they help
  std::vector<model::Time> landmarks;        ///< in order from the start: instants at which prices may turn
  std::vector<model::Time> instants;         ///< those, and the steps of `random` rules

  bool personal_counters = false;
  bool has_counters = false;
  bool has_quota = false;
  bool walks_units = false;        ///< the engine's work grows with the quantity
  std::vector<model::Span> rests;  ///< how long each counter that recovers takes to, shortest first
  model::Span horizon = 0;
};

}  // namespace ducat::lab::audit
