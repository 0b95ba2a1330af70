#include "lab/tune/toml_edit.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <map>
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

struct Edit {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string text;
};

Edit over_value(const std::string& toml, const toml::node& node) {
  const std::size_t begin = offset_of(toml, node.source().begin);
  return {begin, offset_of(toml, node.source().end) - begin};
}

/// Each entry is "key = value". The text must end with a line break, unless the table is inline.
Edit new_keys(const std::string& toml, const toml::table& table, const std::vector<std::string>& entries,
              const std::string& newline) {
  Edit edit;
  if (table.is_inline()) {
    for (const std::string& entry : entries) edit.text += model::text(' ', entry, ',');
    if (table.empty()) edit.text.back() = ' ';
    edit.offset = offset_of(toml, table.source().begin) + 1;
    return edit;
  }
  // They follow the table's last key, with that key's indent and dotted prefix, or else the table's header.
  toml::source_position after = table.source().begin;
  std::string prefix;
  for (const auto& [key, value] : table) {
    if (value.is_table() || value.source().end < after) continue;
    after = value.source().end;
    const std::size_t line_start = offset_of(toml, {key.source().begin.line, 1});
    prefix = toml.substr(line_start, offset_of(toml, key.source().begin) - line_start);
  }
  for (const std::string& entry : entries) edit.text += model::text(prefix, entry, newline);
  edit.offset = offset_of(toml, {after.line + 1, 1});
  return edit;
}

std::string edited(std::string toml, const toml::table& root, const Values& values) {
  const std::string newline = toml.find("\r\n") != std::string::npos ? "\r\n" : "\n";
  std::vector<Edit> edits;
  std::map<KeyPath, std::vector<std::string>> added;  // by table
  for (const auto& [path, literal] : values) {
    if (const toml::node* const node = node_at(root, path)) {
      edits.emplace_back(over_value(toml, *node)).text = literal;
    } else {
      added[{path.begin(), path.end() - 1}].push_back(model::text(spelled({path.back()}), " = ", literal));
    }
  }
  for (const auto& [path, entries] : added) {
    const toml::node* const node = node_at(root, path);
    const toml::table* const table = node != nullptr ? node->as_table() : nullptr;
    if ((table == nullptr || !table->is_inline()) && !toml.empty() && !toml.ends_with('\n')) toml += newline;
    if (table != nullptr) {
      edits.push_back(new_keys(toml, *table, entries, newline));
      continue;
    }
    toml += model::text(newline, '[', spelled(path), ']', newline);
    for (const std::string& entry : entries) toml += entry + newline;
  }
  std::ranges::stable_sort(edits, std::greater(), &Edit::offset);
  for (const Edit& edit : edits) toml.replace(edit.offset, edit.length, edit.text);
  return toml;
}

std::string literal_of(const std::string& toml, const toml::node& node) {
  const Edit place = over_value(toml, node);
  return toml.substr(place.offset, place.length);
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
  return WrittenValue{literal_of(toml, *node), node->is_number() ? node->value<double>() : std::nullopt,
                      node->value<std::string>()};
}

Result<std::string> with_values(std::string toml, const Values& values) {
  if (const std::optional<toml::table> root = parsed(toml)) toml = edited(std::move(toml), *root, values);
  const std::optional<toml::table> root = parsed(toml);
  for (const auto& [path, literal] : values) {
    const toml::node* const node = root ? node_at(*root, path) : nullptr;
    if (node != nullptr && literal_of(toml, *node) == literal) continue;
    return model::failure(Code::bad_config, "cannot find a place for ", spelled(path),
                          root || values.size() == 1 ? "" : " or another key",
                          " in the economy file; write it there with any value");
  }
  return toml;
}

}  // namespace ducat::lab::tune
