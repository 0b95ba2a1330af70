// The guide's functions do what it says. Five potions cost 510.1, and two cost 201.
#include <doctest/doctest.h>

#include <filesystem>

#include "embedding.inc"
#include "readme.inc"
#include "support/scratch.hpp"

TEST_CASE("the embedding guide") {
  const ducat::test::Scratch scratch;
  scratch.write("economy.toml", R"(
    items.health_potion.price = 100
    vendors.alchemist.listings = [{ item = "health_potion" }]
    segments.rich.at_least.gold = 1
    rules.demand = { type = "demand", per_buy = 1.01 }
  )");
  std::filesystem::current_path(scratch.folder());
  Character alice{42, 1000};

  SUBCASE("the first shop") {
    CHECK(first_shop(1000) == 489);
    CHECK(first_shop(500) == 500);
  }
  SUBCASE("the README's") { CHECK(buy_potions(1000) == 489); }
  SUBCASE("rows from the game") {
    ducat::Options options;
    options.source = source_from({{7, "health_potion", 80}, {8, "health_potion", {}}});
    const ducat::Economy economy = ducat::Economy::open(options).value();
    CHECK(shop_list(economy, alice, *economy.vendor(7)) == std::vector<ducat::Money>{80});
    CHECK(shop_list(economy, alice, *economy.vendor(8)) == std::vector<ducat::Money>{100});
  }
  SUBCASE("a server's day") {
    std::optional<ducat::Economy> economy = open_economy();
    REQUIRE(economy);
    const ducat::Item potion = economy->item("health_potion").value();
    const ducat::Vendor alchemist = economy->vendor("alchemist").value();
    on_login(*economy, alice);
    on_world_update(*economy);
    on_quest_done(*economy, alice, "dragon");
    CHECK(economy->status()->online == 1);
    CHECK(shop_list(*economy, alice, alchemist) == std::vector<ducat::Money>{100});

    const ducat::Offer offer = open_window(*economy, alice, alchemist).value();
    alice.free_slots = 2;
    ducat::Purchase stale{"stale", potion, 5, 510};
    CHECK(buy_and_deliver(*economy, alice, stale) == ducat::Code::price_changed);
    ducat::Purchase dear{"dear", potion, 5, 1001};
    CHECK(buy_and_deliver(*economy, alice, dear) == ducat::Code::cannot_afford);
    CHECK(alice.gold == 1000);
    ducat::Purchase purchase{"order-1", potion, 5, 511, ducat::at(alchemist)};
    CHECK(buy_and_deliver(*economy, alice, purchase) == ducat::Code::ok);
    CHECK(buy_and_deliver(*economy, alice, purchase) == ducat::Code::ok);
    CHECK(alice.gold == 1000 - 201);
    CHECK(buy_from_window(*economy, alice, offer, {{potion, 3}}) == ducat::Code::ok);
    CHECK(alice.gold == 1000 - 201 - 300);
    on_loot(*economy, alice, 70);
    on_auction(*economy, potion, 400, alice, alice);
    const std::string metrics = economy->metrics().value();
    CHECK(metrics.find("faucets_total{currency=\"gold\",source=\"drops\"} 70\n") != std::string::npos);
    CHECK(metrics.find("sinks_total{currency=\"gold\",source=\"auction_fees\"} 20\n") != std::string::npos);
    CHECK(safe_to_save(*economy, alice));
    CHECK(economy->durable_event() >= alice.last_trade);

    boost::asio::io_context context;
    const ducat::Instant then = economy->now();
    const ducat::AsioTicker ticker = tick_on(context, *economy);
    while (economy->now() == then) context.run_one();
    on_logout(*economy, alice);
    CHECK(economy->status()->online == 0);
  }
}
