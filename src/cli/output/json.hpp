// JSON for scripts, built in order:
//   print_json(Json::object().set("item", name).set("totals", Json::array().push(3)));
// Not nlohmann's ordered_json: it searches all keys to add one, which is slow for an object of every item.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ducat::cli {

/// A value that is kept as its text. It is all ASCII, so it is safe in a terminal too.
class Json {
 public:
  Json() : text_("null") {}
  Json(bool value) : text_(value ? "true" : "false") {}
  template <std::integral Integer>
  Json(Integer value) : text_(std::to_string(value)) {}
  /// With all its digits. One that is not finite is null.
  Json(double value);
  Json(std::string_view value);
  Json(const std::string& value) : Json(std::string_view(value)) {}
  Json(const char* value) : Json(std::string_view(value)) {}
  template <class Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
  template <class Value>
  Json(const std::vector<Value>& values) : text_("[]") {
    for (const Value& value : values) push(value);
  }

  static Json object() { return raw("{}"); }
  static Json array() { return raw("[]"); }
  /// Text that is JSON in ASCII already, with no space around it.
  static Json raw(std::string text);
  /// Null for an empty name.
  static Json name(std::string_view text) { return text.empty() ? Json() : Json(text); }

  /// Adds a key to an object.
  Json& set(std::string_view key, const Json& value);
  /// Adds another object's keys.
  Json& merge(const Json& other);
  /// Adds to an array.
  Json& push(const Json& value);

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// As one line on standard output.
void print_json(const Json& value);

}  // namespace ducat::cli
