// What `ducat tune` found, for people and for scripts.
#pragma once

#include "cli/output/json.hpp"
#include "lab/tune/quotas.hpp"
#include "lab/tune/tune.hpp"

namespace ducat::cli {

void print_tuning(const lab::tune::Goals& goals, const lab::tune::Effort& effort,
                  const lab::tune::Tuning& tuning);
Json tuning_json(const lab::tune::Goals& goals, const lab::tune::Effort& effort,
                 const lab::tune::Tuning& tuning);

void print_quota_advice(const std::vector<lab::tune::QuotaAdvice>& all_advice);
Json quota_advice_json(const std::vector<lab::tune::QuotaAdvice>& all_advice);

}  // namespace ducat::cli
