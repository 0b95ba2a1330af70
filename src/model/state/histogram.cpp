#include "model/state/histogram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ducat::model {

void Histogram::count(double value, int sign) {
  constexpr int bucket_bits = 6;
  constexpr double least = 0x1p-12;
  if (value <= 0) return;
  const std::uint64_t place =
      (std::bit_cast<std::uint64_t>(std::max(value, least)) - std::bit_cast<std::uint64_t>(least)) >>
      (52 - bucket_bits);
  octaves_.resize(std::max<std::size_t>(octaves_.size(), (place >> bucket_bits) + 1));
  Octave& octave = octaves_[place >> bucket_bits];
  octave.buckets.resize(1 << bucket_bits);
  Bucket& bucket = octave.buckets[place % (1 << bucket_bits)];
  bucket.count += sign;
  bucket.sum += static_cast<Wide>(value * 0x1p24) * sign;
  octave.count += sign;
  size_ += sign;
}

template <class Visit>
void Histogram::each(const Visit& visit) const {
  for (const Octave& octave : octaves_) {
    if (octave.count == 0) continue;
    for (const Bucket& bucket : octave.buckets) {
      if (bucket.count > 0) visit(bucket.mean(), static_cast<double>(bucket.count));
    }
  }
}

double Histogram::at(std::int64_t rank) const {
  if (rank < 1) return 0;
  for (const Octave& octave : octaves_) {
    if (rank > octave.count) {
      rank -= octave.count;
      continue;
    }
    for (const Bucket& bucket : octave.buckets) {
      if ((rank -= bucket.count) <= 0) return bucket.mean();
    }
  }
  return 0;
}

double Histogram::percentile(double percent, std::int64_t all) const {
  const auto rank = static_cast<std::int64_t>(std::ceil(percent * static_cast<double>(all) / 100));
  return at(std::max<std::int64_t>(rank, 1) - (all - size_));
}

double Histogram::mean(double cap) const {
  double sum = 0;
  each([&](double value, double count) { sum += std::min(value, cap) * count; });
  return size_ > 0 ? sum / static_cast<double>(size_) : 0;
}

double Histogram::gini() const {
  double total = 0;
  double area = 0;  // twice that under the Lorenz curve
  each([&](double value, double count) {
    area += (2 * total + value * count) * count;
    total += value * count;
  });
  return total > 0 ? 1 - area / (total * static_cast<double>(size_)) : 0;
}

}  // namespace ducat::model
