// A database's journal as a chronicle, like a simulation's.
#pragma once

#include "lab/backtest/rerun.hpp"

namespace ducat::lab::report {

/// As it happened. `wallet_stat` is as for Purses.
Result<simulate::Chronicle> stored_history(store::Reader& reader, store::Period period,
                                           const std::string& wallet_stat,
                                           const simulate::KeepGoing& keep_going);

/// Under the premise's economy.
Result<simulate::Chronicle> repriced_history(store::Reader& reader, const backtest::Premise& premise,
                                             const std::string& wallet_stat,
                                             const simulate::KeepGoing& keep_going);

}  // namespace ducat::lab::report
