// Follows a noisy quantity that a rule pushes, and learns how far a push moves it.
#pragma once

#include <optional>

namespace ducat::model {

/// A Kalman filter of the quantity and its response, which measures the noise for itself. A reading far
/// outside that noise is taken as a change in the game, and says nothing of the response.
class Tracker {
 public:
  /// The response that is assumed at first, and its standard error.
  Tracker(double response, double doubt)
      : response_(response), first_doubt_(doubt), response_variance_(doubt * doubt) {}

  /// Expects the quantity to move by `amount` times the response. What was learnt at other prices fades with
  /// the `step` in their logarithm.
  void push(double amount, double step);
  /// `haste` is at most 1, and less for readings that come so often that each should count for less.
  void see(double reading, double least_noise, double haste);

  /// None before the first reading.
  std::optional<double> value() const { return value_; }
  double noise() const;
  double response() const { return response_; }
  /// Two standard errors above it.
  double highest_response() const;

  template <class Self, class Code>
  static void fields(Self& self, const Code& code) {
    code(self.value_, self.response_, self.variance_, self.covariance_, self.response_variance_,
         self.noise_variance_, self.readings_);
  }

 private:
  std::optional<double> value_;
  double response_;
  double first_doubt_;
  double variance_ = 0;
  double covariance_ = 0;
  double response_variance_;
  double noise_variance_ = 0;
  double readings_ = 0;  ///< that the noise is the average of
};

}  // namespace ducat::model
