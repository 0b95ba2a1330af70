// The parts of an economy file. Each may refer to those above it.
#pragma once

#include "format/economy/items.hpp"
#include "format/economy/names.hpp"

namespace ducat::format {

model::Settings read_settings(Table& economy);
ItemDefaults read_item_defaults(Table& economy);
void read_catalog(const model::ConfigSource& source, Report& report, ItemReader& items);
/// Markets, places and routes.
void read_map(Table& file, const Goods& goods, model::Config& config);
void read_segments(const Field& segments, model::Config& config);
void read_rules(const Field& rules, const Goods& goods, model::Config& config);
/// Recipes, dice and loot.
void read_crafting(Table& file, const Goods& goods, model::Config& config);

/// The segment that a key names, or `otherwise`. Where players are needed, a reported one is an error.
std::string read_segment_name(const Field& field, const model::Config& config, bool needs_players,
                              const char* otherwise = "all");

/// Reads each `[section.NAME]` into a definition that has its name and line.
template <class Def, class Read>
void read_definitions(const Field& section, std::size_t limit, std::vector<Def>& defs, const Read& read) {
  const std::vector<Field> entries = section.entries();
  if (entries.size() > limit) return entries[limit].error("is past the limit of ", limit, ' ', section.key());
  for (const Field& entry : entries) {
    Def def;
    def.name = entry.key();
    def.origin.line = entry.line();
    entry.table([&](Table& table) {
      if constexpr (requires { def.renamed_from; }) assign(def.renamed_from, table["renamed_from"].name());
      read(table, def);
    });
    defs.push_back(std::move(def));
  }
}

}  // namespace ducat::format
