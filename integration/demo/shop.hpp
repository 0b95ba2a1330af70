// The economy, and the names that the game uses, resolved once at start-up.
#pragma once

#include <ducat/ducat.hpp>

namespace demo {

struct Shop {
  explicit Shop(const ducat::Economy& opened) : economy(opened) {}

  ducat::Economy economy;
  ducat::Item health_potion = economy.item("health_potion").value();
  ducat::Item mana_potion = economy.item("mana_potion").value();
  ducat::Item training_sword = economy.item("training_sword").value();
  ducat::Item mithril_sword = economy.item("mithril_sword").value();
  ducat::Item riding_horse = economy.item("riding_horse").value();
  ducat::Item repair_kit = economy.item("repair_kit").value();
  ducat::Item wolf_pelt = economy.item("wolf_pelt").value();
  ducat::Vendor alchemist = economy.vendor("alchemist").value();
  ducat::Vendor smith = economy.vendor("smith").value();
  ducat::Vendor stables = economy.vendor("stables").value();
  ducat::Stat gold = economy.stat("gold").value();
  ducat::Source quests = economy.source("quests").value();
  ducat::Source dragon_isle = economy.source("dragon_isle").value();
  ducat::Mission clear_the_mine = economy.mission("clear_the_mine").value();
};

constexpr int days = 84;
constexpr int mine_opens = 9;
constexpr int raid_starts = 17;
constexpr int raid_ends = 20;
constexpr int isle_opens = 42;

}  // namespace demo
