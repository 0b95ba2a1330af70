#include "lab/simulate/chronicle.hpp"

#include <array>

namespace ducat::lab::simulate {

Timeline timeline_for(const model::Config& config, model::Time start, model::Time end, model::Span unit) {
  constexpr std::size_t most_values = 250'000;
  const std::size_t listings = std::max<std::size_t>(config.items.size() * config.markets.size(), 1);
  const auto most_steps = static_cast<model::Span>(std::max<std::size_t>(most_values / listings, 1));
  const model::Span units = (end - start + unit - 1) / unit;
  return {start, end, (units + most_steps - 1) / most_steps * unit};
}

const char* name_of(Topic topic) {
  static constexpr std::array names{"rule_share",      "hold_share", "held",       "units",    "coins",
                                    "rule_held",       "faucet",     "sink",       "faucets",  "sinks",
                                    "brought",         "left",       "missions",   "wanted",   "unmet",
                                    "governor_state",  "base",       "price",      "supply",   "sink_share",
                                    "players",         "segment",    "wallet",     "earnings", "asked",
                                    "hours_to_afford", "paid",       "multiplier", "measure",  "target",
                                    "player_price"};
  return names.at(static_cast<std::size_t>(topic));
}

Series& Chronicle::series(const Key& key) {
  return tables.try_emplace(key, timeline.steps(), starts_at_zero(key.topic) ? 0 : no_value).first->second;
}

}  // namespace ducat::lab::simulate
