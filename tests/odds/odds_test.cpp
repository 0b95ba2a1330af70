#include "lab/odds/odds.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "lab/odds/tallies.hpp"

using namespace ducat;
using namespace ducat::lab::odds;
using model::Yield;

namespace {

doctest::Approx closely(double value) { return doctest::Approx(value).epsilon(1e-11).scale(1e-300); }

model::Config with_die(std::vector<Yield> faces, std::vector<double> weights = {}) {
  if (weights.empty()) weights.assign(faces.size(), 1);
  return {.dice = {{"die", std::move(faces), std::move(weights)}}};
}

Result<Odds> odds_of(const model::Config& config, const model::LootDef& loot) {
  const Result<LootTable> table = make_loot_table(config, loot);
  return table ? exact_odds(*table) : table.error();
}

/// Walks through every face of every die, one roll at a time.
struct EveryRoll {
  EveryRoll(const model::Config& config, const model::LootDef& table) : loot(table) {
    for (const auto& [name, count] : loot.roll) {
      dice.insert(dice.end(), static_cast<std::size_t>(count), model::find_named(config.dice, name));
    }
    roll(0, {}, 1);
  }

  void roll(std::size_t next, Yield yield, double probability) {
    if (next == dice.size()) return count(yield, probability);
    double total = 0;
    for (const double weight : dice[next]->weights) total += weight;
    for (std::size_t face = 0; face < dice[next]->faces.size(); ++face) {
      Yield sum = yield;
      for (const auto& [name, amount] : dice[next]->faces[face]) sum[name] += amount;
      roll(next + 1, sum, probability * dice[next]->weights[face] / total);
    }
  }

  void count(Yield& yield, double probability) {
    for (const auto& [name, least] : loot.at_least) {
      if (yield[name] < least) return;
    }
    for (const auto& [name, most] : loot.at_most) {
      if (yield[name] > most) return;
    }
    chance += probability;
    for (const auto& [name, amount] : yield) {
      expected[name] += probability * static_cast<double>(amount);
      if (amount > 0) chance_of[name] += probability;
    }
  }

  const model::LootDef& loot;
  std::vector<const model::DieDef*> dice;
  double chance = 0;
  std::map<std::string, double> expected;
  std::map<std::string, double> chance_of;
};

model::Config random_loot(std::mt19937& random) {
  const auto below = [&](unsigned bound) { return static_cast<int>(random() % bound); };
  const auto symbol = [&] { return std::string(1, static_cast<char>('a' + below(4))); };
  model::Config config{.loot = {{"loot"}}};
  for (const char* name : {"x", "y"}) {
    model::DieDef die{name, {{{symbol(), 1}}}, {0.7}};
    for (int faces = below(4); faces > 0; --faces) {
      die.faces.push_back({{symbol(), below(3)}, {symbol(), below(4)}});
      die.weights.push_back(below(4));
    }
    config.dice.push_back(die);
    config.loot[0].roll[name] = below(4);
  }
  for (int count = below(3); count > 0; --count) config.loot[0].at_least[symbol()] = below(3);
  for (int count = below(3); count > 0; --count) config.loot[0].at_most[symbol()] = below(6);
  return config;
}

}  // namespace

TEST_CASE("exact odds match a walk through every roll") {
  std::mt19937 random(1);
  int uncertain = 0;
  for (int round = 0; round < 300; ++round) {
    const model::Config config = random_loot(random);
    EveryRoll slow(config, config.loot[0]);
    const Odds odds = odds_of(config, config.loot[0]).value();
    CHECK(odds.chance == closely(slow.chance));
    for (const SymbolOdds& symbol : odds.symbols) {
      CHECK(symbol.expected == closely(slow.expected[symbol.name]));
      CHECK(symbol.chance == closely(slow.chance_of[symbol.name]));
    }
    CHECK(odds.symbols.size() >= slow.expected.size());
    uncertain += odds.chance > 0.01 && odds.chance < 0.99 ? 1 : 0;
  }
  CHECK(uncertain > 60);
}

TEST_CASE("seeded draws agree with the exact odds") {
  constexpr int draws = 10'000;
  std::mt19937 random(2);
  std::mt19937_64 generator(3);
  for (int round = 0; round < 30; ++round) {
    const model::Config config = random_loot(random);
    const LootTable table = make_loot_table(config, config.loot[0]).value();
    const Odds odds = exact_odds(table).value();
    double passes = 0;
    std::vector<double> sums(table.symbols.size());
    std::vector<double> squares(sums.size());
    Counts yield;
    for (int draw = 0; draw < draws; ++draw) {
      passes += table.draw(generator, yield) ? 1 : 0;
      for (std::size_t symbol = 0; symbol < sums.size(); ++symbol) {
        const double error = static_cast<double>(yield[symbol]) - odds.symbols[symbol].expected;
        sums[symbol] += error;
        squares[symbol] += error * error;
      }
    }
    // Within five standard deviations.
    CHECK(std::abs(passes - draws * odds.chance) <=
          5 * std::sqrt(draws * odds.chance * (1 - odds.chance)) + 1e-6);
    for (std::size_t symbol = 0; symbol < sums.size(); ++symbol) {
      CHECK(std::abs(sums[symbol]) <= 5 * std::sqrt(squares[symbol]) + 1e-6);
    }
  }
}

TEST_CASE("a draw reads its face off the generator's top bits") {
  const model::Config config =
      with_die({{{"never", 1}}, {{"low", 1}}, {{"top", 1}}, {{"never", 1}}}, {0, 3, 1, 0});
  const LootTable table = make_loot_table(config, {"loot", {{"die", 1}}}).value();
  std::mt19937_64 generator(4);
  std::mt19937_64 twin(4);
  Counts yield;
  for (int draw = 0; draw < 200; ++draw) {
    table.draw(generator, yield);
    CHECK(yield == (twin() >> 62 == 3 ? Counts{0, 0, 1} : Counts{1, 0, 0}));
  }
}

TEST_CASE("rare drops, huge weights and many dice keep their digits") {
  const Odds rare = odds_of(with_die({{}, {{"crown", 1}}}, {1e15, 1}), {"loot", {{"die", 3}}}).value();
  CHECK(rare.symbols.at(0).chance == closely(3e-15));

  const model::Config coin = with_die({{}, {{"heads", 1}}}, {1e308, 1e308});
  CHECK(odds_of(coin, {"loot", {{"die", max_dice}}}).value().symbols.at(0).expected == closely(5000));
  CHECK(odds_of(coin, {"loot", {{"die", 201}}, {{"heads", 101}}}).value().chance == closely(0.5));
  CHECK(odds_of(coin, {"loot", {{"die", 200}}, {}, {{"heads", 0}}}).value().chance == closely(0x1p-200));
}

TEST_CASE("tables past a limit are refused") {
  const auto check_refused = [](const Result<Odds>& odds, const char* cause) {
    REQUIRE(odds.code() == Code::too_large);
    CHECK(std::string(odds.error().message()).find(cause) != std::string::npos);
  };
  check_refused(odds_of(with_die({{}}), {"loot", {{"die", max_dice + 1}}}), "10000 dice");
  check_refused(odds_of(with_die({{{"a", max_face_count + 1}}}), {"loot", {{"die", 1}}}), "yields more");

  Yield many;
  for (std::size_t symbol = 0; symbol <= max_conditions; ++symbol) many[std::to_string(symbol)] = 1;
  check_refused(odds_of(with_die({many}), {"loot", {{"die", 1}}, many}), "conditions on 17");

  std::vector<Yield> spread;
  for (std::int64_t face = 0; face < 3000; ++face) spread.push_back({{"a", face * face * face}});
  const Yield out_of_reach{{"a", max_face_count}};
  check_refused(odds_of(with_die(spread), {"loot", {{"die", 2}}, out_of_reach}), "steps;");
  spread.resize(1000);
  check_refused(odds_of(with_die(spread), {"loot", {{"die", 2}}, out_of_reach}), "tallies");

  for (std::int64_t symbol = 0; symbol < 30'000; ++symbol) many[std::to_string(symbol)] = 1;
  check_refused(odds_of(with_die({many}), {"loot", {{"die", max_dice}}}), "30000 symbols");
}
