// Building an engine from checkpoints and the journal, or from another engine.
#include <algorithm>

#include "model/base/text.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/snapshot.hpp"

namespace ducat::model {
namespace {

class Restoring {
 public:
  explicit Restoring(State& state) : state_(state) { state.restoring = true; }
  Restoring(const Restoring&) = delete;
  Restoring& operator=(const Restoring&) = delete;
  ~Restoring() { state_.restoring = false; }

 private:
  State& state_;
};

/// Takes the rows of that event off the front, with any of earlier events.
template <class Row>
std::span<const Row> take_event(std::span<const Row>& rows, EventNumber event) {
  while (!rows.empty() && rows.front().event < event) rows = rows.subspan(1);
  std::size_t count = 0;
  while (count < rows.size() && rows[count].event == event) ++count;
  return std::exchange(rows, rows.subspan(count)).first(count);
}

Result<void> restore_trade(State& state, const Batch& batch, StoredOrder& stored,
                           std::vector<OrderLine>& lines) {
  lines.clear();
  for (const TradeRow& row : stored.rows) {
    const TradeDetails& more = batch.details_of(row);
    lines.push_back({row.item, row.quantity, more.quality, row.mark, more.listing, more.base_price});
  }
  const TradeRow& first = stored.rows.front();
  const TradeDetails& terms = batch.details_of(first);
  stored.contents = terms.contents;
  return restore_order(state,
                       {.side = first.side,
                        .player = first.player,
                        .market = first.market,
                        .lines = lines,
                        .terms = terms.terms,
                        .id = batch.id_of(terms),
                        .vendor = terms.vendor},
                       stored);
}

Result<void> restore_other(Engine& engine, State& state, const Batch& batch, std::span<const EventRow> rows) {
  const EventRow& first = rows.front();
  if (first.type == EventType::config) {
    const auto found = std::find_if(batch.configs.begin(), batch.configs.end(),
                                    [&first](const ConfigRow& row) { return row.event == first.event; });
    if (found == batch.configs.end()) return failure(Code::bad_database, "its economy file is missing");
    return restore_config(state, *found, first);
  }
  std::vector<EventRow> copy(rows.begin(), rows.end());
  const Result<Receipt> done = first.type == EventType::refund ? engine.refund(first.order_id, first.subject)
                               : first.type == EventType::buy_back
                                   ? engine.buy_back(first.order_id, first.subject)
                                   : engine.record(copy);
  return done ? Result<void>() : done.error();
}

}  // namespace

void Engine::restore_format_1_until(EventNumber event) { state_->last_of_format_1 = event; }

void Engine::restore_name(Kind kind, Id id, std::string_view name) {
  state_->names[kind].restore(id, name);
  if (kind != Kind::player) state_->names[kind].mark_stored(id);
}

void Engine::restore_flow(const FlowRow& row) { state_->flows.restore(row); }

void Engine::restore_rename(const Rename& rename) { state_->names[rename.kind].rename(rename.id, rename.to); }

Result<void> Engine::begin_restore(std::shared_ptr<const Config> config, ConfigLookup earlier) {
  if (!config || state_->published.get() != nullptr)
    return failure(Code::internal, "only a new engine can be restored");
  state_->config_to_restore = std::move(config);
  state_->earlier_config = std::move(earlier);
  return {};
}

Result<void> Engine::restore_part(std::string_view bytes) {
  if (state_->config_to_restore && snapshot::read_records(*state_, bytes)) return {};
  return failure(Code::bad_database, "a checkpoint is damaged, or from a newer release");
}

Result<void> Engine::restore_log(LogPosition from, LogPosition to, std::string_view bytes) {
  if (state_->orders.restore(from, to, bytes)) return {};
  return failure(Code::bad_database, "the log of order ids is damaged");
}

void Engine::restore_only(std::vector<OrderKey> orders) { state_->orders.restore_only(std::move(orders)); }

Result<void> Engine::end_restore() {
  State& state = *state_;
  state.config_to_restore.reset();
  state.earlier_config = {};
  if (state.published.get() == nullptr) return failure(Code::bad_database, "a checkpoint is empty");
  CompiledConfig& compiled = state.compiled();
  enrol_everyone(state, compiled);
  compiled.relist();
  compiled.open(now());
  if (state.mode.journal) state.checkpointer.cycle.next_mark();  // the next may hold only changes
  return {};
}

Result<void> Engine::restore(const Batch& batch, std::vector<EventNumber>* repriced) {
  State& state = *state_;
  const Restoring restoring(state);
  std::span<const TradeRow> trades = batch.trades;
  std::span<const EventRow> others = batch.events;
  std::vector<OrderLine> lines;
  for (;;) {
    const EventNumber event = state.last_event + 1;
    StoredOrder order{take_event(trades, event)};
    const std::span<const EventRow> rows = take_event(others, event);
    if (order.rows.empty() && rows.empty()) {
      return trades.empty() && others.empty() ? Result<void>()
                                              : failure(Code::bad_database, "event ", event, " is missing");
    }
    if (state.published.get() != nullptr) {
      advance(rows.empty() ? order.rows.front().at : rows.front().at);
    } else if (rows.empty() || rows.front().type != EventType::config) {
      return failure(Code::bad_database, "event ", event, " comes before any economy file");
    }
    state.names[Kind::player].reserve(rows.empty() ? order.rows.front().player : rows.front().player);
    if (!rows.empty() && rows.front().type == EventType::player_trade)
      state.names[Kind::player].reserve(rows.front().subject);
    const Result<void> done =
        rows.empty() ? restore_trade(state, batch, order, lines) : restore_other(*this, state, batch, rows);
    if (!done) return failure(Code::bad_database, "event ", event, ": ", done.error().message());
    if (state.last_event != event) return failure(Code::bad_database, "event ", event, " changes nothing");
    if (order.repriced && repriced != nullptr) repriced->push_back(event);
  }
}

Engine Engine::clone() const {
  const State& state = *state_;
  Engine copy({.samples = false});
  copy.state_->names = state.names;
  for (const Kind kind :
       {Kind::player, Kind::stat, Kind::mission, Kind::group, Kind::account, Kind::source, Kind::signal})
    copy.state_->names.unshare(kind);
  if (state.published.get() == nullptr) return copy;
  copy.state_->flows = state.flows;
  std::string bytes;
  snapshot::write_header(state, true, bytes);
  state_->each_tables([&bytes](const auto& tables) { tables.write_all(bytes); });
  for (PlayerId id = 1; id < state.players.end(); ++id) {
    if (state.players.is_kept(id)) snapshot::write_player(id, state.players, bytes);
  }
  copy.begin_restore(config(), [&](EventNumber event) { return state.compiled().dormant.configs.at(event); })
      .value();
  copy.restore_part(bytes).value();
  for (LogPosition to = state.orders.first(); to < state.orders.end();) {
    const LogPosition from = to;
    const std::string_view slice = state.orders.slice(to, state.orders.end());
    copy.restore_log(from, to, slice).value();
  }
  copy.end_restore().value();
  return copy;
}

}  // namespace ducat::model
