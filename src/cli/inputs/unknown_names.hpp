// Refusing a name that the economy does not define, with the nearest one that it does.
#pragma once

#include <string>

#include "model/spec/config.hpp"

namespace ducat::cli {

[[noreturn]] void fail_unknown_item(const model::Config& config, const std::string& name);
[[noreturn]] void fail_unknown_family(const model::Config& config, const std::string& name);
[[noreturn]] void fail_unknown_vendor(const model::Config& config, const std::string& name);
[[noreturn]] void fail_unknown_market(const model::Config& config, const std::string& name);

}  // namespace ducat::cli
