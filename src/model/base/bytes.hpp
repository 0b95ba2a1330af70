// The encoding of checkpoints: LEB128 whole numbers, zigzag if signed; little-endian doubles; sized text.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "model/base/seqlock.hpp"

namespace ducat::model {

static_assert(std::endian::native == std::endian::little);

/// Memory that is known to be large enough, as far as a writer needs a string.
struct ByteCursor {
  char* at;

  void push_back(char byte) { *at++ = byte; }
  void append(const char* bytes, std::size_t size) { at = std::copy_n(bytes, size, at); }
};

template <class Out>
class BasicByteWriter {
 public:
  explicit BasicByteWriter(Out& out) : out_(out) {}

  template <class... Parts>
  void put(const Parts&... parts) {
    (put_one(parts), ...);
  }

 private:
  template <class Whole>
  requires std::integral<Whole> || std::is_enum_v<Whole>
  void put_one(Whole whole) {
    auto bits = static_cast<std::uint64_t>(whole);
    if constexpr (std::is_signed_v<Whole>) bits = whole < 0 ? ~(bits << 1) : bits << 1;
    for (; bits >= 0x80; bits >>= 7) out_.push_back(static_cast<char>(bits | 0x80));
    out_.push_back(static_cast<char>(bits));
  }
  void put_one(double real) {
    const auto bytes = std::bit_cast<std::array<char, 8>>(real);
    out_.append(bytes.data(), bytes.size());
  }
  void put_one(std::string_view bytes) {
    put_one(bytes.size());
    out_.append(bytes.data(), bytes.size());
  }
  void put_one(Cell cell) { put(cell.value, cell.stamp); }
  void put_one(const std::optional<double>& real) { put(real.has_value(), real.value_or(0)); }

  Out& out_;
};
using ByteWriter = BasicByteWriter<std::string>;

/// Past a fault it yields zeros, so callers check `sound` once at the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool sound() const { return sound_; }
  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }
  /// Returns its argument, and makes a fault of false.
  bool expect(bool holds) {
    if (!holds) {
      sound_ = false;
      rest_ = {};
    }
    return holds;
  }

  template <class... Parts>
  void get(Parts&... parts) {
    (get_one(parts), ...);
  }
  template <class Part>
  Part next() {
    Part part{};
    get_one(part);
    return part;
  }
  /// The length of a list, which cannot be more than the bytes that are left.
  std::size_t count() {
    const auto length = next<std::size_t>();
    return expect(length <= rest_.size()) ? length : 0;
  }

 private:
  template <class Whole>
  requires std::integral<Whole> || std::is_enum_v<Whole>
  void get_one(Whole& whole) {
    std::uint64_t bits = 0;
    const std::string_view bytes = rest_.substr(0, 10);
    std::size_t length = 0;
    bool more = true;
    for (; more && length < bytes.size(); ++length) {
      const auto byte = static_cast<unsigned char>(bytes[length]);
      bits |= std::uint64_t{byte & 0x7FU} << (7 * length);
      more = byte >= 0x80;
    }
    rest_.remove_prefix(length);
    if (!expect(!more)) bits = 0;
    if constexpr (std::is_signed_v<Whole>) bits = (bits & 1) != 0 ? ~(bits >> 1) : bits >> 1;
    whole = static_cast<Whole>(bits);
  }
  void get_one(double& real) {
    std::uint64_t bits = 0;
    if (expect(rest_.size() >= 8)) {
      std::memcpy(&bits, rest_.data(), sizeof bits);
      rest_.remove_prefix(8);
    }
    real = std::bit_cast<double>(bits);
  }
  void get_one(std::string_view& bytes) {
    const std::size_t length = count();
    bytes = rest_.substr(0, length);
    rest_.remove_prefix(length);
  }
  void get_one(std::string& bytes) { bytes = next<std::string_view>(); }
  void get_one(Cell& cell) { get(cell.value, cell.stamp); }
  void get_one(std::optional<double>& real) {
    const bool present = next<bool>();
    const auto value = next<double>();
    real = present ? std::optional(value) : std::nullopt;
  }

  std::string_view rest_;
  bool sound_ = true;
};

}  // namespace ducat::model
