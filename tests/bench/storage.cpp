// What keeping the journal costs, and what reading it back does.
#include "baselines.hpp"
#include "game.hpp"
#include "rules.hpp"

namespace bench {
namespace {

Shape stored_shape(const Setting& setting, const std::string& name) {
  return {.name = name, .items = setting.scaled(10'000), .stored = true};
}

/// Its economy is never closed, so that the process is killed with it open.
Game& left_open(const Setting& setting, const std::string& name) {
  return *new Game(setting, stored_shape(setting, name));
}

Figures fill(const Setting& setting, const std::string& name, std::size_t count) {
  Game& game = left_open(setting, name);
  game.populate(setting.scaled(10'000));
  return {{"durable_trades_per_s", game.durable_rate(count, false)},
          {"disk_bytes_per_event",
           static_cast<double>(std::filesystem::file_size(game.database_file)) / static_cast<double>(count)}};
}

/// Opens it after a kill, and trades on so that the next kill falls at another distance from a checkpoint.
double reopening_ms(const Setting& setting, const std::string& name) {
  return in_child([&]() -> Figures {
           ducat::Options options({}, setting.folder / (name + ".db"));
           options.ticking = ducat::Ticking::manual;
           options.log_level = ducat::LogLevel::error;
           options.clock = [] { return ducat::Instant(); };
           ducat::Economy* economy = nullptr;
           const double taken =
               seconds([&] { economy = new ducat::Economy(ducat::Economy::open(options).value()); });
           const std::vector<ducat::Item> items = shuffled(economy->items().value(), 4);
           const ducat::Player player = economy->player("0").value();
           for (std::size_t i = 0; i < setting.scaled(17'000); ++i) economy->buy(player, items[i]).value();
           economy->flush().value();
           return {{"ms", 1000 * taken}};
         })
      .front()
      .value;
}

}  // namespace

Figures durability(const Setting& setting) {
  const std::size_t count = setting.scaled(10'000'000);
  const double bare = bare_sqlite_rate(setting.folder / "bare.db", count);
  Figures figures = in_child([&] { return fill(setting, "long", count); });
  in_child([&] { return fill(setting, "short", count / 10); });
  const Figures reopening = race(setting, {{"reopen_10m_ms", [&] { return reopening_ms(setting, "long"); }},
                                           {"reopen_1m_ms", [&] { return reopening_ms(setting, "short"); }}});
  figures.insert(figures.end(), {{"bare_sqlite_rows_per_s", bare},
                                 {"durable_vs_sqlite", figures[0].value / bare},
                                 reopening[0],
                                 reopening[1],
                                 {"reopen_10x", reopening[0].value / reopening[1].value}});
  return figures;
}

Figures id_durability(const Setting& setting) {
  const std::size_t count = setting.scaled(2'000'000);
  const double bare = bare_sqlite_rate(setting.folder / "bare.db", count);
  Game& game = left_open(setting, "ids");
  game.populate(setting.scaled(10'000));
  const double rate = game.durable_rate(count, true);
  return {{"durable_id_trades_per_s", rate}, {"durable_ids_vs_sqlite", rate / bare}};
}

Figures soak(const Setting& setting) {
  Game game(setting, {.name = "soak",
                      .items = setting.scaled(10'000),
                      .rules = personal_rules,
                      .ticking = ducat::Ticking::manual});
  game.populate(setting.scaled(10'000));
  Figures figures;
  for (int day = 1; day <= 365; ++day) {
    for (int hour = 0; hour < 24; ++hour) {
      for (std::size_t i = 0; i < setting.scaled(1000); ++i) game.trade();
      game.skip(std::chrono::hours(1));
    }
    if (day != 90 && day != 180 && day != 365) continue;
    const std::string when = "_day_" + std::to_string(day);
    figures.push_back({"soak_counters" + when, static_cast<double>(game.economy.status()->player_counters)});
    figures.push_back({"soak_mb" + when, resident_bytes() / (1 << 20)});
  }
  return figures;
}

}  // namespace bench
