#include "c_api/values.hpp"

namespace ducat::c_api {
namespace {

constexpr std::uint64_t term_flags =
    DUCAT_FLAT | DUCAT_BOUND | DUCAT_HAS_MODIFIER | DUCAT_HAS_QUALITY | DUCAT_HAS_LIMIT | DUCAT_HAS_PAID;

double to_multiplier(double value, std::uint64_t is_given, const char* flag) {
  if (is_given != 0) return value;
  if (value != 0 && value != 1) wrong_argument("a multiplier is set, but flags lacks ", flag);
  return 1;
}

std::optional<Money> to_total(Money value, std::uint64_t is_given, const char* flag) {
  if (is_given != 0) return value;
  if (value != 0) wrong_argument("a total is set, but flags lacks ", flag);
  return std::nullopt;
}

}  // namespace

Terms to_terms(const ducat_terms* given) {
  if (given == nullptr) return {};
  const ducat_terms terms = Structs(given, "terms").read();
  if ((terms.flags & ~term_flags) != 0) wrong_argument("terms has an unknown flag");
  return {.market = {terms.market.bits},
          .modifier = to_multiplier(terms.modifier, terms.flags & DUCAT_HAS_MODIFIER, "DUCAT_HAS_MODIFIER"),
          .quality = to_multiplier(terms.quality, terms.flags & DUCAT_HAS_QUALITY, "DUCAT_HAS_QUALITY"),
          .flat = (terms.flags & DUCAT_FLAT) != 0,
          .bound = (terms.flags & DUCAT_BOUND) != 0,
          .limit = to_total(terms.limit, terms.flags & DUCAT_HAS_LIMIT, "DUCAT_HAS_LIMIT"),
          .paid = to_total(terms.paid, terms.flags & DUCAT_HAS_PAID, "DUCAT_HAS_PAID"),
          .id = std::string(optional_text(terms.id, "the order's id"))};
}

Reason to_reason(const ducat_reason* given) {
  if (given == nullptr) return {};
  const ducat_reason reason = Structs(given, "reason").read();
  return {std::string(text_or_empty(reason.who)), std::string(text_or_empty(reason.why))};
}

std::vector<Line> to_cart(const ducat_line* given, std::size_t count) {
  const Structs lines(given, "cart", count);
  std::vector<Line> cart(count);
  for (std::size_t index = 0; index < count; ++index) {
    const ducat_line line = lines.read(index);
    if (line.flags != 0 && line.flags != DUCAT_HAS_QUALITY)
      wrong_argument("a line's only flag is DUCAT_HAS_QUALITY");
    cart[index] = {
        {line.item.bits}, line.quantity, to_multiplier(line.quality, line.flags, "DUCAT_HAS_QUALITY")};
  }
  return cart;
}

}  // namespace ducat::c_api
