#include "lab/audit/replay.hpp"

#include <algorithm>
#include <set>

namespace ducat::lab::audit {

std::optional<Money> replay(model::Engine& engine, const std::vector<Step>& witness,
                            const Crafting& crafting) {
  Money profit = -crafting.fees;
  model::Yield goods = crafting.net;
  std::set<std::string> currencies;
  for (const Step& step : witness) {
    model::Command command = step.command;
    command.terms.limit.reset();
    const Result<Receipt> receipt = engine.run(command);
    if (!receipt) return std::nullopt;
    if (command.type != model::EventType::buy && command.type != model::EventType::sell) continue;
    const std::int64_t gained = command.type == model::EventType::buy ? 1 : -1;
    profit -= gained * receipt->total;
    for (const model::NamedLine& line : command.lines) {
      goods[line.item] += gained * static_cast<std::int64_t>(line.quantity);
      currencies.insert(engine.item(engine.find(model::Kind::item, line.item))->currency);
    }
  }
  const bool short_of_goods =
      std::any_of(goods.begin(), goods.end(), [](const auto& entry) { return entry.second < 0; });
  return short_of_goods || currencies.size() > 1 ? std::nullopt : std::optional(profit);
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
