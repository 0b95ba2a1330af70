// 128-bit integers. MSVC has none, and the conversion to double must round alike everywhere.
#pragma once

#include <bit>
#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>

namespace ducat::model {

/// Behaves as the built-in integers do, and wraps around.
template <bool is_signed>
class Integer128 {
  using Word = std::uint64_t;

 public:
  constexpr Integer128() = default;
  template <std::integral Whole>
  constexpr Integer128(Whole whole)
      : high_(std::signed_integral<Whole> && static_cast<std::int64_t>(whole) < 0 ? ~Word{0} : 0),
        low_(static_cast<Word>(whole)) {}
  constexpr explicit Integer128(Integer128<!is_signed> other) : high_(other.high_), low_(other.low_) {}
  /// Drops the fraction.
  constexpr explicit Integer128(double real) {
    const double size = real < 0 ? -real : real;
    high_ = static_cast<Word>(size * 0x1p-64);
    low_ = static_cast<Word>(size - static_cast<double>(high_) * 0x1p64);
    if (real < 0) *this = -*this;
  }

  template <std::integral Whole>
  constexpr explicit operator Whole() const {
    return static_cast<Whole>(low_);
  }
  /// The nearest, and the even one of two.
  constexpr explicit operator double() const {
    const Integer128<false> size = magnitude();
    const auto excess = static_cast<int>(std::bit_width(size.high_));
    const Integer128<false> top = size >> excess;
    // One low bit stands for all that were shifted out, so that there is only one rounding.
    const auto rounded = static_cast<double>(top.low_ | ((top << excess) == size ? 0 : 1));
    const auto scale = std::bit_cast<double>(static_cast<Word>(1023 + excess) << 52);
    return is_negative() ? -rounded * scale : rounded * scale;
  }

  friend constexpr bool operator==(Integer128 a, Integer128 b) {
    return a.high_ == b.high_ && a.low_ == b.low_;
  }
  friend constexpr std::strong_ordering operator<=>(Integer128 a, Integer128 b) {
    constexpr Word sign = is_signed ? Word{1} << 63 : 0;
    return a.high_ == b.high_ ? a.low_ <=> b.low_ : (a.high_ ^ sign) <=> (b.high_ ^ sign);
  }

  friend constexpr Integer128 operator+(Integer128 a, Integer128 b) {
    const Word low = a.low_ + b.low_;
    return of(a.high_ + b.high_ + (low < a.low_ ? 1 : 0), low);
  }
  friend constexpr Integer128 operator-(Integer128 a, Integer128 b) {
    return of(a.high_ - b.high_ - (a.low_ < b.low_ ? 1 : 0), a.low_ - b.low_);
  }
  constexpr Integer128 operator-() const { return Integer128() - *this; }
  constexpr Integer128& operator+=(Integer128 other) { return *this = *this + other; }

  friend constexpr Integer128 operator*(Integer128 a, Integer128 b) {
    constexpr Word half = 0xffff'ffff;
    const Word upper = (a.low_ >> 32) * (b.low_ & half) + ((a.low_ & half) * (b.low_ & half) >> 32);
    const Word lower = (a.low_ & half) * (b.low_ >> 32) + (upper & half);
    const Word carried = (a.low_ >> 32) * (b.low_ >> 32) + (upper >> 32) + (lower >> 32);
    return of(carried + a.high_ * b.low_ + a.low_ * b.high_, a.low_ * b.low_);
  }
  friend constexpr Integer128 operator/(Integer128 a, Integer128 b) { return a.divided_by(b); }
  friend constexpr Integer128 operator%(Integer128 a, Integer128 b) { return a - a / b * b; }

  /// By 0 to 127 bits.
  constexpr Integer128 operator<<(int bits) const {
    if (bits >= 64) return of(low_ << (bits - 64), 0);
    return of(high_ << bits | low_ >> 1 >> (63 - bits), low_ << bits);
  }
  constexpr Integer128 operator>>(int bits) const requires(!is_signed) {
    if (bits >= 64) return of(0, high_ >> (bits - 64));
    return of(high_ >> bits, low_ >> bits | high_ << 1 << (63 - bits));
  }

 private:
  friend class Integer128<!is_signed>;

  static constexpr Integer128 of(Word high, Word low) {
    Integer128 whole;
    whole.high_ = high;
    whole.low_ = low;
    return whole;
  }
  constexpr bool is_negative() const { return is_signed && high_ >> 63 != 0; }
  constexpr Integer128<false> magnitude() const { return Integer128<false>(is_negative() ? -*this : *this); }
  constexpr int width() const {
    return static_cast<int>(high_ != 0 ? 64 + std::bit_width(high_) : std::bit_width(low_));
  }

  constexpr Integer128 divided_by(Integer128 other) const {
    if ((high_ | other.high_) == 0) return low_ / other.low_;
    Integer128<false> rest = magnitude();
    const Integer128<false> divisor = other.magnitude();
    Integer128 quotient;
    for (int bit = rest.width() - divisor.width(); bit >= 0; --bit) {
      if (rest < (divisor << bit)) continue;  // NOLINT(modernize-use-nullptr)
      rest = rest - (divisor << bit);
      quotient += Integer128(1) << bit;
    }
    return is_negative() == other.is_negative() ? quotient : -quotient;
  }

  Word high_ = 0;
  Word low_ = 0;
};

using Wide = Integer128<true>;
using UnsignedWide = Integer128<false>;

}  // namespace ducat::model

/// Boost.Graph takes the largest for infinity.
template <bool has_sign>
struct std::numeric_limits<ducat::model::Integer128<has_sign>> {
  static constexpr bool is_specialized = true;
  static constexpr ducat::model::Integer128<has_sign> max() {
    return ducat::model::Integer128<has_sign>(ducat::model::UnsignedWide(-1) >> (has_sign ? 1 : 0));
  }
};
