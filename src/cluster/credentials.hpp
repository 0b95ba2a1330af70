// libnats reads a .creds file only while it connects, and reports a bad one as a failure that may pass.
#pragma once

#include <string>

#include <ducat/result.hpp>

namespace ducat::cluster {

/// Whether the file holds a JWT and then a user's seed. The error names the file, and quotes none of it.
Result<void> check_credentials(const std::string& file);

}  // namespace ducat::cluster
