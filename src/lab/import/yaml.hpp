// A YAML file, through libyaml.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct yaml_document_s;

namespace ducat::importing {

struct YamlFault : std::runtime_error {
  YamlFault(std::uint32_t at, const std::string& cause) : std::runtime_error(cause), line(at) {}
  std::uint32_t line;
};

/// A value, or the lack of one. Asking it for what it is not throws a YamlFault.
class Yaml {
 public:
  /// Throws too.
  static Yaml parse(std::string_view bytes);

  explicit operator bool() const { return node_ != 0; }
  /// Of a missing value, that of its parent.
  std::uint32_t line() const { return line_; }

  Yaml operator[](std::string_view key) const;
  /// Empty if it is missing or blank.
  std::vector<Yaml> list() const;
  std::string text() const;
  /// From 0 to 2^32 - 1.
  std::int64_t whole() const;
  bool flag() const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  Yaml child(int node, std::string_view key) const;

  std::shared_ptr<yaml_document_s> document_;
  int node_ = 0;
  std::uint32_t line_ = 0;
  std::string key_;
};

}  // namespace ducat::importing
