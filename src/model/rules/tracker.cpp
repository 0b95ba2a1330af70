#include "model/rules/tracker.hpp"

#include <algorithm>
#include <cmath>

namespace ducat::model {

void Tracker::push(double amount, double step) {
  constexpr double fading = 0.04;
  if (!value_) return;
  const double first = first_doubt_ * first_doubt_;
  const double square = response_ * response_;
  const double faded = response_variance_ + fading * std::abs(step) * std::max(square, first);
  response_variance_ = std::max(response_variance_, std::min(faded, std::max(square / 4, first)));
  *value_ += response_ * amount;
  variance_ += amount * (2 * covariance_ + amount * response_variance_);
  covariance_ += amount * response_variance_;
}

void Tracker::see(double reading, double least_noise, double haste) {
  constexpr double wander = 0.05;  // of the noise's variance: about five readings are averaged
  constexpr double noise_readings = 10;
  constexpr double shock_errors = 3;
  if (!value_) {
    value_ = reading;
    return;
  }
  const double surprise = reading - *value_;
  const double square = surprise * surprise;
  if (readings_ == 0) variance_ += noise_variance_ = square / 2;
  readings_ = std::min(readings_ + 1, noise_readings / haste);

  const double noise = std::max({noise_variance_, least_noise * least_noise, 1e-200});
  variance_ = std::max(variance_, 0.0) + wander * haste * haste * noise;
  const double shock = shock_errors * shock_errors * (variance_ + noise);
  noise_variance_ +=
      (std::min(square, shock) * (noise / (variance_ + noise)) - noise_variance_) / (readings_ + 1);
  if (square > shock) variance_ += 4 * square;

  const double all = variance_ + noise;
  *value_ += variance_ / all * surprise;
  response_ += covariance_ / all * surprise;
  response_variance_ = std::max(response_variance_ - covariance_ / all * covariance_, 0.0);
  covariance_ *= noise / all;
  variance_ *= noise / all;
}

double Tracker::noise() const { return std::sqrt(noise_variance_); }

double Tracker::highest_response() const { return response_ + 2 * std::sqrt(response_variance_); }

}  // namespace ducat::model
