#include <algorithm>

#include "format/parsing.hpp"

namespace ducat::test {

TEST_CASE("every error comes at once, by line, with the nearest name") {
  CHECK(complaints("[rules.rush]\n"
                   "type = 'demand'\n"
                   "per_by = 1.01\n"
                   "families = ['potoins']\n"
                   "[items.health]\n"
                   "family = 'potions'\n"
                   "price = '100'\n"
                   "[segment.new]\n") ==
        "e.toml:3: error: rules.rush: the demand rule has an unknown key 'per_by'; did you mean 'per_buy'?\n"
        "e.toml:4: error: rules.rush.families[1] names an unknown family 'potoins'; did you mean 'potions'?\n"
        "e.toml:7: error: items.health.price must be a finite number of 0 or more, not the text '100'\n"
        "e.toml:8: error: the file has an unknown key 'segment'; did you mean 'segments'?\n");
}

TEST_CASE("a faulty rule is refused") {
  const std::string economy =
      "items.axe = { price = 5, tags = ['iron'] }\nsegments = { crowd.reported = true, new.online = true }\n";
  for (const auto& [keys, message] :
       Cases{{"factor = 2", "rules.r needs 'type'"},
             {"type = 'Demand', per_buy = 2", "did you mean 'demand'?"},
             {"type = 'demand', quota = 2", "the demand rule has an unknown key 'quota'"},
             {"type = 'demand', per_buy = 0", "above 0, not 0"},
             {"type = 'demand', per_sell = nan", "not nan"},
             {"type = 'demand', per_buy = inf", "not inf"},
             {"type = 'demand', half_life = 3", "a duration such as"},
             {"type = 'demand', half_life = '0s'", "at least 1ms"},
             {"type = 'demand', min = 1.5", "must enclose 1"},
             {"type = 'random', factor = 2, max = 0.5", "must enclose 1"},
             {"type = 'quota', factor = 2, quota = 1, mode = 'smooth', min = 2", "must enclose 1"},
             {"type = 'fixed', factor = 2, min = 3, max = 2", "min is 3, above max 2"},
             {"type = 'demand', spill = 1.5", "from 0 to 1"},
             {"type = 'demand', spill = 0.5, global = true", "does not go with 'global'"},
             {"type = 'demand', spill_half_cost = 5", "needs 'spill'"},
             {"type = 'demand', items = 'axe'", "must be a list"},
             {"type = 'demand', except = ['ax']", "unknown item 'ax'; did you mean 'axe'?"},
             {"type = 'demand', tags = ['wooden']", "unknown tag 'wooden'; expected 'iron'"},
             {"type = 'demand', markets = ['port']", "unknown market 'port'"},
             {"type = 'demand', markets = []", "is empty"},
             {"type = 'demand', scope = 'world'", "expected 'item', 'family' or 'all'"},
             {"type = 'demand', for_segment = 'crowd'", "a reported segment"},
             {"type = 'demand', for_segment = 'nwe'", "did you mean 'new'?"},
             {"type = 'demand', from = 2026-01-02, until = 2026-01-02", "later than 'from'"},
             {"type = 'demand', from = 2026-01-02, every = '1w'", "needs both"},
             {"type = 'demand', from = 12:00:00", "a date and time"},
             {"type = 'quota', factor = 2", "needs 'quota'"},
             {"type = 'stock', target = 1.5", "a whole number"},
             {"type = 'stock', target = 5, capacity = 4", "target is above capacity 4"},
             {"type = 'stock', target = 1, initial = 5, capacity = 4", "initial is above capacity 4"},
             {"type = 'stock', target = 0, elasticity = -1", "needs a 'pivot' above 0"},
             {"type = 'stock', target = 1, per = 2", "per needs one of"},
             {"type = 'stock', target = 1, per_value = 2", "unknown key 'per_value'"},
             {"type = 'ladder', curve = 'linear', per_player = false", "always per player"},
             {"type = 'ladder', curve = 'exponential', total = true, factor = 0.5", "at least 1"},
             {"type = 'limit', units = -1", "from 0 to"},
             {"type = 'player', stat = 'gold'", "needs one of 'factor'"},
             {"type = 'player', stat = 'gold', add = 1, slope = 1", "one response"},
             {"type = 'mission', mission = 'm', add = 1, measure = 'sum'", "cannot be 'sum'"},
             {"type = 'mission', mission = 'm', add = 1, measure = 'ratio', among = 'crowd'", "reported"},
             {"type = 'population', measure = 'sum', add = 1", "needs 'stat'"},
             {"type = 'population', measure = 'count', add = 1, stat = 'gold'", "needs the measure"},
             {"type = 'population', measure = 'mean', add = 1, stat = 'g', segment = 'crowd'", "reported"},
             {"type = 'population', measure = 'sum', add = 1, stat = 'owns.{item}'", "only a 'player' rule"},
             {"type = 'standing', awards = [], add = 1", "at least one award"}}) {
    check_refused(model::text(economy, "rules.r = { ", keys, " }"), message);
  }
  CHECK(loaded(economy + "rules.r = { type = 'quota', factor = 2, quota = 1, mode = 'reset', min = 2 }")
            .rules[0]
            .min == 2);
  check_says(complaints(economy + "rules.r = { type = 'ladder', curve = 'square', factor = 3 }"),
             "e.toml:3: warning: rules.r.factor has no effect");
}

TEST_CASE("other faulty tables are refused") {
  for (const auto& [toml, message] :
       Cases{{"\n[items.a\n", "e.toml:2: error: not valid TOML"},
             {"\n# caf\xE9\n", "e.toml:2: error: this is not UTF-8"},
             {std::string("\xFF\xFE[\0a\0", 6), "UTF-16"},
             {"economy = { min_ratio = 2, max_ratio = 1 }\nitems.a.price = 1",
              "min_ratio is 2, above max_ratio 1"},
             {"economy.modifier_range = [2, 1]", "minimum 2 above its maximum 1"},
             {"economy.modifier_range = [1]", "two numbers"},
             {"economy.id_lifetime = '23h'", "at least 1d"},
             {"economy.max_total = 9007199254740992", "from 1 to 9007199254740991"},
             {"economy.sell_ratio = 4\nitems.a.price = 1e308", "too large"},
             {"items.a.price = -1", "of 0 or more"},
             {"items.a = 5", "items.a must be a table"},
             {"[[items]]", "not a list"},
             {"items.''.price = 1", "has a name that is empty"},
             {"items.\"\\u001b\".price = true", "items.'\\x1b'.price"},
             {"economy.max_ratio = 2\n[items.a]\nprice = 5\nmin_price = 11",
              ":4: error: items.a: min_price 11 is above max_price 10 (derived)"},
             {"items.a = { price = 10, min_price = 8, max_sell_price = 3 }",
              "min_sell_price 4 (derived) is above"},
             {"items = { a.id = 1, b.id = 1 }", "'b' has the id 1, which is the id of 'a'"},
             {"items = { a.id = 1, 1.price = 1 }", "'a' has the id 1, which is the name of '1'"},
             {"[segments.all]", "built in"},
             {"segments.s = { reported = true, online = true }", "does not go with 'reported'"},
             {"segments.s.below = { a.b = 1, 'a.b' = 2 }", "given twice"},
             {"markets.a = {}\nplaces.a = {}", "name of a market"},
             {"places.a = {}\nroutes = [{ from = 'a', to = 'main', cost = -1 }]",
              "cost must be a number from 0"},
             {"routes = [{ from = 'man', to = 'main', cost = 1 }]", "did you mean 'main'?"},
             {"routes = [{ from = 'main', to = 'main', cost = 1 }]", "same as 'from'"},
             {"items.herb = {}\nrecipes.r = { inputs.hreb = 1, outputs.herb = 1 }", "did you mean 'herb'?"},
             {"dice.d.faces = []", "at least one face"},
             {"dice.d = { faces = [{}], weights = [1, 2] }", "2 numbers for 1 faces"},
             {"dice.d = { faces = [{}], weights = [0] }", "a weight above 0"},
             {"loot.l.roll.d = 1", "unknown die 'd'"},
             {"items.a = {}\nloot.l = { roll = {}, at_least.a = 2, at_most.a = 1 }", "above at_most 1"}}) {
    check_refused(toml, message);
  }
}

TEST_CASE("limits hold exactly") {
  const auto check_limit = [](const std::string& before, const char* pattern, std::size_t limit,
                              const char* message) {
    CHECK(complaints(before + repeated(pattern, limit)).empty());
    check_refused(before + repeated(pattern, limit + 1), message);
  };
  check_limit("", "[segments.s#]\n", 63, ":64: error: segments.s63 is past the limit of 63 segments");
  check_limit("", "[markets.m#]\n", 1024, "limit of 1024 markets");
  check_limit("", "rules.r# = { type = 'fixed', factor = 1 }\n", 4096, "limit of 4096 rules");
  check_limit("[items.a]\n", "[rules.r#]\ntype = 'demand'\n", 64, "limit of 64 counter rules cover 'a'");
  check_limit(
      "items.a = {}\nmarkets = { x = {}, y = {} }\nrules.all.type = 'demand'\n"
      "rules.x = { type = 'demand', markets = ['x'] }\n",
      "rules.r# = { type = 'demand', markets = ['y'] }\n", 63, "limit of 64 counter rules");
  CHECK(complaints("[items." + repeated("a", 255) + ']').empty());
  check_refused("[items." + repeated("a", 256) + ']', "limit of 255 bytes");
  check_says(complaints(repeated("k# = 1\n", 250)), "e.toml: error: and 50 more errors");
}

TEST_CASE("one mistake gives one error, however often what it spoils is named") {
  const std::string in_markets = repeated("rules.r# = { type = 'demand', markets = ['m#'] }\n", 300);
  const std::string of_goods =
      "rules.r = { type = 'demand', items = ['a'], families = ['f'], tags = ['t', 'u'] }\n";
  const std::string other_item = "items.z = { family = 'y', tags = ['x'] }\n";
  for (const auto& [toml, message] :
       Cases{{other_item + in_markets + repeated("markets.m# = {}\n", 1025), "limit of 1024 markets"},
             {in_markets + repeated("market.m# = {}\n", 300), "did you mean 'markets'?"},
             {in_markets + repeated("[[markets]]\nname = 'm#'\n", 300), "not a list"},
             {repeated("segments.s# = {}\nrules.r# = { type = 'demand', for_segment = 's#' }\n", 64),
              "limit of 63 segments"},
             {"routes = [{ from = 'p0', to = 'p16384', cost = 1 }]\n" + repeated("[places.p#]\n", 16'385),
              "limit of 16384 places"},
             {of_goods + other_item + "items.a = { famly = 'f', tags = ['t', 'u'] }", "unknown key 'famly'"},
             {of_goods + other_item + "items.a = { family = ['f'], tags = ['t', 'u'] }", "family must be"},
             {of_goods + other_item + "items.a = { family = 'f', tags = 't, u' }", "tags must be a list"},
             {of_goods + other_item + "item.a = { family = 'f', tags = ['t', 'u'] }", "unknown key 'item'"},
             {of_goods + "economy.catalogue = 'items.csv'", "did you mean 'catalog'?"},
             {other_item +
                  "dice.d = { faces = { s = 1 }, weights = [1] }\nloot.l = { roll.d = 1, at_least.s = 1 }",
              "faces must be a list"},
             {other_item + "recipes = { a.output.s = 1, b = { inputs.s = 1, outputs.z = 1 } }",
              "did you mean 'outputs'?"},
             {other_item + "loot.l = { roll = {}, at_least.z = 2, at_most.z = 'three' }", "a whole number"},
             {"rules.r = { type = 'limit', unit = 1 }", "did you mean 'units'?"},
             {"markets.prot = {}\n" + repeated("rules.r# = { type = 'demand', markets = ['port'] }\n", 300),
              ":2: error: rules.r0.markets[1] names an unknown market 'port'; did you mean 'prot'? (named "
              "300 times)"}}) {
    check_refused(toml, message);
  }
}

TEST_CASE("a second mistake is still reported beside a lost definition") {
  const std::string said = complaints("rules.r = { type = 'demand', markets = ['m1', 'nowhere'] }\n" +
                                      repeated("markets.m# = {}\n", 1025));
  CHECK(std::count(said.begin(), said.end(), '\n') == 2);
  check_says(said, "unknown market 'nowhere'");
}

TEST_CASE("deep nesting is refused before it is parsed") {
  for (const std::string& toml :
       {repeated("a.", 200'000) + "a = 1", '[' + repeated("'='.\"\\\",\".", 50'000) + "a]",
        "a = " + repeated("[", 200'000), "a = '''\n''''\nb = " + repeated("{b=", 99)}) {
    check_refused(toml, "nest deeper than the limit of 16");
  }
  check_refused("a = [" + repeated("0,", 2'000'000) + ']', "limit of 2000000 keys and values");
  check_refused(repeated("a#.b = 1.5\n", 250'001), ":250001: error: the file has more than the limit");
  const std::string dots = repeated(".[", 40);
  CHECK(loaded("# " + dots + "\nitems.'" + dots + "'.family = \"\"\"\\\"" + dots + "\"\"\"").items.size() ==
        1);
}

}  // namespace ducat::test
