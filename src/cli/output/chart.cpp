#include "cli/output/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "cli/output/print.hpp"

namespace ducat::cli {
namespace {

constexpr std::int64_t chart_width = 64;
constexpr int chart_height = 6;
constexpr std::array<std::string_view, 9> eighths{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

std::vector<std::optional<double>> chart_columns(const std::vector<ChartPoint>& points,
                                                 model::Span interval) {
  const std::int64_t slots = (points.back().at - points.front().at) / interval + 1;
  const std::int64_t bar_width = std::clamp<std::int64_t>(chart_width / slots, 1, 4);
  const std::int64_t width = std::min(slots * bar_width, chart_width);
  std::vector<std::optional<double>> columns(static_cast<std::size_t>(width));
  for (const ChartPoint& point : points) {
    const std::int64_t slot = (point.at - points.front().at) / interval;
    std::fill_n(columns.begin() + slot * width / slots, bar_width, point.value);
  }
  return columns;
}

}  // namespace

void print_chart(const std::vector<ChartPoint>& points, model::Span interval) {
  if (points.size() < 2) return;
  const auto columns = chart_columns(points, interval);
  double low = model::infinity;
  double high = -model::infinity;
  for (const auto& column : columns) {
    low = std::min(low, column.value_or(low));
    high = std::max(high, column.value_or(high));
  }
  const int height = high > low ? chart_height : 1;
  const std::size_t margin = std::max(decimal(low).size(), decimal(high).size()) + 2;
  for (int row = height - 1; row >= 0; --row) {
    const std::string label = row == 0 ? decimal(low) : row == height - 1 ? decimal(high) : "";
    std::string line = std::string(margin - label.size(), ' ') + label + (label.empty() ? " │" : " ┤");
    for (const auto& column : columns) {
      const double share = column && high > low ? (*column - low) / (high - low) : 0;
      const int filled = column ? 1 + static_cast<int>(std::lround(share * (height * 8 - 1))) : 0;
      line += eighths.at(static_cast<std::size_t>(std::clamp(filled - row * 8, 0, 8)));
    }
    print_line(line.erase(line.find_last_not_of(' ') + 1));
  }
  const std::size_t length = interval % model::day == 0 ? 10 : 16;
  const std::size_t gap = columns.size() > 2 * length + 2 ? columns.size() - 2 * length : 2;
  print_line(std::string(margin + 2, ' '), shown_time(points.front().at).substr(0, length),
             std::string(gap, ' '), shown_time(points.back().at).substr(0, length));
}

}  // namespace ducat::cli
