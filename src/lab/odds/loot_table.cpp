#include "lab/odds/loot_table.hpp"

#include <map>
#include <set>

#include "model/base/text.hpp"

namespace ducat::lab::odds {
namespace {

std::size_t index_of_symbol(const LootTable& table, const std::string& name) {
  return static_cast<std::size_t>(std::lower_bound(table.symbols.begin(), table.symbols.end(), name) -
                                  table.symbols.begin());
}

std::vector<LootTable::Face> faces_of(const model::DieDef& die, const LootTable& table) {
  // Dividing by the heaviest first keeps the sum finite.
  const double heaviest = *std::max_element(die.weights.begin(), die.weights.end());
  double total = 0;
  for (const double weight : die.weights) total += weight / heaviest;

  std::vector<LootTable::Face> faces;
  double so_far = 0;
  for (std::size_t index = 0; index < die.faces.size(); ++index) {
    const double weight = die.weights[index] / heaviest;
    if (weight == 0) continue;
    so_far += weight;
    faces.push_back({{}, weight / total, so_far / total});
    for (const auto& [name, count] : die.faces[index]) {
      if (count > 0) faces.back().yield.push_back({index_of_symbol(table, name), count});
    }
  }
  return faces;
}

std::vector<LootTable::Condition> conditions_of(const model::LootDef& loot, const LootTable& table) {
  std::map<std::string, LootTable::Condition> by_name;
  for (const auto& [name, count] : loot.at_least) by_name[name].at_least = count;
  for (const auto& [name, count] : loot.at_most) by_name[name].at_most = count;
  std::vector<LootTable::Condition> conditions;
  for (auto& [name, condition] : by_name) {
    condition.symbol = index_of_symbol(table, name);
    conditions.push_back(condition);
  }
  return conditions;
}

}  // namespace

Result<LootTable> make_loot_table(const model::Config& config, const model::LootDef& loot) {
  std::set<std::string> symbols;
  std::int64_t dice = 0;
  for (const auto& [die, count] : loot.roll) {
    if (count > max_dice - dice) {
      return model::failure(Code::too_large, "'", loot.name, "' rolls more than ", max_dice, " dice");
    }
    dice += count;
    for (const model::Yield& face : model::find_named(config.dice, die)->faces) {
      for (const auto& [name, amount] : face) {
        if (amount > max_face_count) {
          return model::failure(Code::too_large, "a face of '", die, "' yields more than ", max_face_count,
                                " of '", name, "'");
        }
        symbols.insert(name);
      }
    }
  }
  for (const auto& condition : loot.at_least) symbols.insert(condition.first);
  for (const auto& condition : loot.at_most) symbols.insert(condition.first);

  LootTable table{loot.name, {symbols.begin(), symbols.end()}};
  for (const auto& [die, count] : loot.roll) {
    table.dice.push_back({count, faces_of(*model::find_named(config.dice, die), table)});
  }
  table.conditions = conditions_of(loot, table);
  return table;
}

}  // namespace ducat::lab::odds
