#include "store/restore.hpp"

#include <algorithm>
#include <limits>

#include "store/configs.hpp"
#include "store/journal_rows.hpp"
#include "store/money_rows.hpp"
#include "store/names.hpp"

namespace ducat::store {
namespace {

void must_restore(const Result<void>& result) {
  if (!result) fail(Code::bad_database, "cannot restore the economy: ", result.error().message());
}

[[noreturn]] void fail_without_base(const Head& head) {
  fail(Code::bad_database, "the checkpoint at event ", head.base_event,
       " is damaged, and the events before it have been pruned");
}

/// As they were just after that event.
void restore_names(Connection& db, model::Engine& engine, EventNumber event, bool player_names) {
  std::map<std::pair<model::Kind, model::Id>, std::string> first_names;
  each_rename(db, [&](EventNumber, const model::Rename& rename) {
    first_names.try_emplace({rename.kind, rename.id}, rename.from);
  });
  const auto restore = [&](model::Kind kind, model::Id id, std::string_view name) {
    const auto first = first_names.find({kind, id});
    engine.restore_name(kind, id, first != first_names.end() ? first->second : name);
  };
  each_name(db, restore);
  if (player_names) each_player_name(db, restore);
  each_rename(db, [&](EventNumber made, const model::Rename& rename) {
    if (made <= event) engine.restore_rename(rename);
  });
}

/// The newest full checkpoint that is whole, and the changes after it as far as they are. Everything is
/// checked before the engine sees any of it, because an engine cannot start again.
std::vector<Checkpoint> intact_chain(Connection& db, const Head& head, bool with_log,
                                     std::vector<std::int64_t>& damaged) {
  std::vector<Checkpoint> all = read_checkpoints(db);
  std::erase_if(all,
                [&](const Checkpoint& each) { return !each.complete || each.id < head.base_checkpoint; });
  Checkpoint checked;  // they share most of their logs
  const auto usable = [&](const Checkpoint& each) {
    const bool goes_on = each.log == checked.log && each.id > checked.id;
    CheckProgress progress{.log = !with_log ? each.log_end : goes_on ? checked.log_end : 0};
    if (each.event <= head.last_event &&
        check_some(db, each, progress, std::numeric_limits<std::int64_t>::max()) == true) {
      checked = each;
      return true;
    }
    damaged.push_back(each.id);
    return false;
  };
  const auto full = std::find_if(all.rbegin(), all.rend(),
                                 [&](const Checkpoint& each) { return each.is_full() && usable(each); });
  if (full == all.rend()) return {};
  std::vector<Checkpoint> chain{*full};
  for (auto next = full.base(); next != all.end(); ++next) {
    if (next->parent == chain.back().id && usable(*next)) chain.push_back(*next);
  }
  // Changes whose parent is gone would otherwise pass for the engine's latest checkpoint.
  if (damaged.empty() && chain.back().id != all.back().id) damaged.push_back(all.back().id);
  return chain;
}

/// The orders that are refunded after that event.
std::vector<model::OrderKey> refunded_after(Connection& db, const Head& head, EventNumber event) {
  std::vector<model::OrderKey> keys;
  if (!db.integer("SELECT 1 FROM event_rows WHERE event > ? AND type IN ('refund', 'buy_back')", event))
    return keys;
  for (model::Batch batch; event < head.last_event; event = batch.last_event) {
    read_checked_block(db, head, event + 1, head.last_event, batch);
    for (const model::EventRow& row : batch.events) {
      if (model::is_reversal(row.type)) keys.push_back(model::order_key(row.order_id));
    }
  }
  return keys;
}

}  // namespace

void restore_chain(Connection& db, const std::vector<Checkpoint>& chain, model::Engine& engine,
                   bool player_names, bool with_log) {
  engine.restore_format_1_until(read_head(db).last_of_format_1);
  restore_names(db, engine, chain.empty() ? 0 : chain.front().event, player_names);
  restore_flows(db, chain.empty() ? model::long_ago : chain.back().clock, engine);
  if (chain.empty()) return;
  const auto config_of = [&db](EventNumber event) { return read_config(db, event); };
  must_restore(engine.begin_restore(config_of(chain.front().config_event), config_of));
  for (const Checkpoint& checkpoint : chain) {
    each_part(db, checkpoint,
              [&engine](std::string_view bytes) { must_restore(engine.restore_part(bytes)); });
  }
  if (with_log && chain.back().log != 0) {
    each_log_slice(db, chain.back(),
                   [&engine](model::LogPosition from, model::LogPosition to, std::string_view bytes) {
                     must_restore(engine.restore_log(from, to, bytes));
                   });
  }
  must_restore(engine.end_restore());
}

Restored restore_latest(Connection& db, const Head& head, model::Engine& engine, bool everything) {
  Restored restored;
  bool with_log = everything;
  std::vector<Checkpoint> chain = intact_chain(db, head, with_log, restored.damaged);
  if (!everything && !chain.empty()) {
    std::vector<model::OrderKey> refunded = refunded_after(db, head, chain.back().event);
    with_log = !refunded.empty();
    if (with_log && !is_intact(db, chain.back())) return restore_latest(db, head, engine, true);
    engine.restore_only(std::move(refunded));
  }
  restore_chain(db, chain, engine, everything, with_log);
  if (head.last_event == 0) return restored;
  if (engine.last_event() < head.base_event) fail_without_base(head);
  for (model::Batch batch; engine.last_event() < head.last_event;) {
    restore_block(db, head, head.last_event, engine, batch);
    restored.tail_rows += static_cast<std::int64_t>(batch.rows());
  }
  engine.advance(head.clock);
  return restored;
}

void restore_base(Connection& db, const Head& head, model::Engine& engine) {
  if (head.base_event == 0) return restore_chain(db, {}, engine, true);
  std::vector<Checkpoint> base = read_checkpoints(db);
  std::erase_if(base, [&](const Checkpoint& each) { return each.id != head.base_checkpoint; });
  if (base.empty() || base.front().event != head.base_event || !is_intact(db, base.front())) {
    fail_without_base(head);
  }
  restore_chain(db, base, engine, true);
}

void restore_block(Connection& db, const Head& head, EventNumber last, model::Engine& engine,
                   model::Batch& batch, std::vector<EventNumber>* repriced) {
  read_checked_block(db, head, engine.last_event() + 1, last, batch);
  must_restore(engine.restore(batch, repriced));
  if (engine.last_event() != batch.last_event) {
    fail(Code::bad_database, "cannot restore the economy past event ", engine.last_event());
  }
}

}  // namespace ducat::store
