#include <doctest/doctest.h>

#include <random>
#include <set>

#include "audit/economy.hpp"
#include "model/base/text.hpp"

using namespace ducat;
using namespace ducat::test;
using lab::audit::Findings;
using lab::audit::Verdict;
using model::text;

namespace {

const std::string no_haggling = "[economy]; modifier_range = [1, 1]\n";

/// Expects an exploit that uses the method, and fixes that close it.
Findings exploited(const std::string& tables, const std::string& method) {
  INFO(tables);
  Findings findings = test::audited(tables);
  REQUIRE(!findings.exploits.empty());
  CHECK(std::ranges::count(findings.exploits[0].methods, method) == 1);
  check_fixes_close_all(tables, findings);
  return findings;
}

void check_all_proven(const std::string& tables) {
  INFO(tables);
  for (const lab::audit::ItemVerdict& item : test::audited(tables).items)
    CHECK(item.verdict == Verdict::proven_safe);
}

/// One bundle's trade, as what it does to three items and then two currencies.
struct Move {
  std::array<int, 5> gains{};
  std::size_t item = 0;
  std::size_t currency = 0;
  bool sells = false;
  bool barters = false;
};

struct RandomVendors {
  explicit RandomVendors(unsigned seed) : guarded(seed % 2 == 0) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned count) { return static_cast<int>(random() % count); };
    const std::array names{"i0", "i1", "i2", "gold", "gems"};
    tables = text("[economy]; modifier_range = [1, 1]", guarded ? "" : "; resale_window = '0s'",
                  "\n[items.i0]\n[items.i1]\n[items.i2]\n");
    for (int vendor = 0; vendor < 7; ++vendor) {
      Move move{.item = static_cast<std::size_t>(below(3)),
                .currency = below(3) == 0 ? 4U : 3U,
                .sells = vendor < 3};
      const int price = 1 + below(9);
      const int markup = 1 + below(2);
      const int factor = below(4) == 0 ? 2 : 1;
      const int bundle = 1 + below(2);
      std::string keys =
          move.sells ? text("sell_price = ", price) : text("price = ", price, ", bundle = ", bundle);
      move.gains[move.item] = move.sells ? -1 : bundle;
      move.gains[move.currency] = (move.sells ? price : -price * markup) * factor;
      move.barters = !move.sells && below(2) == 0;
      if (move.barters) {
        const std::size_t asked = (move.item + 1 + static_cast<std::size_t>(below(4))) % 5;
        const int amount = 1 + below(2);
        move.gains[asked] -= amount;
        keys += text(", cost = { ", names[asked], " = ", amount, " }");
      }
      tables += text("[vendors.v", vendor, "]; markup = ", markup, "; listings = [{ item = '",
                     names[move.item], "', currency = '", names[move.currency], "', ", keys, " }]\n");
      if (factor > 1)
        tables += text("[rules.r", vendor, "]; type = 'fixed'; side = 'both'; factor = 2; vendors = ['v",
                       vendor, "']\n");
      moves.push_back(move);
    }
  }

  /// The items sold by each mix of up to three of each move that ends with no less of anything, and more
  /// coins.
  std::set<std::set<std::size_t>> loops() const {
    std::set<std::set<std::size_t>> found;
    for (unsigned mix = 1; mix < 1U << (2 * moves.size()); ++mix) {
      std::array<int, 5> sum{};
      for (std::size_t move = 0; move < moves.size(); ++move) {
        for (std::size_t i = 0; i < 5; ++i) sum[i] += moves[move].gains[i] * times(mix, move);
      }
      if (std::ranges::min(sum) < 0 || sum[3] + sum[4] == 0 || (guarded && meets_guard(mix))) continue;
      std::set<std::size_t> sold;
      for (std::size_t move = 0; move < moves.size(); ++move) {
        if (moves[move].sells && times(mix, move) > 0) sold.insert(moves[move].item);
      }
      found.insert(sold);
    }
    return found;
  }

  static int times(unsigned mix, std::size_t move) { return static_cast<int>(mix >> (2 * move) & 3); }

  bool meets_guard(unsigned mix) const {
    std::array<std::set<std::pair<std::size_t, std::size_t>>, 2> ledgers;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      if (times(mix, i) > 0 && !moves[i].barters)
        ledgers[moves[i].sells ? 1 : 0].emplace(moves[i].item, moves[i].currency);
    }
    return std::ranges::any_of(ledgers[0], [&](const auto& each) { return ledgers[1].contains(each); });
  }

  bool guarded;
  std::string tables;
  std::vector<Move> moves;
};

}  // namespace

TEST_CASE("a mispriced listing is named, though the guard holds it") {
  const Findings findings = test::audited(no_haggling + R"([items.ink]; price = 20; sell_price = 8
[items.pen]; price = 20; sell_price = 8
[vendors.gorn]; markup = 1.5; listings = [{ item = 'ink', price = 40, bundle = 5 }, { item = 'pen', price = 10 }]
[vendors.anna]; listings = [{ item = 'ink', sell_price = 15 }, { item = 'pen', sell_price = 15 }]
[vendors.bea]; listings = [{ item = 'pen', price = 1, currency = 'badge' }, { item = 'ink', price = 1, cost = { badge = 1 } }]
)");
  CHECK(findings.exploits.empty());
  CHECK(verdict_on(findings, "ink").guarded == lab::audit::Guarded::prices);
  REQUIRE(findings.mispriced.size() == 1);
  CHECK(describe(findings.mispriced[0]) == "ink: gorn sells it for 12 gold, and anna pays 15");
}

TEST_CASE("a listing with a cost is a recipe") {
  const auto smithy = [](int helm, const std::string& terms) {
    return text(no_haggling, "[items.ore]; price = 10\n[items.bar]\n[items.helm]; sell_price = ", helm, R"(
[items.ingot]
[segments.smiths]; at_least = { skill = 5 }
[recipes.cast]; inputs = { bar = 1 }; outputs = { ingot = 1 }
[vendors.furnace]; listings = [{ item = 'bar', bundle = 2, cost = { ore = 3 } }]
[vendors.smith]; listings = [{ item = 'helm', listing = 'dear', price = 900 }, { item = 'helm', listing = 'swap', price = 5, cost = { ingot = 4, gold = 2 })",
                terms, " }]\n");
  };
  const int least = 6 * 10 + 5 + 2;
  check_all_proven(smithy(least, ""));
  for (const char* terms :
       {"", ", stock = 1, restock_every = '1h'", ", for_segment = 'smiths'", ", chance = 0.1",
        ", from = 2027-01-01T00:00:00Z, until = 2027-01-02T00:00:00Z"}) {
    const Findings findings = exploited(smithy(least + 1, terms), "barter");
    CHECK(findings.exploits[0].items == std::vector<std::string>{"helm"});
  }
}

TEST_CASE("a token opens a loop only once something hands it out") {
  const std::string helm = no_haggling + R"([items.helm]; sell_price = 100
[items.pelt]; price = 30; sell_price = false
[vendors.smith]; listings = [{ item = 'helm', cost = { badge = 3 } }]
)";
  const std::string trapper =
      "[vendors.trapper]; listings = [{ item = 'pelt', price = false, currency = 'badge', sell_price = 1 "
      "}]\n";
  check_all_proven(helm);
  exploited(helm + trapper, "exchange");
  exploited(helm + "[recipes.tan]; inputs = { pelt = 1 }; outputs = { badge = 1 }\n", "recipe");
}

TEST_CASE("listings in their own currencies can close a loop") {
  const auto changers = [](int gems) {
    return text(no_haggling, R"([items.helm]; sell_price = 100
[items.pelt]; price = 10; sell_price = false
[vendors.smith]; listings = [{ item = 'helm', currency = 'gems', price = )",
                gems, R"( }]
[vendors.trapper]; listings = [{ item = 'pelt', price = false, currency = 'gems', sell_price = 2 }]
)");
  };
  check_all_proven(changers(20));
  exploited(changers(19), "exchange");
}

TEST_CASE("without the guard, markups, vendors' rules, stock and resellers count") {
  const std::string rope = forgetful + "[items.rope]; price = 100\n";
  check_all_proven(rope + "[vendors.a]; markup = 0.5; listings = [{ item = 'rope' }]\n");
  exploited(rope + "[vendors.a]; markup = 0.4; listings = [{ item = 'rope' }]\n", "round_trip");
  check_all_proven(rope + "[vendors.a]; markup = 0.5; sells = 'all'\n");
  check_all_proven(rope +
                   "[vendors.a]; markup = 0.4; sells = 'all'; listings = [{ item = 'rope', price = 200 }]\n");
  exploited(rope + "[vendors.a]; markup = 0.4; sells = 'all'\n", "round_trip");
  exploited(rope + "[vendors.a]; markup = 0.4; buys = 'all'; resells = '1d'\n", "round_trip");
  exploited(rope +
                "[vendors.a]; listings = [{ item = 'rope', stock = 9, pivot = 1, factor = 0.8, sell_price = "
                "false }]\n",
            "round_trip");
  const std::string bonus = "[rules.bonus]; type = 'fixed'; side = 'sell'; factor = 3; vendors = ['a']\n";
  check_all_proven(rope + bonus +
                   "[vendors.a]; buys = 'all'; listings = [{ item = 'rope', sell_price = 30 }]\n");
  exploited(rope + bonus + "[vendors.a]; buys = 'all'\n", "round_trip");
  // While the listing is shut, `buys` takes the rope at the item's price.
  exploited(rope + bonus +
                "[vendors.a]; buys = 'all'; listings = [{ item = 'rope', sell_price = 30, from = "
                "2030-01-01T00:00:00Z }]\n",
            "round_trip");
}

TEST_CASE("a barter in one market and a sale in another are a haul") {
  const Findings findings = test::audited(no_haggling + R"([items.ore]; price = 10
[items.helm]
[markets.hill]
[markets.port]
[vendors.smith]; listings = [{ item = 'helm', cost = { ore = 2 } }]
[vendors.fence]; market = 'port'; listings = [{ item = 'helm', sell_price = 50 }]
)");
  CHECK(findings.exploits.empty());
  CHECK(findings.hauls.size() == 1);
}

TEST_CASE("on random vendors, the audit finds a loop wherever brute force does" *
          doctest::test_suite("searches") * doctest::skip()) {
  int with_loops = 0;
  int all_proven = 0;
  for (unsigned seed = 1; seed <= 300; ++seed) {
    const RandomVendors economy(seed);
    INFO(economy.tables);
    const Findings findings = test::audited(economy.tables);
    const auto is_proven = [&](std::size_t item) {
      return findings.items[item].verdict == Verdict::proven_safe;
    };
    all_proven += is_proven(0) && is_proven(1) && is_proven(2) ? 1 : 0;
    const auto loops = economy.loops();
    for (const std::set<std::size_t>& sold : loops) CHECK(!std::ranges::all_of(sold, is_proven));
    if (loops.empty()) continue;
    ++with_loops;
    CHECK(!findings.exploits.empty());
    if (!findings.exploits.empty()) check_fixes_close_all(economy.tables, findings);
  }
  CHECK(with_loops > 50);
  CHECK(all_proven > 50);
}
