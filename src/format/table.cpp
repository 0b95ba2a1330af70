#include "format/table.hpp"

#include <algorithm>
#include <unordered_set>

namespace ducat::format {
namespace {

std::string path_of(const Value& value) {
  constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  const std::string above = value.parent != nullptr ? path_of(*value.parent) : "";
  if (value.parent != nullptr && value.parent->type == Value::Type::list) {
    return model::text(above, '[', &value - value.parent->children.data() + 1, ']');
  }
  if (value.parent == nullptr && value.key.empty()) return "";
  const bool plain =
      !value.key.empty() && value.key.size() <= 80 && value.key.find_first_not_of(bare) == std::string::npos;
  return model::text(above, above.empty() ? "" : ".", plain ? value.key : in_quotes(value.key));
}

void excuse_names_in(const Value& value, Report& report) {
  report.excuse(value.text);
  // A list may have been written as one text.
  for (std::string_view rest = value.text; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" ,;"));
    report.excuse(word);
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  for (const Value& child : value.children) {
    report.excuse(child.key);
    excuse_names_in(child, report);
  }
}

}  // namespace

std::string name_fault(std::string_view name, std::size_t max_bytes) {
  if (name.empty()) return "is empty";
  if (name.size() > max_bytes) return model::text("is longer than the limit of ", max_bytes, " bytes");
  return name.find('\0') != std::string_view::npos ? "has a NUL character" : "";
}

std::string Field::path() const { return path_of(*value_); }

void Field::excuse() const {
  if (value_ != nullptr) excuse_names_in(*value_, *report_);
}

Field Field::take(Value& child) const {
  child.taken = true;
  child.parent = value_;
  return {&child, *report_};
}

std::vector<Field> Field::list() const {
  std::vector<Field> elements;
  if (!is(Value::Type::list)) {
    mismatch("a list in [brackets]");
    return elements;
  }
  elements.reserve(value_->children.size());
  for (Value& child : value_->children) elements.push_back(take(child));
  return elements;
}

std::vector<Field> Field::entries(std::size_t max_key_bytes) const {
  std::vector<Field> members;
  if (!is(Value::Type::table)) {
    mismatch("a table of names and values");
    return members;
  }
  std::unordered_set<std::string_view> seen;
  for (Value& child : value_->children) {
    const Field member = take(child);
    if (const std::string fault = name_fault(child.key, max_key_bytes); !fault.empty()) {
      member.error("has a name that ", fault);
      report_->excuse(child.key);
      member.excuse();
    } else if (!seen.insert(child.key).second) {
      member.error("is given twice");
    } else {
      members.push_back(member);
    }
  }
  return members;
}

void Field::table(const TableReader& read) const {
  if (!is(Value::Type::table)) {
    mismatch("a table of keys and values");
    return;
  }
  Table keys(*this);
  read(keys);
  keys.report_other_keys();
}

void Field::each_table(const TableReader& read) const {
  for (const Field& entry : entries()) entry.table(read);
}

Table::Table(Field self) : self_(self) { asked_.reserve(48); }

Field Table::operator[](std::string_view key) {
  asked_.push_back(key);
  for (Value& child : self_.value_->children) {
    if (child.key == key) return self_.take(child);
  }
  return {nullptr, self_.report()};
}

Field Table::need(std::string_view key) {
  const Field field = (*this)[key];
  if (field) return field;
  lacking_.push_back(key);
  self_.report().missing(line(), "key", path_to(key), model::text(subject(), " needs '", key, '\''));
  return field;
}

std::string Table::path_to(std::string_view key) const { return model::text(self_.path(), '.', key); }

std::string Table::subject() const {
  const std::string path = self_.path();
  if (kind_.second.empty()) return path.empty() ? "the file" : path;
  const std::string kind = model::text("the ", kind_.first, kind_.first.empty() ? "" : " ", kind_.second);
  return path.empty() ? kind : model::text(path, ": ", kind);
}

void Table::report_other_keys() const {
  if (!strict_) return;
  for (const Value& child : self_.value_->children) {
    if (child.taken) continue;
    std::vector<std::string_view> valid;
    for (const std::string_view key : asked_) {
      if (std::find(valid.begin(), valid.end(), key) == valid.end()) valid.push_back(key);
    }
    Report& report = self_.report();
    excuse_names_in(child, report);
    for (const std::string_view key : lacking_) {
      if (misspells(child.key, key)) report.excuse(path_to(key));
    }
    if (std::find(valid.begin(), valid.end(), child.key) != valid.end()) {
      report.error(child.line, subject(), " has the key ", in_quotes(child.key), " twice");
    } else {
      report.error(child.line, subject(), " has an unknown key ", in_quotes(child.key),
                   report.is_full() ? "" : suggest(child.key, valid));
    }
  }
}

void read_toml(std::string_view bytes, Report& report, const TableReader& read) {
  if (std::optional<Value> root = parse_toml(bytes, report)) Field(&*root, report).table(read);
}

}  // namespace ducat::format
