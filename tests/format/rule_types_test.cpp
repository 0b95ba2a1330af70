#include "format/economy/differences.hpp"
#include "format/parsing.hpp"
#include "model/rules/description.hpp"

namespace ducat::test {
namespace {

model::Config with_rule(const std::string& keys) {
  return loaded("items.a.price = 1\nsegments.new = {}\nrules.r = { " + keys + " }");
}

std::array<double, 4> ends_of(const model::RuleRange& range) {
  return {range.low, range.high, range.least_added, range.most_added};
}

}  // namespace

TEST_CASE("a type's own keys show in differences") {
  const auto check = [](const std::string& both, const std::string& added, const std::string& shown) {
    CHECK(format::describe_differences(with_rule(both), with_rule(both + ", " + added)) ==
          std::vector<std::string>{"rule 'r': " + shown});
  };
  check("type = 'demand'", "per_sell = 0.5, half_life = '2h', spill = 0.5, spill_half_cost = 3",
        "half_life none -> 2h, per_sell 1 -> 0.5, spill 0 -> 0.5, spill_half_cost none -> 3");
  check("type = 'quota', factor = 2, quota = 1",
        "mode = 'reset', per_players = 5, segment = 'new', relative = true",
        "mode carry -> reset, per_players none -> 5, relative false -> true, segment 'all' -> 'new'");
  check("type = 'stock', target = 5", "initial = 2, capacity = 9", "initial 5 -> 2, capacity none -> 9");
  check("type = 'ladder', curve = 'square'", "total = true", "total false -> true");
  check("type = 'random', factor = 2", "seed = -1", "seed none -> -1");
  check("type = 'mission', mission = 'm', add = 1", "measure = 'ratio'", "measure completions -> ratio");
  check("type = 'standing', awards = [1], add = 1", "ties = 'friendly'", "ties first_in -> friendly");
  CHECK(
      format::describe_differences(with_rule("type = 'population', add = 1, measure = 'ratio'"),
                                   with_rule("type = 'population', add = 1, measure = 'sum', stat = 's'")) ==
      std::vector<std::string>{"rule 'r': measure ratio -> sum, stat none -> 's'"});
}

TEST_CASE("the widest range allows for what the usual one leaves out") {
  constexpr double endless = model::infinity;
  const auto check = [](const std::string& keys, std::array<double, 4> usual, std::array<double, 4> widest) {
    const model::RuleDef rule = with_rule(keys).rules[0];
    CHECK_MESSAGE(ends_of(model::usual_range(rule)) == usual, keys);
    CHECK_MESSAGE(ends_of(model::widest_range(rule)) == widest, keys);
  };
  check("type = 'player', stat = 's', add = 2, pivot = 3", {1, 1, -6, endless}, {1, 1, -endless, endless});
  check("type = 'quota', mode = 'reset', factor = 2, quota = 3, max = 4", {0.125, 4}, {0, 4});
  check("type = 'fixed', factor = 0.5, for_segment = 'new'", {0.5, 0.5}, {0.5, 1});
  check("type = 'stock', target = 4, capacity = 8, elasticity = -1", {0.5, 4}, {0.5, 4});
  check("type = 'population', measure = 'share', growth = '1d', factor = 2", {0.5, endless}, {0, endless});
}

TEST_CASE("a parsed economy and an edited copy each select their own items") {
  const auto parsed = format::parse_economy({"e.toml", R"([items]
    a = { family = 'f' }
    b = { tags = ['t'] }
    c = { family = 'f', tags = ['t'] }
    d = {}
    e = { family = 'f' })"})
                          .result()
                          .value();
  const model::Selector selector{false, {"d", "c", "d"}, {"f"}, {"t"}, {"e", "b"}};
  CHECK(parsed->items_in(selector) == std::vector<std::size_t>{0, 2, 3});
  CHECK(parsed->items_in({.except = {"c"}}) == std::vector<std::size_t>{0, 1, 3, 4});

  model::Config copy = *parsed;
  copy.items.erase(copy.items.begin());
  CHECK(model::select_items(copy, selector) == std::vector{false, true, true, false});
}

}  // namespace ducat::test
