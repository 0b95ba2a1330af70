#include "format/diagnostics.hpp"

#include <algorithm>
#include <numeric>

#include "format/limits.hpp"

namespace ducat::format {
namespace {

constexpr std::size_t compared_bytes = 64;

/// Counts insertions, deletions, changes and swaps of neighbours, ignoring case.
class Distance {
 public:
  explicit Distance(std::string_view from)
      : from_(from), older_(from.size() + 1), last_(older_), row_(older_) {}

  /// Gives up with `limit` once the answer cannot be less.
  std::size_t to(std::string_view to, std::size_t limit) {
    if (std::max(from_.size(), to.size()) - std::min(from_.size(), to.size()) >= limit) return limit;
    std::iota(row_.begin(), row_.end(), std::size_t{0});
    for (std::size_t j = 1; j <= to.size(); ++j) {
      older_.swap(last_);
      last_.swap(row_);
      std::size_t least = row_[0] = j;
      for (std::size_t i = 1; i <= from_.size(); ++i) {
        const std::size_t change = last_[i - 1] + (alike(from_[i - 1], to[j - 1]) ? 0 : 1);
        row_[i] = std::min(change, std::min(last_[i], row_[i - 1]) + 1);
        if (i > 1 && j > 1 && alike(from_[i - 1], to[j - 2]) && alike(from_[i - 2], to[j - 1])) {
          row_[i] = std::min(row_[i], older_[i - 2] + 1);
        }
        least = std::min(least, row_[i]);
      }
      if (least >= limit) return limit;
    }
    return row_.back();
  }

 private:
  static char folded(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
  static bool alike(char a, char b) { return folded(a) == folded(b); }

  std::string_view from_;
  std::vector<std::size_t> older_;
  std::vector<std::size_t> last_;
  std::vector<std::size_t> row_;
};

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  return model::text(
      model::printable(diagnostic.file), diagnostic.line == 0 ? "" : model::text(':', diagnostic.line),
      diagnostic.severity == Diagnostic::Severity::error ? ": error: " : ": warning: ", diagnostic.message);
}

std::string list_errors(const std::vector<Diagnostic>& diagnostics) {
  std::string lines;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Diagnostic::Severity::error) continue;
    lines += (lines.empty() ? "" : "\n") + to_string(diagnostic);
  }
  return lines;
}

void Report::add(Diagnostic::Severity severity, std::uint32_t line, std::string_view message) {
  std::size_t& count = severity == Diagnostic::Severity::error ? errors_ : warnings_;
  if (++count <= input_limits::diagnostics)
    kept_.push_back({severity, file_, line, model::printable(message)});
}

bool Report::is_full() const { return errors_ >= input_limits::diagnostics; }

void Report::missing(std::uint32_t line, std::string_view kind, const std::string& name,
                     std::string_view message, bool none_at_all) {
  const auto [place, is_new] = missing_places_.try_emplace(model::text(kind, '\0', name), missing_.size());
  if (is_new) {
    missing_.push_back({{Diagnostic::Severity::error, file_, line, model::printable(message)},
                        name,
                        none_at_all,
                        kept_.size()});
  } else {
    ++missing_[place->second].repeats;
  }
}

std::vector<Diagnostic> Report::diagnostics() const {
  std::vector<Diagnostic> all = kept_;
  std::size_t errors = errors_;
  for (const Missing& each : missing_) {
    if (excused_.contains(each.name) || (each.none_at_all && errors_ > 0)) continue;
    if (++errors > input_limits::diagnostics) continue;
    const auto place = static_cast<std::ptrdiff_t>(each.kept_before + all.size() - kept_.size());
    Diagnostic& said = *all.insert(all.begin() + place, each.diagnostic);
    if (each.repeats > 0) said.message += model::text(" (named ", each.repeats + 1, " times)");
  }
  std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.line < b.line; });
  const auto count_rest = [&](Diagnostic::Severity severity, std::size_t count, const char* what) {
    if (count <= input_limits::diagnostics) return;
    all.push_back(
        {severity, file_, 0, model::text("and ", count - input_limits::diagnostics, " more ", what)});
  };
  count_rest(Diagnostic::Severity::warning, warnings_, "warnings");
  count_rest(Diagnostic::Severity::error, errors, "errors");
  return all;
}

Result<void> Report::result(Code code) const {
  if (errors() == 0) return {};
  return Error(code, list_errors(diagnostics()));
}

std::string in_quotes(std::string_view raw) {
  constexpr std::size_t longest = 80;
  std::size_t length = std::min(raw.size(), longest);
  while (length > 0 && length < raw.size() && (raw[length] & 0xC0) == 0x80) --length;
  return model::text('\'', model::printable(raw.substr(0, length)), length < raw.size() ? "...'" : "'");
}

bool misspells(std::string_view name, std::string_view valid) {
  const std::size_t too_far = (name.size() + 2) / 3 + 1;
  return Distance(name.substr(0, compared_bytes)).to(valid.substr(0, compared_bytes), too_far) < too_far;
}

std::string suggest(std::string_view name, const std::vector<std::string_view>& valid) {
  constexpr std::size_t listed = 8;
  if (valid.empty()) return "";
  Distance distance(name.substr(0, compared_bytes));
  std::size_t least = compared_bytes + 1;
  std::string_view nearest;
  for (const std::string_view candidate : valid) {
    const std::size_t edits = distance.to(candidate.substr(0, compared_bytes), least);
    if (edits >= least) continue;
    least = edits;
    nearest = candidate;
  }
  if (misspells(name, nearest)) return model::text("; did you mean ", in_quotes(nearest), '?');
  if (valid.size() > listed) return "; the nearest is " + in_quotes(nearest);
  std::string choices = "; expected ";
  for (std::size_t i = 0; i < valid.size(); ++i) {
    choices += (i == 0 ? "" : i + 1 == valid.size() ? " or " : ", ") + in_quotes(valid[i]);
  }
  return choices;
}

}  // namespace ducat::format
