// What a price costs the caller.
#include <thread>

#include "baselines.hpp"
#include "game.hpp"

namespace bench {
namespace {

constexpr std::size_t standard_players = 10'000;
constexpr std::size_t calls_a_round = 400'000;

Game standard_game(const Setting& setting, Shape shape) {
  shape.items = setting.scaled(shape.items);
  Game game(setting, shape);
  game.populate(setting.scaled(standard_players));
  game.warm_up();
  return game;
}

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
  Figures figures =
      race(setting, {{"floor_ns", [&] { return floor.nanoseconds(calls); }},
                     {"hand_rolled_ns", [&] { return hand_rolled.nanoseconds(calls); }},
                     {"quote_ns", [&] { return quote_nanoseconds(game, picked, calls); }},
                     {"bulk_ns", [&] { return quote_nanoseconds(game, picked, calls / 4, 10'000); }},
                     {"shop_list_us", [&] { return nanoseconds_each(calls / 400, price_list) / 1000; }}});
  game.skip(3 * one_day);
  figures.push_back(
      race(setting, {{"idle_quote_ns", [&] { return quote_nanoseconds(game, picked, calls); }}}).front());
  figures.push_back({"quote_vs_floor", figure(figures, "quote_ns") / figure(figures, "floor_ns")});
  figures.push_back({"bulk_vs_single", figure(figures, "bulk_ns") / figure(figures, "quote_ns")});
  return figures;
}

Figures personal_quotes(const Setting& setting) {
  const Game game = standard_game(setting, {.name = "personal", .personal = true});
  const Floor floor(game.items.size());
  const std::vector<ducat::Item> items = shuffled(game.items, 1);
  const std::vector<ducat::Player> players = shuffled(game.players, 2);
  const std::size_t calls = setting.scaled(calls_a_round);
  const auto quote = [&](std::size_t i) {
    return game.economy.quote(ducat::Side::buy, players[i % Picks::count], items[i % Picks::count])->total;
  };
  const Figures times =
      race(setting, {{"floor_ns", [&] { return floor.nanoseconds(calls); }},
                     {"personal_quote_ns", [&] { return nanoseconds_each(calls, quote); }}});
  return {times[1], {"personal_quote_vs_floor", times[1].value / times[0].value}};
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

Figures trades(const Setting& setting) {
  Game game = standard_game(setting, {.name = "trades", .stored = true});
  const Floor floor(game.items.size());
  std::vector<Wish> wishes(setting.scaled(8000));
  // Bursts that fit in the queue: a caller who outruns the disk is measured by the durable rate.
  const auto bursts = [&] {
    constexpr int count = 10;
    double sum = 0;
    for (int burst = 0; burst < count; ++burst) {
      game.economy.flush().value();
      for (Wish& wish : wishes) wish = game.wish();
      sum += nanoseconds_each(wishes.size(), [&](std::size_t i) { return game.trade(wishes[i]); });
    }
    game.economy.flush().value();
    return sum / count;
  };
  const Figures times = race(
      setting,
      {{"floor_ns", [&] { return floor.nanoseconds(setting.scaled(calls_a_round)); }}, {"trade_ns", bursts}});
  return {times[1], {"trade_vs_floor", times[1].value / times[0].value}};
}

Figures many_markets(const Setting& setting) {
  const std::size_t items = setting.scaled(10'000);
  const Game first(setting, {.name = "first", .items = items});  // pays for what a process sets up once
  const double at_start = resident_bytes();
  const Game one(setting, {.name = "one_market", .items = items});
  const double with_one = resident_bytes();
  Game game(setting, {.name = "markets", .items = items, .markets = 100});
  const double untraded = (resident_bytes() - with_one) - (with_one - at_start);
  game.populate(100);

  // Each market trades a hundredth of the items, so there are as many live prices as in the standard economy.
  const std::vector<ducat::Market> markets = game.economy.markets().value();
  const Picks homes(markets.size(), 3);
  const double before = resident_bytes();
  for (std::size_t i = 0; i < items; ++i)
    game.economy.buy(game.players[0], game.items[i], 5, ducat::Terms().in(markets[homes[i]])).value();
  const double each_traded = (resident_bytes() - before) / static_cast<double>(items);

  const Picks picks(items, 1);
  std::vector<std::pair<ducat::Item, ducat::Market>> picked;
  for (std::size_t i = 0; i < Picks::count; ++i)
    picked.emplace_back(game.items[picks[i]], markets[homes[picks[i]]]);
  ducat::Terms terms;
  const auto quote = [&](std::size_t i) {
    terms.market = picked[i % Picks::count].second;
    return game.economy.quote(ducat::Side::buy, game.players[0], picked[i % Picks::count].first, 1, terms)
        ->total;
  };
  const Floor floor(items);
  const std::size_t calls = setting.scaled(calls_a_round);
  const Figures times = race(setting, {{"floor_ns", [&] { return floor.nanoseconds(calls); }},
                                       {"markets_quote_ns", [&] { return nanoseconds_each(calls, quote); }}});
  return {times[1],
          {"markets_quote_vs_floor", times[1].value / times[0].value},
          {"untraded_markets_kb", untraded / 1024},
          {"bytes_per_traded_item", each_traded}};
}

}  // namespace bench
