#include "format/economy/sections.hpp"

namespace ducat::format {
namespace {

/// TOML reads `missions.mine = 2` as a table within a table.
void read_thresholds(const Field& table, const std::string& prefix,
                     std::map<std::string, double>& thresholds) {
  for (const Field& entry : table.entries(model::limits::stat_name_bytes)) {
    const std::string stat = prefix + entry.key();
    if (const std::string fault = name_fault(stat, model::limits::stat_name_bytes); !fault.empty()) {
      entry.error("has a name that ", fault);
    } else if (entry.is(Value::Type::table)) {
      read_thresholds(entry, stat + '.', thresholds);
    } else if (const std::optional<double> value =
                   entry.number({-model::limits::stat, model::limits::stat})) {
      if (!thresholds.emplace(stat, *value).second) entry.error("is given twice");
    }
  }
}

void read_segment(Table& table, model::SegmentDef& segment) {
  if (segment.name == "all") table.self().error("is built in and cannot be defined");
  read_thresholds(table["below"], "", segment.below);
  read_thresholds(table["at_least"], "", segment.at_least);
  segment.online = table["online"].flag();
  segment.active_within = table["active_within"].duration();
  assign(segment.reported, table["reported"].flag());
  if (segment.reported) {
    for (const char* condition : {"below", "at_least", "online", "active_within"}) {
      table[condition].error("does not go with 'reported': such a segment has a count and no members");
    }
  }
  for (const auto& [stat, least] : segment.at_least) {
    const auto below = segment.below.find(stat);
    if (below == segment.below.end() || least < below->second) continue;
    table.self().warn("has no members: ", in_quotes(stat), " cannot be at least ", least, " and below ",
                      below->second);
  }
}

}  // namespace

void read_segments(const Field& segments, model::Config& config) {
  read_definitions(segments, model::limits::segments, config.segments, read_segment);
  if (config.segments.empty()) segments.excuse();  // there are none, or too many to read
}

std::string read_segment_name(const Field& field, const model::Config& config, bool needs_players,
                              const char* otherwise) {
  if (!field) return otherwise;
  KnownNames known("segment", config.segments);
  known.add("all");
  std::string name = known.read(field).value_or(otherwise);
  const model::SegmentDef* const segment = model::find_named(config.segments, name);
  if (needs_players && segment != nullptr && segment->reported) {
    field.error(
        "cannot be ", in_quotes(name),
        ": a reported segment has no members, so it is only a 'segment' for a quota, count, share or ratio");
  }
  return name;
}

}  // namespace ducat::format
