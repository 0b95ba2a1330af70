// A small bar chart for a terminal.
#pragma once

#include <string>
#include <vector>

#include "model/base/basics.hpp"

namespace ducat::cli {

struct ChartPoint {
  model::Time at = 0;
  double value = 0;
};

/// Points are in order, whole intervals apart. An interval without a point is left blank, and where several
/// share a column the last one is drawn.
void print_chart(const std::vector<ChartPoint>& points, model::Span interval);

}  // namespace ducat::cli
