// Players, segments and the rules that measure them.
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// Three veterans, of whom two have been down the mine, and one newcomer. Two veterans are online.
Shop with_villagers(const std::string& keys) {
  Shop shop = with_rule(keys, R"(
    [segments]
    old = { at_least = { hours_played = 12 } }
    new = { below = { hours_played = 12 } }
    on = { online = true }
    kings = { at_least = { gold = 1e6 } }
    crowd = { reported = true })");
  shop.given({set_stat("ann", "hours_played", 20), set_stat("bob", "hours_played", 30),
              set_stat("cyd", "hours_played", 50), set_stat("dee", "gold", 8), set_stat("ann", "gold", 100),
              set_stat("bob", "gold", 500), complete("ann", "mine"), complete("ann", "mine"),
              complete("bob", "mine"), complete("dee", "raid"), login("ann"), login("cyd"),
              report("crowd", 1)});
  return shop;
}

/// The signal, read from a price of 1,000 plus 100 times it.
std::optional<double> signal_of(const std::string& keys) {
  Shop shop = with_villagers("add=100, " + keys);
  const std::optional<double> signal = shop.explain(Side::buy, "potion", "ann").rules.at(0).signal;
  CHECK(shop.price("potion", "ann") == up(1000 + 100 * signal.value_or(0)));
  return signal;
}

std::int64_t members(const Shop& shop) { return shop.engine.segment_counts().at(1).second; }

}  // namespace

TEST_CASE("the four responses") {
  const auto price = [](const std::string& keys) {
    return with_villagers("type='player', stat='gold', " + keys).price("potion", "ann");
  };
  CHECK(price("factor=1.1, pivot=40, per=20") == 1331);
  CHECK(price("factor=1.1, max=3") == 3000);
  CHECK(price("slope=0.1, pivot=40, per=20") == 1300);
  CHECK(price("slope=-1, min=0.2") == 200);
  CHECK(price("slope=-1") == 1);
  CHECK(price("elasticity=0.5, pivot=25") == 2000);
  CHECK(price("add=3, pivot=40, per=20") == 1009);
  CHECK(with_villagers("type='player', stat='gold', elasticity=2, pivot=5").price("potion") == 1000);
}

TEST_CASE("additions come after every multiplier") {
  Shop shop = with_rule("type='player', stat='gold', add=0.01", "tax = { type='fixed', factor=2 }");
  shop.given({set_stat("ann", "gold", 4000), add_stat("ann", "gold", 1000)});
  CHECK(shop.run(buy("ann", "potion", 2).modifier(0.5)) == 2050);
  CHECK(shop.price("potion", "ann") == 2050);
}

TEST_CASE("mission: the four measures") {
  const std::string rule = "type='mission', mission='mine'";
  CHECK(signal_of(rule) == 3);
  CHECK(signal_of(rule + ", measure='difference', among='old'") == 2 - 1);
  CHECK(signal_of(rule + ", measure='ratio', among='old'") == 2);
  CHECK(signal_of(rule + ", measure='percent'") == 50);
  CHECK_FALSE(signal_of(rule + ", measure='percent', among='kings'"));
}

TEST_CASE("mission: completions fade, and outlast their players") {
  Shop shop = with_villagers("type='mission', mission='mine', half_life='1d', add=100");
  shop.wait(2 * day);
  shop.given({forget("ann"), complete("eve", "mine")});
  CHECK(shop.price("potion") == 1175);
}

TEST_CASE("population: the five measures") {
  const std::string rule = "type='population', measure=";
  CHECK(signal_of(rule + "'count'") == 4);
  CHECK(signal_of(rule + "'count', segment='on', among='new'") == 0);
  CHECK(signal_of(rule + "'share', segment='new'") == 0.25);
  CHECK(signal_of(rule + "'ratio', segment='on', among='old'") == 2);
  CHECK(signal_of(rule + "'share', segment='crowd', among='on'") == 0.5);
  CHECK(signal_of(rule + "'sum', stat='gold'") == 608);
  CHECK(signal_of(rule + "'mean', stat='gold', segment='old'") == 200);
  CHECK(signal_of(rule + "'mean', stat='gold', per_stat='hours_played', segment='old'") == 6);
  CHECK_FALSE(signal_of(rule + "'share', segment='on', among='kings'"));
  CHECK_FALSE(signal_of(rule + "'sum', stat='gold', segment='kings'"));
  CHECK_FALSE(signal_of(rule + "'mean', stat='gold', per_stat='hours_played', segment='new'"));
}

TEST_CASE("population: growth compares the latest two period ends") {
  Shop shop = with_villagers("type='population', measure='sum', stat='gold', growth='1d', slope=1");
  shop.wait(day);
  shop.given({add_stat("ann", "gold", 152)});
  CHECK(shop.price("potion") == 1000);
  shop.wait(day);
  CHECK(shop.price("potion") == 1250);
  shop.wait(day);
  CHECK(shop.price("potion") == 1000);
}

TEST_CASE("population: sums do not drift") {
  Shop shop = with_rule("type='population', measure='sum', stat='gold', add=100");
  shop.given({set_stat("ann", "gold", 0.25), set_stat("bob", "gold", 8e18), set_stat("bob", "gold", 1)});
  CHECK(shop.price("potion") == 1125);
}

TEST_CASE("player: a stat, a rate, and a stat for each item") {
  CHECK(signal_of("type='player', stat='missions.mine'") == 2);
  CHECK(signal_of("type='player', stat='gold', per_stat='hours_played'") == 5);
  CHECK_FALSE(signal_of("type='player', stat='gold', per_stat='level'"));
  Shop shop = with_rule("type='player', stat='owns.{item}', factor=2");
  shop.given({set_stat("ann", "owns.rope", 3)});
  CHECK(shop.price("rope", "ann") == 4000);
  CHECK(shop.price("potion", "ann") == 1000);
}

TEST_CASE("hours online move a player out of a segment to the millisecond") {
  Shop shop =
      with_rule("type='fixed', factor=0.5, for_segment='new'", "[segments.new]\nbelow.hours_played=2");
  CHECK(shop.price("potion") == 500);
  shop.given({login("ann")});
  shop.wait(hour);
  shop.given({login("ann"), logout("ann")});
  shop.wait(day);
  shop.given({login("ann")});
  shop.wait(hour - 1);
  CHECK(shop.price("potion", "ann") == 500);
  CHECK(members(shop) == 1);
  shop.wait(1);
  CHECK(shop.price("potion", "ann") == 1000);
  CHECK(members(shop) == 0);
}

TEST_CASE("trades, missions and time online are activity, and stats, quotes and refusals are not") {
  Shop shop(plain("[segments.active]\nactive_within='1d'"));
  shop.given({buy("ann", "rope"), complete("bob", "mine"), login("cyd"), set_stat("dee", "gold", 1),
              buy("eve", "rope").quoted(), logout("fay")});
  CHECK(shop.run(buy("gus", "rope").limit(1)) == Code::price_changed);
  CHECK(shop.engine.summary().players == 4);
  shop.wait(day - 1);
  CHECK(members(shop) == 3);
  shop.wait(1);
  CHECK(members(shop) == 1);
  shop.engine.log_out_everyone();
  shop.wait(day);
  CHECK(members(shop) == 0);
}

TEST_CASE("an import adds the rise in completions, and never moves activity back") {
  Shop shop = with_rule("type='mission', mission='mine', add=100", "[segments.active]\nactive_within='1d'");
  shop.given({complete("ann", "mine"), import_player("ann", {"missions.mine", 3}, monday - 9 * day),
              import_player("ann", {"missions.mine", 3}), import_player("bob", {"gold", 1}, monday - hour),
              import_player("cyd", {"gold", 1})});
  CHECK(shop.price("potion") == 1300);
  CHECK(members(shop) == 2);
  shop.wait(23 * hour);
  CHECK(members(shop) == 1);
}

TEST_CASE("an event that changes nothing has the number 0") {
  Shop shop(plain(""));
  CHECK(shop.engine.run(login("ann"))->event == 2);
  for (const Command& idle : {login("ann"), logout("bob"), forget("bob")}) {
    CHECK(shop.engine.run(idle)->event == 0);
  }
  CHECK(shop.engine.last_event() == 2);
}

}  // namespace ducat::model::test
