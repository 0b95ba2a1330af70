#include <algorithm>
#include <set>

#include "format/economy/sections.hpp"

namespace ducat::format {
namespace {

constexpr std::size_t any_number_of = std::numeric_limits<std::size_t>::max();

class CraftingReader {
 public:
  CraftingReader(const Goods& goods, model::Config& config) : goods_(goods), config_(config) {}

  void read(Table& file) {
    read_definitions(file["dice"], any_number_of, config_.dice,
                     [&](Table& table, auto& def) { die(table, def); });
    read_definitions(file["recipes"], any_number_of, config_.recipes,
                     [&](Table& table, auto& def) { recipe(table, def); });
    const KnownNames dice("die", config_.dice);
    read_definitions(file["loot"], any_number_of, config_.loot,
                     [&](Table& table, auto& def) { loot(table, dice, def); });
    check_symbols();
  }

 private:
  /// Notes the keys that are not items in `symbols`.
  model::Yield counts(const Field& table, std::int64_t least, std::vector<Field>& symbols) const {
    model::Yield yield;
    for (const Field& entry : table.entries()) {
      const std::optional<std::string_view> item = goods_.items.find(entry.key());
      if (!item) symbols.push_back(entry);
      const auto count = entry.whole(least, static_cast<std::int64_t>(model::limits::count));
      if (count && !yield.emplace(item.value_or(entry.key()), *count).second)
        entry.error("is given twice, by name and by id");
    }
    return yield;
  }

  void die(Table& table, model::DieDef& def) {
    const Field faces = table.need("faces");
    for (const Field& face : faces.list()) def.faces.push_back(counts(face, 0, rolled_));
    if (faces.is(Value::Type::list) && def.faces.empty()) faces.error("needs at least one face");
    const Field weights = table["weights"];
    for (const Field& weight : weights.list()) def.weights.push_back(weight.number(zero_or_more).value_or(1));
    if (!weights.is(Value::Type::list) || def.faces.empty()) {
      def.weights.assign(def.faces.size(), 1);
    } else if (def.weights.size() != def.faces.size()) {
      weights.error("has ", def.weights.size(), " numbers for ", def.faces.size(), " faces");
    } else if (std::all_of(def.weights.begin(), def.weights.end(),
                           [](double weight) { return weight == 0; })) {
      weights.error("needs a weight above 0");
    }
  }

  void recipe(Table& table, model::RecipeDef& def) {
    def.inputs = counts(table["inputs"], 1, needed_);
    def.outputs = counts(table.need("outputs"), 1, crafted_);
    assign(def.cost, table["cost"].whole(0, model::limits::total));
  }

  void loot(Table& table, const KnownNames& dice, model::LootDef& def) {
    for (const Field& entry : table.need("roll").entries()) {
      dice.resolve(entry.key(), entry);
      def.roll[entry.key()] = entry.whole(0, model::limits::quantity).value_or(0);
    }
    def.at_least = counts(table["at_least"], 0, needed_);
    def.at_most = counts(table["at_most"], 0, needed_);
    for (const auto& [name, least] : def.at_least) {
      const auto most = def.at_most.find(name);
      if (most == def.at_most.end() || least <= most->second) continue;
      table["at_least"].error("wants ", least, " of ", in_quotes(name), ", above at_most ", most->second);
    }
  }

  /// A symbol is defined by what yields it. A misspelt item would otherwise pass for one.
  void check_symbols() const {
    if (needed_.empty() && crafted_.empty()) return;
    KnownNames known = goods_.items;
    known.rename("item or symbol");
    for (const Field& symbol : rolled_) known.add(symbol.key());
    for (const Field& symbol : crafted_) known.add(symbol.key());
    std::set<std::string_view> used;
    for (const Field& symbol : needed_) {
      known.resolve(symbol.key(), symbol);
      used.insert(symbol.key());
    }
    for (const Field& symbol : crafted_) {
      if (!used.contains(symbol.key())) symbol.warn("is not an item, and no recipe uses it");
    }
  }

  const Goods& goods_;
  model::Config& config_;
  std::vector<Field> rolled_;
  std::vector<Field> crafted_;
  std::vector<Field> needed_;
};

}  // namespace

void read_crafting(Table& file, const Goods& goods, model::Config& config) {
  CraftingReader(goods, config).read(file);
}

}  // namespace ducat::format
