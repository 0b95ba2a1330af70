// How a stat is spread among players. Taking a value out leaves no trace of it.
#pragma once

#include <vector>

#include "model/base/basics.hpp"
#include "model/base/wide.hpp"

namespace ducat::model {

/// Values above 0 lie in buckets that are under 1.6% wide, and each counts as its bucket's mean. Others count
/// as 0.
class Histogram {
 public:
  /// `sign` is 1 or -1.
  void count(double value, int sign);

  std::int64_t size() const { return size_; }
  /// Of the values above 0: the one at that place, from 1, in ascending order.
  double at(std::int64_t rank) const;
  /// By the nearest rank, among `all` values of which the rest are 0.
  double percentile(double percent, std::int64_t all) const;
  /// Of the values above 0, each held to at most `cap`.
  double mean(double cap = infinity) const;
  double gini() const;

 private:
  struct Bucket {
    std::int64_t count = 0;
    Wide sum = 0;  ///< in 2^-24

    double mean() const { return static_cast<double>(sum) * 0x1p-24 / static_cast<double>(count); }
  };
  struct Octave {
    std::int64_t count = 0;
    std::vector<Bucket> buckets;
  };

  /// Calls `visit(mean, count)` in ascending order.
  template <class Visit>
  void each(const Visit& visit) const;

  std::vector<Octave> octaves_;
  std::int64_t size_ = 0;
};

}  // namespace ducat::model
