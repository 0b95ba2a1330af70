#include "model/engine/stat_changes.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/text.hpp"
#include "model/engine/changes.hpp"

namespace ducat::model {
namespace {

bool is_wallet(const State& state, StatId stat) {
  const std::vector<CompiledConfig::Wallet>& wallets = state.compiled().wallets;
  // Checkpoints of format 1 know no wallets, and a replay of its events must agree with them.
  return state.last_event >= state.last_of_format_1 &&
         std::ranges::find(wallets, stat, &CompiledConfig::Wallet::stat) != wallets.end();
}

}  // namespace

Result<void> check_stat_value(std::string_view name, double value) {
  const double most = name == hours_played_stat ? limits::hours_played : limits::stat;
  if (std::abs(value) <= most) return {};
  return failure(Code::bad_argument, "the stat ", name, " must stay within -", most, " to ", most, ", not ",
                 value);
}

Result<void> StatChanges::add(StatId stat, Action action, double amount) {
  if (Result<void> checked = check_id(state_, Kind::stat, stat); !checked) return checked;
  const std::string_view name = state_.names[Kind::stat].name(stat);
  if (Result<void> checked = check_stat_value(name, amount); !checked) return checked;
  if (name != hours_played_stat) {
    steps_.push_back({stat, action == Action::add, amount, steps_.size()});
    return {};
  }
  played_ = (action == Action::add ? played_ : 0) + std::llround(amount * hour);
  return check_stat_value(name, hours_in(played_));
}

Result<void> StatChanges::finish() {
  std::sort(steps_.begin(), steps_.end(), [](const Step& a, const Step& b) {
    return a.stat != b.stat ? a.stat < b.stat : a.place < b.place;
  });
  std::size_t count = player_.stat_count();
  for (auto step = steps_.begin(); step != steps_.end();) {
    const StatId stat = step->stat;
    double value = player_.stat(stat);
    for (; step != steps_.end() && step->stat == stat; ++step)
      value = (step->adds ? value : 0) + step->amount;
    if (value == 0) value = is_wallet(state_, stat) ? empty_wallet : 0;
    if (value == player_.stat(stat) && (player_.has_stat(stat) || !is_stored(value))) continue;
    if (std::abs(value) > limits::stat) return check_stat_value(state_.names[Kind::stat].name(stat), value);
    count = count + (is_stored(value) ? 1 : 0) - (player_.has_stat(stat) ? 1 : 0);
    values_.push_back({stat, value});
  }
  if (count <= limits::stats_per_player) return {};
  return failure(Code::bad_argument, "a player may have at most ", limits::stats_per_player,
                 " stats other than 0");
}

void StatChanges::apply(PlayerRecord& player) const {
  player.played.set(played_ - (player.online.get() ? state_.now.get() : 0));
  state_.players.set_stats(player, values_);
}

}  // namespace ducat::model
