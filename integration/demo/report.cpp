#include "report.hpp"

#include <iomanip>
#include <iostream>

namespace demo {
namespace {

using ducat::Side;

void print_why(const Shop& shop, Side side, ducat::Item item) {
  const ducat::Explanation why = shop.economy.explain(side, {}, item).value();
  std::cout << "       why " << why.item << (side == Side::buy ? " costs " : " fetches ") << why.total
            << ": base " << std::defaultfloat << std::setprecision(6) << why.base << '\n';
  for (const ducat::RuleEffect& effect : why.rules) {
    std::cout << "         x " << std::fixed << std::setprecision(2) << effect.multiplier << "  "
              << effect.rule << ": " << effect.reason << '\n';
  }
}

const char* news_of(int day) {
  switch (day) {
    case 1: return "  launch day";
    case mine_opens: return "  the mithril mine opens";
    case raid_starts: return "  a raid begins: everyone needs potions";
    case raid_ends: return "  the raid is over";
    case isle_opens: return "  a rich zone opens: the dragon isle pays half as much again";
    default: return "";
  }
}

std::string shell_word(const std::string& text) {
  if (text.find_first_of(" \t\n\"'\\$`&|;<>()*?[]{}#~!") == std::string::npos) return text;
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

void print_heading() {
  std::cout << "day  players  potion  mithril    horse  pelt (sell)  repairs  wallet\n";
}

void print_day(const Shop& shop, int day) {
  if (day > 7 && day % 3 != 0 && *news_of(day) == '\0') return;
  const auto list = shop.economy
                        .prices({}, {shop.health_potion, shop.mithril_sword, shop.riding_horse,
                                     shop.wolf_pelt, shop.repair_kit})
                        .value();
  const auto wallet = static_cast<ducat::Money>(shop.economy.governors().value().at(0).measure.value_or(0));
  std::cout << std::setw(3) << day << std::setw(9) << shop.economy.status().value().players << std::setw(8)
            << list[0].buy.total << std::setw(9) << list[1].buy.total << std::setw(9) << list[2].buy.total
            << std::setw(13) << list[3].sell.total << std::setw(9) << list[4].buy.total << std::setw(8)
            << wallet << news_of(day) << '\n';
  if (day == 7) print_why(shop, Side::sell, shop.wolf_pelt);
  if (day == mine_opens + 6) print_why(shop, Side::buy, shop.mithril_sword);
  if (day == raid_ends - 2) print_why(shop, Side::buy, shop.health_potion);
  if (day == isle_opens - 12) print_why(shop, Side::buy, shop.riding_horse);
  if (day == isle_opens + 6 || day == days) print_why(shop, Side::buy, shop.repair_kit);
}

void print_commands(const std::string& command, const std::string& database) {
  for (const char* words :
       {"prices", "history health_potion", "explain riding_horse", "player hero1", "flow", "top", "verify"}) {
    std::cout << "  " << shell_word(command) << ' ' << words << " --db " << shell_word(database) << '\n';
  }
}

}  // namespace demo
