// What has left the file. Its counters stay where they are, so it returns as if it had only been idle.
#pragma once

#include <map>
#include <memory>

#include "model/guard/terms.hpp"
#include "model/spec/journal.hpp"

namespace ducat::model {

/// A rule or a segment. It goes on running, but prices nothing.
struct DormantDef {
  EventNumber config = 0;  ///< the last that had it
  std::uint32_t index = 0;
  Time left = 0;
};

/// What an item's lots were left under.
struct LotTerms {
  std::uint64_t prices = 0;  ///< a hash of the base prices and their currency
  GuardTerms guard;

  bool operator==(const LotTerms&) const = default;
};

struct DormantItem {
  std::string host_id;
  LotTerms terms;
  Time left = 0;
};

struct Dormant {
  /// The rules and segments of those configurations.
  std::map<EventNumber, std::shared_ptr<const Config>> configs;
  std::vector<DormantDef> rules;
  std::vector<DormantDef> segments;
  std::map<ItemId, DormantItem> items;
  /// A hash of the previous configuration's text, and the renames since, so that going back to it is exact.
  std::uint64_t previous_text = 0;
  std::vector<Rename> renames;

  const RuleDef& rule(const DormantDef& of) const { return configs.at(of.config)->rules[of.index]; }
  const SegmentDef& segment(const DormantDef& of) const { return configs.at(of.config)->segments[of.index]; }
  void keep_config(EventNumber event, const Config& config) {
    if (configs.contains(event)) return;
    configs[event] =
        std::make_shared<const Config>(Config{.segments = config.segments, .rules = config.rules});
  }
};

}  // namespace ducat::model
