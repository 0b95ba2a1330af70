// The unexplained gap: what reported wallets gain, less the known flows. All of it needs the writer's lock.
#pragma once

#include "runtime/alert_log.hpp"

namespace ducat::runtime {

/// From the end of the hour a day ago, or the first after it, up to now.
double gap_of_last_day(const model::Engine& engine, std::string_view currency);
void look_for_gaps(const model::Engine& engine, std::vector<Finding>& findings);

}  // namespace ducat::runtime
