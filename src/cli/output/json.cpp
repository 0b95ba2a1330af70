#include "cli/output/json.hpp"

#include <algorithm>
#include <cmath>

#include "cli/output/print.hpp"
#include "format/value.hpp"

namespace ducat::cli {

Json::Json(double value) : text_(std::isfinite(value) ? format::write_number(value + 0.0) : "null") {}

Json::Json(std::string_view value) {
  // Most strings are keys and plain names, for which a serializer costs far more than the text.
  const auto plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  text_ = std::all_of(value.begin(), value.end(), plain) ? model::text('"', value, '"')
                                                         : format::write_json_string(value);
}

Json Json::raw(std::string text) {
  Json json;
  json.text_ = std::move(text);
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
