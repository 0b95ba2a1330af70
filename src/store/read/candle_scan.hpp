// Hourly candles as of now: the stored ones, with the trades that the owner has not rolled up yet.
#pragma once

#include <functional>

#include "store/candle_rows.hpp"
#include "store/read/source.hpp"
#include "store/records.hpp"

namespace ducat::store {

struct CandleScan {
  Period period;
  model::ItemId item = 0;  ///< 0: all
  model::MarketId market = 0;
};

/// Visits them in the order of their keys, outside any snapshot, for as long as `visit` returns true.
void each_candle(Source& source, const CandleScan& scan, const std::function<bool(const CandleRow&)>& visit);

/// An empty tally if there is none. The caller holds a snapshot.
Tally stored_candle(Connection& db, const CandleKey& key);

/// With names. `starts` is that of the key's hour.
Candle named_candle(Source& source, const CandleRow& row);

}  // namespace ducat::store
