// The journal's rows in and out of their tables.
#pragma once

#include "model/spec/journal.hpp"
#include "store/head.hpp"

namespace ducat::store {

/// The journal has a checksum for each block of this many events, and is read back a block at a time.
constexpr EventNumber block_events = 256;
constexpr std::int64_t block_of(EventNumber event) { return event / block_events; }
constexpr EventNumber block_end(EventNumber event) { return (block_of(event) + 1) * block_events - 1; }

/// The id of an order's first line in `trade_rows`.
constexpr std::int64_t trade_id(EventNumber event) { return event * 2048; }
constexpr EventNumber event_of_trade(std::int64_t id) { return id >> 11; }
static_assert(model::limits::lines <= trade_id(1));

/// Appends trades, other events and quota periods. The events must follow `head.last_event`.
void write_rows(Connection& db, const Head& head, const model::Batch& batch);

/// Adds the trades and other events from `first` to `last` to the batch.
void read_rows(Connection& db, EventNumber first, EventNumber last, model::Batch& batch);

/// Fills the batch from `first` to the end of its block or to `last`, with configs, and sets its
/// `last_event`. It fails unless the block is exactly as it was written.
void read_checked_block(Connection& db, const Head& head, EventNumber first, EventNumber last,
                        model::Batch& batch);

/// Leaves only stand-ins of the order ids in this event and in its player's earlier ones, sales to
/// other players among them.
void erase_order_ids(Connection& db, const Head& head, EventNumber latest);

/// Takes the events up to `last` out of their block's checksum, before they are pruned.
void uncount_rows(Connection& db, const Head& head, EventNumber last);

}  // namespace ducat::store
