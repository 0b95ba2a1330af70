// What is wrong with a file, and where.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/base/text.hpp"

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

  /// An error that `name` is missing. It is said once for each `kind` and name, and not at all if the name is
  /// excused, before or after. With `none_at_all`, any other error is taken to be the cause.
  void missing(std::uint32_t line, std::string_view kind, const std::string& name, std::string_view message,
               bool none_at_all = false);
  /// Another error has kept this name from being read.
  void excuse(std::string_view name) { excused_.emplace(name); }
  /// An error has kept rows from being read, whatever names they had.
  void lose_rows() { lost_rows_ = true; }
  bool has_lost_rows() const { return lost_rows_; }

  const std::string& file() const { return file_; }
  /// With those that are excused.
  std::size_t errors() const { return errors_ + missing_.size(); }
  /// Whether further errors are only counted.
  bool is_full() const;
  /// By line. Past a limit, one last entry counts the rest.
  std::vector<Diagnostic> diagnostics() const;
  /// A failure that lists the errors, if there are any.
  Result<void> result(Code code) const;

 private:
  struct Missing {
    Diagnostic diagnostic;
    std::string name;
    bool none_at_all = false;
    std::size_t kept_before = 0;
    std::size_t repeats = 0;
  };

  void add(Diagnostic::Severity severity, std::uint32_t line, std::string_view message);

  std::string file_;
  std::vector<Diagnostic> kept_;
  std::vector<Missing> missing_;
  std::unordered_map<std::string, std::size_t> missing_places_;
  std::unordered_set<std::string> excused_;
  bool lost_rows_ = false;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

/// A user's text for a message: in quotes, and cut short if it is long.
std::string in_quotes(std::string_view raw);

/// Whether `name` is near enough to `valid` to be a slip for it.
bool misspells(std::string_view name, std::string_view valid);

/// The end of a message about an unknown name, such as "; did you mean 'potion'?".
std::string suggest(std::string_view name, const std::vector<std::string_view>& valid);

}  // namespace ducat::format
