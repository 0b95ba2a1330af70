// Flows, wallets, prices between players, the host's numbers, and the rules that follow them.
#include <algorithm>

#include "generate/generate.hpp"
#include "model/base/text.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// The rope costs 500 plus the measure.
Shop following(const std::string& measure, const std::string& more = "") {
  return with_rule("type='signal', add=1, measure=" + measure, more);
}

void trade_honestly(Shop& shop, const std::string& item, Money unit_price, double quantity = 10) {
  for (int pair = 0; pair < 24; ++pair)
    shop.given({player_trade(item, quantity, unit_price * static_cast<Money>(quantity), text("buyer", pair),
                             text("seller", pair))});
}

}  // namespace

TEST_CASE("flows are summed exactly by hour, source and currency, and a retry adds nothing") {
  Shop shop(plain("[vendors.v]\nlistings = [{ item = 'rope', cost = { badge = 3, potion = 1 } }]",
                  "wallets = { badge = 'badges' }"),
            {.journal = true});
  Command badges = flow("raids", 7);
  badges.currency = "badge";
  shop.given({flow("quests", limits::total), flow("quests", 2, "ann"), flow("quests", -5), badges,
              flow("mail", -30, "ann", "a"), buy("ann", "rope", 2).at("v").id("b"), refund("b", 1),
              sell("ann", "potion")});
  CHECK(shop.run(flow("mail", -30, "ann", "a")).duplicate);
  CHECK(shop.run(flow("mail", -31, "ann", "a")) == Code::id_conflict);
  CHECK(shop.run(buy("ann", "rope").id("a")) == Code::id_conflict);
  CHECK(shop.run(refund("a")) == Code::unknown_order);
  shop.wait(hour);
  shop.given({flow("quests", 1)});
  Batch batch;
  shop.engine.take_batch(batch);
  std::vector<std::string> rows;
  for (const FlowRow& row : batch.flows) {
    rows.push_back(text(row.hour - monday / hour, ' ',
                        row.source != 0 ? shop.engine.name(Kind::source, row.source) : "shops", ' ',
                        row.currency, " +", row.faucets, " -", row.sinks));
  }
  std::ranges::sort(rows);
  CHECK(rows == std::vector<std::string>{"0 mail gold +0 -30", "0 quests gold +9007199254740993 -5",
                                         "0 raids badge +7 -0", "0 shops badge +3 -6",
                                         "0 shops gold +1000 -1000", "1 quests gold +1 -0"});
}

TEST_CASE("missions, stats and influence with an id count once") {
  Shop shop = following("'sum', stat='gold'", "[rules.m]\ntype='mission'\nmission='mine'\nadd=1000");
  for (Command command : {add_stat("ann", "gold", 5), complete("ann", "mine"), influence("red", 2)}) {
    command.id = name_of(command.type);
    CHECK(!shop.run(command).duplicate);
    CHECK(shop.copy().run(command).duplicate);
    CHECK(shop.run(command).duplicate);
  }
  CHECK(shop.price("rope") == 1505);
}

TEST_CASE("amounts and names past the limits are refused with the cause") {
  Shop shop(plain(""));
  const auto refuses = [&](const Command& command, const std::string& cause) {
    const Outcome outcome = shop.run(command);
    CHECK_MESSAGE((!outcome.ok() && outcome.message.find(cause) != std::string::npos), outcome.message);
  };
  refuses(flow("quests", limits::total + 1), "an amount must be within");
  refuses(flow("quests", std::numeric_limits<Money>::min()), "an amount must be within");
  refuses(flow("shops", 1), "ducat's own");
  Command shells = flow("quests", 1);
  shells.currency = "shells";
  refuses(shells, "shells");
  for (Money sum = limits::total; sum <= 9'000'000'000'000'000'000; sum += limits::total)
    shop.given({flow("quests", limits::total)});
  refuses(flow("quests", limits::total), "would pass the limit");
  for (const double value : {std::nan(""), infinity, -1e19}) {
    refuses(set_signal("war", value), "a signal's value");
    refuses(player_trade("rope", value, 5), "the quantity");
  }
  refuses(player_trade("rope", 1, 0), "the total");
  refuses(player_trade("moon", 1, 5), "item");
  Shop fresh(plain(""));
  shop = fresh.copy();
  for (int name = 0; name < 1024; ++name) shop.given({flow(text(name), 1), set_signal(text(name), 1)});
  refuses(flow("more", 1), "limit of 1024");
  refuses(set_signal("more", 1), "limit of 1024");
  shop.given({flow("7", 1), set_stat("ann", "gold", 5)});
}

TEST_CASE("a rule follows the last day's net flow for each player") {
  Shop all = following("'flow'");
  Shop quests = following("'flow', source='quests'");
  for (Shop* const shop : {&all, &quests}) {
    shop->given({set_stat("ann", "gold", 7777), flow("quests", 3000, "bob"), flow("mail", -200),
                 buy("ann", "potion")});
    CHECK(shop->price("rope") == 500);
    shop->wait(hour);
  }
  CHECK(all.copy().price("rope") == 500 + (3000 - 200 - 1000) / 2);
  CHECK(quests.price("rope") == 500 + 3000 / 2);
  quests.wait(day - 1);
  CHECK(quests.price("rope") == 2000);
  quests.wait(1);
  CHECK(quests.price("rope") == 500);
}

TEST_CASE("percentiles and the spread of wealth are those of the sorted wallets") {
  for_seeds(20, [](std::uint64_t seed) {
    Dice dice(seed);
    const int percent = dice.pick({0, 10, 50, 90, 100});
    Shop shop = following(text("'percentile', stat='gold', percentile=", percent));
    std::vector<double> wallets(200);
    for (int change = 0; change < 800; ++change) {
      const std::int64_t who = change < 200 ? change : dice.below(200);
      wallets[who] = std::floor(std::exp(7 + static_cast<double>(dice.below(1000)) / 100));
      shop.given({set_stat(text(who), "gold", wallets[who])});
    }
    std::ranges::sort(wallets);
    const auto near = [](double expected) { return doctest::Approx(expected).epsilon(0.016).scale(0); };
    CHECK(static_cast<double>(shop.copy().price("rope").total - 500) ==
          near(wallets[std::max(percent * 2, 1) - 1]));
    double sum = 0;
    double differences = 0;
    for (const double one : wallets) {
      sum += one;
      for (const double other : wallets) differences += std::abs(one - other);
    }
    const BalanceRow balance = shop.engine.balances().at(0);
    CHECK(balance.supply == sum);
    CHECK(balance.median == near(wallets[99]));
    CHECK(balance.gini == near(differences / (2 * 200 * sum)));
  });
}

TEST_CASE("an item's price between players is its median by volume, and lapses after a week") {
  Shop shop = following("'price', item='potion'");
  for (int trade = 0; trade < 7; ++trade) shop.given({player_trade("potion", 2, 200)});
  CHECK(shop.price("rope") == 500);
  shop.given({player_trade("potion", 4, 1200)});
  CHECK(shop.price("rope") == 600);
  for (int trade = 0; trade < 3; ++trade) shop.given({player_trade("potion", 4, 1200)});
  CHECK(shop.copy().price("rope") == 800);
  shop.wait(7 * day);
  CHECK(shop.price("rope") == 500);
}

TEST_CASE("a ring of five accounts does not move a price or the index") {
  Shop shop = following("'index'");
  trade_honestly(shop, "potion", 100);
  trade_honestly(shop, "elixir", 100);
  Dice dice(1);
  for (int character = 0; character < 50; ++character)
    shop.given({set_account(text(character), text(character % 5))});
  for (int trade = 0; trade < 2000; ++trade)
    shop.given({player_trade("potion", 1e6, 1'000'000'000'000, text(dice.below(50)), text(dice.below(50)))});
  shop.wait(hour);
  CHECK(shop.engine.player_price(shop.item("potion")) == 100);
  CHECK(shop.price("rope") == 600);
}

TEST_CASE("the index weighs its basket's changes by volume") {
  Shop shop(plain("r = { type='signal', add=1, measure='index' }", "basket = { families = ['potions'] }"));
  trade_honestly(shop, "potion", 100, 30);
  trade_honestly(shop, "elixir", 100, 10);
  trade_honestly(shop, "rope", 100);
  trade_honestly(shop, "potion", 200, 30);
  trade_honestly(shop, "rope", 900);
  CHECK(shop.price("rope") == 500);
  shop.wait(hour);
  CHECK(shop.price("rope") == up(500 + 100 * std::pow(2, 0.75)));
}

TEST_CASE("a market's own number stands before the world's") {
  Shop shop = following("'number', signal='war'", "[markets.port]\n[markets.keep]");
  shop.given({set_signal("war", 7, "keep")});
  CHECK(shop.price("rope", "", "port") == 500);
  shop.given({set_signal("war", -20)});
  shop = shop.copy();
  CHECK(shop.price("rope", "", "port") == 480);
  CHECK(shop.price("rope", "", "keep") == 507);
}

TEST_CASE("a gate opens and closes a vendor or a listing, with hysteresis") {
  const auto file = [](const std::string& more) {
    return plain(R"(
      high = { type = 'gate', measure = 'number', signal = 's', opens_at = 10, closes_at = 5 }
      low = { type = 'gate', measure = 'number', signal = 's', opens_at = 3, closes_at = 7 }
      [vendors]
      v = { gate = 'high', buys = 'all', listings = [{ item = 'rope' }] }
      w.listings = [{ item = 'rope', gate = 'low' }, { item = 'potion' }]
      )" + more);
  };
  Shop shop(file(""));
  std::string seen;
  for (const double value : {9.0, 10.0, 6.0, 5.0, 3.0, 6.0, 7.0, 11.0}) {
    shop.given({set_signal("s", value)});
    shop.wait(hour);
    shop = shop.copy();
    shop.reconfigure(file(text("x.markup = ", value)));
    const bool is_high = shop.run(buy("ann", "rope").at("v")).ok();
    CHECK(shop.run(sell("ann", "elixir").at("v")).ok() == is_high);
    CHECK(shop.wares("w").size() == (shop.run(buy("ann", "rope").at("w")).ok() ? 2 : 1));
    seen += is_high ? 'H' : shop.wares("w").contains("rope") ? 'L' : '-';
  }
  CHECK(seen == "-HH-LL-H");
}

}  // namespace ducat::model::test
