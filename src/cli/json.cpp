#include "cli/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/print.hpp"

namespace ducat::cli {

Json::Json(double value) {
  const bool whole = std::abs(value) < 1e15 && value == std::trunc(value);
  text_ = whole ? std::to_string(static_cast<std::int64_t>(value)) : nlohmann::json(value).dump();
}

Json::Json(std::string_view value) {
  // Most strings are keys and plain names, for which a serializer costs far more than the text.
  const auto plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  text_ = std::all_of(value.begin(), value.end(), plain)
              ? model::text('"', value, '"')
              : nlohmann::json(value).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

Json Json::raw(std::string text) {
  Json json;
  const bool ascii =
      std::all_of(text.begin(), text.end(), [](char byte) { return byte >= ' ' && byte <= '~'; });
  json.text_ = ascii ? std::move(text) : nlohmann::json::parse(text).dump(-1, ' ', true);
  return json;
}

Json& Json::set(std::string_view key, const Json& value) {
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  text_.append(Json(key).text_).append(1, ':').append(value.text_).append(1, '}');
  return *this;
}

Json& Json::merge(const Json& other) {
  if (other.text_ == "{}") return *this;
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  text_.append(other.text_, 1);
  return *this;
}

Json& Json::push(const Json& value) {
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
  text_.append(value.text_).append(1, ']');
  return *this;
}

void print_json(const Json& value) {
  write_out(value.text());
  write_out("\n");
}

}  // namespace ducat::cli
