// How every call reports failure. Nothing in ducat's API throws.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#if defined(DUCAT_EXPORT)
#define DUCAT_API DUCAT_EXPORT
#elif defined(__GNUC__)
#define DUCAT_API __attribute__((visibility("default")))
#else
#define DUCAT_API
#endif

namespace ducat {

/// Why a call was refused. The numbers and names never change; later releases may add to them.
enum class Code : std::uint8_t {
  ok = 0,
  unknown_market = 1,
  id_conflict = 2,   ///< the order id was accepted before with other contents
  bad_modifier = 3,  ///< outside `modifier_range`
  unknown_item = 4,
  not_traded = 5,  ///< the shop does not sell, or does not buy, that item there
  bad_quantity = 6,
  mixed_currency = 7,
  limit_reached = 8,   ///< a `limit` or `stock` rule, or a listing's stock
  too_many = 9,        ///< a flat line past `flat_slippage`, or more than an offer holds
  too_large = 10,      ///< the total is over `max_total`
  price_changed = 11,  ///< the total is worse than the order's limit, or an offer gave way
  unknown_order = 12,
  frozen = 13,         ///< an operator has stopped trading in that item
  offer_expired = 14,  ///< also an offer that a newer one replaced
  unavailable = 15,    ///< events cannot be stored, or offers held, right now; nothing happened
  bad_argument = 16,
  bad_handle = 17,  ///< empty, from another economy, or of a forgotten player
  bad_config = 18,
  bad_database = 19,     ///< damaged, not ducat's, or from a newer release
  database_in_use = 20,  ///< another economy owns it
  io_error = 21,
  permission_denied = 22,
  closed = 23,
  timed_out = 24,  ///< the outcome is not known yet: it may still happen
  malformed = 25,  ///< a line of an events file
  internal = 26,   ///< out of memory, or a bug in ducat
  unknown_vendor = 27,
  cannot_afford = 28,  ///< the total is within the order's limit, but over its wallet
};

/// The code as files and JSON spell it, such as "price_changed". The text is static.
DUCAT_API const char* to_string(Code code) noexcept;

/// A code for programs and a message for people. A short message allocates nothing.
class DUCAT_API Error {
 public:
  static constexpr std::size_t short_length = 199;

  Error(Code code, std::string_view message);

  Code code() const noexcept { return code_; }
  /// UTF-8, valid as long as this error. It may quote names, so escape it for wherever it is shown.
  const char* message() const noexcept { return long_.empty() ? short_.data() : long_.c_str(); }

  /// Prints the message to standard error and aborts.
  [[noreturn]] void abort() const noexcept;

 private:
  Code code_;
  std::array<char, short_length + 1> short_;
  std::string long_;
};

/// A value or an Error. Test it before use: reading the value of a failure aborts with its message.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const noexcept { return state_.index() == 0; }
  Code code() const noexcept { return *this ? Code::ok : error().code(); }
  /// Only for a failure.
  const Error& error() const noexcept { return *std::get_if<1>(&state_); }

  T& value() & noexcept { return *checked(std::get_if<0>(&state_)); }
  const T& value() const& noexcept { return *checked(std::get_if<0>(&state_)); }
  T value() && { return std::move(value()); }
  T& operator*() noexcept { return value(); }
  const T& operator*() const noexcept { return value(); }
  T* operator->() noexcept { return &value(); }
  const T* operator->() const noexcept { return &value(); }

 private:
  template <class Pointer>
  Pointer checked(Pointer value) const noexcept {
    if (value == nullptr) error().abort();
    return value;
  }

  std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() noexcept {}  // NOLINT(modernize-use-equals-default): `= default` would zero the error's buffer
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const noexcept { return !error_; }
  Code code() const noexcept { return error_ ? error_->code() : Code::ok; }
  /// Only for a failure.
  const Error& error() const noexcept { return *error_; }
  /// Aborts with the message of a failure.
  void value() const noexcept {
    if (error_) error_->abort();
  }

 private:
  std::optional<Error> error_;
};

}  // namespace ducat
