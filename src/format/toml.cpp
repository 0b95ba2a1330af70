#include <toml++/toml.h>

#include <algorithm>
#include <locale>
#include <sstream>

#include "format/limits.hpp"
#include "format/text_file.hpp"
#include "format/toml_screen.hpp"
#include "format/value.hpp"

namespace ducat::format {
namespace {

Value from_toml(const toml::node& node);

std::vector<Value> members_of(const toml::table& table) {
  // toml++ keeps keys sorted by name.
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  entries.reserve(table.size());
  for (const auto& [key, node] : table) entries.emplace_back(&key, &node);
  std::sort(entries.begin(), entries.end(),
            [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });

  std::vector<Value> members;
  members.reserve(entries.size());
  for (const auto& [key, node] : entries) {
    Value& member = members.emplace_back(from_toml(*node));
    member.key = key->str();
    member.line = key->source().begin.line;
  }
  return members;
}

template <class Moment>
std::string moment_text(const toml::value<Moment>& moment) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << moment.get();
  return out.str();
}

Value from_toml(const toml::node& node) {
  Value value;
  value.line = node.source().begin.line;
  if (const auto* table = node.as_table()) {
    value.type = Value::Type::table;
    value.children = members_of(*table);
  } else if (const auto* array = node.as_array()) {
    value.type = Value::Type::list;
    value.children.reserve(array->size());
    for (const toml::node& element : *array) value.children.push_back(from_toml(element));
  } else if (const auto* text = node.as_string()) {
    value.type = Value::Type::text;
    value.text = text->get();
  } else if (const auto* integer = node.as_integer()) {
    value.type = Value::Type::integer;
    value.number = static_cast<double>(integer->get());
    value.text = std::to_string(integer->get());
  } else if (const auto* real = node.as_floating_point()) {
    value.type = Value::Type::real;
    value.number = real->get();
  } else if (const auto* boolean = node.as_boolean()) {
    value.type = Value::Type::boolean;
    value.number = boolean->get() ? 1 : 0;
  } else {
    value.type = Value::Type::date;
    value.text = node.is_date()   ? moment_text(*node.as_date())
                 : node.is_time() ? moment_text(*node.as_time())
                                  : moment_text(*node.as_date_time());
  }
  return value;
}

}  // namespace

std::optional<Value> parse_toml(std::string_view bytes, Report& report) {
  const std::string_view text = without_byte_order_mark(bytes);
  if (!check_text(text, input_limits::toml_bytes, report) || !screen_toml(text, report)) return std::nullopt;
  try {
    Value root = from_toml(toml::parse(text));
    root.line = 0;
    return root;
  } catch (const toml::parse_error& error) {
    std::string_view cause = error.description();
    constexpr std::string_view preamble = "Error while parsing ";
    if (cause.starts_with(preamble)) cause.remove_prefix(preamble.size());
    report.error(error.source().begin.line, "not valid TOML at column ", error.source().begin.column, ": ",
                 cause);
    return std::nullopt;
  }
}

}  // namespace ducat::format
