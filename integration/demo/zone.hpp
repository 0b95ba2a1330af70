// A part of the game's world, with its own thread and its own simulated players.
#pragma once

#include <random>
#include <vector>

#include "shop.hpp"

namespace demo {

class Zone {
 public:
  Zone(Shop& shop, int first_player, int players);

  /// The first day is day 1.
  void play_hour(int day, int hour);
  int trades() const { return trades_; }

 private:
  struct Hero {
    ducat::Player player;
    int joins = 1;  ///< days
    int quits = 1;
    int wakes = 0;  ///< the hour of the day
    ducat::Money wallet = 3500;
    bool online = false;
    bool has_sword = false;
    bool has_mithril = false;
    bool has_horse = false;
    bool cleared_mine = false;
  };

  void adventure(Hero& hero, int day);
  void earn(Hero& hero, ducat::Source source, ducat::Money coins);
  void repair(Hero& hero);
  void buy_potions(Hero& hero, int wanted);
  void covet(Hero& hero, ducat::Vendor vendor, ducat::Item item, bool& owned, ducat::Money worth);
  int roll(int least, int most) { return std::uniform_int_distribution(least, most)(dice_); }

  Shop& shop_;
  std::mt19937 dice_;
  std::vector<Hero> heroes_;
  int trades_ = 0;
};

}  // namespace demo
