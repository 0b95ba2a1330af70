#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>

#include "lab/simulate/chance.hpp"
#include "model/base/text.hpp"
#include "simulate/studio.hpp"

using namespace ducat::test;
using doctest::Approx;
using ducat::model::text;

namespace {

/// One seed's series, each by the start of its rows without quotes, such as "wallet,,gold,,p".
using Days = std::map<std::string, std::vector<double>>;

Days series_in(const Outcome& outcome) {
  REQUIRE_MESSAGE(outcome.exit_code == 0, outcome.err);
  Days days;
  for (std::string line : Answer::split(outcome.out.substr(outcome.out.find('\n') + 1), '\n')) {
    std::erase(line, '"');
    const std::vector<std::string> cells = Answer::split(line, ',');
    std::vector<double>& series =
        days[text(cells[0], ',', cells[1], ',', cells[2], ',', cells[3], ',', cells[4])];
    series.resize(std::stoul(cells[5]) + 1);
    series.back() = std::stod(cells[7]);
  }
  return days;
}

Days days_of(const std::string& economy, const std::string& scenario, std::uint64_t seed = 1) {
  const Studio studio;
  studio.write("e.toml", economy);
  studio.write("s.toml", scenario);
  return series_in(studio.run(text("simulate e.toml s.toml --series --seeds 1 --seed ", seed)));
}

const std::string own_wallet = "wallet,,gold,,p";
const std::string multiplier = "multiplier,steady,,,";
const std::string mean_gold = "measure = 'mean', stat = 'gold', segment = 'active'";

std::string economy_with(const std::string& keys, double price = 100) {
  return text("items.kit = { price = ", price, ", family = 'supplies' }\nitems.ore.price = 1\n",
              "segments.active.active_within = '7d'\n",
              "rules.steady = { type = 'governor', families = ['supplies'], min = 0.25, max = 5, ", keys,
              " }\n");
}

/// They spend what they earn, and hold ten hours' income.
const std::string balanced = R"(scenario.length = "150d"
[players.p]
count = 200
session = "2h"
wallet = 5000
income = 500
wants.kits = { items = ["kit"], per_hour = 5, elasticity = 0.15 }
)";
const std::string richer = "[shocks.zone]\nafter = '30d'\nincome = 1.6\n";

/// The largest share by which a series is off the target, from that day on.
double worst_miss(const std::vector<double>& series, double target, std::size_t from) {
  REQUIRE(from < series.size());
  double worst = 0;
  for (std::size_t day = from; day < series.size(); ++day)
    worst = std::max(worst, std::abs(series[day] / target - 1));
  return worst;
}

struct Trial {
  static constexpr int shock_day = 30;
  static constexpr std::array shocks{"income rises", "income falls", "windfall", "half leave", "no shock"};

  explicit Trial(std::uint64_t seed) : shock(seed % shocks.size()) {
    ducat::lab::simulate::Chance chance(seed);
    const auto within = [&](double low, double high) { return low + (high - low) * chance.fraction(); };
    const double price = std::round(std::pow(10, within(1, 8)));
    const double units = within(2, 12);
    const double upkeep = within(0, 0.2);
    const double income = price * units / (1 - upkeep);
    const double elasticity = within(0, 0.4);
    target = std::round(income * within(8, 20));
    days_allowed = elasticity <= 0.2 ? 45 : 120;
    const std::array blows{text("income = ", within(1.2, 2.2)), text("income = ", within(0.6, 0.9)),
                           text("grant = ", static_cast<std::int64_t>(target * within(0.5, 2))),
                           text("leave = 0.5"), text("")};
    const auto count = static_cast<int>(within(100, 300));
    const auto minutes = static_cast<int>(within(60, 180));
    const double days_per_week = within(4, 7);
    economy = economy_with(text(mean_gold, ", target = ", target), price);
    scenario = text("scenario.length = '200d'\n[players.p]\ncount = ", count, "\nsession = '", minutes,
                    "m'\ndays_per_week = ", days_per_week, "\nwallet = ", static_cast<std::int64_t>(target),
                    "\nincome = ", income, "\nupkeep = ", income * upkeep,
                    "\nwants.kits = { items = ['kit'], per_hour = ", units, ", elasticity = ", elasticity,
                    " }\n[shocks.blow]\nafter = '", shock_day, "d'\n", blows.at(shock), '\n');
  }

  bool holds(const Days& days) const {
    if (shock + 1 == shocks.size())
      return worst_miss(days.at(multiplier), 1, 0) <= 0.1 &&
             worst_miss(days.at(own_wallet), target, 0) <= 0.1;
    return worst_miss(days.at(own_wallet), target, shock_day + days_allowed - 1) <= 0.1;
  }

  std::size_t shock;
  double target = 0;
  std::size_t days_allowed = 0;
  std::string economy;
  std::string scenario;
};

}  // namespace

TEST_CASE("one untuned governor holds random economies" * doctest::test_suite("searches") * doctest::skip()) {
  const char* const asked = std::getenv("DUCAT_GOVERNOR_SEEDS");
  const std::uint64_t seeds = asked != nullptr ? std::stoull(asked) : 20;
  std::map<std::string, std::pair<int, int>> tally;
  std::uint64_t held = 0;
  // The manual's figure comes from seeds that the governor was never tuned on.
  const std::uint64_t first = asked != nullptr ? 7'000'000 : 1;
  for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
    const Trial trial(seed);
    const Days days = days_of(trial.economy, trial.scenario, seed);
    const bool holds = trial.holds(days);
    auto& [good, all] = tally[text(Trial::shocks.at(trial.shock), ", ", trial.days_allowed, " days")];
    ++all;
    good += holds ? 1 : 0;
    held += holds ? 1 : 0;
    if (!holds && asked != nullptr)
      std::cout << "# seed " << seed << " misses\n" << trial.economy << trial.scenario;
  }
  if (asked != nullptr) {
    for (const auto& [kind, counts] : tally)
      std::cout << "# " << kind << ": " << counts.first << " of " << counts.second << '\n';
  }
  CHECK(held * 100 >= seeds * 95);
}

TEST_CASE("a governor holds each kind of measure, at any period" * doctest::test_suite("searches") *
          doctest::skip()) {
  const std::string gold = "stat = 'gold', segment = 'active', ";
  const std::string trading = "trades.ore = { items = ['ore'], per_hour = 0.2, wallet_share = 0.02 }\n";
  const std::vector<std::pair<std::string, double>> measures{
      {gold + "measure = 'median'", 5000},
      {gold + "measure = 'percentile', percentile = 75", 6000},
      {gold + "measure = 'sum'", 200 * 5000},
      {"measure = 'price', item = 'ore'", 0.02 * 5000},
      {"measure = 'index'", 100},
      {mean_gold + ", period = '6h'", 5000},
      {mean_gold + ", period = '3d', max_step = 0.15", 5000}};
  for (const auto& [keys, target] : measures) {
    const std::string shown = keys;
    INFO(shown);
    const Days days =
        days_of(economy_with(text(keys, ", target = ", target)), text(balanced, trading, richer));
    CHECK(worst_miss(days.at("measure,steady,,,"), target, 30) > 0.2);
    CHECK(worst_miss(days.at("measure,steady,,,"), target, 100) < 0.1);
  }
  for (const std::string period : {"1d", "6h"}) {
    const Days days = days_of(economy_with(text("measure = 'flow', target = 100, period = '", period, "'")),
                              balanced + richer);
    const std::vector<double>& wallet = days.at(own_wallet);
    CHECK((wallet.at(149) - wallet.at(69)) / 80 == Approx(100).epsilon(0.05));
    CHECK(worst_miss(days.at(multiplier), std::pow(1.5, 1 / 0.85), 60) < 0.05);
  }
}

TEST_CASE("a governor of the median does not ring when the rich draw away") {
  const std::string savers = "[players.rich]\ncount = 60\nsession = '2h'\nwallet = 200000\nincome = 2000\n";
  const Days days =
      days_of(economy_with("measure = 'median', stat = 'gold', segment = 'active', target = 5000"),
              text(balanced, savers, richer));
  CHECK(worst_miss(days.at("measure,steady,,,"), 5000, 75) < 0.1);
  CHECK(worst_miss(days.at(multiplier), std::pow(1.6, 1 / 0.85), 100) < 0.05);
}

TEST_CASE("a few players who park gold, or empty characters, cannot steer a governor far" *
          doctest::test_suite("searches") * doctest::skip()) {
  struct Case {
    const char* measure;
    int count;  ///< beside 200
    std::int64_t wallet;
    double most;  ///< by which the others' wallets may end off the target
  };
  constexpr std::int64_t hoard = 1'000'000'000;
  for (const Case each :
       {Case{"mean", 2, hoard, 0.02}, Case{"mean", 5, hoard, 0.12}, Case{"mean", 10, hoard, 0.22},
        Case{"median", 10, hoard, 0.03}, Case{"mean", 200, 0, 0.01}, Case{"mean", 10, 1, 0.06},
        Case{"median", 10, 1, 0.03}}) {
    const Days days =
        days_of(economy_with(
                    text("stat = 'gold', segment = 'active', target = 5000, measure = '", each.measure, "'")),
                text(balanced, "[players.idle]\ncount = ", each.count, "\nwallet = ", each.wallet));
    const double wallets = worst_miss(days.at(own_wallet), 5000, 60);
    const double prices = worst_miss(days.at(multiplier), 1, 0);
    if (std::getenv("DUCAT_GOVERNOR_SEEDS") != nullptr)
      std::cout << text("# ", each.measure, ", ", each.count, " with ", each.wallet, ": wallets ", wallets,
                        ", prices ", prices, '\n');
    CHECK(wallets < each.most);
    CHECK(prices < 0.2);
    CHECK(worst_miss(days.at(multiplier), 1, 60) < 0.03);
  }
}

TEST_CASE("where price cannot do it, a luxury merchant arrives and takes the gold") {
  const Studio studio;
  const std::string shops = economy_with(mean_gold + ", target = 5000");
  studio.write("e.toml",
               shops + text("items.crown.price = 4000\nrules.rich = { type = 'gate', ", mean_gold,
                            ", opens_at = 9000, closes_at = 7000 }\n",
                            "vendors.jeweller = { gate = 'rich', listings = [{ item = 'crown' }] }"));
  std::string players =
      balanced + "wants.crown = { items = ['crown'], per_hour = 0.1, rich_at = 4000 }\n" + richer;
  players.replace(players.find("0.15"), 4, "1");
  studio.write("s.toml", players);
  const Days days = series_in(studio.run("simulate e.toml s.toml --seeds 1 --series"));
  const std::vector<double>& crowns = days.at("units,crown,main,buy,");
  const auto first = std::ranges::find_if(crowns, [](double units) { return units > 0; }) - crowns.begin();
  CHECK(first == 30 + (9000 - 5000) / 600);  // they gain 600 a day
  CHECK(std::ranges::max(days.at(own_wallet)) < 12'000);

  const Answer run = studio.ask("simulate e.toml s.toml --seeds 1");
  CHECK(run["governors/steady/multiplier/highest/mean"] < 1.5);
  CHECK(run["governors/steady/time_in_state/needs_sinks/mean"] > 0.3);
  CHECK(run["governors/steady/target/mean"] == 5000);
  check_says(studio.run("simulate e.toml s.toml --seeds 1").out, {"The governor steady", "needs_sinks"});
}

TEST_CASE("the README's figure is what its commands print" * doctest::test_suite("searches") *
          doctest::skip()) {
  const Studio studio;
  studio.copy_examples();
  std::ifstream file(DUCAT_SOURCE_DIR "/README.md");
  const std::string readme(std::istreambuf_iterator<char>(file), {});
  for (const std::string economy : {"ungoverned", "governed"}) {
    const std::vector<double> wallet =
        series_in(studio.run(text("simulate ", economy, ".toml rich_zone.toml --series")))
            .at("wallet,,gold,,adventurer");
    std::string row = "| " + economy + " |";
    for (const std::size_t day : {39U, 55U, 70U, 85U, 169U})
      row += text(' ', std::llround(wallet.at(day)), " |");
    CHECK_MESSAGE(contains(readme, row), row);
    // Without a governor, 500 more an hour for 2 hours on 5 days in 7.
    CHECK(wallet.back() == Approx(economy == "governed" ? 5000 : 5000 + 130 * 1000 * 5 / 7.0).epsilon(0.02));
  }
}
