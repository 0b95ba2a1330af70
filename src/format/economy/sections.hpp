// The parts of an economy file. Each may refer to those above it.
#pragma once

#include "format/economy/items.hpp"
#include "format/economy/names.hpp"

namespace ducat::format {

/// It adds the zone's offsets to a source that lacks them.
model::Settings read_settings(Table& economy, model::ConfigSource& source);
ItemDefaults read_item_defaults(Table& economy);
void read_catalog(const model::ConfigSource& source, Report& report, ItemReader& items);
/// Markets, places and routes.
void read_map(Table& file, const Goods& goods, model::Config& config);
void read_segments(const Field& segments, model::Config& config);
/// What `[economy]` says of wallets and the index.
void read_money(Table& economy, const Goods& goods, model::Config& config);
/// Ahead of the rules, which may name vendors.
KnownNames find_gates(const Field& rules);
/// `sheet` is the report for the source's listings, or null if it has none.
void read_vendors(const Field& vendors, Report* sheet, const Goods& goods, const KnownNames& gates,
                  model::Config& config);
void read_rules(const Field& rules, const Goods& goods, const KnownNames& vendors, model::Config& config);
/// Recipes, dice and loot.
void read_crafting(Table& file, const Goods& goods, model::Config& config);

/// The segment that a key names, or `otherwise`. Where players are needed, a reported one is an error.
std::string read_segment_name(const Field& field, const model::Config& config, bool needs_players,
                              const char* otherwise = "all");

// What rules and listings both have.

/// One of `factor`, `slope`, `elasticity` and `add`, with `pivot` and `per`.
void read_response(Table& table, model::Response& chosen, bool needed);
/// `min` and `max`. Returns whether they are in order.
bool read_bounds(Table& table, double& min, double& max);

/// `from`, `until` and `every`.
template <class Def>
void read_dates(Table& table, const model::TimeZone& zone, Def& def, bool every_may_stand_alone = false) {
  const auto read = [&](const char* key) {
    return table["every"] ? table[key].anchor(zone) : table[key].instant(zone);
  };
  def.from = read("from");
  def.until = read("until");
  def.every = table["every"].period(zone);
  if (def.from && def.until && *def.until <= *def.from) table["until"].error("must be later than 'from'");
  if (every_may_stand_alone && !table["until"]) return;
  if (!table["from"] || !table["until"]) table["every"].error("needs both 'from' and 'until'");
  if (def.every && def.from && def.until && def.every->length < *def.until - *def.from)
    table["every"].warn("is shorter than the time from 'from' to 'until', so it never pauses");
}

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
