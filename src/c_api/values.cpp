#include "c_api/values.hpp"

namespace ducat::c_api {
namespace {

constexpr std::uint64_t term_flags = DUCAT_FLAT | DUCAT_BOUND | DUCAT_HAS_MODIFIER | DUCAT_HAS_QUALITY |
                                     DUCAT_HAS_LIMIT | DUCAT_HAS_PAID | DUCAT_HAS_BASE_PRICE |
                                     DUCAT_HAS_WALLET;
constexpr std::uint64_t line_flags = DUCAT_HAS_QUALITY | DUCAT_HAS_BASE_PRICE | DUCAT_HAS_LIMIT;

double to_multiplier(double value, std::uint64_t is_given, const char* flag) {
  if (is_given != 0) return value;
  if (value != 0 && value != 1) wrong_argument("a multiplier is set, but flags lacks ", flag);
  return 1;
}

template <class Number>
std::optional<Number> if_given(Number value, std::uint64_t is_given, const char* flag) {
  if (is_given != 0) return value;
  if (value != 0) wrong_argument("an amount is set, but flags lacks ", flag);
  return std::nullopt;
}

}  // namespace

Terms to_terms(const ducat_terms* given) {
  if (given == nullptr) return {};
  const ducat_terms terms = Structs(given, "terms").read();
  if ((terms.flags & ~term_flags) != 0) wrong_argument("terms has an unknown flag");
  return {
      .market = {terms.market.bits},
      .modifier = to_multiplier(terms.modifier, terms.flags & DUCAT_HAS_MODIFIER, "DUCAT_HAS_MODIFIER"),
      .quality = to_multiplier(terms.quality, terms.flags & DUCAT_HAS_QUALITY, "DUCAT_HAS_QUALITY"),
      .flat = (terms.flags & DUCAT_FLAT) != 0,
      .bound = (terms.flags & DUCAT_BOUND) != 0,
      .limit = if_given(terms.limit, terms.flags & DUCAT_HAS_LIMIT, "DUCAT_HAS_LIMIT"),
      .paid = if_given(terms.paid, terms.flags & DUCAT_HAS_PAID, "DUCAT_HAS_PAID"),
      .id = std::string(optional_text(terms.id, "the order's id")),
      .vendor = {terms.vendor.bits},
      .listing = {terms.listing.bits},
      .base_price = if_given(terms.base_price, terms.flags & DUCAT_HAS_BASE_PRICE, "DUCAT_HAS_BASE_PRICE"),
      .wallet = if_given(terms.wallet, terms.flags & DUCAT_HAS_WALLET, "DUCAT_HAS_WALLET")};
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
    if ((line.flags & ~line_flags) != 0)
      wrong_argument("a line's only flags are DUCAT_HAS_QUALITY, DUCAT_HAS_BASE_PRICE and DUCAT_HAS_LIMIT");
    cart[index] = {
        .item = {line.item.bits},
        .quantity = line.quantity,
        .quality = to_multiplier(line.quality, line.flags & DUCAT_HAS_QUALITY, "DUCAT_HAS_QUALITY"),
        .listing = {line.listing.bits},
        .base_price = if_given(line.base_price, line.flags & DUCAT_HAS_BASE_PRICE, "DUCAT_HAS_BASE_PRICE"),
        .limit = if_given(line.limit, line.flags & DUCAT_HAS_LIMIT, "DUCAT_HAS_LIMIT")};
  }
  return cart;
}

}  // namespace ducat::c_api
