// What the user typed, by each Parameter's name. A value that does not parse is a usage Failure.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/base/basics.hpp"

namespace ducat::cli {

class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  /// Has only the parameters that were given.
  explicit Arguments(Values values) : values_(std::move(values)) {}

  bool has(std::string_view name) const { return values_.find(name) != values_.end(); }
  bool json() const { return has("--json"); }

  std::string text(std::string_view name, std::string_view fallback = {}) const;
  /// Every value of a repeated parameter.
  std::vector<std::string> texts(std::string_view name) const;
  /// One of `choices`, the first by default.
  std::string choice(std::string_view name, const std::vector<std::string_view>& choices) const;

  // Each is none if the parameter was not given. Ends are included, and reals are finite.

  std::optional<std::int64_t> integer(std::string_view name, std::int64_t least = 0,
                                      std::int64_t most = std::numeric_limits<std::int64_t>::max()) const;
  std::optional<double> real(std::string_view name, double least = -model::infinity,
                             double most = model::infinity) const;
  /// Above 0.
  std::optional<model::Span> duration(std::string_view name) const;
  std::optional<model::Time> instant(std::string_view name) const;
  /// An instant, or a duration that counts back from `now`.
  std::optional<model::Time> instant_or_ago(std::string_view name, model::Time now) const;

 private:
  Values values_;
};

/// The whole text as a finite decimal number.
std::optional<double> parse_real(std::string_view text);

}  // namespace ducat::cli
