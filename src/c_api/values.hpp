// C's values as C++'s, for those that several calls take.
#pragma once

#include <ducat/ducat.hpp>

#include "c_api/call.hpp"
#include "c_api/structs.hpp"

namespace ducat::c_api {

inline std::string_view text_or_empty(const char* text) { return text != nullptr ? text : ""; }
inline std::int64_t to_ms(Instant instant) { return instant.time_since_epoch().count(); }
inline ducat_code to_code(Code code) { return static_cast<ducat_code>(code); }

/// For text whose absence widens a call or drops a safeguard, which an empty variable must not do.
inline std::string_view optional_text(const char* text, const char* name) {
  if (text != nullptr && *text == '\0') wrong_argument(name, " is empty");
  return text_or_empty(text);
}

inline Side to_side(ducat_side side) {
  if (side != DUCAT_BUY && side != DUCAT_SELL)
    wrong_argument("side is ", side, ", not DUCAT_BUY or DUCAT_SELL");
  return static_cast<Side>(side);
}

template <class Number>
std::optional<Number> unless_null(const Number* number) {
  return number == nullptr ? std::nullopt : std::optional(*number);
}

EconomySource to_source(const ducat_source* given);
Terms to_terms(const ducat_terms* given);
Reason to_reason(const ducat_reason* given);
std::vector<Line> to_cart(const ducat_line* given, std::size_t count);

}  // namespace ducat::c_api
