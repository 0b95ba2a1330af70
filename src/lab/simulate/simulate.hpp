// Plays a scenario on an economy. The result depends on the two files and the seed alone.
#pragma once

#include "lab/simulate/affordability.hpp"
#include "lab/simulate/host.hpp"
#include "lab/simulate/observer.hpp"
#include "lab/simulate/scenario.hpp"
#include "lab/simulate/study.hpp"

namespace ducat::lab::simulate {

struct Setup {
  std::shared_ptr<const model::Config> economy;
  Scenario scenario;                           ///< read against this economy
  Watched watched;                             ///< whose prices are recorded
  std::optional<std::vector<Basket>> baskets;  ///< none: the families
};

/// The seeds from `first` on.
struct Seeds {
  std::uint64_t first = 1;
  int count = 1;
  int threads = 1;
};

Result<Chronicle> play(const Setup& setup, std::uint64_t seed, const KeepGoing& keep_going = {},
                       const EventSink& events = {});

/// Plays each seed, and hands over the chronicles in order. Both functions are called on this thread.
Result<void> play_seeds(const Setup& setup, Seeds seeds, const KeepGoing& keep_going,
                        const std::function<void(const Chronicle&)>& take);

Result<Study> study_seeds(const Setup& setup, Seeds seeds, const KeepGoing& keep_going);

}  // namespace ducat::lab::simulate
