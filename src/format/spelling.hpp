// The model's choices as files spell them, each in its enum's order.
#pragma once

#include <array>
#include <string_view>

namespace ducat::format::spelling {

template <class... Words>
constexpr std::array<std::string_view, sizeof...(Words)> words(Words... each) {
  return {each...};
}

constexpr auto side = words("buy", "sell");
constexpr auto sides = words("buy", "sell", "both");
constexpr auto scope = words("item", "family", "all");
constexpr auto resale_scope = words("world", "market");
constexpr std::string_view forever = "forever";
constexpr auto shape = words("", "factor", "slope", "elasticity", "add");

template <std::size_t Size, class Enum>
constexpr std::string_view of(const std::array<std::string_view, Size>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

/// Of an enum that the model names itself, up to `last`.
template <auto last>
const auto& names_up_to() {
  static const auto names = [] {
    std::array<std::string_view, static_cast<std::size_t>(last) + 1> all;
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = name_of(static_cast<decltype(last)>(i));
    return all;
  }();
  return names;
}

}  // namespace ducat::format::spelling
