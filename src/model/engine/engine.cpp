// The engine's names and journal. Its other methods are in the files named for their jobs.
#include "model/engine/changes.hpp"
#include "model/engine/money.hpp"

namespace ducat::model {

Engine::Engine() : Engine(Mode{}) {}
Engine::Engine(Mode mode) : state_(std::make_unique<State>(mode)) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

std::shared_ptr<const Config> Engine::config() const {
  return state_->published.get() != nullptr ? state_->compiled().config : nullptr;
}

void Engine::set_secret(std::uint64_t secret) { state_->secret = secret; }
void Engine::settle(Time time) { state_->orders.settle(time); }
Time Engine::start() const { return state_->start; }
Time Engine::now() const { return state_->now.get(); }
EventNumber Engine::last_event() const { return state_->last_event; }
EventNumber Engine::last_correction() const { return std::max(state_->config_event, state_->pin_event); }
EventNumber Engine::last_buy_back(PlayerId player) const {
  return state_->players.links(state_->players.holder_of(player)).bought_back;
}
Activity& Engine::activity() { return state_->activity; }

Id Engine::find(Kind kind, std::string_view name) const { return state_->compiled().find(kind, name); }

Result<Id> Engine::intern(Kind kind, std::string_view name) {
  if (const Id known = state_->names[kind].find(name)) return known;
  if (Result<void> checked = check_name(kind, name); !checked) return checked.error();
  if (Result<void> checked = check_room(*state_, kind, name); !checked) return checked.error();
  return state_->names[kind].intern(name);
}

std::string_view Engine::name(Kind kind, Id id) const { return state_->names[kind].name(id); }
std::span<const ItemId> Engine::items() const { return state_->compiled().items; }
std::span<const MarketId> Engine::markets() const { return state_->compiled().markets; }
std::span<const VendorId> Engine::vendors() const { return state_->compiled().vendor_ids; }
std::shared_ptr<const void> Engine::texts() const { return state_->texts; }
const ItemDef* Engine::item(ItemId id) const { return state_->compiled().item(id); }

void Engine::take_batch(Batch& batch) {
  State& state = *state_;
  batch.clear();
  state.flows.take_rows(state.pending.flows);
  std::swap(batch, state.pending);
  batch.last_event = state.last_event;
  batch.clock = now();
  batch.settled = state.orders.horizon(now());
}

std::size_t Engine::pending_rows() const {
  return state_->pending.rows() + (state_->journaling() ? state_->flows.pending_rows() : 0);
}

bool report_quota_periods(State& state, std::size_t budget) {
  const CompiledConfig& compiled = state.compiled();
  for (const RuleSet::Entry& entry : compiled.rules.entries) {
    if (!entry.tally) continue;
    const RuleSet::Counter& counter = *compiled.rules.by_edition(entry.tally->identity().edition);
    const auto cell_of = [&](CounterAddress at) {
      return compiled.cell_at(CompiledConfig::place_of(counter, at));
    };
    if (entry.tally->report(budget, cell_of, state.pending.quota_periods)) return true;
  }
  return false;
}

bool Engine::report_periods(std::size_t budget) {
  return state_->published.get() != nullptr && report_quota_periods(*state_, budget);
}

Retired Engine::take_retired() { return state_->retired.take(); }

}  // namespace ducat::model
