#include "model/engine/money.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/text.hpp"
#include "model/engine/changes.hpp"
#include "model/rules/governor.hpp"

namespace ducat::model {
namespace {

bool is_built_in(std::string_view source) {
  return source == shops_source || source == FlowLedger::first_seen || source == FlowLedger::forgotten;
}

/// Under a built-in source.
void count_as(State& state, std::string_view source, std::string_view currency, double amount) {
  constexpr auto most = static_cast<double>(limits::hourly_flow);
  const auto coins = static_cast<Money>(std::round(std::clamp(amount, -most, most)));
  if (coins == 0 || state.restoring) return;
  const Id id = state.names[Kind::source].intern(source);
  journal_name(state, Kind::source, id);
  state.flows.add(state.now.get(), state.flows.number_of(currency), id, coins);
}

std::optional<Action> first_action_on(StatId stat, std::span<const EventRow> rows) {
  for (const EventRow& row : rows) {
    if ((row.action == Action::set || row.action == Action::add) && row.subject == stat) return row.action;
  }
  return std::nullopt;
}

std::vector<BalanceRow> balances_of(const State& state) {
  const CompiledConfig& compiled = state.compiled();
  const Time now = state.now.get();
  std::vector<BalanceRow> rows;
  for (const CompiledConfig::Wallet& wallet : compiled.wallets) {
    const Histogram& spread = compiled.census.spread(wallet.described);
    const auto at = [&spread](double percent) { return spread.percentile(percent, spread.size()); };
    rows.push_back({hour_number(now), std::string(wallet.currency), compiled.census.sum(wallet.everyone, now),
                    spread.size(), spread.mean(), at(10), at(50), at(90), at(99), spread.gini(),
                    state.player_prices.index(now, compiled.basket)});
  }
  return rows;
}

FlowLedger::Visitor with_names(const State& state, const Engine::FlowVisitor& visit) {
  return [&state, &visit](std::int64_t in_hour, std::string_view currency, Id source, FlowLedger::Sums sums) {
    const std::string_view name = source != 0 ? state.names[Kind::source].name(source) : shops_source;
    visit({in_hour, source, name, currency, sums.faucets, sums.sinks, source == 0 || !is_built_in(name)});
  };
}

}  // namespace

Result<void> check_room(const State& state, Kind kind, std::string_view name) {
  if (kind == Kind::source && is_built_in(name))
    return failure(Code::bad_argument, "the source ", name, " is ducat's own");
  if ((kind != Kind::source && kind != Kind::signal) || state.names[kind].find(name) != 0) return {};
  const std::size_t most = kind == Kind::source ? limits::sources : limits::signals;
  if (state.names[kind].last() < most) return {};
  return failure(Code::bad_argument, "the ", name_of(kind), ' ', name, " is past the limit of ", most);
}

Result<void> add_flow(State& state, Id source, Money amount, std::string_view currency, PlayerId player) {
  const CompiledConfig& compiled = state.compiled();
  if (amount < -limits::total || amount > limits::total)
    return refusal(Code::bad_argument, "an amount must be within -", limits::total, " to ", limits::total,
                   ", not ", amount);
  if (currency.empty()) currency = compiled.config->item_defaults.item.currency;
  const std::vector<std::string>& known = compiled.catalog->currencies();
  const auto place = static_cast<std::size_t>(std::ranges::find(known, currency) - known.begin());
  if (place == known.size())
    return refusal(Code::bad_argument, "the economy has no prices and no wallet in the currency ", currency);
  if (state.restoring || amount == 0) return {};
  if (!state.flows.add(state.now.get(), state.ledger_currencies[place], source, amount)) {
    return refusal(Code::too_large, "this hour's ", currency, " of ", state.names[Kind::source].name(source),
                   " would pass the limit of ", limits::hourly_flow);
  }
  journal_name(state, Kind::source, source);
  if (player != 0 && state.journaling()) {
    state.pending.player_flows.push_back({static_cast<std::int32_t>(floor_divide(state.now.get(), day)),
                                          player, compiled.catalog->currency_text(place), amount});
  }
  return {};
}

void count_first_wallets(State& state, const PlayerRecord& player, std::span<const EventRow> rows,
                         std::span<const StatValue> changes) {
  for (const CompiledConfig::Wallet& wallet : state.compiled().wallets) {
    const auto change = std::ranges::find(changes, wallet.stat, &StatValue::stat);
    if (change == changes.end()) continue;
    const bool is_first = !player.has_stat(wallet.stat) && first_action_on(wallet.stat, rows) == Action::set;
    if (is_first || rows.front().type == EventType::import)
      count_as(state, FlowLedger::first_seen, wallet.currency, change->value - player.stat(wallet.stat));
  }
}

void count_forgotten_wallets(State& state, const PlayerRecord& player) {
  for (const CompiledConfig::Wallet& wallet : state.compiled().wallets)
    count_as(state, FlowLedger::forgotten, wallet.currency, -player.stat(wallet.stat));
}

void count_moved_wallets(State& state, const CompiledConfig& old) {
  const CompiledConfig& compiled = state.compiled();
  const Time now = state.now.get();
  for (const CompiledConfig::Wallet& wallet : compiled.wallets) {
    const auto was = std::ranges::find(old.wallets, wallet.currency, &CompiledConfig::Wallet::currency);
    if (was == old.wallets.end() || was->stat == wallet.stat) continue;
    count_as(state, FlowLedger::first_seen, wallet.currency,
             compiled.census.sum(wallet.everyone, now) - old.census.sum(was->everyone, now));
  }
}

void end_hour(State& state, Time until) {
  const CompiledConfig& compiled = state.compiled();
  const Time now = state.now.get();
  if (state.restoring || hour_number(until) == hour_number(now) || compiled.census.known() == 0) return;
  for (const CompiledConfig::Wallet& wallet : compiled.wallets)
    state.flows.set_supply(hour_number(now), wallet.currency, compiled.census.sum(wallet.everyone, now));
  if (!state.journaling()) return;
  for (BalanceRow& row : balances_of(state)) state.pending.balances.push_back(std::move(row));
}

Result<Receipt> Engine::flow(Id source, Money amount, std::string_view currency, PlayerId player,
                             std::string_view id) {
  if (!id.empty() || (player != 0 && !state_->players.view(player).known)) {
    EventRow row{.type = EventType::flow,
                 .player = player,
                 .subject = source,
                 .amount = amount,
                 .order_id = std::string(id),
                 .currency_name = std::string(currency)};
    return record({&row, 1});
  }
  if (Result<void> checked = check_id(*state_, Kind::source, source); !checked) return checked.error();
  if (Result<void> added = add_flow(*state_, source, amount, currency, player); !added) return added.error();
  return Receipt{};
}

std::vector<BalanceRow> Engine::balances() const { return balances_of(*state_); }

std::map<std::int64_t, double> Engine::supplies(std::string_view currency) const {
  const CompiledConfig& compiled = state_->compiled();
  std::map<std::int64_t, double> supplies = state_->flows.supplies(currency);
  for (const CompiledConfig::Wallet& wallet : compiled.wallets) {
    if (wallet.currency == currency)
      supplies[hour_number(now())] = compiled.census.sum(wallet.everyone, now());
  }
  return supplies;
}

void Engine::restore_supply(std::int64_t in_hour, std::string_view currency, double supply) {
  state_->flows.set_supply(in_hour, currency, supply);
}

void Engine::each_flow(std::int64_t first_hour, const FlowVisitor& visit) const {
  state_->flows.each(first_hour, with_names(*state_, visit));
}

void Engine::each_flow_total(const FlowVisitor& visit) const {
  state_->flows.each_total(with_names(*state_, visit));
}

std::optional<double> Engine::basket_index() const {
  return state_->player_prices.index(now(), state_->compiled().basket);
}

Id Engine::account_of(PlayerId player) const {
  return state_->players.links(state_->players.holder_of(player)).account;
}

std::optional<double> Engine::player_price(ItemId item) const {
  return state_->player_prices.price(item, now());
}

std::vector<GovernorStatus> Engine::governors() const {
  const CompiledConfig& compiled = state_->compiled();
  std::vector<GovernorStatus> all;
  for (const RuleSet::Entry& entry : std::span(compiled.rules.entries).first(compiled.config->rules.size())) {
    if (entry.rule->def().type == RuleType::governor)
      all.push_back(static_cast<const GovernorRule&>(*entry.rule).status());
  }
  return all;
}

}  // namespace ducat::model
