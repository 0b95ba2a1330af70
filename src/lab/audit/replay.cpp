#include "lab/audit/replay.hpp"

#include <algorithm>

namespace ducat::lab::audit {

std::optional<Purse> replay(model::Engine& engine, const std::vector<Step>& witness,
                            const Crafting& crafting) {
  Purse profit;
  for (const auto& [currency, fee] : crafting.fees) profit[currency] = -fee;
  model::Yield goods = crafting.net;
  for (const Step& step : witness) {
    model::Command command = step.command;
    command.terms.limit.reset();
    const Result<Receipt> receipt = engine.run(command);
    // A quote only starts the clock, perhaps while the shop is shut.
    if (!receipt && command.type != model::EventType::quote) return std::nullopt;
    if (!is_witness_order(step.command)) continue;
    const std::int64_t gained = command.type == model::EventType::buy ? 1 : -1;
    for (const Amount& total : receipt->bill.totals) profit[total.name] -= gained * total.amount;
    for (const Amount& cost : receipt->bill.costs) goods[cost.name] -= cost.amount;
    for (const model::NamedLine& line : command.lines)
      goods[line.item] += gained * static_cast<std::int64_t>(line.quantity);
  }
  const bool short_of_goods =
      std::any_of(goods.begin(), goods.end(), [](const auto& entry) { return entry.second < 0; });
  return short_of_goods ? std::nullopt : std::optional(profit);
}

std::vector<Step> exchanged(std::vector<Step> witness, const std::string& one, const std::string& other) {
  for (Step& step : witness) {
    for (model::NamedLine& line : step.command.lines) {
      if (line.item == one || line.item == other) line.item = line.item == one ? other : one;
    }
  }
  return witness;
}

}  // namespace ducat::lab::audit
