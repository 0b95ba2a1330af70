// An ordinary game: unequal players, busy evenings and weekends, and wallets that are reported late.
#pragma once

#include <chrono>
#include <cmath>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include <ducat/ducat.hpp>

namespace ducat::test {

/// Its economy has a `sword` to buy, a `pelt` to sell and the wallet `gold`. It starts on a Monday at 00:00.
class Town {
 public:
  struct Habits {
    unsigned seed = 1;
    int players = 200;
    int hours_between_saves = 2;  ///< 0: wallets are never reported
    bool reports_flows = true;
  };
  struct Citizen {
    std::string name;
    double skill = 1;
    Money wallet = 0;
  };

  explicit Town(Habits habits) : habits_(habits), random_(habits.seed) {
    for (int number = 0; number < habits.players; ++number)
      citizens.push_back({"p" + std::to_string(number), spread(1.2), 3000});
  }

  /// The caller then moves the clock by an hour.
  void play_hour(Economy& economy) {
    const int of_day = hour_ % 24;
    const int weekday = hour_ / 24 % 7;
    const double crowd =
        (1 - 0.8 * std::cos((of_day - 6) * std::numbers::pi / 12)) * (weekday >= 5 ? 1.8 : 1);
    for (Citizen& citizen : citizens) {
      const Player player = economy.player(citizen.name).value();
      if (habits_.hours_between_saves > 0 && hour_ % habits_.hours_between_saves == 0)
        economy.set_stat(player, economy.stat("gold").value(), static_cast<double>(citizen.wallet)).value();
      const auto flow = [&](const char* source, double amount) {
        const auto coins = static_cast<Money>(amount);
        citizen.wallet += coins;
        if (habits_.reports_flows)
          economy.report_flow({economy.source(source).value(), coins, player}).value();
      };
      if (chance(of_day == 18 ? 0.6 : 0.01)) flow("daily_reward", 500);
      if (weekday == 5 && of_day == 20 && chance(0.5)) flow("raid", 4000);
      if (!chance(0.15 * crowd)) continue;
      flow("quests", 300 * citizen.skill * spread(0.5));
      flow("mail", -30);
      if (chance(0.005)) flow("jackpot", 500 * spread(1));
      const auto pelts = 1 + static_cast<std::int64_t>(20 * citizen.skill * spread(0.5));
      citizen.wallet += economy.sell(player, economy.item("pelt").value(), pelts).value().total;
      if (citizen.wallet > 6000)
        citizen.wallet -=
            economy.buy(player, economy.item("sword").value(), citizen.wallet / 6000).value().total;
    }
    ++hour_;
  }

  std::vector<Citizen> citizens;

 private:
  double spread(double sigma) { return std::lognormal_distribution<double>(0, sigma)(random_); }
  bool chance(double probability) { return std::bernoulli_distribution(probability)(random_); }

  Habits habits_;
  std::mt19937 random_;
  int hour_ = 0;
};

}  // namespace ducat::test
