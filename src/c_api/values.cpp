#include "c_api/values.hpp"

namespace ducat::c_api {

Terms to_terms(const ducat_terms* given) {
  if (given == nullptr) return {};
  const ducat_terms terms = Structs(given, "terms").read();
  if (terms.flags > (DUCAT_FLAT | DUCAT_BOUND)) wrong_argument("terms has an unknown flag");
  return {.market = {terms.market.bits},
          .modifier = terms.modifier,
          .quality = terms.quality,
          .flat = (terms.flags & DUCAT_FLAT) != 0,
          .bound = (terms.flags & DUCAT_BOUND) != 0,
          .limit = unless_none(terms.limit),
          .paid = unless_none(terms.paid),
          .id = std::string(text_or_empty(terms.id))};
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
    cart[index] = {{line.item.bits}, line.quantity, line.quality};
  }
  return cart;
}

}  // namespace ducat::c_api
