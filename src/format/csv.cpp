#include "format/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "format/limits.hpp"
#include "format/text_file.hpp"

namespace ducat::format {

/// libcsv, fed one line at a time so that rows have line numbers.
class CsvSplitter {
 public:
  CsvSplitter(char delimiter, unsigned char options, std::vector<std::string>& cells) : cells_(cells) {
    csv_init(&parser_, options | CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' ? 1 : 0; });
    csv_set_blk_size(&parser_, input_limits::mebibyte / 4);
  }
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter() { csv_free(&parser_); }

  /// These two are false for a quote out of place.
  bool feed(std::string_view line) {
    row_ended_ = false;
    return csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this) == line.size();
  }
  bool finish() { return csv_fini(&parser_, on_cell, on_row, this) == 0; }
  bool row_ended() const { return row_ended_; }

 private:
  static void on_cell(void* bytes, std::size_t size, void* self) {
    std::vector<std::string>& cells = static_cast<CsvSplitter*>(self)->cells_;
    if (cells.size() <= input_limits::csv_columns)
      cells.emplace_back(trimmed_cell({static_cast<char*>(bytes), size}));
  }
  static void on_row(int /*ending*/, void* self) { static_cast<CsvSplitter*>(self)->row_ended_ = true; }

  csv_parser parser_{};
  std::vector<std::string>& cells_;
  bool row_ended_ = false;
};

namespace {

bool is_filled(const std::string& cell) { return !cell.empty(); }

std::unique_ptr<CsvSplitter> strict_splitter(char delimiter, std::vector<std::string>& cells) {
  return std::make_unique<CsvSplitter>(delimiter, CSV_STRICT | CSV_STRICT_FINI, cells);
}

/// How many cells the line fills as a header with that delimiter: 0 if it is none.
std::ptrdiff_t header_width(std::string_view line, char delimiter,
                            const std::vector<std::string_view>& landmarks) {
  std::vector<std::string> cells;
  CsvSplitter splitter(delimiter, 0, cells);
  splitter.feed(line.substr(0, input_limits::mebibyte));
  splitter.finish();
  const std::ptrdiff_t width = std::count_if(cells.begin(), cells.end(), is_filled);
  const bool marked = std::any_of(cells.begin(), cells.end(), [&](const std::string& cell) {
    return std::find(landmarks.begin(), landmarks.end(), column_key(cell)) != landmarks.end();
  });
  return marked || (landmarks.empty() && width > 1) ? width : 0;
}

}  // namespace

CsvReader::CsvReader(std::string_view bytes, const std::vector<std::string_view>& landmarks, Report& report)
    : report_(&report), rest_(without_byte_order_mark(bytes)) {
  const std::size_t errors = report.errors();
  if (check_text(bytes, input_limits::csv_bytes, report) && find_header(landmarks)) {
    splitter_ = strict_splitter(delimiter_, cells_);
    if (read_row()) headings_ = cells_;
  }
  std::set<std::string> seen;
  for (const std::string& heading : headings_) {
    columns_.push_back(column_key(heading));
    if (is_filled(heading) && !seen.insert(columns_.back()).second) {
      report.error(line_, "the header has the column ", in_quotes(heading), " twice");
    }
  }
  if (report.errors() == errors) return;
  rest_ = {};
  report.lose_rows();
}

CsvReader::~CsvReader() = default;

bool CsvReader::find_header(const std::vector<std::string_view>& landmarks) {
  for (; !rest_.empty() && lines_read_ <= input_limits::csv_title_lines; ++lines_read_) {
    std::string_view after = rest_;
    const std::string_view line = take_line(after);
    std::ptrdiff_t widest = 0;
    for (const char delimiter : {',', ';', '\t'}) {
      const std::ptrdiff_t width = header_width(line, delimiter, landmarks);
      if (width <= widest) continue;
      widest = width;
      delimiter_ = delimiter;
    }
    if (widest > 0) return true;
    rest_ = after;
  }
  report_->error(0, "found no header row with ",
                 landmarks.empty() ? "two columns" : "a " + in_quotes(landmarks.front()) + " column",
                 "; columns are separated by commas, semicolons or tabs");
  return false;
}

bool CsvReader::read_row() {
  if (rest_.empty()) return false;
  cells_.clear();
  line_ = lines_read_ + 1;
  bool sound = true;
  do {
    ++lines_read_;
    sound = splitter_->feed(take_line(rest_));
  } while (sound && !splitter_->row_ended() && !rest_.empty());

  if (!sound || (rest_.empty() && !splitter_->finish())) {
    report_->error(
        line_, "a quote (\") is out of place or never closed; write a cell with one as \"a \"\"b\"\" c\"");
  } else if (cells_.size() > input_limits::csv_columns) {
    report_->error(line_, "the row has more than the limit of ", input_limits::csv_columns, " cells");
  } else {
    return true;
  }
  rest_ = {};
  report_->lose_rows();
  return false;
}

bool CsvReader::next() {
  while (read_row()) {
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() > columns_.size()) {
      report_->error(line_, "the row has ", cells_.size(), " cells but the header has ", columns_.size(),
                     "; a cell that contains ", in_quotes({&delimiter_, 1}), " needs quotes around it");
      report_->lose_rows();
    } else if (!cells_.empty() && line_ != totals_line_) {
      cells_.resize(columns_.size());
      return true;
    }
  }
  return false;
}

std::optional<std::size_t> CsvReader::column(std::string_view key) const {
  const auto found = std::find(columns_.begin(), columns_.end(), key);
  if (found == columns_.end()) return std::nullopt;
  return found - columns_.begin();
}

void CsvReader::survey(std::size_t name_column, const std::vector<std::size_t>& number_columns,
                       bool drop_totals) {
  numbers_ = SheetNumbers(headings_, delimiter_ == ';' ? ',' : '.');
  if (rest_.empty()) return;
  // Faults are reported when the rows are read in earnest.
  Report unheard("");
  Report* const report = std::exchange(report_, &unheard);
  const auto start = std::tuple(rest_, line_, lines_read_);
  std::uint32_t totals_line = 0;
  while (next()) {
    const bool sums = is_named_a_total(name_column) && numbers_.holds_a_sum(cells_, number_columns);
    totals_line = sums ? line_ : 0;
    for (const std::size_t column : number_columns) numbers_.see(line_, column, cells_[column]);
  }
  if (drop_totals) totals_line_ = totals_line;
  std::tie(rest_, line_, lines_read_) = start;
  report_ = report;
  splitter_ = strict_splitter(delimiter_, cells_);
}

/// The word may stand in another column, such as the first.
bool CsvReader::is_named_a_total(std::size_t name_column) const {
  if (is_filled(cells_[name_column])) return names_a_total(cells_[name_column]);
  return std::any_of(cells_.begin(), cells_.end(), names_a_total);
}

std::optional<double> CsvReader::number(std::size_t column) {
  if (cells_[column].empty()) return std::nullopt;
  return numbers_.read(line_, column, cells_[column], *report_);
}

std::optional<bool> CsvReader::flag(std::size_t column) const {
  const std::optional<bool> value = parse_cell_flag(cells_[column]);
  if (!value && is_filled(cells_[column])) {
    report_->error(line_, headings_[column], ": ", in_quotes(cells_[column]), " is not true or false");
  }
  return value;
}

}  // namespace ducat::format
