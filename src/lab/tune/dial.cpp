#include "lab/tune/dial.hpp"

#include <cmath>
#include <set>

#include "format/time_text.hpp"
#include "model/base/math.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::tune {
namespace {

/// Spreads a range so that equal steps have about equal effects.
class Scale {
 public:
  explicit Scale(const Dial& dial) {
    static const std::set<std::string> compounding{"per_buy", "per_sell", "factor"};
    // From 1.001 to 1.01 is as far as from 1.01 to 1.1.
    if (compounding.contains(dial.path.back()) && (dial.low > 1 || dial.high < 1)) origin_ = 1;
    sign_ = dial.high < origin_ ? -1 : 1;
    logarithmic_ = dial.low > origin_ || dial.high < origin_;
    first_ = spread(dial.low);
    last_ = spread(dial.high);
  }

  double value_at(double position) const {
    const double point = first_ + position * (last_ - first_);
    return logarithmic_ ? origin_ + sign_ * model::math::exp(point) : point;
  }
  double position_of(double value) const { return (spread(value) - first_) / (last_ - first_); }

 private:
  double spread(double value) const {
    return logarithmic_ ? model::math::log(sign_ * (value - origin_)) : value;
  }

  double origin_ = 0;
  double sign_ = 1;
  bool logarithmic_ = false;
  double first_ = 0;
  double last_ = 0;
};

}  // namespace

double rounded_within(double value, double tolerance) {
  double step = 1;
  double steps_in_one = 1;  // kept apart, since a tenth is not exact
  while (step * 10 <= tolerance && step < 1e15) step *= 10;
  while (1 / steps_in_one > tolerance && steps_in_one < 1e15) steps_in_one *= 10;
  return std::round(value * steps_in_one / step) * step / steps_in_one;
}

std::string Dial::literal_at(double position) const {
  static const std::set<std::string> whole{"target", "initial", "restock", "capacity", "units", "coins"};
  const Scale scale(*this);
  const double value = scale.value_at(position);
  const double tolerance = std::abs(scale.value_at(position + 0.002) - value);
  const auto in_units_of = [&](double unit) {
    return std::clamp(rounded_within(value / unit, tolerance / unit), low / unit, high / unit);
  };
  if (whole.contains(path.back()))
    return model::text(
        std::llround(std::clamp(value, std::ceil(low), std::max(std::floor(high), std::ceil(low)))));
  if (!is_duration) return model::text(in_units_of(1));
  const model::Span unit = value >= 2 * model::day    ? model::day
                           : value >= 2 * model::hour ? model::hour
                                                      : model::minute;
  return model::text('"', in_units_of(static_cast<double>(unit)),
                     unit == model::day    ? 'd'
                     : unit == model::hour ? 'h'
                                           : 'm',
                     '"');
}

double Dial::position_in(const std::string& toml) const {
  const std::optional<WrittenValue> written = written_value(toml, path);
  std::optional<double> value = written ? written->number : std::nullopt;
  if (const auto span = written && written->text ? format::parse_duration(*written->text) : std::nullopt) {
    value = static_cast<double>(*span);
  }
  return value ? std::clamp(Scale(*this).position_of(std::clamp(*value, low, high)), 0.0, 1.0) : 0.5;
}

}  // namespace ducat::lab::tune
