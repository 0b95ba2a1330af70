// Strict reading of TOML and JSON. A value of the wrong type or range, a missing key and a key that nobody
// asked for are each reported with their line, and reading goes on:
//   Report report(path);
//   read_toml(bytes, report, [&](Table& file) {
//     days = file.need("days").whole(1, 3650).value_or(1);
//     file["crowds"].each_table([&](Table& crowd) { add(crowd.name(), crowd["share"].number({0, 1})); });
//   });
//   if (report.errors() > 0) ...
#pragma once

#include <functional>
#include <limits>
#include <span>

#include "format/value.hpp"
#include "model/base/calendar.hpp"

namespace ducat::format {

/// The numbers that a key takes. Infinity is one only if `high` is.
struct Range {
  static constexpr double largest = std::numeric_limits<double>::max();

  double low = -largest;
  double high = largest;
  bool above_low = false;  ///< `low` itself is left out
};
constexpr Range zero_or_more{0};
constexpr Range above_zero{0, Range::largest, true};

class Table;
using TableReader = std::function<void(Table&)>;

/// A value that may be absent. Each way to read it gives none if it is absent, or faulty and so reported.
class Field {
 public:
  Field(Value* value, Report& report) : value_(value), report_(&report) {}

  explicit operator bool() const { return value_ != nullptr; }
  bool is(Value::Type type) const { return value_ != nullptr && value_->type == type; }
  bool is_false() const { return is(Value::Type::boolean) && value_->number == 0; }
  /// These three need a value.
  const std::string& key() const { return value_->key; }
  std::uint32_t line() const { return value_->line; }
  /// As "rules.sale.items[2]".
  std::string path() const;
  Report& report() const { return *report_; }

  std::optional<bool> flag() const;
  std::optional<double> number(Range range = {}) const;
  std::optional<std::int64_t> whole(std::int64_t low = std::numeric_limits<std::int64_t>::min(),
                                    std::int64_t high = std::numeric_limits<std::int64_t>::max()) const;
  std::optional<std::string> text(std::size_t max_bytes = std::string::npos) const;
  /// Text that is not empty, or an integer's digits.
  std::optional<std::string> name(std::size_t max_bytes = model::limits::name_bytes) const;
  std::optional<model::Span> duration(model::Span least = 1) const;
  /// A TOML date or date-time, or the same as text.
  std::optional<model::Time> instant(const model::TimeZone& zone = {}) const;
  /// An instant whose time of day repeats, so it must be one that the wall clock shows.
  std::optional<model::Time> anchor(const model::TimeZone& zone) const;
  std::optional<model::Period> period(const model::TimeZone& zone) const;
  /// The place of its text among `names`.
  std::optional<std::size_t> one_of(std::span<const std::string_view> names) const;
  template <class Enum>
  Enum choice(std::span<const std::string_view> names, Enum otherwise) const {
    return static_cast<Enum>(one_of(names).value_or(static_cast<std::size_t>(otherwise)));
  }

  /// Its children as they are, with no checks and no reports.
  std::span<const Value> peek() const {
    return value_ != nullptr ? value_->children : std::span<const Value>();
  }
  std::vector<Field> list() const;
  /// Of a table whose keys are names that the user chose, in the file's order.
  std::vector<Field> entries(std::size_t max_key_bytes = model::limits::name_bytes) const;
  /// Reads a table, then reports the keys that `read` did not ask for.
  void table(const TableReader& read) const;
  /// The same for each of `entries()`.
  void each_table(const TableReader& read) const;

  /// The message follows the path: `error("must be even")`. Nothing is said of an absent value.
  template <class... Parts>
  void error(const Parts&... parts) const {
    if (value_ != nullptr) report_->error(line(), path(), ' ', parts...);
  }
  template <class... Parts>
  void warn(const Parts&... parts) const {
    if (value_ != nullptr) report_->warn(line(), path(), ' ', parts...);
  }
  /// Reports "… must be `expected`, not …".
  std::nullopt_t mismatch(std::string_view expected) const;
  /// An error has left this unread, so whatever it may define is not reported as unknown elsewhere.
  void excuse() const;

 private:
  friend class Table;

  Field take(Value& child) const;

  Value* value_;
  Report* report_;
};

class Table {
 public:
  /// The key is kept for suggestions, so it must outlive the table, as a literal does.
  Field operator[](std::string_view key);
  /// Reports it if it is absent.
  Field need(std::string_view key);

  const std::string& name() const { return self_.key(); }
  std::uint32_t line() const { return self_.line(); }
  const Field& self() const { return self_; }

  /// For messages about its keys: two words such as "demand" and "rule", which must outlive the table.
  void describe_as(std::string_view type, std::string_view noun) { kind_ = {type, noun}; }
  /// For when an error leaves it unknown which keys belong.
  void ignore_other_keys() { strict_ = false; }

 private:
  friend class Field;

  explicit Table(Field self);
  std::string subject() const;
  std::string path_to(std::string_view key) const;
  void report_other_keys() const;

  Field self_;
  std::vector<std::string_view> asked_;
  std::vector<std::string_view> lacking_;
  std::pair<std::string_view, std::string_view> kind_;
  bool strict_ = true;
};

/// Leaves the target as it is, such as at its default, if nothing was read.
template <class Target, class Read>
void assign(Target& target, std::optional<Read> read) {
  if (read) target = std::move(*read);
}

/// Parses the bytes and, if they are TOML, reads the top table.
void read_toml(std::string_view bytes, Report& report, const TableReader& read);

/// What is wrong with a name, to follow "the name", or empty.
std::string name_fault(std::string_view name, std::size_t max_bytes = model::limits::name_bytes);

}  // namespace ducat::format
