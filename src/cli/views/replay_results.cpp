#include "cli/views/replay_results.hpp"

#include "cli/output/print.hpp"
#include "cli/views/bill_view.hpp"
#include "cli/views/event_view.hpp"
#include "format/limits.hpp"

namespace ducat::cli {
namespace {

void print_refused_line(std::uint64_t line, const Error& error) {
  Json json = Json::object().set("line", line).set("ok", false);
  print_json(json.set("error", to_string(error.code())).set("message", error.message()));
}

}  // namespace

ReplayResults::ReplayResults(std::string file_name, bool json, std::int64_t limit)
    : file_name_(std::move(file_name)), json_(json), limit_(limit) {}

void ReplayResults::add(std::uint64_t line, const model::Command& command, const Result<Receipt>& result) {
  const bool has_total = result && model::has_total(command.type);
  if (json_) {
    if (!result) return print_refused_line(line, result.error());
    Json json = Json::object().set("line", line).set("ok", true);
    if (has_total) json.set("total", result->total).merge(bill_json(result->bill));
    return print_json(result->duplicate ? json.set("duplicate", true) : json);
  }
  if (!result) {
    ++refused_;
    Refusals& same = refusals_[result.code()];
    if (same.count++ == 0) same = {1, line, result.error().message()};
  }
  if (++events_ > limit_) return;
  const char* const remark = !result ? to_string(result.code()) : result->duplicate ? "duplicate" : "";
  first_results_.add({model::text(line), model::name_of(command.type), command.player, event_details(command),
                      has_total ? bill_summary(result->bill) : "", remark});
}

void ReplayResults::add_malformed(std::uint64_t line, const Error& error) {
  if (malformed_++ == 0) first_malformed_line_ = line;
  // A file of the wrong kind has the same fault on every line.
  constexpr int most_alike = 10;
  if (noted_ < format::input_limits::diagnostics && ++faults_[error.message()] <= most_alike) {
    ++noted_;
    print_note(file_name_, ':', line, ": error: ", error.message());
  }
  if (json_) print_refused_line(line, Error(Code::malformed, error.message()));
}

void ReplayResults::print_summary() const {
  if (json_) return;
  if (!first_results_.empty()) {
    first_results_.print();
    if (events_ > limit_)
      print_line("and ", grouped(events_ - limit_), " more; --limit or --json shows them");
    print_line();
  }
  print_line("Replayed ", counted(events_, "event"), ": ", grouped(events_ - refused_), " accepted, ",
             grouped(refused_), " refused.",
             malformed_ == 0 ? "" : " Skipped " + counted(malformed_, "malformed line") + '.');
  Table table({">", "", ""});
  for (const auto& [code, same] : refusals_) {
    table.add(
        {grouped(same.count), to_string(code),
         model::text(same.count > 1 ? "first at " : "", "line ", same.first_line, ": ", same.first_message)});
  }
  table.print("  ");
}

}  // namespace ducat::cli
