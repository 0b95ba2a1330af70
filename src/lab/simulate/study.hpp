// Figures from a chronicle, and their spread over many.
#pragma once

#include <array>

#include "lab/simulate/chronicle.hpp"

namespace ducat::lab::simulate {

/// The steps that overlap this time, which is counted from the start.
struct Window {
  model::Span after = 0;
  model::Span until = model::never;
};

/// What is taken from a series. Steps without a value are left out, and `mean` weighs steps by their length.
enum class Statistic : std::uint8_t { mean, lowest, highest, last, total };

double statistic_of(Statistic statistic, const Series& series, const Timeline& timeline, Window window = {});
/// The same by key, for a series that may be missing.
double statistic_of(Statistic statistic, const Chronicle& chronicle, const Key& key, Window window = {});
/// Sinks over faucets.
double sink_share(const Chronicle& chronicle, const std::string& currency, Window window = {});
/// Coins over units, for the item, market and side of `key`. No value if none were traded.
double average_paid(const Chronicle& chronicle, const Key& key, Window window = {});

/// One number over several runs. Runs without a value are left out.
class Spread {
 public:
  void add(double value);

  double mean() const { return count_ > 0 ? sum_ / count_ : no_value; }
  double low() const { return count_ > 0 ? low_ : no_value; }
  double high() const { return count_ > 0 ? high_ : no_value; }

 private:
  double sum_ = 0;
  double count_ = 0;
  double low_ = model::infinity;
  double high_ = -model::infinity;
};

/// One series over several runs.
struct Band {
  std::vector<Spread> steps;
  std::array<Spread, 5> statistics;

  const Spread& operator[](Statistic statistic) const {
    return statistics[static_cast<std::size_t>(statistic)];
  }
};

/// Runs over one timeline, taken together.
struct Study {
  Timeline timeline;
  std::map<std::string, ItemFacts> items;
  std::vector<Mark> marks;    ///< of the first run
  std::map<Key, Band> bands;  ///< `sink_share` and `paid` have only a mean, over the whole time
  int runs = 0;

  void add(const Chronicle& run);
  /// Also for a series that no run has.
  Spread figure(const Key& key, Statistic statistic) const;
};

}  // namespace ducat::lab::simulate
