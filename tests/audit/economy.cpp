#include "audit/economy.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <sstream>

#include "format/economy_file.hpp"
#include "format/event_json.hpp"
#include "model/base/text.hpp"

namespace ducat::test {
namespace {

/// Reads "craft NAME N times for COINS [CURRENCY]" from a step's note.
void craft_as_noted(const model::Config& config, const std::string& note, const std::string& currency,
                    model::Yield& goods, lab::audit::Purse& coins) {
  std::istringstream crafts(note);
  for (std::string craft; std::getline(crafts, craft, ';');) {
    std::istringstream words(craft);
    std::string word;
    std::string name;
    std::int64_t times = 0;
    if (!(words >> word >> name >> times) || word != "craft") continue;
    const model::RecipeDef& recipe = *model::find_named(config.recipes, name);
    for (const auto& [good, units] : recipe.inputs) goods[good] -= units * times;
    for (const auto& [good, units] : recipe.outputs) goods[good] += units * times;
    std::string paid_in;
    if (recipe.cost > 0)
      coins[words >> word >> word >> word >> paid_in ? paid_in : currency] -= recipe.cost * times;
  }
}

/// The coins gained, or none if an event is refused. Nothing may be sold that is not held.
lab::audit::Purse coins_gained(const std::shared_ptr<const model::Config>& config,
                               const lab::audit::Loop& loop) {
  model::Engine engine;
  engine.configure(config, loop.witness.at(0).command.at.value_or(0)).value();
  model::Yield goods = loop.needs;
  lab::audit::Purse coins;
  for (const lab::audit::Step& step : loop.witness) {
    craft_as_noted(*config, step.note, loop.currency, goods, coins);
    model::Command command = format::parse_event(format::write_event(step.command)).value();
    command.terms.limit.reset();
    const Result<Receipt> receipt = engine.run(command);
    if (command.type == model::EventType::quote) continue;
    if (!receipt) return {};
    if (command.lines.empty() || command.player.starts_with("resident")) continue;  // no part of the ring
    const int sign = command.type == model::EventType::buy ? 1 : -1;
    coins[receipt->bill.totals[0].name] -= sign * receipt->total;
    for (const auto& [name, amount] : receipt->bill.costs) {
      if (model::find_named(config->items, name) != nullptr || goods.contains(name)) {
        CHECK((goods[name] -= amount) >= 0);
      } else {
        coins[name] -= amount;
      }
    }
    CHECK((goods[command.lines[0].item] += sign * static_cast<std::int64_t>(command.lines[0].quantity)) >= 0);
  }
  for (const auto& [good, units] : goods)
    CHECK(units >= (loop.needs.contains(good) ? loop.needs.at(good) : 0));
  return coins;
}

}  // namespace

const std::string forgetful =
    "[economy]; resale_window = '1h'; resale_scope = 'market'; modifier_range = [1, 1]\n";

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

std::shared_ptr<const model::Config> fixed(const std::string& tables, const lab::audit::Fix& fix) {
  auto config = std::make_shared<model::Config>(*parsed(with_changes(tables, fix.changes)));
  for (const lab::audit::Stand& stand : fix.sell_prices) {
    for (model::ListingDef& listing :
         std::ranges::find(config->vendors, stand.vendor, &model::VendorDef::name)->listings) {
      if (listing.item == stand.item && listing.terms().name == stand.listing)
        listing.prices[model::index_of(Side::sell)] = stand.price.value_or(model::ListingDef::not_traded);
    }
  }
  return config;
}

lab::audit::Findings audited(const std::string& tables, lab::audit::Options options) {
  INFO(tables);
  options.start = a_monday;
  const auto findings = lab::audit::audit(parsed(tables), options);
  REQUIRE_MESSAGE(findings, std::string(findings.error().message()));
  for (const auto* exploits : {&findings->exploits, &findings->hauls}) {
    for (const lab::audit::Exploit& exploit : *exploits) {
      CHECK(exploit.loop.profit > 0);
      lab::audit::Purse profits = exploit.loop.other_profits;
      for (const auto& [currency, profit] : profits) CHECK(profit >= 0);
      profits[exploit.loop.currency] = exploit.loop.profit;
      CHECK(coins_gained(parsed(tables), exploit.loop) == profits);
      // A loop that sells first may still pay once, as goods from the world do.
      if (exploits == &findings->exploits && exploit.methods[0] == "round_trip" &&
          exploit.loop.needs.contains(exploit.items[0])) {
        CHECK(std::ranges::count(exploit.fix.changes, R"("forever")", &lab::audit::Change::value) ==
              std::ssize(exploit.items));
        continue;
      }
      lab::audit::Purse after = coins_gained(fixed(tables, exploit.fix), exploit.loop);
      CHECK(std::ranges::any_of(profits, [&](const auto& each) { return after[each.first] < each.second; }));
    }
  }
  return *findings;
}

void check_fixes_close_all(const std::string& tables, const lab::audit::Findings& findings) {
  CHECK(findings.fix_with_hauls.proven);
  INFO(with_changes(tables, findings.fix_with_hauls.changes));
  const lab::audit::Findings after =
      lab::audit::audit(fixed(tables, findings.fix_with_hauls), {.start = a_monday}).value();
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
