// What is wrong with a file, and where.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/text.hpp"

namespace ducat::format {

struct Diagnostic {
  enum class Severity : std::uint8_t { error, warning };
  Severity severity = Severity::error;
  std::string file;
  std::uint32_t line = 0;  ///< 0: the file as a whole
  std::string message;
};

/// As "economy.toml:12: error: …".
std::string to_string(const Diagnostic& diagnostic);

/// The errors among them, one a line.
std::string list_errors(const std::vector<Diagnostic>& diagnostics);

/// Collects one file's diagnostics.
class Report {
 public:
  explicit Report(std::string file) : file_(std::move(file)) {}

  template <class... Parts>
  void error(std::uint32_t line, const Parts&... parts) {
    add(Diagnostic::Severity::error, line, model::text(parts...));
  }
  template <class... Parts>
  void warn(std::uint32_t line, const Parts&... parts) {
    add(Diagnostic::Severity::warning, line, model::text(parts...));
  }

  const std::string& file() const { return file_; }
  std::size_t errors() const { return errors_; }
  /// By line. Past a limit, one last entry counts the rest.
  std::vector<Diagnostic> diagnostics() const;
  /// A failure that lists the errors, if there are any.
  Result<void> result(Code code) const;

 private:
  void add(Diagnostic::Severity severity, std::uint32_t line, std::string_view message);

  std::string file_;
  std::vector<Diagnostic> kept_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

/// A user's text for a message: in quotes, and cut short if it is long.
std::string in_quotes(std::string_view raw);

/// The end of a message about an unknown name, such as "; did you mean 'potion'?".
std::string suggest(std::string_view name, const std::vector<std::string_view>& valid);

}  // namespace ducat::format
