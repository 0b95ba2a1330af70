// All that one line's price depends on, copied out of the state, and the walk through its units.
#pragma once

#include <unordered_map>

#include "model/engine/first_unit.hpp"

namespace ducat::model {

/// The levels that a cart's earlier lines would leave, by CounterKey.
using Overlay = std::unordered_map<std::uint64_t, double>;

/// Nothing in it changes with the state, so a long walk is never retried and never sees a torn value.
struct PriceInputs {
  /// A counter that is walked unit by unit.
  struct WalkedCounter {
    const CounterRule* rule;
    double level;
    double step;
  };

  const CompiledConfig* compiled;
  const Plan* plan;
  Entry entry;
  Subject subject;
  Code refusal;  ///< unless it is ok, nothing below is filled in
  bool frozen;
  bool pinned;
  RuleSum first;
  Effect steady;
  PriceClamp finish;
  std::size_t ramp_count;
  std::size_t gauge_count;
  std::array<Ramp, limits::counters_per_item> ramps;
  std::array<WalkedCounter, limits::counters_per_item> gauges;

  double first_price() const { return finish(finish.after_rules(first.effect)); }
};

/// For readers too.
void look(const State& state, Side side, ItemId item, const Asker& asker, PriceInputs& inputs);
/// The same in a compiled config that need not be the published one, and with no care for a writer.
void look_in(const State& state, const CompiledConfig& compiled, Entry entry, Side side, ItemId item,
             const Asker& asker, PriceInputs& inputs, const Overlay* overlay = nullptr);
/// Notes where the line would leave the counters.
void overlay_line(const PriceInputs& inputs, std::int64_t quantity, Overlay& overlay);

struct Walk {
  double sum = 0;
  double best = 0;  ///< the unit price that is best for the player
};

/// Adds it to the end, where equal prices make one run.
void list_run(std::vector<Run>& runs, Run run);
/// Also lists the runs, if asked.
Walk walk(const PriceInputs& inputs, std::int64_t quantity, std::vector<Run>* runs = nullptr);
/// Only `walk(sight, quantity).sum`.
double walked_sum(const PriceInputs& inputs, std::int64_t quantity);
/// Whether walking is worse for the player than `flat_slippage` allows.
bool slips(const PriceInputs& inputs, double first_price, double quantity, double sum);
/// The most units, up to `quantity`, that a flat line may have.
std::int64_t most_flat(const PriceInputs& inputs, std::int64_t quantity);

}  // namespace ducat::model
