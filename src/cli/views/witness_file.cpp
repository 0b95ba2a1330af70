#include "cli/views/witness_file.hpp"

#include <filesystem>

#include "cli/output/files.hpp"
#include "cli/views/audit_output.hpp"
#include "format/event_json.hpp"
#include "format/lines.hpp"
#include "system/files.hpp"

namespace ducat::cli {

void write_witness_file(const std::string& path, const lab::audit::Loop& loop) {
  std::string lines;
  for (const lab::audit::Step& step : loop.witness) lines += witness_event(step).text() + '\n';
  write_file(path, lines);
}

bool holds_more_than_a_witness(const std::string& path) {
  const std::filesystem::path file = system::to_path(path);
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) return std::filesystem::is_directory(file, missing);
  if (std::filesystem::is_empty(file, missing)) return false;
  Result<format::LineReader> lines =
      format::LineReader::open(system::to_text(std::filesystem::absolute(file)));
  bool has_order = false;
  while (lines && lines->next()) {
    const Result<model::Command> event = format::parse_event(lines->text());
    if (!event) return true;
    if (event->type != model::EventType::buy && event->type != model::EventType::sell) continue;
    if (!lab::audit::is_witness_order(*event)) return true;
    has_order = true;
  }
  return !has_order || !lines->status();
}

}  // namespace ducat::cli
