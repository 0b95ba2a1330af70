// The engine's own exp and log against the C library's, in long double.
#include "model/base/math.hpp"

#include "generate/dice.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// The worst relative error, in units of 2^-52, over arguments of every magnitude below 2^`high`.
template <class Exact>
double worst_error(double (*function)(double), Exact exact, int low, int high, double sign) {
  Dice dice(1);
  long double worst = 0;
  for (int i = 0; i < 20'000; ++i) {
    const double mantissa = 1 + std::ldexp(static_cast<double>(dice.below(std::int64_t{1} << 52)), -52);
    const double x = sign * std::ldexp(mantissa, low + static_cast<int>(dice.below(high - low)));
    const long double error = std::abs(function(x) / exact(static_cast<long double>(x)) - 1);
    if (!(error <= worst)) worst = error;
    if (std::isnan(error)) break;
  }
  return static_cast<double>(worst) * 0x1p52;
}

}  // namespace

TEST_CASE("exp, expm1 and log are right to their last few bits") {
  for (const double sign : {1.0, -1.0}) {
    CHECK(worst_error(
              math::exp, [](long double x) { return std::exp(x); }, -20, 9, sign) < 1.5);
    CHECK(worst_error(
              math::expm1, [](long double x) { return std::expm1(x); }, -60, 9, sign) < 6);
  }
  CHECK(worst_error(
            math::log, [](long double x) { return std::log(x); }, -1, 1, 1) < 1.5);
  CHECK(worst_error(
            math::log, [](long double x) { return std::log(x); }, -1060, 1023, 1) < 1.5);
}

TEST_CASE("the quick forms err by no more than rounding their logarithm would") {
  Dice dice(2);
  for (int i = 0; i < 20'000; ++i) {
    const double x = std::ldexp(static_cast<double>(dice.below(1 << 30) - (1 << 29)),
                                -20 - static_cast<int>(dice.below(30)));
    const long double allowed = (3 + 2 * std::abs(x)) * 0x1p-52L;
    REQUIRE(std::abs(math::times_exp(3, x) / (3 * std::exp(static_cast<long double>(x))) - 1) < allowed);
    const double power = std::exp(x);
    REQUIRE(std::abs(math::quick_log(power) - std::log(static_cast<long double>(power))) < allowed);
    REQUIRE(std::abs(math::expm1_of_small(x) - std::expm1(static_cast<long double>(x))) <=
            6 * 0x1p-52L * std::abs(std::expm1(x)));
  }
  CHECK(math::times_exp(101, 0) == 101);
  CHECK(math::times_exp(1e300, 700) == infinity);
  CHECK(math::quick_log(1) == 0);
  CHECK(math::quick_log(0) == -infinity);
}

TEST_CASE("exp and log are exact at 1 and defined at the extremes") {
  CHECK(math::exp(0) == 1);
  CHECK(math::log(1) == 0);
  CHECK(math::exp(708.5) == doctest::Approx(std::exp(708.5)).epsilon(1e-15));
  CHECK(math::exp(-infinity) == 0);
  CHECK(std::isfinite(math::exp(infinity)));
  CHECK(math::expm1(-infinity) == -1);
  CHECK(math::log(0) == -infinity);
}

}  // namespace ducat::model::test
