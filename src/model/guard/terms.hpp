// How an item is guarded.
#pragma once

#include "model/spec/config.hpp"

namespace ducat::model {

struct GuardTerms {
  Time anchor = 0;
  std::array<Span, 2> windows{};  ///< by the side that leaves the lots; 0 if the guard is off
  ResaleScope scope = ResaleScope::world;

  /// For an item that has a price on both sides.
  static GuardTerms of(const ItemDef& item, const Settings& settings) {
    return {settings.period_anchor,
            {item.window(Side::buy), item.window(Side::sell)},
            item.resale_scope.value_or(ResaleScope::world)};
  }
  /// As the events of format 1 were guarded.
  GuardTerms in_format_1() const {
    const Span window = windows[0] == forever ? hour : windows[0];
    return {anchor, {window, window}, ResaleScope::market};
  }

  bool is_on() const { return windows[0] > 0; }
  /// The ledger for a market's trades. 0 is the world's.
  MarketId ledger(MarketId market) const { return scope == ResaleScope::market ? market : 0; }
  /// A lot lasts through the window after its own.
  Time end_of_lot(Side side, Time now) const {
    const Periods periods{anchor, windows[index_of(side)]};
    return periods.period.length == forever ? never : periods.start_of(periods.index(now) + 2);
  }

  auto operator<=>(const GuardTerms&) const = default;  // NOLINT(modernize-use-nullptr): it sees a 0 in this
};

}  // namespace ducat::model
