// Prometheus text format.
#pragma once

#include <array>
#include <charconv>

#include "model/base/text.hpp"

namespace ducat::runtime {

class MetricsPage {
 public:
  void family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = model::text("ducat_", name);
    text_ += model::text("# HELP ", name_, ' ', help, "\n# TYPE ", name_, ' ', type, '\n');
  }
  void family(std::string_view name, std::string_view help) {
    family(name, name.ends_with("_total") ? "counter" : "gauge", help);
  }
  /// `rest` follows the family's name: a suffix or labels.
  template <class Number>
  void sample(std::string_view rest, Number value) {
    std::array<char, 32> digits{};  // all of them, or a large counter would seem to stand still
    std::to_chars(digits.data(), &digits.back(), value);
    text_ += model::text(name_, rest, ' ', digits.data(), '\n');
  }
  template <class Number>
  void single(std::string_view name, Number value, std::string_view help) {
    family(name, help);
    sample("", value);
  }

  /// Maybe after others, as this has made them.
  static std::string label(std::string_view name, std::string_view value, std::string others = {}) {
    std::string out = others.empty() ? "{" : others.replace(others.size() - 1, 1, ",");
    out += model::text(name, "=\"");
    for (const char letter : value) {
      if (letter == '\\' || letter == '"' || letter == '\n') out += '\\';
      out += letter == '\n' ? 'n' : letter;
    }
    return out + "\"}";
  }

  std::string finish() && { return std::move(text_); }

 private:
  std::string name_;
  std::string text_;
};

}  // namespace ducat::runtime
