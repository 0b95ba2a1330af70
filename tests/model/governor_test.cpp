#include <algorithm>

#include "model/base/text.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

using doctest::Approx;

std::string governed(const std::string& keys) {
  return plain("r = { type = 'governor', items = ['rope'], measure = 'mean', stat = 'gold', " + keys + " }");
}

/// Players who are all alike, and at base prices spend the 10,000 that they earn in a day.
struct Town {
  explicit Town(const std::string& keys) : shop(governed(keys)) {}

  GovernorStatus status() const { return shop.engine.governors().at(0); }

  /// `each_day` is called after each.
  template <class Check>
  void play(int days, const Check& each_day) {
    for (; days > 0; --days) {
      const double ratio = static_cast<double>(shop.price("rope").total) / 500;
      const double units = 20 * std::pow(ratio, -elasticity);
      double total = 0;
      for (int player = 0; player < players; ++player) {
        const std::string name = text("p", player);
        const double share = std::floor(units * (player + 1)) - std::floor(units * player);
        total += income - static_cast<double>(shop.run(buy(name, "rope", share)).total);
        if (loot > 0) total += static_cast<double>(shop.run(sell(name, "rope", loot)).total);
      }
      wallet += total / players;
      for (int player = 0; player < players; ++player)
        shop.given({set_stat(text("p", player), "gold", wallet)});
      shop.wait(day);
      each_day();
    }
  }
  void play(int days) {
    play(days, [] {});
  }

  Shop shop;
  int players = 20;
  double wallet = 50'000;
  double income = 10'000;
  double loot = 0;  ///< ropes that each sells in a day, for 250
  double elasticity = 0;
};

bool says(const std::string& words, const std::string& part) { return words.find(part) != std::string::npos; }

TEST_CASE("buying back the last period's sales does not blind a governor") {
  Town town("target = 50000, side = 'both'");
  town.shop.wait(day - minute);
  for (int sale = 0; sale < 30; ++sale) town.shop.given({sell("p0", "rope").id(text("t", sale))});
  town.shop.wait(2 * minute);
  for (int sale = 0; sale < 30; ++sale) town.shop.given({buy_back(text("t", sale))});
  town.play(1);
  CHECK(town.status().state == GovernorState::steering);
}

TEST_CASE("a governor finds the price at which spending meets income, in small steps and without ringing") {
  for (const double elasticity : {0.0, 0.3}) {
    for (const double most : {0.02, 0.05, 0.2}) {
      CAPTURE(elasticity);
      CAPTURE(most);
      Town town(text("target = 50000, max_step = ", most));
      town.elasticity = elasticity;
      town.play(10, [&] { CHECK(town.status().multiplier == 1); });
      town.income *= 1.5;
      double last = 1;
      double largest = 0;
      double lowest = town.wallet;
      town.play(120, [&] {
        const double step = town.status().multiplier / std::exchange(last, town.status().multiplier);
        largest = std::max(largest, std::abs(step - 1));
        lowest = std::min(lowest, town.wallet);
      });
      CHECK(largest <= most + 1e-9);
      CHECK(largest > 0.9 * most);
      CHECK(lowest > 0.95 * 50'000);
      CHECK(town.wallet == Approx(50'000).epsilon(0.01));
      CHECK(last == Approx(std::pow(1.5, 1 / (1 - elasticity))).epsilon(0.01));
    }
  }
}

TEST_CASE("a governor leaves its bound as soon after a long stay as after a short one") {
  for (const int stay : {15, 150}) {
    Town town("target = 50000, min = 0.8, max = 1.2");
    town.income = 15'000;
    town.play(stay);
    CHECK(town.status().state == GovernorState::at_bound);
    CHECK(town.shop.price("rope") == 600);
    CHECK(says(town.status().reason, "at its bound"));
    town.wallet = 50'000;
    town.income = 7'000;
    town.play(1);
    CHECK(town.status().multiplier == Approx(1.2 * 0.95));
    town.play(9);
    CHECK(town.status().state == GovernorState::at_bound);
    CHECK(town.shop.price("rope") == 400);
  }
}

TEST_CASE("a governor holds still on thin or missing data") {
  Town town("target = 1000");
  town.players = 19;
  town.play(5);
  CHECK(town.status().state == GovernorState::no_data);
  CHECK(town.shop.price("rope") == 500);
  CHECK(says(town.status().reason, "too little to go by"));

  town.players = 20;
  town.play(4);  // the first day shows no drift yet
  const double reached = std::pow(1.05, 3);
  CHECK(town.status().multiplier == Approx(reached));
  for (int line = 0; line < 9; ++line) town.shop.given({buy("p0", "rope"), buy("p0", "potion")});
  for (const Span wait : {day, 400 * day}) {
    town.shop.wait(wait);
    CHECK(town.status().state == GovernorState::no_data);
    CHECK(town.status().multiplier == Approx(reached));
  }
}

TEST_CASE("a governor does not steer while its calendar has it off") {
  Town town("target = 1000, from = 2026-01-15");
  town.play(10, [&] { CHECK(town.status().multiplier == 1); });
  town.play(2);
  CHECK(town.shop.price("rope") == 525);
}

TEST_CASE("a watching governor changes no price, and reports about what a real one does") {
  Town watched("target = 50000, watch = true");
  Town real("target = 50000");
  watched.income = real.income = 15'000;
  real.elasticity = 0.2;
  watched.play(80, [&] {
    real.play(1);
    CHECK(watched.shop.price("rope") == 500);
    CHECK(watched.status().multiplier == Approx(real.status().multiplier).epsilon(0.03));
  });
  CHECK(watched.status().watching);
  CHECK(watched.status().measure == 50'000 + 80 * 5'000);
  CHECK(says(watched.status().reason, "would have"));
  watched.shop.reconfigure(governed("target = 50000"));
  CHECK(watched.shop.price("rope") == 500);
}

TEST_CASE("on the sell side a governor pays less when there is too much money") {
  for (const bool both : {false, true}) {
    Town town(text("target = 50000, side = '", both ? "both" : "sell", "'"));
    town.income = 0;
    town.loot = 80;  // twice what they spend
    town.play(90);
    const double multiplier = both ? std::sqrt(2) : 2;
    CHECK(town.wallet == Approx(50'000).epsilon(0.01));
    CHECK(static_cast<double>(town.shop.payout("rope").total) == Approx(250 / multiplier).epsilon(0.015));
    CHECK(static_cast<double>(town.shop.price("rope").total) ==
          Approx(both ? 500 * multiplier : 500).epsilon(0.01));
    CHECK(says(town.status().reason, both ? "prices" : "what shops pay"));
  }
}

TEST_CASE("a governor follows a target that grows, from its own or from the first reading") {
  for (const double start : {50'000, 60'000}) {
    Town town(start == 50'000 ? "target_growth = 0.01" : "target_growth = 0.01, target = 60000");
    town.play(71);
    CHECK(town.status().target.value_or(0) == Approx(start * std::pow(1.01, 70)));
    CHECK(town.wallet == Approx(start * std::pow(1.01, 70)).epsilon(0.01));
  }
}

TEST_CASE("where players buy less, a governor stops and asks for sinks, until they change their ways") {
  for (const double elasticity : {1.0, 1.5}) {
    Town town("target = 50000");
    town.elasticity = elasticity;
    town.income = 15'000;
    town.play(100);
    CHECK(town.status().state == GovernorState::needs_sinks);
    CHECK(town.status().multiplier < 1.25);
    CHECK(says(town.status().reason, "new sinks are needed"));
  }
  Town town("target = 50000");
  town.elasticity = 1;
  town.income = 15'000;
  town.play(20);
  REQUIRE(town.status().state == GovernorState::needs_sinks);
  town.elasticity = 0;
  town.shop.reconfigure(governed("target = 50000, max = 9"));
  town.play(90);
  CHECK(town.wallet == Approx(50'000).epsilon(0.01));
}

TEST_CASE("a governor goes on alike after a restart or a change to its bounds") {
  Town steady("target = 50000");
  Town restarted("target = 50000");
  Town changed("target = 50000");
  for (Town* const town : {&steady, &restarted, &changed}) {
    town->income = 14'000;
    town->elasticity = 0.3;
  }
  int days = 0;
  steady.play(50, [&] {
    restarted.play(1);
    changed.play(1);
    // Within a period, so that its takings so far must survive too.
    for (Town* const town : {&steady, &restarted, &changed}) town->shop.given({buy("p0", "rope", 30)});
    restarted.shop = restarted.shop.copy();
    changed.shop.reconfigure(governed(text("target = 50000, max = ", 10 + ++days)));
    CHECK(restarted.shop.engine.digest() == steady.shop.engine.digest());
    CHECK(restarted.status().multiplier == steady.status().multiplier);
    CHECK(changed.status().multiplier == steady.status().multiplier);
  });
  REQUIRE(changed.status().multiplier > 1.5);
  changed.shop.reconfigure(governed("target = 50000, max = 1.1"));
  CHECK(changed.shop.price("rope") == 550);
}

TEST_CASE("a governor explains what it saw and did") {
  Town town("target = 50000");
  town.income = 15'000;
  town.play(2);
  CHECK(town.shop.explain(Side::buy, "rope").rules.at(0).reason ==
        "the mean gold of all players was 60000 against a target of 50000, so it raised prices by 5%");
}

}  // namespace
}  // namespace ducat::model::test
