// What many markets cost.
#include <sys/resource.h>

#include <fstream>
#include <limits>
#include <numeric>

#include "baselines.hpp"
#include "game.hpp"

namespace bench {
namespace {

/// Each market sells 30 random items, under a rule of its own.
void write_sparse_economy(const std::string& file, std::size_t items, std::size_t markets) {
  std::ofstream toml(file);
  toml << "[items]\n";
  for (std::size_t i = 0; i < items; ++i) toml << "item" << i << " = { price = " << 50 + i % 950 << " }\n";
  std::vector<std::size_t> all(items);
  std::iota(all.begin(), all.end(), 0);
  std::mt19937_64 random(5);
  for (std::size_t market = 0; market < markets; ++market) {
    toml << "\n[markets.town" << market << "]\nitems = [";
    for (std::size_t i = 0; i < 30; ++i) {
      std::swap(all[i], all[i + random() % (items - i)]);
      toml << "'item" << all[i] << "', ";
    }
    toml << "]\n\n[rules.demand" << market << "]\ntype = 'demand'\nmarkets = ['town" << market
         << "']\nper_buy = 1.00" << market + 1 << "\nhalf_life = '1d'\nmax = 2\n";
  }
}

}  // namespace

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
  const Figures times =
      race(setting, {{"floor_ns", [&] { return floor.nanoseconds(calls); }},
                     {"markets_quote_ns", [&] { return game.ticking_nanoseconds(calls, quote); }}});
  return {times[1],
          {"markets_quote_vs_floor", times[1].value / times[0].value},
          {"untraded_markets_kb", untraded / 1024},
          {"bytes_per_traded_item", each_traded}};
}

Figures sparse_markets(const Setting& setting) {
  ducat::Options options(setting.folder / "sparse.toml", setting.folder / "sparse.db");
  options.log_level = ducat::LogLevel::error;
  write_sparse_economy(options.economy_file, setting.scaled(10'000), setting.scaled(1000));
  // Memory that grew with markets times items would take the machine's.
  const rlimit cap{1 << 30, 1 << 30};
  if (setrlimit(RLIMIT_AS, &cap) != 0) throw std::runtime_error("cannot cap the address space");

  const double before = resident_bytes();
  const Clock::time_point start = Clock::now();
  const ducat::Result<ducat::Economy> opened = ducat::Economy::open(options);
  const std::chrono::duration<double, std::milli> taken = Clock::now() - start;
  if (!opened && std::string_view(opened.error().message()).find("out of memory") != std::string_view::npos) {
    constexpr double endless = std::numeric_limits<double>::infinity();
    return {{"sparse_markets_mb", endless}, {"sparse_markets_open_ms", endless}};
  }
  ducat::Economy economy = opened.value();
  economy.flush().value();
  return {{"sparse_markets_mb", (peak_resident_bytes() - before) / 1e6},
          {"sparse_markets_open_ms", taken.count()}};
}

}  // namespace bench
