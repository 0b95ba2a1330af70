#include "lab/report/purses.hpp"

#include <numeric>

#include "lab/simulate/affordability.hpp"
#include "lab/simulate/scenario.hpp"

namespace ducat::lab::report {

using simulate::Topic;

Purses::Purses(simulate::Chronicle& chronicle, const model::Engine& engine, std::string wallet_stat)
    : chronicle_(chronicle), engine_(engine), wallet_stat_(std::move(wallet_stat)) {
  follow_config();
  take_over_known_players();
}

void Purses::follow_config() {
  std::map<std::string, std::string> stats = engine_.config()->settings.wallets;
  for (const std::string& currency : simulate::currencies_of(*engine_.config()))
    stats.try_emplace(currency, currency);
  for (const auto& [currency, stat] : stats) {
    wallets_.try_emplace(
        wallet_stat_.empty() ? stat : simulate::stat_named(wallet_stat_, "{currency}", currency),
        place_of(currency));
  }
}

std::size_t Purses::place_of(const std::string& currency) {
  const auto place = static_cast<std::size_t>(std::ranges::find(currencies_, currency, &Currency::name) -
                                              currencies_.begin());
  if (place == currencies_.size()) currencies_.push_back({currency});
  return place;
}

Purses::Holder& Purses::holder_of(model::PlayerId player) {
  if (holders_.size() <= player) holders_.resize(player + std::size_t{1});
  return holders_[player];
}

Purses::Purse& Purses::purse_of(model::PlayerId player, std::size_t currency) {
  std::vector<Purse>& purses = holder_of(player).purses;
  if (purses.size() <= currency) purses.resize(currency + 1);
  purses[currency].is_used = true;
  return purses[currency];
}

/// A pruned journal starts with players.
void Purses::take_over_known_players() {
  std::int64_t left = engine_.summary().players;
  for (model::PlayerId id = 1; left > 0 && id != 0; ++id) {
    const std::optional<model::PlayerSummary> player = engine_.player(id);
    if (!player) continue;
    --left;
    if (player->online) see_presence(id, model::EventType::login);
    for (const auto& [stat, value] : player->stats) see_stat(id, stat, value, false);
  }
}

void Purses::book(const simulate::Key& key, double coins) {
  if (coins != 0 && is_open_) chronicle_.series(key)[chronicle_.timeline.step_at(engine_.now())] += coins;
}

void Purses::see_stat(model::PlayerId player, std::string_view stat, double value, bool add) {
  const auto wallet = wallets_.find(stat);
  if (wallet == wallets_.end()) return;
  Currency& currency = currencies_[wallet->second];
  Purse& purse = purse_of(player, wallet->second);
  const double change = add ? value : value - purse.reported.value_or(0);
  const double unexplained = change - purse.traded_since;
  if (!purse.reported) {
    book({Topic::brought, "", currency.name}, unexplained);
  } else {
    book({unexplained > 0 ? Topic::faucet : Topic::sink, "elsewhere", currency.name}, std::abs(unexplained));
    purse.earned += std::max(unexplained, 0.0);
  }
  purse.reported = purse.reported.value_or(0) + change;
  purse.traded_since = 0;
  currency.supply = currency.supply.value_or(0) + change;
}

void Purses::see_trade(model::PlayerId player, const std::string& currency, Side side, double stored,
                       double coins) {
  const std::size_t place = place_of(currency);
  Purse& purse = purse_of(player, place);
  purse.traded_since += stored;
  if (side == Side::sell) purse.earned += coins;
  currencies_[place].repricing += coins - stored;
}

void Purses::settle_hours(Holder& holder) const {
  if (!holder.online_since) return;
  holder.played += engine_.now() - *holder.online_since;
  holder.online_since = engine_.now();
}

void Purses::see_presence(model::PlayerId player, model::EventType type) {
  Holder& holder = holder_of(player);
  settle_hours(holder);
  if (type == model::EventType::login) holder.online_since = engine_.now();
  if (type == model::EventType::logout) holder.online_since.reset();
  if (type != model::EventType::forget) return;
  for (std::size_t place = 0; place < holder.purses.size(); ++place) {
    const std::optional<double> reported = holder.purses[place].reported;
    if (!reported) continue;
    Currency& currency = currencies_[place];
    currency.supply = currency.supply.value_or(0) - *reported;
    book({Topic::left, "", currency.name}, *reported);
  }
  holder = {};
}

void Purses::open_books() {
  is_open_ = true;
  for (Holder& holder : holders_) {
    settle_hours(holder);
    holder.played = 0;
    for (Purse& purse : holder.purses) purse.earned = 0;
  }
}

void Purses::close_books(std::size_t step, const Outlets& outlets) {
  for (const auto& [name, supply, repricing] : currencies_) {
    if (supply) chronicle_.series({Topic::supply, "", name})[step] = *supply + repricing;
  }
  struct Segment {
    std::vector<model::PlayerId> players;
    double hours = 0;
    std::map<std::size_t, double> earned;
  };
  std::map<std::string, Segment> segments;
  for (model::PlayerId id = 1; id < holders_.size(); ++id) {
    Holder& holder = holders_[id];
    settle_hours(holder);
    std::optional<model::PlayerSummary> player = holder.played > 0 ? engine_.player(id) : std::nullopt;
    if (!player) continue;
    std::erase(player->segments, "all");
    player->segments.emplace_back("all");
    for (const std::string& segment_name : player->segments) {
      Segment& segment = segments[segment_name];
      segment.players.push_back(id);
      segment.hours += static_cast<double>(holder.played) / model::hour;
      for (std::size_t place = 0; place < holder.purses.size(); ++place) {
        if (holder.purses[place].is_used) segment.earned[place] += holder.purses[place].earned;
      }
    }
  }
  if (!segments.empty()) {
    const std::vector<simulate::Basket> baskets = simulate::family_baskets(*engine_.config(), outlets);
    std::vector<std::size_t> markets(engine_.markets().size());
    std::iota(markets.begin(), markets.end(), 0);
    for (auto& [name, segment] : segments) {
      for (const auto& [place, coins] : segment.earned)
        chronicle_.series({Topic::earnings, "", currencies_[place].name, name})[step] = coins / segment.hours;
      simulate::note_asking_prices(chronicle_, engine_, outlets, baskets,
                                   {name, std::move(segment.players), markets}, step);
    }
  }
  open_books();
}

void Purses::add_flows(const std::vector<store::SourceFlow>& flows) {
  std::map<std::string, simulate::Series> known;
  for (const store::SourceFlow& flow : flows) {
    if (!flow.is_income) continue;
    const std::size_t step = chronicle_.timeline.step_at(flow.starts);
    if (flow.faucets != 0)
      chronicle_.series({Topic::faucet, flow.source, flow.currency})[step] += flow.faucets;
    if (flow.sinks != 0) chronicle_.series({Topic::sink, flow.source, flow.currency})[step] += flow.sinks;
    known.try_emplace(flow.currency, chronicle_.timeline.steps()).first->second[step] +=
        flow.faucets - flow.sinks;
  }
  for (const auto& [currency, net] : known) {
    const std::size_t place = place_of(currency);
    if (!currencies_[place].supply) continue;
    const simulate::Key key{Topic::faucet, "elsewhere", currency};
    simulate::Series& faucet = chronicle_.series(key);
    simulate::Series& sink = chronicle_.series(key.about(Topic::sink));
    for (std::size_t step = 0; step < net.size(); ++step) {
      const double unexplained = faucet[step] - sink[step] - net[step];
      faucet[step] = std::max(unexplained, 0.0);
      sink[step] = std::max(-unexplained, 0.0);
    }
    for (const Topic topic : {Topic::faucet, Topic::sink}) {
      if (std::ranges::max(chronicle_.series(key.about(topic))) == 0)
        chronicle_.tables.erase(key.about(topic));
    }
  }
}

}  // namespace ducat::lab::report
