#include "audit/economy.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <sstream>

#include "format/economy_file.hpp"
#include "format/event_json.hpp"
#include "model/base/text.hpp"

namespace ducat::test {
namespace {

/// Reads "craft NAME N times" from a step's note.
Money craft_as_noted(const model::Config& config, const std::string& note, model::Yield& goods) {
  Money fees = 0;
  std::istringstream words(note);
  for (std::string word, name; words >> word;) {
    std::int64_t times = 0;
    if (word != "craft" || !(words >> name >> times)) continue;
    const model::RecipeDef& recipe = *model::find_named(config.recipes, name);
    for (const auto& [good, units] : recipe.inputs) goods[good] -= units * times;
    for (const auto& [good, units] : recipe.outputs) goods[good] += units * times;
    fees += recipe.cost * times;
  }
  return fees;
}

/// The coins gained, or none if an event is refused. Nothing may be sold that is not held.
std::optional<Money> coins_gained(const std::string& tables, const lab::audit::Loop& loop) {
  const auto config = parsed(tables);
  model::Engine engine;
  engine.configure(config, loop.witness.at(0).command.at.value_or(0)).value();
  model::Yield goods = loop.needs;
  Money coins = 0;
  for (const lab::audit::Step& step : loop.witness) {
    coins -= craft_as_noted(*config, step.note, goods);
    model::Command command = format::parse_event(format::write_event(step.command)).value();
    command.terms.limit.reset();
    const Result<Receipt> receipt = engine.run(command);
    if (command.type == model::EventType::quote) continue;
    if (!receipt) return std::nullopt;
    if (command.lines.empty()) continue;
    const int sign = command.type == model::EventType::buy ? 1 : -1;
    coins -= sign * receipt->total;
    CHECK((goods[command.lines[0].item] += sign * static_cast<std::int64_t>(command.lines[0].quantity)) >= 0);
  }
  for (const auto& [good, units] : goods)
    CHECK(units >= (loop.needs.contains(good) ? loop.needs.at(good) : 0));
  return coins;
}

}  // namespace

std::string as_toml(const std::string& tables) {
  std::string toml = tables;
  std::replace(toml.begin(), toml.end(), ';', '\n');
  return toml;
}

std::shared_ptr<const model::Config> parsed(const std::string& tables) {
  const auto config = format::parse_economy({"economy.toml", as_toml(tables)}).result();
  REQUIRE_MESSAGE(config, std::string(config.error().message()), "\n", tables);
  return *config;
}

model::Engine started(const std::string& tables) {
  model::Engine engine;
  engine.configure(parsed(tables), a_monday).value();
  return engine;
}

std::string with_changes(std::string tables, const std::vector<lab::audit::Change>& changes) {
  for (const lab::audit::Change& change : changes) {
    const std::string header = "[" + change.table + "]";
    if (tables.find(header) == std::string::npos) tables += "\n" + header + "\n";
    const std::size_t keys = tables.find(header) + header.size();
    const std::size_t old = tables.find("; " + change.key + " =", keys);
    if (old < tables.find('\n', keys)) tables.erase(old, tables.find_first_of(";\n", old + 1) - old);
    tables.insert(keys, model::text("; ", change.key, " = ", change.value));
  }
  return tables;
}

lab::audit::Findings audited(const std::string& tables, lab::audit::Options options) {
  INFO(tables);
  options.start = a_monday;
  const auto findings = lab::audit::audit(parsed(tables), options);
  REQUIRE_MESSAGE(findings, std::string(findings.error().message()));
  for (const auto* exploits : {&findings->exploits, &findings->hauls}) {
    for (const lab::audit::Exploit& exploit : *exploits) {
      CHECK(exploit.loop.profit > 0);
      CHECK(coins_gained(tables, exploit.loop).value_or(0) == exploit.loop.profit);
      CHECK(coins_gained(with_changes(tables, exploit.fix.changes), exploit.loop).value_or(0) <
            exploit.loop.profit);
    }
  }
  for (const lab::audit::GuardPin& pin : findings->pins)
    CHECK(coins_gained(tables, pin.loop).value_or(1) == pin.loop.profit);
  return *findings;
}

void check_fixes_close_all(const std::string& tables, const lab::audit::Findings& findings) {
  std::string fixed = tables;
  for (const auto* exploits : {&findings.exploits, &findings.hauls}) {
    for (const lab::audit::Exploit& exploit : *exploits) fixed = with_changes(fixed, exploit.fix.changes);
  }
  INFO(fixed);
  const lab::audit::Findings after = audited(fixed);
  CHECK(after.exploits.empty());
  CHECK(after.hauls.empty());
}

const lab::audit::ItemVerdict& verdict_on(const lab::audit::Findings& findings, const std::string& item) {
  const auto found =
      std::find_if(findings.items.begin(), findings.items.end(),
                   [&](const lab::audit::ItemVerdict& verdict) { return verdict.item == item; });
  REQUIRE(found != findings.items.end());
  return *found;
}

}  // namespace ducat::test
