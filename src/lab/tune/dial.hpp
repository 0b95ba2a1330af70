// A key that the search may change, as a position from 0 to 1.
#pragma once

#include "lab/tune/toml_edit.hpp"

namespace ducat::lab::tune {

struct Dial {
  KeyPath path;
  double low = 0;
  double high = 1;
  bool is_duration = false;  ///< then the ends are in milliseconds

  /// The value for the file, rounded to what a person would write.
  std::string literal_at(double position) const;
  /// Where the file's own value lies: at an end if it is outside the range, and in the middle if it has none.
  double position_in(const std::string& toml) const;
};

/// To the largest power of ten that is no more than `tolerance`.
double rounded_within(double value, double tolerance);

}  // namespace ducat::lab::tune
