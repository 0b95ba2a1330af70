#include "lab/odds/odds.hpp"

#include "cli/inputs/design_input.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"

namespace ducat::cli {
namespace {

/// A loot table, or one throw of a die.
struct RollReport {
  std::string name;
  lab::odds::Odds odds;
  lab::odds::Value value;
};

Json roll_json(const RollReport& roll) {
  Json expected = Json::object();
  Json chances = Json::object();
  for (const lab::odds::SymbolOdds& symbol : roll.odds.symbols) {
    expected.set(symbol.name, symbol.expected);
    chances.set(symbol.name, symbol.chance);
  }
  Json worth = Json::object();
  for (const auto& [currency, coins] : roll.value.worth) worth.set(currency, coins);
  Json suggested = Json::object();
  for (const auto& [name, item] : roll.value.items) {
    if (item.suggested_price) suggested.set(name, item.suggested_price);
  }
  return Json::object()
      .set("chance", roll.odds.chance)
      .set("expected", expected)
      .set("chance_of", chances)
      .set("worth", worth)
      .set("suggested_price", suggested);
}

Json rolls_json(const std::vector<RollReport>& rolls) {
  Json json = Json::object();
  for (const RollReport& roll : rolls) json.set(roll.name, roll_json(roll));
  return json;
}

std::string shown_chance(double chance) {
  if (chance > 0 && chance < 0.01) return "1 in " + decimal(1 / chance, 0);
  return decimal(100 * chance) + "%";
}

void print_roll(const char* kind, const RollReport& roll) {
  std::string worth;
  for (const auto& [currency, coins] : roll.value.worth) {
    worth += model::text(worth.empty() ? ", worth " : " and ", decimal(coins), ' ', currency);
  }
  print_line(kind, roll.name, ": succeeds ", shown_chance(roll.odds.chance), worth);
  Table table({"yield", ">chance", ">expected", ">sells for", ">suggested price"});
  for (const lab::odds::SymbolOdds& symbol : roll.odds.symbols) {
    std::vector<std::string> cells{symbol.name, shown_chance(symbol.chance), decimal(symbol.expected, 4)};
    if (const auto item = roll.value.items.find(symbol.name); item != roll.value.items.end()) {
      for (const auto& price : {item->second.sell_price, item->second.suggested_price}) {
        cells.push_back(price ? decimal(*price) : "-");
      }
    }
    table.add(std::move(cells));
  }
  if (!table.empty()) table.print("  ");
  write_out("\n");
}

std::vector<model::LootDef> loot_asked(const Arguments& arguments, const model::Config& config) {
  if (!arguments.has("--loot")) return config.loot;
  const model::LootDef* loot = model::find_named(config.loot, arguments.text("--loot"));
  if (loot == nullptr) fail(Code::bad_argument, "there is no loot table '", arguments.text("--loot"), "'");
  return {*loot};
}

Exit run_odds(const Arguments& arguments) {
  const std::optional<double> roll_price = arguments.real("--roll-price", 0);
  const model::Engine engine = design_engine(arguments);
  const model::Config& config = *engine.config();
  const std::size_t market = design_market(arguments, config).value_or(0);
  const lab::Outlets outlets(config);
  const auto report_on = [&](const model::LootDef& loot) {
    const lab::odds::Odds odds = must(lab::odds::exact_odds(must(lab::odds::make_loot_table(config, loot))));
    return RollReport{loot.name, odds, lab::odds::value_of(odds, engine, outlets, market, roll_price)};
  };
  std::vector<RollReport> tables;
  std::vector<RollReport> dice;
  for (const model::LootDef& loot : loot_asked(arguments, config)) tables.push_back(report_on(loot));
  if (!arguments.has("--loot")) {
    for (const model::DieDef& die : config.dice) dice.push_back(report_on({die.name, {{die.name, 1}}}));
  }

  if (arguments.json()) {
    print_json(Json::object().set("loot", rolls_json(tables)).set("dice", rolls_json(dice)));
    return Exit::fine;
  }
  for (const RollReport& roll : tables) print_roll("Loot ", roll);
  for (const RollReport& roll : dice) print_roll("Die ", roll);
  if (tables.empty() && dice.empty()) print_line("The economy has no [dice.NAME] or [loot.NAME] tables.");
  return Exit::fine;
}

}  // namespace

CommandSpec odds_command() {
  return {.summary = "Give the exact odds of dice and loot tables, and what a roll is worth",
          .section = Section::design,
          .order = 60,
          .examples = {"ducat odds economy.toml", "ducat odds economy.toml --loot hard_raid --roll-price 500",
                       "ducat odds economy.toml --db economy.db --market port"},
          .parameters = design_parameters(
              {option("--loot", "NAME", "Only this loot table"),
               option("--market", "NAME", "Where the loot is sold (default: the first market)"),
               option("--roll-price", "COINS", "Suggest prices at which an average roll comes to this")}),
          .run = run_odds};
}

}  // namespace ducat::cli
