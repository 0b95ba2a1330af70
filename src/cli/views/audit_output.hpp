// What `ducat audit` prints.
#pragma once

#include "cli/output/json.hpp"
#include "lab/audit/audit.hpp"

namespace ducat::cli {

/// With the `top` exploits and hauls.
Json findings_json(const lab::audit::Findings& findings, const lab::audit::Fix& fix, std::size_t top);
/// As a line of an events file.
Json witness_event(const lab::audit::Step& step);

/// Tells the `top` exploits and hauls in full. A long list of verdicts is cut short unless `all_items`.
void print_findings(const lab::audit::Findings& findings, const lab::audit::Fix& fix, std::size_t top,
                    bool all_items);

}  // namespace ducat::cli
