#include "zone.hpp"

#include <algorithm>
#include <string>

namespace demo {

using ducat::Side;

Zone::Zone(Shop& shop, int first_player, int players)
    : shop_(shop), dice_(static_cast<unsigned>(first_player)) {
  for (int index = 0; index < players; ++index) {
    const ducat::Player player = shop.economy.player("hero" + std::to_string(first_player + index)).value();
    const int joins = index < players / 3 ? 1 : roll(2, 21);
    heroes_.push_back({player, joins, joins + roll(10, 300), roll(0, 23)});
  }
}

// A real server would handle a refusal. This one stops with its message, through `value`.
void Zone::play_hour(int day, int hour) {
  for (Hero& hero : heroes_) {
    const bool plays = day >= hero.joins && day < hero.quits && (hour + 24 - hero.wakes) % 24 < 3;
    if (plays != hero.online) {
      shop_.economy.set_stat(hero.player, shop_.gold, static_cast<double>(hero.wallet)).value();
      (plays ? shop_.economy.login(hero.player) : shop_.economy.logout(hero.player)).value();
    }
    hero.online = plays;
    if (plays) adventure(hero, day);
  }
}

void Zone::adventure(Hero& hero, int day) {
  if (const auto sale =
          shop_.economy.sell(hero.player, shop_.wolf_pelt, roll(3, 9), ducat::at(shop_.smith))) {
    hero.wallet += sale->total;
    ++trades_;
  }
  earn(hero, shop_.quests, roll(50, 250));
  if (day >= isle_opens) earn(hero, shop_.dragon_isle, roll(100, 300));
  if (day >= mine_opens && !hero.cleared_mine && roll(1, 20) == 1) {
    shop_.economy.complete(hero.player, shop_.clear_the_mine).value();
    hero.cleared_mine = true;
  }
  covet(hero, shop_.smith, shop_.training_sword, hero.has_sword, 250);
  repair(hero);
  buy_potions(hero, day >= raid_starts && day < raid_ends ? roll(1, 3) : roll(0, 1));
  if (roll(1, 8) == 1) covet(hero, shop_.stables, shop_.riding_horse, hero.has_horse, roll(4000, 12000));
  if (roll(1, 8) == 1) covet(hero, shop_.smith, shop_.mithril_sword, hero.has_mithril, roll(2500, 4500));
}

/// Money from outside the shops is reported, so that `ducat flow` can account for every coin.
void Zone::earn(Hero& hero, ducat::Source source, ducat::Money coins) {
  hero.wallet += coins;
  shop_.economy.report_flow({source, coins, hero.player}).value();
}

/// Gear wears out at any price, which gives the governor its grip.
void Zone::repair(Hero& hero) {
  const auto terms = ducat::at(shop_.smith).with_wallet(hero.wallet);
  if (const auto receipt = shop_.economy.buy(hero.player, shop_.repair_kit, roll(2, 6), terms)) {
    hero.wallet -= receipt->total;
    ++trades_;
  }
}

/// As a shop window does it: the price shown is the price charged, whatever other zones buy meanwhile.
void Zone::buy_potions(Hero& hero, int wanted) {
  if (wanted == 0) return;
  const auto window = shop_.economy.offer_wares(Side::buy, hero.player, shop_.alchemist).value();
  const ducat::OfferLine& line = window.lines[roll(1, 3) == 1 ? 1 : 0];
  if (!line.price) return;
  const auto quantity = std::min<std::int64_t>({wanted, line.quantity, hero.wallet / line.price.total});
  if (quantity == 0) return;
  if (const auto receipt = shop_.economy.take(window, {{line.item, quantity}})) {
    hero.wallet -= receipt->total;
    ++trades_;
  }
}

/// As a script does it: a quote to decide, and a limit in case the price moves before the trade.
void Zone::covet(Hero& hero, ducat::Vendor vendor, ducat::Item item, bool& owned, ducat::Money worth) {
  if (owned) return;
  const ducat::Money most = std::min(worth, hero.wallet - 2000);  // the rest is for potions and repairs
  const auto quote = shop_.economy.quote(Side::buy, hero.player, item, 1, ducat::at(vendor));
  if (!quote || quote->total > most) return;
  if (const auto receipt = shop_.economy.buy(hero.player, item, 1, ducat::at_most(most).at(vendor))) {
    hero.wallet -= receipt->total;
    owned = true;
    ++trades_;
  }
}

}  // namespace demo
