// What the ids of past orders cost while they can still be retried, and afterwards.
#include <thread>

#include "command.hpp"
#include "game.hpp"
#include "order_ids.hpp"

namespace bench {
namespace {

Figures time_commands(const std::string& database_file, const std::string& server,
                      const std::string& to_freeze) {
  const std::vector<std::vector<std::string>> commands{{"status"},
                                                       {"quote", "item7", "--player", "70"},
                                                       {"explain", "item7", "--player", "70"},
                                                       {"player", "70"},
                                                       {"freeze", to_freeze}};
  Figures figures;
  for (const std::vector<std::string>& words : commands)
    figures.push_back({words.front() + "_" + server + "_ms", command_ms(database_file, words)});
  return figures;
}

/// Leaves the economy open, so that the process is killed with it.
Figures fill_and_serve(const Setting& setting, std::size_t count) {
  // By the system's clock, as the command is, so that the ids are live for it too.
  Game& game = *new Game(
      setting, {.name = "live", .items = setting.scaled(10'000), .stored = true, .start = system_time()});
  game.populate(setting.scaled(10'000));
  const double rate = game.durable_rate(count, true);
  Figures figures = time_commands(game.database_file, "running", "item8");
  figures.push_back({"live_ids_trades_per_s", rate});
  return figures;
}

/// Until it has answered for the oldest id, so that loading them later gains nothing.
Figures reopen_and_close(const std::string& database_file) {
  ducat::Options options({}, database_file);
  options.log_level = ducat::LogLevel::error;
  const Clock::time_point start = Clock::now();
  ducat::Economy economy = ducat::Economy::open(options).value();
  economy.receipt(order_id(0)).value();
  const std::chrono::duration<double, std::milli> taken = Clock::now() - start;
  economy.close().value();
  return {{"reopen_live_ids_ms", taken.count()}};
}

Figures ask_stopped(const std::string& database_file) {
  Figures figures = time_commands(database_file, "stopped", "item9");
  figures.push_back({"stopped_command_mb", largest_command_bytes() / 1e6});
  return figures;
}

}  // namespace

Figures live_ids(const Setting& setting) {
  const std::string database_file = setting.folder / "live.db";
  Figures figures = in_child([&] { return fill_and_serve(setting, setting.scaled(5'000'000)); });
  figures.push_back(in_child([&] { return reopen_and_close(database_file); }).front());
  const Figures stopped = in_child([&] { return ask_stopped(database_file); });
  figures.insert(figures.end(), stopped.begin(), stopped.end());
  return figures;
}

Figures id_memory(const Setting& setting) {
  const std::size_t count = setting.scaled(1'000'000);
  Game game =
      standard_game(setting, {.name = "id_memory", .stored = true, .ticking = ducat::Ticking::manual});
  game.durable_rate(count, false);  // so that the queue and the checkpoints' buffers have grown beforehand
  const double before = resident_bytes();
  game.durable_rate(count, true);
  game.economy.receipt(order_id(0)).value();
  const double live = resident_bytes();

  // Ids live for two days, and go only once the clock has run on for a day after that.
  // There are many ticks, as on a live server, because each may drop only a few ids.
  const std::size_t ticks_an_hour = setting.scaled(1000);
  for (int hour = 0; hour < 4 * 24; ++hour) {
    for (std::size_t i = 0; i < ticks_an_hour; ++i)
      game.skip(one_day / static_cast<std::int64_t>(24 * ticks_an_hour));
    game.trade();
    game.economy.flush().value();
  }
  if (game.economy.receipt(order_id(count - 1)).code() != ducat::Code::unknown_order)
    throw std::runtime_error("an id has not expired after four days");
  // Those days passed in a moment, so a checkpoint that holds the ids may need some real time yet.
  for (std::size_t turn = 0; turn < setting.scaled(100); ++turn) {
    for (int i = 0; i < 1000; ++i) game.skip(std::chrono::milliseconds(50));
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return {{"bytes_per_live_id", (live - before) / static_cast<double>(count)},
          {"bytes_per_expired_id", (resident_bytes() - before) / static_cast<double>(count)}};
}

}  // namespace bench
