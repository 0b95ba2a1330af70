// The state as operators ask about it.
#include <algorithm>
#include <tuple>

#include "model/engine/state.hpp"

namespace ducat::model {

std::optional<PlayerSummary> Engine::player(PlayerId id) const {
  const CompiledConfig& compiled = state_->compiled();
  const PlayerRecord& record = state_->players.view(id);
  if (!record.known) return std::nullopt;
  const auto named = [this](Kind kind, Id number) { return std::string(name(kind, number)); };
  PlayerSummary told{.online = record.online.get(),
                     .last_event = record.last_event,
                     .group = named(Kind::group, record.group.get())};
  if (record.last_active.get() != long_ago) told.last_active = record.last_active.get();
  told.stats.emplace_back(hours_played_stat, hours_in(record.played_at(now())));
  record.each_stat([&](StatValue entry) {
    if (entry.value != 0) told.stats.emplace_back(name(Kind::stat, entry.stat), entry.value);
  });
  std::sort(told.stats.begin(), told.stats.end());
  for (const Segment& segment :
       std::span(compiled.census.segments()).first(compiled.config->segments.size())) {
    if (segment.admits(record, now())) told.segments.push_back(segment.def().name);
  }
  const PlayerId holder = state_->players.holder_of(id);
  told.account = named(Kind::account, state_->players.links(holder).account);
  const auto add_counter = [&](bool of_account, std::uint64_t key, Cell cell) {
    const RuleSet::Counter* const counter = compiled.rules.by_edition(CounterKey::edition(key));
    const CounterRule* const rule = counter != nullptr ? counter->rule : nullptr;
    if (rule == nullptr || rule->spent(cell) || compiled.rule(rule->def().name) != rule) return;
    if (rule->def().per_account != of_account) return;
    const CounterAddress address = CounterKey::address(key);
    const double level = rule->level(cell);
    told.counters.push_back({rule->def().name, named(Kind::market, address.market),
                             named(Kind::item, address.scope == Scope::item ? address.index : 0),
                             named(Kind::family, address.scope == Scope::family ? address.index : 0),
                             rule->def().type == RuleType::demand ? math::exp(level) : level});
  };
  record.each_counter([&](std::uint64_t key, Cell cell) { add_counter(false, key, cell); });
  state_->players.view(holder).each_counter(
      [&](std::uint64_t key, Cell cell) { add_counter(true, key, cell); });
  std::sort(told.counters.begin(), told.counters.end(), [](const PlayerCounter& a, const PlayerCounter& b) {
    return std::tie(a.rule, a.market, a.family, a.item) < std::tie(b.rule, b.market, b.family, b.item);
  });
  return told;
}

std::vector<std::pair<std::string, std::int64_t>> Engine::segment_counts() const {
  const Census& census = state_->compiled().census;
  std::vector<std::pair<std::string, std::int64_t>> counts{{"all", census.known()}};
  for (const Segment& segment : std::span(census.segments()).first(config()->segments.size()))
    counts.emplace_back(segment.def().name, census.members(segment));
  return counts;
}

std::vector<Control> Engine::controls() const {
  const Controls* const controls = state_->controls.get();
  if (controls == nullptr) return {};
  const auto target = [this](Reach reach) {
    return Target{std::string(name(Kind::item, reach.item)), std::string(name(Kind::family, reach.family)),
                  std::string(name(Kind::market, reach.market))};
  };
  std::vector<Control> listed;
  for (const auto& [reach, frozen] : controls->freezes)
    listed.push_back({frozen ? EventType::freeze : EventType::thaw, target(reach)});
  std::map<Reach, Pin> pins;
  for (const auto& [key, price] : controls->pins) {
    const auto [item, side, market] = key;
    Pin& pin = pins[{item, 0, market}];
    (side == Side::buy ? pin.buy : pin.sell) = price;
  }
  for (const auto& [reach, pin] : pins) listed.push_back({EventType::pin, target(reach), pin});
  return listed;
}

std::vector<GuardedItem> Engine::guarded_items() const {
  std::map<std::pair<ItemId, Side>, GuardedItem> sums;
  state_->compiled().guard.tables().each([&](Guard::Heads::Place at, const Guard::Head& head) {
    const Guard::Held held = head.ledger.get()->held;
    if (held.lines == 0 || item(TaggedItem::item(at.id)) == nullptr) return;
    const Side side = opposite(static_cast<Side>(at.column));
    GuardedItem& sum =
        sums.try_emplace({at.id, side}, GuardedItem{TaggedItem::item(at.id), side, 0, 0,
                                                    std::string(state_->compiled().currency_name(
                                                        TaggedItem::item(at.id), TaggedItem::tag(at.id)))})
            .first->second;
    sum.lines += held.lines;
    sum.coins += held.coins;
  });
  std::vector<GuardedItem> items;
  items.reserve(sums.size());
  for (const auto& [key, sum] : sums) items.push_back(sum);
  std::stable_sort(items.begin(), items.end(),
                   [](const auto& a, const auto& b) { return a.coins > b.coins; });
  return items;
}

Summary Engine::summary() const {
  const Census& census = state_->compiled().census;
  return {census.known(), census.online(), state_->players.counter_count(),
          static_cast<std::int64_t>(state_->orders.size())};
}

}  // namespace ducat::model
