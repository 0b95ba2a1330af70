// A million players: their memory, the tick, and the longest that anyone waits.
#include <algorithm>
#include <fstream>
#include <numeric>
#include <thread>

#include "command.hpp"
#include "game.hpp"
#include "waits.hpp"

namespace bench {
namespace {

constexpr ducat::Duration tick_length = std::chrono::minutes(1);
constexpr std::size_t due_each_tick = 1000;

/// Imports them so that, in a random order, 1,000 stop being active in each tick after the first minutes.
void import_lapsing(Game& game, std::size_t count) {
  constexpr std::size_t stride = 7919;  // a prime, so that every place comes once
  const ducat::Instant first = game.economy.now() + 10 * tick_length - 7 * one_day;
  game.import_players(0, count, [&](std::size_t player) {
    return first + tick_length * static_cast<std::int64_t>(player * stride % count) / due_each_tick;
  });
}

/// Times ticks in each of which 1,000 players lapse.
void time_ticks(Game& game, ducat::Instant imported, std::size_t ticks, std::vector<double>& times) {
  game.economy.flush().value();
  game.economy.tick(imported + 10 * tick_length).value();
  for (std::size_t i = 0; i < ticks; ++i) {
    const ducat::Instant next = game.economy.now() + tick_length;
    times.push_back(1e6 * seconds([&] { game.economy.tick(next).value(); }));
  }
}

double standard_tick_us(const Setting& setting) {
  constexpr std::size_t players = 10'000;
  Game game(setting, {.name = "standard",
                      .items = setting.scaled(10'000),
                      .stored = true,
                      .ticking = ducat::Ticking::manual});
  std::vector<double> times;
  for (int round = 0; round < (setting.quick ? 1 : 10); ++round) {
    const ducat::Instant imported = game.economy.now();
    import_lapsing(game, players);
    time_ticks(game, imported, players / due_each_tick, times);
  }
  return median(times);
}

/// A report of a million trades over 30 days, beside `verify`, which also goes through the whole journal.
Figures report_figures(const Setting& setting) {
  constexpr std::size_t hours = std::size_t{30} * 24;
  Game game(setting, {.name = "reported", .items = 200, .stored = true, .ticking = ducat::Ticking::manual});
  game.populate(setting.scaled(10'000));
  const std::size_t trades = setting.scaled(1'000'000);
  for (std::size_t i = 0; i < trades; ++i) {
    if (i % (trades / hours) == 0) game.skip(std::chrono::hours(1));
    game.trade();
  }
  game.economy.flush().value();
  const std::string page = (setting.folder / "report.html").string();
  Figures figures =
      race(setting, {{"report_command_ms",
                      [&] {
                        return command_ms(game.database_file, {"report", "--out", page, "--force"});
                      }},
                     {"verify_command_ms", [&] { return command_ms(game.database_file, {"verify"}); }}});
  figures.push_back({"report_vs_verify", figures[0].value / figures[1].value});
  return figures;
}

void await_checkpoint(const Game& game, std::int64_t finished_before) {
  while (game.economy.status()->checkpoints == finished_before)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

}  // namespace

Figures large_economy(const Setting& setting) {
  const double standard_tick = in_child([&]() -> Figures {
                                 return {{"us", standard_tick_us(setting)}};
                               })
                                   .front()
                                   .value;
  const Figures reporting = in_child([&] { return report_figures(setting); });
  const std::size_t count = setting.scaled(1'000'000);
  Game game(
      setting,
      {.name = "large", .items = setting.scaled(100'000), .stored = true, .ticking = ducat::Ticking::manual});
  game.players.reserve(count / 10);
  game.economy.flush().value();
  const double without_players = resident_bytes();
  const ducat::Instant imported = game.economy.now();
  import_lapsing(game, count);
  for (std::size_t i = 0; i < count; i += 10)
    game.economy.login(game.players.emplace_back(game.economy.player(i).value())).value();
  game.economy.flush().value();
  const double bytes_per_player = (peak_resident_bytes() - without_players) / static_cast<double>(count);

  std::vector<double> ticks;
  time_ticks(game, imported, std::min<std::size_t>(100, count / due_each_tick), ticks);
  for (std::size_t i = 0; i < 10 * game.items.size(); ++i) game.trade();
  const ducat::Instant midnight = std::chrono::ceil<std::chrono::days>(game.economy.now());
  game.economy.tick(midnight - std::chrono::seconds(1)).value();
  game.economy.flush().value();

  // A new configuration also sets off a checkpoint of everything.
  std::ofstream(game.economy_file, std::ios::app)
      << "\n[rules.tax]\ntype = \"fixed\"\nfactor = 1.05\nitems = [\"item0\"]\n";
  double apply_ms = 0;
  const Longest applying = longest_waits(game, false, [&] {
    apply_ms = 1000 * seconds([&] { game.economy.apply(game.economy_file).value(); });
  });
  const std::int64_t checkpoints = game.economy.status()->checkpoints;
  const Longest checkpointing = longest_waits(game, true, [&] {
    game.economy.tick(midnight).value();
    await_checkpoint(game, checkpoints);
  });
  game.economy.flush().value();

  // Apart from the first, because a thread that waits in a trade asks for no quotes.
  std::ofstream(game.economy_file, std::ios::app)
      << "\n[rules.toll]\ntype = \"fixed\"\nfactor = 1.05\nitems = [\"item1\"]\n";
  const std::int64_t checkpoints_so_far = game.economy.status()->checkpoints;
  const Longest trading = longest_waits(game, true, [&] { game.economy.apply(game.economy_file).value(); });
  await_checkpoint(game, checkpoints_so_far);
  game.economy.flush().value();

  return {{"bytes_per_player", bytes_per_player},
          {"standard_tick_us", standard_tick},
          {"large_tick_us", median(ticks)},
          {"tick_large_vs_standard", median(ticks) / standard_tick},
          {"longest_quote_ms", checkpointing.quote_ms},
          {"longest_trade_ms", checkpointing.trade_ms},
          {"longest_pause_ms", checkpointing.nothing_ms},
          {"apply_ms", apply_ms},
          {"longest_quote_in_apply_ms", applying.quote_ms},
          {"longest_trade_in_apply_ms", trading.trade_ms},
          {"quote_command_ms", command_ms(game.database_file, {"quote", "item7", "--player", "70"})},
          {"history_command_ms", command_ms(game.database_file, {"history", "item7"})},
          {"player_command_ms", command_ms(game.database_file, {"player", "70"})},
          reporting[0],
          reporting[1],
          reporting[2]};
}

}  // namespace bench
