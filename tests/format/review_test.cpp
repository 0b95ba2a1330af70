#include "format/parsing.hpp"

namespace ducat::test {

TEST_CASE("each hazard is named, and its remedy silences it") {
  struct Hazard {
    std::string rule;
    std::string warning;
    std::string rule_remedy;
    std::string economy_remedy;
  };
  const auto hazards = [](const std::string& economy, const std::string& rule) {
    return all_of(format::find_hazards(loaded(
        model::text("economy = { ", economy,
                    " }\nitems = { a = { price = 5, family = 'f' }, b = { price = 50, family = 'f' } }\n",
                    "segments.new = {}\nrules.r = { ", rule, " }"))));
  };
  for (const Hazard& each : std::vector<Hazard>{
           {"type = 'demand', per_buy = 1.01", ":4: warning: the rule 'r' has no bound to stop it raising",
            "max = 2", "max_ratio = 2"},
           {"type = 'time', factor = 0.9", "lowering the price of 'a' and 'b'", "min = 0.5",
            "min_ratio = 0.5"},
           {"type = 'quota', factor = 2, quota = 1, max = 2", "lowering", "mode = 'reset'",
            "min_ratio = 0.5"},
           {"type = 'stock', target = 5, slope = 0.1", "raising", "capacity = 9", "max_ratio = 2"},
           {"type = 'mission', mission = 'm', factor = 0.9", "lowering", "measure = 'percent'",
            "min_ratio = 0.1"},
           {"type = 'player', stat = 'gold', add = 1, max = 2", "raising", "", "max_ratio = 2"},
           {"type = 'demand', scope = 'family', per_buy = 2, max = 2", "a unit of 'a' at 5", "per_value = 5",
            ""},
           {"type = 'fixed', factor = 0.4", "above the buy price", "side = 'both'", "par_ratio = 0.6"}}) {
    check_says(hazards("", each.rule), each.warning);
    if (!each.rule_remedy.empty()) CHECK(hazards("", each.rule + ", " + each.rule_remedy).empty());
    if (!each.economy_remedy.empty()) CHECK(hazards(each.economy_remedy, each.rule).empty());
  }
  check_says(hazards("", "type = 'demand', items = []"), "covers no item");
  check_says(all_of(format::find_hazards(loaded("items = { a.family = 'ore', b.family = 'Ore' }"))),
             "'b': the family differs");
}

TEST_CASE("items whose stated prices would make a haul pay are named, until the file says what is meant") {
  const auto hazards = [](const std::string& economy, const std::string& rule) {
    return all_of(
        format::find_hazards(loaded(model::text("economy = { ", economy,
                                                " }\nitems = { ink = { price = 10, sell_price = 8 }, "
                                                "oar.price = 10, pen = { price = 10, sell_price = 9 } }\n"
                                                "markets = { cheap.except = ['pen'], dear = {} }\nrules.r = "
                                                "{ type = 'fixed', markets = ['dear'], side = 'both', ",
                                                rule, " }"))));
  };
  check_says(
      hazards("", "factor = 2"),
      R"(a haul of 'ink' between markets pay, but the resale guard stops that; set resale_scope = "market")");
  CHECK(hazards("", "factor = 1.25").empty());
  for (const char* economy :
       {"resale_scope = 'market'", "resale_scope = 'world'", "resale_window = '0s'", "par_ratio = 0.9"})
    CHECK(hazards(economy, "factor = 2").empty());
}

TEST_CASE("a hazard of a whole catalog is one line") {
  const model::Config config =
      loaded("economy.catalog = 'c'", "name,price,sell_price\n" + repeated("i#,1,2\n", 500));
  const std::vector<format::Diagnostic> hazards = format::find_hazards(config);
  CHECK(hazards.size() == 1);
  check_says(all_of(hazards),
             "'i0', 'i1', 'i2' and 497 more (catalog line 2): the sell price is above the buy");
}

TEST_CASE("differences") {
  const model::Config before = loaded(R"(
    items = { a = { price = 10, tags = ["x", "y"] }, b = {} }
    markets = { port = {}, keep = {} }
    routes = [{ from = "port", to = "keep", cost = 1 }]
    rules = { kept.type = "demand", wider.type = "demand", other.type = "demand" })");
  const model::Config respelled = loaded(R"(
    rules = { other.type = "demand", kept = { type = "demand", per_buy = 1 }, wider.type = "demand" }
    routes = [{ from = "keep", to = "port", cost = 1.0 }]
    markets = { port = {}, keep = {} }
    items = { b = {}, a = { price = 10, sell_price = 5, tags = ["y", "x"] } })");
  CHECK(format::describe_differences(before, respelled).empty());

  const model::Config after = loaded(R"(
    economy.retention = "7d"
    items = { a = { price = 12, tags = ["x", "y"] }, "\u001b" = {} }
    markets = { keep = {}, port = {} }
    [rules]
    kept = { type = "demand", per_buy = 1.000000000001 }
    wider = { type = "demand", scope = "all" }
    other = { type = "limit", units = 1 })");
  CHECK(format::describe_differences(before, after) ==
        std::vector<std::string>{"economy: retention none -> 1w", "rule 'kept': per_buy 1 -> 1.000000000001",
                                 "rule 'wider': scope item -> all; the rule restarts",
                                 "rule 'other': type demand -> limit; the rule restarts",
                                 "default market: 'port' -> 'keep'",
                                 "route between 'keep' and 'port' at cost 1: removed",
                                 "item 'a': price 10 -> 12, sell_price 5 -> 6", "item '\\x1b': added",
                                 "item 'b': removed; its state lies dormant"});
  CHECK(format::describe_differences(loaded(""), loaded(repeated("[items.i#]\n", 300))).back() ==
        "and 100 more item changes");
}

TEST_CASE("the flow of a currency that nothing has is a hazard") {
  const std::string rule =
      "items.ink.price = 1\n"
      "rules.r = { type = 'signal', measure = 'flow', currency = 'gems', slope = 1, min = 0.5, max = 2 }\n";
  check_says(all_of(format::find_hazards(loaded(rule))), "measures the flow of 'gems'");
  for (const char* use : {"economy.wallets.gems = 'gems'", "items.hat = { price = 1, currency = 'gems' }",
                          "vendors.v.listings = [{ item = 'ink', cost = { gems = 1 } }]"})
    CHECK(all_of(format::find_hazards(loaded(rule + use))).empty());
}

TEST_CASE("a gate that nothing has is a hazard") {
  const std::string gate =
      "items.ink.price = 1\n"
      "rules.rich = { type = 'gate', measure = 'count', opens_at = 9, closes_at = 5 }\n";
  check_says(all_of(format::find_hazards(loaded(gate))), "no vendor or listing has the gate 'rich'");
  for (const char* vendor : {"vendors.v = { gate = 'rich', listings = [{ item = 'ink' }] }",
                             "vendors.v.listings = [{ item = 'ink', gate = 'rich' }]"})
    CHECK(all_of(format::find_hazards(loaded(gate + vendor))).empty());
}

}  // namespace ducat::test
