// Loops that take many visits: trade a little at a time while the counters recover, then pump and trade back.
#pragma once

#include "lab/audit/climber.hpp"

namespace ducat::lab::audit {

/// The best such plan with the first side, first date and settings of `base`.
Rated best_with_visits(const Scene& scene, Climber& climber, const Plan& base);

}  // namespace ducat::lab::audit
