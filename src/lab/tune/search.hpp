// Finds where a function on the unit cube is least, with NLopt.
#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace ducat::lab::tune {

using Point = std::vector<double>;
/// From 0 up, where 0 cannot be bettered. None ends the search.
using Loss = std::function<std::optional<double>(const Point&)>;

/// Looks near `start` first, then over the whole cube, then near the best so far. It calls `loss` at most
/// `calls` times, and returns the best point.
Point least_point(const Loss& loss, const Point& start, int calls);

}  // namespace ducat::lab::tune
