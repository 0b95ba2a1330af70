#include "lab/tune/toml_edit.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "model/base/text.hpp"

namespace ducat::lab::tune {
namespace {

std::optional<toml::table> parsed(const std::string& toml) {
  try {
    return toml::parse(toml);
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

const toml::node* node_at(const toml::table& root, const KeyPath& path) {
  const toml::node* node = &root;
  for (const std::string& name : path)
    node = node != nullptr && node->is_table() ? node->as_table()->get(name) : nullptr;
  return node;
}

/// toml++ counts from 1, in characters, after any byte order mark.
std::size_t offset_of(const std::string& toml, toml::source_position position) {
  std::size_t offset = toml.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (toml::source_index line = 1; line < position.line; ++line) offset = toml.find('\n', offset) + 1;
  for (toml::source_index column = 1; column < position.column && offset < toml.size(); ++column) {
    do {
      ++offset;
    } while (offset < toml.size() && (toml[offset] & 0xC0) == 0x80);
  }
  return offset;
}

std::string with_new_key(std::string toml, const toml::table& root, const KeyPath& path,
                         const std::string& literal) {
  const std::string newline = toml.find("\r\n") != std::string::npos ? "\r\n" : "\n";
  const std::string entry = spelled({path.back()}) + " = " + literal;
  const KeyPath table_path(path.begin(), path.end() - 1);
  const toml::node* const node = node_at(root, table_path);
  const toml::table* const table = node != nullptr ? node->as_table() : nullptr;
  if (table != nullptr && table->is_inline()) {
    return toml.insert(offset_of(toml, table->source().begin) + 1,
                       ' ' + entry + (table->empty() ? ' ' : ','));
  }
  if (!toml.empty() && !toml.ends_with('\n')) toml += newline;
  if (table == nullptr) return toml + newline + '[' + spelled(table_path) + ']' + newline + entry + newline;

  // It follows the table's last key, with that key's indent and dotted prefix, or else the table's header.
  toml::source_position after = table->source().begin;
  std::string prefix;
  for (const auto& [key, value] : *table) {
    if (value.is_table() || value.source().end < after) continue;
    after = value.source().end;
    const std::size_t line_start = offset_of(toml, {key.source().begin.line, 1});
    prefix = toml.substr(line_start, offset_of(toml, key.source().begin) - line_start);
  }
  return toml.insert(offset_of(toml, {after.line + 1, 1}), prefix + entry + newline);
}

}  // namespace

std::string quoted(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string spelled(const KeyPath& path) {
  static constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  std::string dotted;
  for (const std::string& name : path) {
    if (!dotted.empty()) dotted += '.';
    dotted += !name.empty() && name.find_first_not_of(bare) == std::string::npos ? name : quoted(name);
  }
  return dotted;
}

std::optional<KeyPath> parse_key_path(const std::string& dotted) {
  const std::optional<toml::table> root = parsed(dotted + " = 0");
  if (!root) return std::nullopt;
  KeyPath path;
  for (const toml::table* table = &*root; table != nullptr; table = table->cbegin()->second.as_table()) {
    if (table->size() != 1) return std::nullopt;
    path.emplace_back(table->cbegin()->first.str());
  }
  return path;
}

std::optional<WrittenValue> written_value(const std::string& toml, const KeyPath& path) {
  const std::optional<toml::table> root = parsed(toml);
  const toml::node* const node = root ? node_at(*root, path) : nullptr;
  if (node == nullptr) return std::nullopt;
  const std::size_t begin = offset_of(toml, node->source().begin);
  return WrittenValue{toml.substr(begin, offset_of(toml, node->source().end) - begin),
                      node->is_number() ? node->value<double>() : std::nullopt, node->value<std::string>()};
}

Result<std::string> with_value(std::string toml, const KeyPath& path, const std::string& literal) {
  if (const std::optional<toml::table> root = parsed(toml)) {
    if (const toml::node* const node = node_at(*root, path)) {
      const std::size_t begin = offset_of(toml, node->source().begin);
      toml.replace(begin, offset_of(toml, node->source().end) - begin, literal);
    } else {
      toml = with_new_key(std::move(toml), *root, path, literal);
    }
  }
  const std::optional<WrittenValue> written = written_value(toml, path);
  if (written && written->literal == literal) return toml;
  return model::failure(Code::bad_config, "cannot find a place for ", spelled(path),
                        " in the economy file; write it there with any value");
}

}  // namespace ducat::lab::tune
