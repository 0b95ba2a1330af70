#include "lab/tune/tune.hpp"

#include "format/economy_file.hpp"
#include "model/base/text.hpp"
#include "simulate/studio.hpp"

using namespace ducat::test;
using doctest::Approx;
namespace tuning = ducat::lab::tune;

namespace {

/// Each player earns 1000 an hour and buys 4 potions whatever they cost.
struct TuningStudio : Studio {
  TuningStudio() {
    write("e.toml",
          "# Mine.\r\n[items.potion]\r\nprice   = 100   # café price\r\n\r\n[items.sword]\r\nprice = "
          "6000\r\n\r\n"
          "[rules.tax]\r\ntype = 'fixed'\r\nitems = ['potion']\r\nfactor = 1.0 # a guess\r\n");
    write("s.toml",
          "scenario.length = '4d'\n[players.p]\ncount = 3\nwallet = 20000\nincome = 1000\n"
          "wants.potions = { items = ['potion'], per_hour = 4, elasticity = 0 }");
  }

  Answer tuned(const std::string& goals, int exit_code = 0, const std::string& options = "") const {
    write("g.toml", goals);
    return ask("tune e.toml s.toml g.toml --out t.toml --force" + options, exit_code);
  }
};

double value_after(const Answer& answer, const std::string& key) { return answer["keys/" + key + "/after"]; }

const std::string sink_goal = "goals.sinks = { measure = 'sink_share', target = 0.9, tolerance = 0.01 }\n";

}  // namespace

TEST_CASE_FIXTURE(TuningStudio,
                  "tune finds the values that arithmetic gives, and changes nothing else in the file") {
  const Answer answer = tuned(sink_goal + R"(
goals.sword = { measure = "hours_to_afford", items = ["sword"], players = "p", min = 1.9, max = 2 }
[change]
rules.tax.factor = [0.5, 8]
"items.sword.price" = [100, 50000]
economy.sell_ratio = [0.1, 0.4])");
  CHECK(value_after(answer, "rules.tax.factor") == Approx(0.9 * 1000 / 400).epsilon(0.01));
  CHECK(value_after(answer, "items.sword.price") == Approx(1950).epsilon(0.026));
  CHECK(answer["keys/items.sword.price/before"] == 6000);
  CHECK(answer["keys/economy.sell_ratio/changed"] == 0);
  CHECK(answer["goals/sinks/before/low"] == Approx(0.4));
  CHECK(answer["goals/sinks/after/seeds_met"] == 8);

  std::string expected = read("e.toml");
  expected.replace(expected.find("1.0 #"), 3, ducat::model::text(value_after(answer, "rules.tax.factor")));
  expected.replace(expected.find("6000"), 4, ducat::model::text(value_after(answer, "items.sword.price")));
  CHECK(read("t.toml") == expected);
  CHECK(ask("simulate t.toml s.toml")["money/gold/sink_share/mean"] ==
        Approx(answer["goals/sinks/after/low"]));
}

TEST_CASE_FIXTURE(TuningStudio, "goals that cannot all be met are named, and nothing is written unasked") {
  const std::string goals =
      sink_goal +
      "goals.cheap = { measure = 'price', items = ['potion'], max = 150, weight = 10 }\n"
      "change.rules.tax.factor = [0.5, 8]";
  const Answer answer = tuned(goals, 1);
  CHECK(answer["goals/cheap/after/met"] == 1);
  CHECK(answer["goals/sinks/after/met"] == 0);
  CHECK(value_after(answer, "rules.tax.factor") == Approx(1.5).epsilon(0.04));
  CHECK(!has("t.toml"));
  check_says(run("tune e.toml s.toml g.toml").out, {"MISSED", "no values that were tried meet sinks"});
  tuned(goals, 1, " --closest");
  CHECK(has("t.toml"));
}

TEST_CASE_FIXTURE(TuningStudio, "the result is judged on seeds that the search never saw") {
  write("s.toml",
        "scenario.length = '2d'\n[players.p]\ncount = 1\nincome = 1000\nvariation = 0.9\n"
        "wants.potions = { items = ['potion'], per_hour = 20, elasticity = 0 }");
  const Answer answer = tuned(
      "goals.sinks = { measure = 'sink_share', target = 0.3, tolerance = 0.01 }\n"
      "change.items.potion.price = [0.5, 40]",
      1, " --seeds 1 --check-seeds 2 --closest");
  CHECK(answer["goals/sinks/met_in_search"] == 1);
  CHECK(answer["goals/sinks/after/low"] ==
        Approx(ask("simulate t.toml s.toml --seed 2 --seeds 2")["money/gold/sink_share/mean"]));
}

TEST_CASE_FIXTURE(TuningStudio, "without keys to change, every measure is only checked") {
  write("e.toml",
        "economy.start = 2026-01-05\nitems.potion = { price = 100, max_price = 500 }\n"
        "rules.war = { type = 'fixed', factor = 9, from = 2026-01-08 }");
  const Answer answer = tuned(R"([goals]
ratio = { measure = "price_ratio", max = 9 }
early = { measure = "price", side = "sell", until = "3d", max = 999 }
held = { measure = "time_at_bounds", after = "2d", max = 1 }
units = { measure = "units_per_day", min = 1 }
purse = { measure = "wallet", players = "p", min = 1 }
unmet = { measure = "unmet_wants", players = "p", max = 1 })");
  CHECK(answer["goals/ratio/after/low"] == Approx(1));
  CHECK(answer["goals/ratio/after/high"] == Approx(5));
  CHECK(answer["goals/early/after/high"] == Approx(50));
  CHECK(answer["goals/held/after/high"] == 0.5);
  CHECK(answer["goals/units/after/high"] == 3 * 4);
  CHECK(answer["goals/purse/after/high"] == 20000 + 4000 - 3 * 400 - 2000);
  CHECK(answer["goals/unmet/after/high"] == 0);
  CHECK(read("t.toml") == read("e.toml"));
}

TEST_CASE_FIXTURE(TuningStudio, "only `paid` sees a personal rule, and a price goal says so") {
  write("e.toml", "items.potion.price = 100\nrules.own = { type = 'player', stat = 'level', add = 2 }");
  write("s.toml", read("s.toml") + "\nstats.level = 30");
  write("g.toml", "goals.shown = { measure = 'price', max = 110 }");
  check_says(run("tune e.toml s.toml g.toml").err, {"g.toml:1: warning", "the rule 'own' prices 'potion'"});
  const Answer answer =
      tuned("goals.g = { measure = 'paid', target = 130, tolerance = 1 }\nchange.rules.own.add = [0.1, 5]");
  CHECK(answer["goals/g/before/high"] == 100 + 2 * 30);
  CHECK(value_after(answer, "rules.own.add") == Approx(1).epsilon(0.05));
  CHECK(run("tune e.toml s.toml g.toml").err == "");
}

TEST_CASE_FIXTURE(TuningStudio, "a share that is written as a percentage is refused") {
  for (const std::string goal : {"'sink_share', target = 90", "'time_at_bounds', max = 90"}) {
    write("g.toml", "goals.g = { measure = " + goal + " }");
    check_says(run("tune e.toml s.toml g.toml").err,
               {"g.toml:1: error", "shares are fractions, so 90% is 0.9"});
  }
  CHECK(tuned("goals.g = { measure = 'sink_share', max = 1.2 }")["ok"] == 1);
}

TEST_CASE_FIXTURE(TuningStudio, "a duration is tuned, and a file in another folder still finds its catalog") {
  write("items.csv", "name,price\npotion,100\n");
  write("e.toml", "[economy]\ncatalog = 'items.csv'\n[rules.creep]\ntype = 'time'\nfactor = 2\n");
  write("g.toml",
        "goals.g = { measure = 'price', after = '3d', target = 141.4, tolerance = 1 "
        "}\nchange.rules.creep.period = ['1h', '30d']");
  std::filesystem::create_directory(path("out"));
  const Answer answer = ask("tune e.toml s.toml g.toml --out out/t.toml");
  // The last day's average is at 3.5 days, and √2 is half a period.
  CHECK(std::stod(answer.text("keys/rules.creep.period/after")) == Approx(7).epsilon(0.02));
  CHECK(run("check out/t.toml").exit_code == 0);
  check_says(run("tune e.toml s.toml g.toml --out out/t.toml").err, {"already exists"});
}

TEST_CASE_FIXTURE(TuningStudio, "a faulty goals file gets every error with its line") {
  write("g.toml", R"(goals.a = { measure = "prize", max = 1 }
goals.b = { measure = "hours_to_afford", min = 3, max = 2 }
[change]
rules.tux.factor = [1, 2]
rules.tax.factr = [1, 2]
rules.tax.factor = [2, 1]
items.sward.price = [1, 2])");
  const Outcome outcome = run("tune e.toml s.toml g.toml");
  CHECK(outcome.exit_code == 1);
  check_says(outcome.err, {"g.toml:1:", "did you mean 'price'?", "needs 'players'", "is above 'max'",
                           "g.toml:4:", "did you mean 'tax'?", "g.toml:5:", "did you mean 'factor'?",
                           "lower end first", "did you mean 'sword'?"});
}

TEST_CASE_FIXTURE(TuningStudio, "a search stops when it is told to") {
  tuning::Goals goals{
      {{.name = "never", .measure = tuning::Measure::sink_share, .min = 5, .currency = "gold"}},
      {{{"rules", "tax", "factor"}, 1, 2}}};
  const auto economy = ducat::format::read_economy(path("e.toml")).config;
  const auto scenario = ducat::lab::simulate::read_scenario(path("s.toml"), *economy).value();
  int asked = 0;
  const auto result =
      tuning::tune({economy, scenario}, goals, {{1, 3, 2}}, [&](double /*done*/) { return ++asked < 10; });
  CHECK(result.code() == ducat::Code::closed);
}

TEST_CASE("a value is changed or added in any layout") {
  const auto edited = [](const char* toml) {
    return tuning::with_value(toml, {"rules", "é b", "max"}, "2").value();
  };
  CHECK(edited("\xEF\xBB\xBFrules.'é b'.max = 1e3 # x") == "\xEF\xBB\xBFrules.'é b'.max = 2 # x");
  CHECK(edited("[rules.'é b'] # x\n  a = [\n1]\n\n[z]") ==
        "[rules.'é b'] # x\n  a = [\n1]\n  max = 2\n\n[z]\n");
  CHECK(edited("[rules.'é b']\r\n") == "[rules.'é b']\r\nmax = 2\r\n");
  CHECK(edited("[rules]\n'é b'.min = 1\n") == "[rules]\n'é b'.min = 1\n'é b'.max = 2\n");
  CHECK(edited("rules.'é b' = { min = 1 }") == "rules.'é b' = { max = 2, min = 1 }");
  CHECK(edited("[z]") == "[z]\n\n[rules.\"é b\"]\nmax = 2\n");
  CHECK(!tuning::with_value("rules = { a = 1 }", {"rules", "b", "max"}, "2"));
}

TEST_CASE("quotas are suggested from what a journal's players traded") {
  const Studio studio;
  studio.write("e.toml",
               R"(items = { a = { price = 10, family = "f" }, b = { price = 30, family = "f" }, c.price = 10 }
[rules]
each = { type = "quota", factor = 1.001, quota = 1 }
weekly = { type = "quota", factor = 1.001, quota = 1, families = ["f"], scope = "family", period = "2d", per_value = 10 }
scaled = { type = "quota", factor = 1.001, quota = 1, items = ["a"], per_players = 100 }
own = { type = "quota", factor = 1.001, quota = 1, items = ["b"], per_player = true }
sales = { type = "quota", factor = 1.001, quota = 1, counts = "sell" }
slow = { type = "quota", factor = 1.001, quota = 1, period = "30d" }
)");
  std::string events;
  for (int day = 0; day < 4; ++day) {
    for (const std::string player : {"p", "q"}) {
      events +=
          R"({"type":"buy","at":)" + std::to_string(1'767'571'200 + day * 86'400) + R"(,"player":")" +
          player +
          R"(","lines":[{"item":"a","quantity":3},{"item":"b","quantity":5},{"item":"c","quantity":50}]})" +
          '\n';
    }
  }
  studio.write("events.jsonl", events + R"({"type":"login","at":"2026-01-09T00:00:00Z","player":"p"})");
  REQUIRE(studio.run("replay e.toml events.jsonl --db game.db").exit_code == 0);
  const Answer answer = studio.ask("tune e.toml --db game.db --out t.toml");
  CHECK(answer["quotas/each/suggested"] == 10);  // the middle of 6, 10 and 100 a day
  CHECK(answer["quotas/each/highest"] == 100);
  CHECK(answer["quotas/each/periods"] == 4);
  CHECK(answer["quotas/weekly/suggested"] == 2 * (6 + 10 * 3));
  CHECK(answer["quotas/scaled/suggested"] == 300);
  CHECK(answer["quotas/own/suggested"] == 5);
  check_says(answer.text("quotas/sales/problem"), {"nothing"});
  check_says(answer.text("quotas/slow/problem"), {"shorter"});
  check_says(studio.read("t.toml"), {"quota = 72, families", "quota = 1, counts"});
}
