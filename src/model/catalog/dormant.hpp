// State whose item, rule or market has left the file. It returns with them, as if it had only been idle.
#pragma once

#include <map>

#include "model/state/counter_store.hpp"

namespace ducat::model {

/// A rule or a segment. It goes on running in the compiled config, but prices nothing.
struct DormantDef {
  EventNumber config = 0;  ///< the last that had it
  std::uint32_t index = 0;
  Time left = 0;
};

struct DormantItem {
  std::string host_id;
  Time left = 0;
};

struct DormantCell {
  Cell cell;
  Time left = 0;
};

/// An item's marks in one market, with the terms under which they were left.
struct MarkSet {
  std::array<Mark, 2> marks;
  std::array<Block::Marker, 2> markers;
  std::uint64_t prices = 0;  ///< a hash of the base prices and their currency
  Periods windows;
};

struct Dormant {
  /// The rules and segments of those configurations.
  std::map<EventNumber, std::shared_ptr<const Config>> configs;
  std::vector<DormantDef> rules;
  std::vector<DormantDef> segments;
  std::map<ItemId, DormantItem> items;         ///< those that had an `id`
  std::map<std::uint64_t, DormantCell> cells;  ///< shared ones, by CounterKey
  std::map<std::uint64_t, MarkSet> marks;      ///< by the CounterKey of their address
  bool changed = false;                        ///< since the latest checkpoint began

  const RuleDef& rule(const DormantDef& of) const { return configs.at(of.config)->rules[of.index]; }
  const SegmentDef& segment(const DormantDef& of) const { return configs.at(of.config)->segments[of.index]; }
  void keep_config(EventNumber event, const Config& config) {
    if (configs.contains(event)) return;
    configs[event] =
        std::make_shared<const Config>(Config{.segments = config.segments, .rules = config.rules});
  }
};

}  // namespace ducat::model
