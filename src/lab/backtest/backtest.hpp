// Who would have paid what, had another economy been in force. Players do exactly what they did.
#pragma once

#include "lab/backtest/rerun.hpp"

namespace ducat::lab::backtest {

/// Coins, net of refunds and buy-backs.
struct ThenAndNow {
  double actual = 0;
  double repriced = 0;
};

struct Tally {
  std::int64_t lines = 0;
  ThenAndNow spent;
  ThenAndNow earned;

  bool changed() const { return spent.actual != spent.repriced || earned.actual != earned.repriced; }
  /// How much better off the players would be.
  double gain() const { return (earned.repriced - earned.actual) - (spent.repriced - spent.actual); }
};

/// By name and currency.
using Tallies = std::map<std::pair<std::string, std::string>, Tally>;

struct Comparison {
  store::Period period;
  std::int64_t orders = 0;  ///< those compared: both economies accept them
  std::int64_t changed = 0;
  std::int64_t past_limit = 0;  ///< compared, though their own `limit` would have stopped them
  std::map<std::string, std::int64_t> refused;  ///< orders and refunds by error, or "other_currency"
  std::int64_t admin_left_out = 0;
  std::int64_t other_left_out = 0;  ///< events that name what the economy lacks
  Tallies totals;                   ///< with empty names
  Tallies segments;                 ///< the player's, under the new economy, just before each order
  Tallies families;
  Tallies items;
  Tallies players;
};

/// Told each order and refund of the period, with its error if it is not compared.
using OrderSink = std::function<void(const store::Event&, Money repriced, const std::string& error)>;

Result<Comparison> compare(store::Reader& reader, const Premise& premise, const KeepGoing& keep_going,
                           const OrderSink& orders = {});

}  // namespace ducat::lab::backtest
