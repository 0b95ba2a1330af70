// Trading through the public API, with a ledger of receipts to hold a database against.
#pragma once

#include <array>
#include <atomic>
#include <functional>

#include <ducat/ducat.hpp>

#include "store/owner/histories.hpp"

namespace ducat::test {

/// What the host was told. It holds no pointers, so it can lie in memory that outlives its process.
struct Ledger {
  struct Entry {
    std::atomic<Money> total = 0;  ///< written last; 0 for an event that no trader got a receipt for
    int ticket = 0;
  };

  /// Checks that the file opens, verifies and reaches the `promised` event, with each receipt once and in its
  /// place. Returns its last event.
  EventNumber check(const std::string& path, EventNumber promised) const;

  std::array<Entry, 1 << 13> by_event;
  std::atomic<int> tickets = 0;
  std::atomic<int> receipts = 0;
  std::atomic<EventNumber> acknowledged = 0;
};

/// For the busy economy, with a clock that stands still, and acknowledgements that go to the ledger.
Options options_for(const Place& place, Ledger& ledger, const std::string& settings = {});

/// One trade, which the next ticket decides and names.
Result<Receipt> trade(Economy& economy, Ledger& ledger);

/// Waits for as long as a loaded machine could need.
bool eventually(const std::function<bool()>& holds);

}  // namespace ducat::test
