// Hourly candles as they are stored, and how trades and refunds add up to them.
#pragma once

#include <algorithm>
#include <compare>

#include "model/spec/journal.hpp"

namespace ducat::store {

constexpr std::int64_t hour_of(model::Time time) { return model::floor_divide(time, model::hour); }

/// Ordered as `candle_rows` is.
struct CandleKey {
  std::int64_t hour = 0;
  model::ItemId item = 0;
  model::MarketId market = 0;
  model::Id currency = 0;  ///< 0: the item's own
  Side side = Side::buy;

  /// The column has both.
  std::int64_t stored_side() const { return 2 * std::int64_t{currency} + (side == Side::sell ? 1 : 0); }
  // NOLINTNEXTLINE(modernize-use-nullptr): misread by clang-tidy 14
  auto operator<=>(const CandleKey&) const = default;
};

struct Tally {
  EventNumber first_event = 0;
  EventNumber last_event = 0;
  double open = 0;
  double high = 0;
  double low = 0;
  double close = 0;
  std::int64_t trades = 0;
  std::int64_t units = 0;
  double gold = 0;
  std::int64_t refunded_units = 0;
  double refunded_gold = 0;

  void add(const Tally& later) {
    if (first_event == 0) first_event = later.first_event;
    last_event = later.last_event;
    refunded_units += later.refunded_units;
    refunded_gold += later.refunded_gold;
    if (later.trades == 0) return;
    if (trades == 0) {
      open = later.open;
      low = later.low;
    }
    high = std::max(high, later.high);
    low = std::min(low, later.low);
    close = later.close;
    trades += later.trades;
    units += later.units;
    gold += later.gold;
  }
};

struct CandleRow {
  CandleKey key;
  Tally tally;
};

/// A line of an order or of a refund.
struct TradedLine {
  CandleKey key;
  EventNumber event = 0;
  std::int64_t units = 0;
  Money total = 0;
  bool refund = false;

  Tally tally() const {
    const auto gold = static_cast<double>(total);
    if (refund) return {event, event, 0, 0, 0, 0, 0, 0, 0, units, gold};
    const double price = gold / static_cast<double>(units);
    return {event, event, price, price, price, price, 1, units, gold, 0, 0};
  }
};

/// Visits the batch's lines in the order of their events.
template <class Visit>
void each_traded_line(const model::Batch& batch, const Visit& visit) {
  auto other = batch.events.begin();
  const auto visit_refunds_before = [&](EventNumber event) {
    for (; other != batch.events.end() && other->event < event; ++other) {
      if (!model::is_reversal(other->type) || other->item == 0) continue;
      const Side side = other->action == model::Action::sell ? Side::sell : Side::buy;
      visit(TradedLine{{hour_of(other->at), other->item, other->market, other->currency, side},
                       other->event,
                       static_cast<std::int64_t>(other->value),
                       other->amount,
                       true});
    }
  };
  for (const model::TradeRow& row : batch.trades) {
    visit_refunds_before(row.event);
    visit(TradedLine{{hour_of(row.at), row.item, row.market, batch.details_of(row).currency, row.side},
                     row.event,
                     row.quantity,
                     row.total});
  }
  if (!batch.events.empty()) visit_refunds_before(batch.events.back().event + 1);
}

}  // namespace ducat::store
