// An audit's loop as a file of events.
#pragma once

#include "lab/audit/audit.hpp"

namespace ducat::cli {

void write_witness_file(const std::string& path, const lab::audit::Loop& loop);

/// Whether writing to `path` would lose anything but an earlier witness.
bool holds_more_than_a_witness(const std::string& path);

}  // namespace ducat::cli
