// The checks on events that do not depend on what came before them.
#pragma once

#include "model/catalog/compiled_config.hpp"

namespace ducat::model {

Result<void> check_population(const CompiledConfig& compiled, std::string_view name, double count);
Result<void> check_quota(const CompiledConfig& compiled, std::string_view name, double quota);
Result<void> check_points(double points);
Result<void> check_pinned_price(double price);

/// Whether an event of this type must name a player.
constexpr bool is_about_player(EventType type) {
  switch (type) {
    case EventType::buy:
    case EventType::sell:
    case EventType::mission:
    case EventType::login:
    case EventType::logout:
    case EventType::forget:
    case EventType::stats:
    case EventType::join:
    case EventType::import: return true;
    default: return false;
  }
}

}  // namespace ducat::model
