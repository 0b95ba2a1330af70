// What a trade costs the caller.
#include "baselines.hpp"
#include "game.hpp"
#include "order_ids.hpp"
#include "rules.hpp"

namespace bench {
namespace {

struct TradeKind {
  std::string key;
  std::string rules;
  bool with_id = false;
  bool with_limit = false;  ///< on the order's total
  bool is_flow = false;     ///< from one of 16 sources, in place of the order
};

Figures time_trades(const Setting& setting, const TradeKind& kind) {
  Game game = standard_game(setting, {.name = kind.key, .rules = kind.rules, .stored = true});
  const Floor floor(game.items.size());
  std::vector<Wish> wishes(setting.scaled(8000));
  ducat::Terms terms;
  std::uint64_t orders = 0;
  std::array<ducat::Source, 16> sources;
  for (std::size_t i = 0; i < sources.size(); ++i)
    sources[i] = game.economy.source(std::to_string(i)).value();
  const auto trade = [&](std::size_t i) -> ducat::Money {
    if (kind.is_flow) {
      game.economy.report_flow({sources[i % sources.size()], wishes[i].quantity, wishes[i].player}).value();
      return 1;
    }
    if (kind.with_id) write_order_id(orders++, terms.id);
    if (kind.with_limit) terms.limit = wishes[i].side == ducat::Side::buy ? 1'000'000 : 1;
    return game.trade(wishes[i], terms);
  };
  // Bursts that fit in the queue: a caller who outruns the disk is measured by the durable rate.
  constexpr std::size_t burst_count = 10;
  const auto bursts = [&](const auto& call) {
    double sum = 0;
    for (std::size_t burst = 0; burst < burst_count; ++burst) {
      game.economy.flush().value();
      for (Wish& wish : wishes) wish = game.wish();
      sum += game.ticking_nanoseconds(wishes.size(), call);
    }
    game.economy.flush().value();
    return sum / burst_count;
  };
  const Figures times =
      race(setting, {{"floor_ns", [&] { return floor.nanoseconds(setting.scaled(calls_a_round)); }},
                     {kind.key + "_ns", [&] { return bursts(trade); }}});
  std::size_t allocated = 0;
  bursts([&](std::size_t i) {
    const std::size_t before = allocations();
    const ducat::Money total = trade(i);
    allocated += allocations() - before;
    return total;
  });
  return {times[1],
          {kind.key + "_vs_floor", times[1].value / times[0].value},
          {kind.key + "_allocations",
           static_cast<double>(allocated) / static_cast<double>(burst_count * wishes.size())}};
}

}  // namespace

Figures trades(const Setting& setting) { return time_trades(setting, {.key = "trade"}); }

Figures flows(const Setting& setting) { return time_trades(setting, {.key = "flow", .is_flow = true}); }

Figures id_trades(const Setting& setting) {
  return time_trades(setting, {.key = "id_trade", .with_id = true});
}

Figures personal_trades(const Setting& setting) {
  return time_trades(setting, {.key = "personal_trade", .rules = personal_rules, .with_id = true});
}

Figures limit_trades(const Setting& setting) {
  return time_trades(setting,
                     {.key = "limit_trade", .rules = limit_rules, .with_id = true, .with_limit = true});
}

}  // namespace bench
