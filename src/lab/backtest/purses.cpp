#include "lab/backtest/purses.hpp"

#include <numeric>

#include "lab/simulate/affordability.hpp"
#include "lab/simulate/scenario.hpp"

namespace ducat::lab::backtest {

using simulate::Topic;

Purses::Purses(simulate::Chronicle& chronicle, const Rerun& rerun, std::string wallet_stat)
    : chronicle_(chronicle), rerun_(rerun), engine_(rerun.engine()), wallet_stat_(std::move(wallet_stat)) {
  follow_config();
  take_over_known_players();
}

void Purses::follow_config() {
  for (const std::string& currency : simulate::currencies_of(*engine_.config())) {
    wallets_.try_emplace(simulate::stat_named(wallet_stat_, "{currency}", currency), currency);
  }
}

Purses::Holder& Purses::holder_named(const std::string& name) {
  Holder& holder = holders_[name];
  if (holder.id == 0) holder.id = engine_.find(model::Kind::player, name);
  return holder;
}

/// A pruned journal starts with players.
void Purses::take_over_known_players() {
  std::int64_t left = engine_.summary().players;
  for (model::PlayerId id = 1; left > 0 && id != 0; ++id) {
    const std::optional<model::PlayerSummary> player = engine_.player(id);
    if (!player) continue;
    --left;
    Holder& holder = holder_named(std::string(engine_.name(model::Kind::player, id)));
    if (player->online) holder.online_since = engine_.now();
    for (const auto& [stat, value] : player->stats) {
      const auto wallet = wallets_.find(stat);
      if (wallet == wallets_.end()) continue;
      holder.purses[wallet->second].reported = value;
      supply_[wallet->second] += value;
    }
  }
}

void Purses::book(const store::Event& event, const simulate::Key& key, double coins) {
  if (coins == 0 || !rerun_.is_in_period(event)) return;
  chronicle_.series(key)[chronicle_.timeline.step_at(engine_.now())] += coins;
}

void Purses::see_stats(const store::Event& event) {
  for (const model::NamedStat& stat : event.command.stats) {
    const auto wallet = wallets_.find(stat.name);
    if (wallet == wallets_.end()) continue;
    const std::string& currency = wallet->second;
    Purse& purse = holder_named(event.command.player).purses[currency];
    const double change = stat.add ? stat.value : stat.value - purse.reported.value_or(0);
    const double unexplained = change - purse.traded_since;
    if (!purse.reported) {
      book(event, {Topic::brought, "", currency}, unexplained);
    } else {
      book(event, {unexplained > 0 ? Topic::faucet : Topic::sink, "elsewhere", currency},
           std::abs(unexplained));
      purse.earned += std::max(unexplained, 0.0);
    }
    purse.reported = purse.reported.value_or(0) + change;
    purse.traded_since = 0;
    supply_[currency] += change;
  }
}

void Purses::see_trade(const store::Event& event, const Outcome& outcome) {
  Holder& holder = holder_named(event.command.player);
  const double direction = model::is_reversal(event.command.type) ? -1 : 1;
  for (std::size_t i = 0; i < event.lines.size(); ++i) {
    const store::EventLine& line = event.lines[i];
    const std::string& currency = line.currency;
    const double to_player = line.side == Side::sell ? direction : -direction;
    const double coins = outcome.code == Code::ok ? outcome.lines[i] : 0;
    Purse& purse = holder.purses[currency];
    purse.traded_since += to_player * static_cast<double>(line.total);
    if (line.side == Side::sell) purse.earned += to_player * coins;
    repricing_[currency] += to_player * (coins - static_cast<double>(line.total));
  }
  for (const Amount& cost : outcome.costs)
    holder.purses[cost.name].traded_since -= direction * static_cast<double>(cost.amount);
}

void Purses::forget(const store::Event& event) {
  for (const auto& [currency, purse] : holders_[event.command.player].purses) {
    if (!purse.reported) continue;
    supply_[currency] -= *purse.reported;
    book(event, {Topic::left, "", currency}, *purse.reported);
  }
  holders_.erase(event.command.player);
}

void Purses::settle_hours(Holder& holder) const {
  if (!holder.online_since) return;
  holder.played += engine_.now() - *holder.online_since;
  holder.online_since = engine_.now();
}

void Purses::see(const store::Event& event, const Outcome& outcome) {
  const model::EventType type = event.command.type;
  if (event.total) see_trade(event, outcome);
  if (type == model::EventType::stats || type == model::EventType::import) see_stats(event);
  if (type == model::EventType::forget) forget(event);
  if (type != model::EventType::login && type != model::EventType::logout) return;
  Holder& holder = holder_named(event.command.player);
  settle_hours(holder);
  holder.online_since = type == model::EventType::login ? std::optional(engine_.now()) : std::nullopt;
}

void Purses::open_books() {
  for (auto& [name, holder] : holders_) {
    settle_hours(holder);
    holder.played = 0;
    for (auto& purse : holder.purses) purse.second.earned = 0;
  }
}

void Purses::close_books(std::size_t step, const Outlets& outlets) {
  for (const auto& [currency, coins] : supply_) {
    chronicle_.series({Topic::supply, "", currency})[step] = coins + repricing_[currency];
  }
  struct Segment {
    std::vector<model::PlayerId> players;
    double hours = 0;
    std::map<std::string, double> earned;
  };
  std::map<std::string, Segment> segments;
  for (auto& [name, holder] : holders_) {
    settle_hours(holder);
    std::optional<model::PlayerSummary> player = holder.played > 0 ? engine_.player(holder.id) : std::nullopt;
    if (!player) continue;
    std::erase(player->segments, "all");
    player->segments.emplace_back("all");
    for (const std::string& segment_name : player->segments) {
      Segment& segment = segments[segment_name];
      segment.players.push_back(holder.id);
      segment.hours += static_cast<double>(holder.played) / model::hour;
      for (const auto& [currency, purse] : holder.purses) segment.earned[currency] += purse.earned;
    }
  }
  if (!segments.empty()) {
    const std::vector<simulate::Basket> baskets = simulate::family_baskets(*engine_.config(), outlets);
    std::vector<std::size_t> markets(engine_.markets().size());
    std::iota(markets.begin(), markets.end(), 0);
    for (auto& [name, segment] : segments) {
      for (const auto& [currency, coins] : segment.earned) {
        chronicle_.series({Topic::earnings, "", currency, name})[step] = coins / segment.hours;
      }
      simulate::note_asking_prices(chronicle_, engine_, outlets, baskets,
                                   {name, std::move(segment.players), markets}, step);
    }
  }
  open_books();
}

}  // namespace ducat::lab::backtest
