// State whose item, rule or market leaves the file, or changes its name.
#include "generate/generate.hpp"
#include "model/spec/order_key.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

const std::string once = "[rules.once]\ntype = 'limit'\nper_player = true\nunits = 1\n";

std::string with_demand(const std::string& items, const std::string& rule = "[rules.demand]\n") {
  return "[economy]\nresale_window = '0s'\n" + items + '\n' + rule + "type = 'demand'\nper_buy = 2\n";
}

/// Without some of its items, rules and markets, or without any.
std::shared_ptr<const Config> thinned(const Config& config, Dice& dice) {
  if (dice.percent(40)) return config_from("\n");
  Config thin = config;
  std::erase_if(thin.items, [&](const ItemDef&) { return dice.percent(40); });
  std::erase_if(thin.rules, [&](const RuleDef&) { return dice.percent(40); });
  if (thin.markets.size() > 1 && dice.percent(50)) {
    thin.places.push_back({thin.markets.back().name});
    thin.markets.pop_back();
  }
  return std::make_shared<const Config>(std::move(thin));
}

}  // namespace

TEST_CASE("what leaves the file returns as if it had only been idle") {
  int trades_after = 0;
  for_seeds(150, [&](std::uint64_t seed) {
    const Story story = random_story(seed, {.operators = seed % 2 == 0}, 100);
    Shop idle(story.config);
    Shop away(story.config, {.journal = true});
    Dice dice(seed);
    for (std::size_t i = 0; i < story.events.size(); ++i) {
      INFO(story.files(i + 1));
      const Command& event = story.events[i];
      const Span gap = *event.at - away.engine.now();
      if (gap < limits::dormancy && dice.percent(15)) {
        const std::shared_ptr<const Config> whole = away.engine.config();
        away.engine.configure(thinned(*whole, dice), away.engine.now()).value();
        away.wait(gap / 2);
        if (dice.percent(50)) away = away.copy();
        away.engine.configure(thinned(*whole, dice), away.engine.now()).value();
        away.engine.configure(whole, *event.at).value();
      }
      const Outcome outcome = idle.run(event);
      REQUIRE(away.run(event) == outcome);
      trades_after += i > 20 && is_trade(event) && outcome.ok() ? 1 : 0;
    }
  });
  CHECK(trades_after > 1000);
}

TEST_CASE("a dormant rule lasts 30 days, and an item's counters as long as their rule") {
  const std::string file = with_demand("[items]\ngem = { price = 100 }");
  for (const std::string& without : {with_demand(""), std::string("[items]\ngem = { price = 100 }")}) {
    for (const Span away : {30 * day, 30 * day + 1}) {
      Shop shop(file);
      shop.given({buy("ann", "gem")});
      shop.reconfigure(without);
      shop.wait(away);
      shop.reconfigure(without);
      shop.reconfigure(file);
      CHECK(shop.price("gem") == (away == 30 * day || without == with_demand("") ? 200 : 100));
    }
  }
}

TEST_CASE("a refund reaches a dormant counter") {
  const std::string file = with_demand("[items]\ngem = { price = 100 }");
  Shop shop(file);
  shop.given({buy("ann", "gem"), buy("ann", "gem").id("a")});
  shop.reconfigure(with_demand("[items]\nore = { price = 1 }"));
  CHECK(shop.run(refund("a")) == 200);
  shop.reconfigure(file);
  CHECK(shop.price("gem") == 200);
}

TEST_CASE("an item keeps its state by its id or by renamed_from, there and back") {
  const std::string file = with_demand("[items]\ngem = { price = 100, id = 5 }") + once;
  Shop shop(file);
  shop.given({buy("ann", "gem").id("a")});
  std::string item;
  SUBCASE("by its id") { item = "jewel = { price = 100, id = 5 }"; }
  SUBCASE("by the key") { item = "jewel = { price = 100, renamed_from = 'gem' }"; }
  SUBCASE("by its id, after a time away") {
    shop.reconfigure("\n");
    item = "jewel = { price = 100, id = 5 }";
  }
  SUBCASE("by the key, added too late") {
    shop.reconfigure(with_demand("[items]\njewel = { price = 100 }") + once);
    item = "jewel = { price = 100, renamed_from = 'gem' }";
  }
  shop.reconfigure(with_demand("[items]\n" + item) + once);
  CHECK(shop.price("jewel") == 200);
  CHECK(shop.price("jewel", "ann") == Code::limit_reached);
  CHECK(shop.price("gem") == Code::unknown_item);
  CHECK(shop.run(buy("ann", "jewel").id("a")).duplicate);
  shop.reconfigure(file);
  CHECK(shop.price("gem") == 200);
  CHECK(shop.price("gem", "ann") == Code::limit_reached);
}

TEST_CASE("two items swap their names, and a new one takes a name that is free") {
  Shop shop(with_demand("[items]\na = { price = 100, id = 1 }\nb = { price = 100, id = 2 }"));
  shop.given({buy("ann", "a"), buy("ann", "b", 2)});
  shop.reconfigure(with_demand("[items]\nb = { price = 100, id = 1 }\na = { price = 100, id = 2 }"));
  CHECK(shop.price("a") == 400);
  CHECK(shop.price("b") == 200);
  shop.reconfigure(with_demand("[items]\nc = { price = 100, id = 1 }\nb = { price = 100, id = 3 }"));
  CHECK(shop.price("b") == 100);
  CHECK(shop.price("c") == 200);
}

TEST_CASE("rules and markets take renamed_from") {
  const std::string gem = "[items]\ngem = { price = 100 }\n";
  Shop shop(with_demand(gem) + once);
  shop.given({buy("ann", "gem")});
  shop.reconfigure(with_demand(gem + "[markets.port]\n[markets.town]\nrenamed_from = 'main'",
                               "[rules.rush]\nrenamed_from = 'demand'\n") +
                   "[rules.single]\nrenamed_from = 'once'\ntype = 'limit'\nper_player = true\nunits = 1");
  CHECK(shop.price("gem", "", "town") == 200);
  CHECK(shop.price("gem", "ann", "town") == Code::limit_reached);
  CHECK(shop.price("gem", "ann", "port") == 100);
}

TEST_CASE("a random path follows the secret, unless it has a seed, and no rename moves it") {
  const auto file = [](const std::string& item, const std::string& rule) {
    return "[items]\n" + item + " = { price = 1e6, id = 1 }\n" + rule + "\ntype = 'random'\nfactor = 1.01";
  };
  const auto path = [&](std::uint64_t secret, const std::string& keys, bool renames) {
    Engine engine;
    engine.set_secret(secret);
    engine.configure(config_from(file("gem", "[rules.drift]\n" + keys)), monday).value();
    Shop shop(std::move(engine));
    std::vector<Money> prices;
    for (int days = 0; days < 40; ++days) {
      if (renames && days == 20)
        shop.reconfigure(file("jewel", "[rules.luck]\nrenamed_from = 'drift'\n" + keys));
      shop.wait(day);
      prices.push_back(shop.copy().price("1").total);
    }
    return prices;
  };
  CHECK(path(7, "", false) != path(0, "", false));
  CHECK(path(7, "", false) != path(8, "", false));
  CHECK(path(7, "", false) == path(7, "", true));
  CHECK(path(7, "seed = 3", false) == path(0, "seed = 3", false));
}

TEST_CASE("an order's key is OpenSSL's SipHash, and its stand-in leads to it") {
  const Bits128 expected{0xEEF0D5D86FF68C44, 0x706662006F0BF4B4};
  CHECK(sip_hash({0x0706050403020100, 0x0F0E0D0C0B0A0908}, "abc-0123456789") == expected);
  CHECK(order_key(stand_in_for(order_key("ann-1"))) == order_key("ann-1"));
  CHECK(order_key("forgotten:" + std::string(32, 'z')) != order_key("forgotten:" + std::string(32, 'y')));
}

TEST_CASE("a quality is within quality_range in every kind of price") {
  Shop shop(plain(""));
  CHECK(shop.run(sell("ann", "potion").quality(1000)) == 500'000);
  for (const Ask& ask : {sell("ann", "potion"), sell("ann", "potion", 3), buy("ann", "potion").flat(),
                         sell("ann", "potion").paid(1), sell("ann", "rope").plus("potion")}) {
    CHECK(shop.run(ask.quality(1000.5)) == Code::bad_argument);
    CHECK(shop.run(ask.quality(1e12).quoted()).message.find("quality_range") != std::string::npos);
  }
  CHECK(shop.engine.price(Side::sell, shop.item("potion"), {.quality = 1e12}).code == Code::bad_argument);
  CHECK(shop.engine.explain(Side::sell, shop.item("potion"), {.quality = 1e12}).code() == Code::bad_argument);
  shop.reconfigure(plain("", "quality_range = [0.5, 1e6]"));
  CHECK(shop.run(sell("ann", "potion").quality(1e6)) == 500'000'000);
  CHECK(shop.run(sell("ann", "potion").quality(0.4)) == Code::bad_argument);
}

}  // namespace ducat::model::test
