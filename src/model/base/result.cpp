#include <cstdio>
#include <cstdlib>

#include <ducat/operations.hpp>

#include "model/base/basics.hpp"
#include "model/base/text.hpp"

namespace ducat {

const char* to_string(Code code) noexcept {
  static constexpr std::array names{"ok",
                                    "unknown_market",
                                    "id_conflict",
                                    "bad_modifier",
                                    "unknown_item",
                                    "not_traded",
                                    "bad_quantity",
                                    "mixed_currency",
                                    "limit_reached",
                                    "too_many",
                                    "too_large",
                                    "price_changed",
                                    "unknown_order",
                                    "frozen",
                                    "offer_expired",
                                    "unavailable",
                                    "bad_argument",
                                    "bad_handle",
                                    "bad_config",
                                    "bad_database",
                                    "database_in_use",
                                    "io_error",
                                    "permission_denied",
                                    "closed",
                                    "timed_out",
                                    "malformed",
                                    "internal",
                                    "unknown_vendor",
                                    "cannot_afford"};
  static_assert(names.size() == model::code_count);
  const auto index = static_cast<std::size_t>(code);
  return index < names.size() ? names[index] : "unknown";
}

const char* to_string(Hold hold) noexcept {
  static constexpr std::array names{"none", "min_price", "max_price", "resale_window", "par", "pin"};
  const auto index = static_cast<std::size_t>(hold);
  return index < names.size() ? names[index] : "unknown";
}

const char* to_string(GovernorState state) noexcept {
  static constexpr std::array names{"no_data", "steering", "at_bound", "needs_sinks"};
  const auto index = static_cast<std::size_t>(state);
  return index < names.size() ? names[index] : "unknown";
}

Error::Error(Code code, std::string_view message) : code_(code), short_{} {
  if (message.size() <= short_length) {
    message.copy(short_.data(), message.size());
  } else {
    long_ = message;
  }
}

void Error::abort() const noexcept {
  std::fprintf(stderr, "ducat: %s: %s\n", to_string(code_), model::printable(message()).c_str());
  std::abort();
}

}  // namespace ducat
