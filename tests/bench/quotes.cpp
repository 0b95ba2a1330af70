// What a price costs the caller.
#include <thread>
#include <utility>

#include "baselines.hpp"
#include "game.hpp"
#include "rules.hpp"

namespace bench {
namespace {

/// Calls `step` on another thread for as long as `measure` runs. Returns what that measured, and sets the
/// rate.
double beside(const std::function<void(std::size_t)>& step, const std::function<double()>& measure,
              double& rate) {
  alignas(64) std::atomic<bool> started{false};
  alignas(64) std::atomic<bool> done{false};
  std::thread writer([&] {
    std::size_t steps = 0;
    started = true;
    const double taken = seconds([&] {
      while (!done.load(std::memory_order_relaxed)) step(steps++);
    });
    rate = static_cast<double>(steps) / taken;
  });
  while (!started) std::this_thread::yield();
  const double measured = measure();
  done = true;
  writer.join();
  return measured;
}

constexpr std::size_t families = 100;
constexpr std::size_t own_families = 10;

/// An item's number ends in that of its family, so this is also the family's first item.
std::size_t own_family(std::size_t player, std::size_t which) { return (player + 7 * which) % families; }

/// Each of `players` asks for the item at the same place in `items`.
Figures players_quotes(const Setting& setting, Game& game, const std::vector<ducat::Player>& players,
                       const std::vector<ducat::Item>& items, const std::string& key) {
  const Floor floor(game.items.size());
  const std::size_t calls = setting.scaled(calls_a_round);
  const auto quote = [&](std::size_t i) {
    return game.economy.quote(ducat::Side::buy, players[i % Picks::count], items[i % Picks::count])->total;
  };
  const Figures times =
      race(setting, {{"floor_ns", [&] { return floor.nanoseconds(calls); }},
                     {key + "_ns", [&] { return game.ticking_nanoseconds(calls, quote); }}});
  return {times[1], {key + "_vs_floor", times[1].value / times[0].value}};
}

}  // namespace

Figures quotes(const Setting& setting) {
  Game game = standard_game(setting, {.name = "quotes"});
  const Floor floor(game.items.size());
  const HandRolled hand_rolled(game.items.size());
  const std::vector<ducat::Item> picked = shuffled(game.items, 1);
  const std::size_t calls = setting.scaled(calls_a_round);
  std::vector<ducat::ItemPrices> list(150);
  const auto price_list = [&](std::size_t turn) {
    for (std::size_t i = 0; i < list.size(); ++i)
      list[i].item = picked[(turn * list.size() + i) % Picks::count];
    game.economy.prices(game.players.front(), list.data(), list.size()).value();
    return list.back().buy.total;
  };
  const std::size_t lists_a_tick = calls_a_tick / (2 * list.size());
  Figures figures = race(
      setting, {{"floor_ns", [&] { return floor.nanoseconds(calls); }},
                {"hand_rolled_ns", [&] { return hand_rolled.nanoseconds(calls); }},
                {"quote_ns", [&] { return quote_nanoseconds(game, picked, calls); }},
                {"bulk_ns", [&] { return quote_nanoseconds(game, picked, calls / 4, 10'000); }},
                {"shop_list_us",
                 [&] { return game.ticking_nanoseconds(calls / 400, price_list, lists_a_tick) / 1000; }}});
  game.skip(3 * one_day);
  figures.push_back(
      race(setting, {{"idle_quote_ns", [&] { return quote_nanoseconds(game, picked, calls); }}}).front());
  const double floor_ns = figure(figures, "floor_ns");
  figures.push_back({"quote_vs_floor", figure(figures, "quote_ns") / floor_ns});
  figures.push_back({"bulk_vs_floor", figure(figures, "bulk_ns") / floor_ns});
  figures.push_back({"shop_list_vs_floor", 1000 * figure(figures, "shop_list_us") / floor_ns});
  figures.push_back({"bulk_vs_single", figure(figures, "bulk_ns") / figure(figures, "quote_ns")});
  return figures;
}

Figures personal_quotes(const Setting& setting) {
  Game game = standard_game(setting, {.name = "personal", .rules = personal_rules});
  return players_quotes(setting, game, shuffled(game.players, 2), shuffled(game.items, 1), "personal_quote");
}

Figures family_quotes(const Setting& setting) {
  Game game(setting, {.name = "family", .items = setting.scaled(10'000), .rules = family_rules});
  // Those who warm it up have counters in every family, so they are replaced.
  game.populate(50);
  game.warm_up();
  for (const ducat::Player player : std::exchange(game.players, {})) game.economy.forget(player).value();
  game.populate(setting.scaled(10'000));
  for (std::size_t player = 0; player < game.players.size(); ++player) {
    for (std::size_t i = 0; i < own_families; ++i)
      game.economy.buy(game.players[player], game.items[own_family(player, i)], 3).value();
  }
  // Random players ask for random items of their own families, so that each quote finds a counter.
  const Picks askers(game.players.size(), 2);
  const Picks which(own_families, 3);
  const Picks members(game.items.size() / families, 1);
  std::vector<ducat::Player> players;
  std::vector<ducat::Item> items;
  for (std::size_t i = 0; i < Picks::count; ++i) {
    players.push_back(game.players[askers[i]]);
    items.push_back(game.items[members[i] * families + own_family(askers[i], which[i])]);
  }
  Figures figures = players_quotes(setting, game, players, items, "family_quote");
  figures.push_back({"counters_per_player", static_cast<double>(game.economy.status()->player_counters) /
                                                static_cast<double>(game.players.size())});
  return figures;
}

Figures contention(const Setting& setting) {
  // With no database, nothing slows the thread that trades.
  Game game = standard_game(setting, {.name = "contention"});
  HandRolled hand_rolled(game.items.size());
  const std::vector<ducat::Item> picked = shuffled(game.items, 1);
  const std::size_t calls = setting.scaled(calls_a_round);
  std::vector<double> rates;
  double unused_rate = 0;
  const auto quote = [&] { return quote_nanoseconds(game, picked, calls); };
  const auto quote_by_hand = [&] { return hand_rolled.nanoseconds(calls / 100); };
  const Figures times = race(
      setting,
      {{"alone_ns", quote},
       {"contended_quote_ns",
        [&] { return beside([&](std::size_t /*turn*/) { game.trade(); }, quote, rates.emplace_back()); }},
       {"contended_hand_rolled_ns", [&] {
          return beside([&](std::size_t turn) { hand_rolled.trade(turn); }, quote_by_hand, unused_rate);
        }}});
  return {times[1],
          times[2],
          {"contending_trades_per_s", median(rates)},
          {"contended_vs_alone", times[1].value / times[0].value}};
}

}  // namespace bench
