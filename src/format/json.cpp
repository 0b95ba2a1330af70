#include <array>
#include <charconv>
#include <cmath>

#include <nlohmann/json.hpp>

#include "format/limits.hpp"
#include "format/text_file.hpp"
#include "format/value.hpp"

namespace ducat::format {
namespace {

/// Follows nlohmann's parser, whose own tree would lose repeated keys and the digits of long integers.
class JsonBuilder {
 public:
  explicit JsonBuilder(Report& report) : report_(report) {}

  bool null() { return add(Value::Type::null); }
  bool boolean(bool value) { return add(Value::Type::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) {
    return add(Value::Type::integer, static_cast<double>(value), std::to_string(value));
  }
  bool number_unsigned(std::uint64_t value) {
    return add(Value::Type::integer, static_cast<double>(value), std::to_string(value));
  }
  bool number_float(double value, const std::string& spelling) {
    const bool whole = spelling.find_first_not_of("-0123456789") == std::string::npos;
    return add(whole ? Value::Type::integer : Value::Type::real, value, whole ? spelling : "");
  }
  bool string(std::string& value) { return add(Value::Type::text, 0, value); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }

  bool start_object(std::size_t /*size*/) { return open(Value::Type::table); }
  bool start_array(std::size_t /*size*/) { return open(Value::Type::list); }
  bool end_object() { return depth_-- > 0; }
  bool end_array() { return depth_-- > 0; }
  bool key(std::string& name) {
    key_ = name;
    return true;
  }

  bool parse_error(std::size_t column, const std::string& /*token*/, const nlohmann::json::exception& error) {
    std::string_view cause = error.what();
    for (const std::string_view preamble : {"] ", " - "}) {
      const std::size_t at = cause.find(preamble);
      if (at != std::string_view::npos) cause.remove_prefix(at + preamble.size());
    }
    report_.error(0, "not valid JSON at column ", column, ": ", cause.substr(0, 160),
                  " (a line holds one whole object)");
    return false;
  }

  Value take_root() { return std::move(root_); }

 private:
  bool add(Value::Type type, double number = 0, std::string text = {}) {
    if (++values_ > input_limits::json_values) {
      report_.error(0, "the line has more than the limit of ", input_limits::json_values, " values");
      return false;
    }
    last_ = depth_ == 0 ? &root_ : &open_[depth_ - 1]->children.emplace_back();
    last_->type = type;
    last_->number = number;
    last_->text = std::move(text);
    last_->key.swap(key_);
    return true;
  }

  bool open(Value::Type type) {
    if (depth_ == open_.size()) {
      report_.error(0, "objects and lists nest deeper than the limit of ", open_.size());
      return false;
    }
    if (!add(type)) return false;
    last_->children.reserve(depth_ == 0 ? 7 : 2);
    open_[depth_++] = last_;
    return true;
  }

  Report& report_;
  Value root_;
  Value* last_ = nullptr;
  std::array<Value*, input_limits::nesting> open_{};
  std::size_t depth_ = 0;
  std::size_t values_ = 0;
  std::string key_;
};

}  // namespace

std::optional<Value> parse_json(std::string_view line, Report& report) {
  if (!model::is_text(line)) {
    report.error(0, not_utf8);
    return std::nullopt;
  }
  JsonBuilder builder(report);
  if (!nlohmann::json::sax_parse(line.begin(), line.end(), &builder)) return std::nullopt;
  return builder.take_root();
}

std::string write_json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string write_number(double number) {
  std::array<char, 32> digits{};
  char* const last = digits.data() + digits.size();
  const bool plain = std::abs(number) >= 1e-4 && std::abs(number) < 1e16;
  return {digits.data(), plain ? std::to_chars(digits.data(), last, number, std::chars_format::fixed).ptr
                               : std::to_chars(digits.data(), last, number).ptr};
}

}  // namespace ducat::format
