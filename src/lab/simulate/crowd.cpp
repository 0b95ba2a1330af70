#include "lab/simulate/crowd.hpp"

#include <cmath>
#include <utility>

#include "model/base/text.hpp"

namespace ducat::lab::simulate {

Crowd::Crowd(const Scenario& scenario, Stage& stage, Chronicle& chronicle, std::uint64_t seed)
    : scenario_(scenario), stage_(stage), chronicle_(chronicle), seed_(seed) {
  takings_.assign(scenario.kinds.size(), {std::vector<Takings::Coins>(stage.cast.currencies.size())});
  for (std::size_t role = 0; role < scenario.kinds.size(); ++role)
    admit(role, scenario.kinds[role].count, true);
}

void Crowd::book(Topic topic, const char* source, std::size_t currency, double coins) {
  if (coins != 0) chronicle_.series({topic, source, stage_.cast.currencies[currency].name})[step_] += coins;
}

void Crowd::join_group(const Actor& actor) {
  stage_.host.tell(
      {.type = model::EventType::join, .player = actor.id, .subject = stage_.cast.roles[actor.role].group});
}

void Crowd::admit(std::size_t role, std::int64_t count, bool established) {
  const Role& part = stage_.cast.roles[role];
  for (std::int64_t i = 0; i < count; ++i) {
    Chance chance(seed_, +character, actors_.size());
    active_.push_back(actors_.size());
    Actor& actor = actors_.emplace_back();
    actor.id = stage_.host.name(model::Kind::player, model::text("player", actors_.size()));
    actor.role = role;
    actor.habit = static_cast<model::Span>(Chance::index_by(model::day, chance.fraction()));
    actor.stamina = chance.around_one(part.kind->variation);
    actor.skill = chance.around_one(part.kind->variation);
    actor.wallet = part.wallet;
    actor.bought.resize(stage_.cast.tallies);

    for (const Rate& stat : part.stats) stage_.host.stage_stat(stat.id, model::Action::set, stat.amount);
    stage_wallets(stage_, actor);
    stage_.host.introduce(actor.id, established);
    if (part.group != 0) join_group(actor);
  }
  for (std::size_t currency = 0; currency < part.wallet.size(); ++currency) {
    book(Topic::brought, "", currency, part.wallet[currency] * static_cast<double>(count));
  }
}

void Crowd::thin_out(const std::function<bool(std::size_t)>& leaves) {
  std::vector<std::size_t> staying;
  for (const std::size_t index : active_) {
    if (!leaves(index)) {
      staying.push_back(index);
      continue;
    }
    const std::vector<double>& wallet = actors_[index].wallet;
    for (std::size_t currency = 0; currency < wallet.size(); ++currency)
      book(Topic::left, "", currency, wallet[currency]);
  }
  active_ = std::move(staying);
}

void Crowd::read_weather() {
  weather_.assign(scenario_.kinds.size(), {});
  for (const Shock& shock : scenario_.shocks) {
    if (!shock.lasts_on(day_)) continue;
    for (std::size_t role = 0; role < weather_.size(); ++role) {
      if (!shock.hits(scenario_.kinds[role])) continue;
      Weather& weather = weather_[role];
      weather.income *= shock.income;
      weather.loot *= shock.loot;
      weather.missions *= shock.missions;
      weather.play *= shock.play;
      weather.arrivals *= shock.arrivals;
      if (shock.wants == 1) continue;
      const std::vector<bool> goods = model::select_items(*stage_.host.engine().config(), shock.goods);
      weather.wants.resize(goods.size(), 1);
      for (GoodId good = 0; good < goods.size(); ++good) weather.wants[good] *= goods[good] ? shock.wants : 1;
    }
  }
}

void Crowd::strike(const Shock& shock) {
  // Every nth player of a kind leaves, so the share is exact and takes old and new alike.
  std::vector<double> seen(scenario_.kinds.size());
  thin_out([&](std::size_t index) {
    const std::size_t role = actors_[index].role;
    if (!shock.hits(scenario_.kinds[role])) return false;
    seen[role] += 1;
    return std::round(seen[role] * shock.leave) > std::round((seen[role] - 1) * shock.leave);
  });
  if (shock.grant.empty()) return;
  const std::vector<double> grant = stage_.cast.by_currency(shock.grant);
  for (const std::size_t index : active_) {
    Actor& actor = actors_[index];
    if (!shock.hits(scenario_.kinds[actor.role])) continue;
    for (std::size_t currency = 0; currency < grant.size(); ++currency) {
      actor.wallet[currency] += grant[currency];
      book(Topic::faucet, "grants", currency, grant[currency]);
      stage_.host.report_flow("grants", grant[currency], stage_.cast.currencies[currency].name, actor.id);
    }
    stage_wallets(stage_, actor);
    stage_.host.send_stats(actor.id);
  }
}

void Crowd::report_segments() {
  std::vector<double> by_role(scenario_.kinds.size());
  for (const std::size_t index : active_) by_role[actors_[index].role] += 1;
  Amounts counts;
  for (std::size_t role = 0; role < by_role.size(); ++role) {
    for (const std::string& segment : scenario_.kinds[role].segments) counts[segment] += by_role[role];
  }
  for (const auto& [name, count] : counts) {
    const model::Id segment = stage_.host.engine().find(model::Kind::segment, name);
    stage_.host.tell({.type = model::EventType::population, .subject = segment, .value = count});
  }
}

void Crowd::set_signals() {
  Amounts signals = signals_;
  for (auto& signal : signals) signal.second = 0;
  for (const Shock& shock : scenario_.shocks) {
    if (!shock.lasts_on(day_)) continue;
    for (const auto& [name, value] : shock.signals) signals[name] = value;
  }
  for (const auto& [name, value] : signals) {
    if (signals_.contains(name) && signals_.at(name) == value) continue;
    stage_.host.tell({.type = model::EventType::signal,
                      .subject = stage_.host.name(model::Kind::signal, name),
                      .value = value});
  }
  signals_ = std::move(signals);
}

void Crowd::average_wallets() {
  average_wallet_.assign(stage_.cast.currencies.size(), 0);
  for (const std::size_t index : active_) {
    for (std::size_t currency = 0; currency < average_wallet_.size(); ++currency)
      average_wallet_[currency] += actors_[index].wallet[currency] / static_cast<double>(active_.size());
  }
}

void Crowd::trade_with_others(std::size_t index, double hours) {
  constexpr double haggling = 0.1;
  Actor& buyer = actors_[index];
  for (const Role::Bargain& bargain : stage_.cast.roles[buyer.role].bargains) {
    Chance chance(seed_, +trading, index, day_, &bargain - stage_.cast.roles[buyer.role].bargains.data());
    for (std::int64_t left = chance.rounded(bargain.dealing->per_hour * hours); left > 0; --left) {
      const Good& good =
          stage_.cast.goods[bargain.goods[Chance::index_by(bargain.goods.size(), chance.fraction())]];
      Actor& seller = actors_[active_[Chance::index_by(active_.size(), chance.fraction())]];
      const double worth = bargain.dealing->wallet_share * average_wallet_[good.currency];
      const Money total =
          std::clamp<Money>(chance.rounded(worth * chance.around_one(haggling)), 1, model::limits::total);
      const auto coins = static_cast<double>(total);
      if (&seller == &buyer || coins > buyer.wallet[good.currency]) continue;
      buyer.wallet[good.currency] -= coins;
      seller.wallet[good.currency] += coins;
      stage_.host.tell({.type = model::EventType::player_trade,
                        .player = buyer.id,
                        .item = good.item,
                        .subject = seller.id,
                        .value = 1,
                        .amount = total});
      for (const Actor* const party : {&buyer, &seller}) {
        stage_wallets(stage_, *party);
        stage_.host.send_stats(party->id);
      }
    }
  }
}

Result<void> Crowd::begin_day(std::int64_t day) {
  day_ = day;
  const model::Time now = stage_.host.engine().now();
  step_ = chronicle_.timeline.step_at(now);
  read_weather();
  thin_out([&](std::size_t index) {
    const std::optional<model::Span>& stay = scenario_.kinds[actors_[index].role].stay;
    return day > 0 && stay &&
           Chance(seed_, +quitting, index, day).fraction() * static_cast<double>(*stay) < model::day;
  });
  for (const Shock& shock : scenario_.shocks) {
    if (shock.first_day == day) strike(shock);
    if (shock.first_day != day && shock.end_day != day) continue;
    chronicle_.marks.push_back({now, Mark::Type::shock, shock.name + (shock.end_day == day ? " ends" : "")});
  }
  first_arrival_today_ = actors_.size();
  for (std::size_t role = 0; role < scenario_.kinds.size(); ++role) {
    const PlayerKind& kind = scenario_.kinds[role];
    std::int64_t count =
        Chance(seed_, +arriving, role, day).poisson(kind.arrivals * weather_[role].arrivals, max_players);
    for (const Shock& shock : scenario_.shocks)
      count += shock.first_day == day && shock.hits(kind) ? shock.arrive : 0;
    if (std::ssize(actors_) + count > max_players) {
      return model::failure(Code::bad_config, "the scenario passes the limit of ", max_players,
                            " players on day ", day);
    }
    admit(role, count, false);
  }
  report_segments();
  set_signals();
  average_wallets();
  return {};
}

bool Crowd::plays_today(std::size_t index) const {
  const std::size_t role = actors_[index].role;
  const bool attends =
      Chance(seed_, +attending, index, day_).fraction() * 7 < scenario_.kinds[role].days_per_week;
  return weather_[role].play > 0 && (attends || index >= first_arrival_today_);
}

model::Span Crowd::session_length(std::size_t index) const {
  const Actor& actor = actors_[index];
  const double usual = static_cast<double>(scenario_.kinds[actor.role].session) * actor.stamina;
  return static_cast<model::Span>(std::clamp<double>(usual * weather_[actor.role].play, 1, model::day));
}

void Crowd::play(std::size_t index) {
  Actor& actor = actors_[index];
  const Role& role = stage_.cast.roles[actor.role];
  const Weather& weather = weather_[actor.role];
  const model::Span length = session_length(index);
  stage_.host.tell({.type = model::EventType::login, .player = actor.id});
  const double hours = static_cast<double>(length) / model::hour;
  play_session(stage_, actor, weather, hours, Chance(seed_, +playing, index, day_), takings_[actor.role]);
  trade_with_others(index, hours);
  actor.played_in_role += length;
  if (role.next_role && actor.played_in_role >= role.kind->becomes_after) {
    actor.role = *role.next_role;
    actor.played_in_role = 0;
    if (stage_.cast.roles[actor.role].group != role.group) join_group(actor);
  }
}

void Crowd::close_books(std::size_t step) {
  const std::vector<Currency>& currencies = stage_.cast.currencies;
  std::vector<double> supply(currencies.size());
  for (std::size_t role = 0; role < takings_.size(); ++role) {
    const std::string& kind = scenario_.kinds[role].name;
    const Takings takings = std::exchange(takings_[role], {std::vector<Takings::Coins>(currencies.size())});
    std::vector<double> held(currencies.size());
    double players = 0;
    for (const std::size_t index : active_) {
      if (actors_[index].role != role) continue;
      players += 1;
      std::transform(held.begin(), held.end(), actors_[index].wallet.begin(), held.begin(), std::plus<>());
    }
    chronicle_.series({Topic::players, kind})[step] = players;
    chronicle_.series({Topic::wanted, "", "", kind})[step] = takings.wanted;
    chronicle_.series({Topic::unmet, "", "", kind})[step] = takings.unmet;
    for (std::size_t currency = 0; currency < currencies.size(); ++currency) {
      const std::string& name = currencies[currency].name;
      const Takings::Coins& coins = takings.coins[currency];
      book(Topic::faucet, "income", currency, coins.income);
      book(Topic::sink, "upkeep", currency, coins.upkeep);
      book(Topic::sink, "crafting", currency, coins.crafting);
      if (players > 0) chronicle_.series({Topic::wallet, "", name, kind})[step] = held[currency] / players;
      if (takings.hours > 0)
        chronicle_.series({Topic::earnings, "", name, kind})[step] = coins.earned / takings.hours;
      chronicle_.series({Topic::supply, "", name})[step] = supply[currency] += held[currency];
    }
  }
}

}  // namespace ducat::lab::simulate
