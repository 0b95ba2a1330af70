#include "game.hpp"

#include <fstream>

#include "order_ids.hpp"

namespace bench {
namespace {

constexpr const char* standard_rules = R"(min_ratio = 0.1
max_ratio = 6

[segments.new]
below = { hours_played = 12 }

[segments.active]
active_within = "7d"

[rules.item_demand]
type = "demand"
per_buy = 1.002
per_sell = 0.998
half_life = "1d"
min = 0.5
max = 2

[rules.family_demand]
type = "demand"
scope = "family"
per_buy = 1.0001
per_sell = 0.9999
half_life = "3d"
min = 0.5
max = 2

[rules.quota]
type = "quota"
factor = 1.0002
quota = 20
min = 0.5
max = 2

[rules.mine]
type = "mission"
mission = "mine"
factor = 0.999
min = 0.5

[rules.newcomers]
type = "population"
measure = "share"
segment = "new"
among = "active"
slope = -0.3
)";

ducat::Options prepare(const Game& game, const Shape& shape,
                       const std::shared_ptr<std::atomic<ducat::Duration::rep>>& skipped) {
  std::ofstream catalog(std::filesystem::path(game.economy_file).replace_extension(".csv"));
  catalog << "name,family,price\n";
  for (std::size_t i = 0; i < shape.items; ++i)
    catalog << "item" << i << ",family" << i % 100 << ',' << 50 + i % 950 << '\n';
  std::ofstream toml(game.economy_file);
  toml << "[economy]\ncatalog = \"" << shape.name << ".csv\"\n" << standard_rules << shape.rules;
  for (std::size_t i = 0; i < shape.markets && shape.markets > 1; ++i)
    toml << "\n[markets.town" << i << "]\n";

  ducat::Options options(game.economy_file, game.database_file);
  options.ticking = shape.ticking;
  options.log_level = ducat::LogLevel::error;
  options.cluster = shape.cluster;
  options.clock = [skipped, start = shape.start, opened = Clock::now()] {
    return start + ducat::Duration(*skipped) + std::chrono::floor<ducat::Duration>(Clock::now() - opened);
  };
  return options;
}

}  // namespace

Game::Game(const Setting& setting, const Shape& shape)
    : economy_file(setting.folder / (shape.name + ".toml")),
      database_file(shape.stored ? setting.folder / (shape.name + ".db") : ""),
      skipped_(std::make_shared<std::atomic<ducat::Duration::rep>>(0)),
      economy(ducat::Economy::open(prepare(*this, shape, skipped_)).value()),
      items(economy.items().value()) {}

void Game::import_players(std::size_t first, std::size_t end,
                          const std::function<ducat::Instant(std::size_t)>& last_seen) {
  std::vector<ducat::ImportedPlayer> batch;
  for (std::size_t i = first; i < end; ++i) {
    const auto number = static_cast<double>(i % 9973 + 1);
    batch.push_back({std::to_string(i),
                     {{"gold", number},
                      {"level", number / 100},
                      {"kills", number},
                      {"earned", 3 * number},
                      {"hours_played", i % 3 == 0 ? 1 : 100}},
                     {},
                     last_seen(i)});
    if (batch.size() < 1000 && i + 1 < end) continue;
    economy.import_players(batch).value();
    batch.clear();
  }
}

void Game::populate(std::size_t count) {
  import_players(0, count, [now = economy.now()](std::size_t /*player*/) { return now; });
  for (std::size_t i = 0; i < count; ++i) players.push_back(economy.player(i).value());
}

void Game::warm_up() {
  const ducat::Mission mine = economy.mission("mine").value();
  for (std::size_t i = 0; i < 50; ++i) economy.complete(players[i], mine).value();
  for (int day = 0; day < 2; ++day) {
    skip(one_day);
    for (std::size_t i = 0; i < 15 * items.size(); ++i) trade();
  }
}

Wish Game::wish() {
  const std::uint64_t bits = random_();
  return {players[(bits & 0xFFFFFF) * players.size() >> 24],
          items[(bits >> 24 & 0xFFFFFF) * items.size() >> 24], static_cast<std::int32_t>(bits >> 62) + 1,
          (bits >> 61 & 1) == 0 ? ducat::Side::buy : ducat::Side::sell};
}

ducat::Money Game::trade(const Wish& order, const ducat::Terms& terms) {
  return (order.side == ducat::Side::buy ? economy.buy(order.player, order.item, order.quantity, terms)
                                         : economy.sell(order.player, order.item, order.quantity, terms))
      .value()
      .total;
}

double Game::durable_rate(std::size_t count, bool with_ids) {
  ducat::Terms terms;
  economy.flush().value();
  return static_cast<double>(count) / seconds([&] {
           ticking_nanoseconds(count, [&](std::size_t i) {
             if (with_ids) write_order_id(i, terms.id);
             return trade(wish(), terms);
           });
           economy.flush().value();
         });
}

void Game::skip(ducat::Duration span) {
  *skipped_ += span.count();
  economy.tick().value();
}

Game standard_game(const Setting& setting, Shape shape) {
  shape.items = setting.scaled(shape.items);
  Game game(setting, shape);
  game.populate(setting.scaled(10'000));
  game.warm_up();
  return game;
}

double quote_nanoseconds(Game& game, const std::vector<ducat::Item>& picked, std::size_t calls,
                         std::int64_t quantity) {
  const ducat::Player player = game.players.front();
  return game.ticking_nanoseconds(calls, [&](std::size_t i) {
    return game.economy.quote(ducat::Side::buy, player, picked[i % Picks::count], quantity)->total;
  });
}

}  // namespace bench
