// ducat's 128-bit integers against the compiler's own.
#include "model/base/wide.hpp"

#include <doctest/doctest.h>

#include <random>

namespace ducat::model::test {
namespace {

__extension__ using Signed128 = __int128;
__extension__ using Unsigned128 = unsigned __int128;

template <class Ours>
Ours from_built_in(Unsigned128 bits) {
  return (Ours(static_cast<std::uint64_t>(bits >> 64)) << 64) + static_cast<std::uint64_t>(bits);
}

template <class Ours, class BuiltIn>
void compare_with_built_in() {
  std::mt19937_64 random(1);
  // Sparse bits give ties in rounding, and their negatives give long carries.
  const auto draw = [&] {
    Unsigned128 bits = 0;
    for (std::uint64_t count = random() % 2 == 0 ? 3 : 128; count > 0; --count)
      bits ^= Unsigned128{1} << random() % 128;
    bits >>= 1 + random() % 127;
    return random() % 2 == 0 ? bits : -bits;
  };
  for (int round = 0; round < 10'000; ++round) {
    const Unsigned128 left = draw();
    const Unsigned128 right = draw();
    const auto a = from_built_in<Ours>(left);
    const auto b = from_built_in<Ours>(right);
    const auto x = static_cast<BuiltIn>(left);
    const auto y = static_cast<BuiltIn>(right);
    const auto is = [](Ours ours, Unsigned128 bits) { return ours == from_built_in<Ours>(bits); };
    const int bits = round % 128;
    REQUIRE((is(a + b, left + right) && is(a - b, left - right) && is(a * b, left * right)));
    REQUIRE((y == 0 || (is(a / b, x / y) && is(a % b, x % y))));
    REQUIRE((is(a << bits, left << bits) && is(Ours(UnsignedWide(a) >> bits), left >> bits)));
    REQUIRE((std::is_lt(a <=> b) == (x < y) && (a == b) == (x == y)));
    REQUIRE(static_cast<double>(a) == static_cast<double>(x));
    const double real = static_cast<double>(x) / 3;
    REQUIRE(is(Ours(real), static_cast<BuiltIn>(real)));
    REQUIRE(is(static_cast<std::int64_t>(a), static_cast<std::int64_t>(x)));
  }
  CHECK((std::numeric_limits<Ours>::max() == from_built_in<Ours>(std::numeric_limits<BuiltIn>::max())));
}

TEST_CASE("128-bit integers behave as the built-in ones") {
  compare_with_built_in<Wide, Signed128>();
  compare_with_built_in<UnsignedWide, Unsigned128>();
}

}  // namespace
}  // namespace ducat::model::test
