// A database's journal as a chronicle, like a simulation's.
#pragma once

#include "lab/backtest/rerun.hpp"

namespace ducat::lab::backtest {

/// `wallet_stat` is the stat in which the host reports each wallet; `{currency}` stands for its currency.
Result<simulate::Chronicle> chronicle_of(store::Reader& reader, const Premise& premise,
                                         const std::string& wallet_stat, const KeepGoing& keep_going);

}  // namespace ducat::lab::backtest
