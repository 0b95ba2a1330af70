#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "cli/process/process.hpp"

using ducat::test::contains;
using ducat::test::run_ducat;
using nlohmann::json;

namespace {

/// A triangle of port, ford and keep; a mine beyond the keep, reached one way; and an isle.
const std::string world = R"(
routes = [{ from = "port", to = "ford", cost = 1 }, { from = "ford", to = "keep", cost = 3 },
          { from = "port", to = "keep", cost = 9 }, { from = "keep", to = "mine", cost = 2, one_way = true }]
economy.start = 2026-01-05T00:00:00Z
economy.resale_scope = "market"
items.rope = { price = 100, family = "tools", id = 7 }
rules.demand = { type = "demand", per_buy = 1.1 }
rules.duty = { type = "fixed", side = "both", factor = 3, markets = ["keep", "isle"] }
[markets.port]
[markets.keep]
[markets.isle]
[places.ford]
[places.mine]
)";

struct RoutesCommand {
  ducat::test::Outcome run(std::vector<std::string> options, const std::string& toml = world) const {
    options.insert(options.begin(), {"routes", scratch.write("world.toml", toml)});
    return run_ducat(options);
  }
  json report(std::vector<std::string> options, const std::string& toml = world) const {
    options.emplace_back("--json");
    const auto outcome = run(options, toml);
    REQUIRE_MESSAGE(outcome.exit_code == 0, outcome.err);
    return json::parse(outcome.out);
  }

  ducat::test::Scratch scratch;
};

}  // namespace

TEST_CASE_FIXTURE(RoutesCommand, "routes reports the map and its hauls") {
  json found = report({"--reach", "3"});
  CHECK(found["backbone_cost"] == 6);
  CHECK(found["min_cut"] == 0);
  CHECK(found["islands"] == json::parse(R"([["port","keep","ford","mine"],["isle"]])"));
  CHECK(found["bridges"] == json::parse(R"([{"from":"keep","to":"mine","cost":2,"one_way":true}])"));
  CHECK(found["no_return"] == found["bridges"]);
  CHECK(found["cuts"][0]["routes"] == found["bridges"]);
  CHECK(found["cuts"][0]["cuts_off"] == json{"mine"});
  // Five units cost 100 × (1.1^5 - 1) ÷ 0.1 and fetch 150 each.
  CHECK(found["hauls"] == json::parse(R"([{"item":"rope","from":"port","to":"keep","cost":4,"currency":"gold",
      "quantity":5,"paid":611,"received":750,"profit":139,"profit_per_cost":34.75,"limited_by":null}])"));
  CHECK(found["coverage"]["gaps"] == json::parse(R"([{"place":"mine","nearest":null,"cost":null}])"));
  CHECK(found["coverage"]["family_gaps"]["tools"] == found["coverage"]["gaps"]);
  CHECK(found["coverage"]["cover"]["places"] == json{"isle", "ford", "mine"});
  CHECK(found["coverage"]["crowding"].empty());
  CHECK(report({"--reach", "3", "--crowding", "4"})["coverage"]["crowding"][0]["markets"] ==
        json{"port", "keep"});

  const std::string text = run({"--reach", "3"}).out;
  for (const char* part : {"2 islands", "139 gold", "34.75", "costing 6", "cuts off mine", "mine (no way)"}) {
    CHECK_MESSAGE(contains(text, part), text);
  }
}

TEST_CASE_FIXTURE(RoutesCommand, "routes narrows hauls, and takes an economy without a map") {
  CHECK(report({"--market", "keep", "--item", "7"})["hauls"].size() == 1);
  CHECK(report({"--market", "isle"})["hauls"].empty());
  CHECK(report({"--top", "0"})["hauls_tried"] == 0);
  json lone = report({"--reach", "0"}, "items.rope.price = 1");
  CHECK(lone["backbone_cost"] == 0);
  CHECK(lone["min_cut"] == 0);
  CHECK(lone["coverage"]["cover"]["places"] == json{"main"});
}

TEST_CASE_FIXTURE(RoutesCommand, "routes studies teleporters and hubs") {
  const std::vector<std::string> options{"--teleporter", "port,keep,0", "--one-way",
                                         "port,isle,2",  "--hub",       "gate,port=1,keep=1,mine=1"};
  json found = report(options);
  json& free = found["shortcuts"][0];
  CHECK(free["backbone_cost"] == 3);
  CHECK(free["shortened"] ==
        6);  // the keep with the port and the ford both ways, and both of those to the mine
  CHECK(free["mean_cost_before"].get<double>() == doctest::Approx((2 * (1 + 3 + 4) + 2 + 5 + 6) / 9.0));
  CHECK(free["mean_cost"].get<double>() == doctest::Approx((2 * (1 + 1 + 0) + 2 + 3 + 2) / 9.0));
  CHECK(free["savings"][0] == json::parse(R"({"from":"port","to":"keep","cost":0,"cost_before":4})"));
  CHECK(free["hauls"][0]["profit_per_cost"].is_null());
  CHECK(free["hauls"][0]["before"] == found["hauls"][0]);

  json& ferry = found["shortcuts"][1];
  CHECK(ferry["connected"] == 3);
  CHECK(ferry["min_cut"] == 1);
  CHECK(ferry["hauls"][0]["profit_per_cost"] == 139 / 2.0);
  CHECK(ferry["hauls"][0]["before"].is_null());

  CHECK(found["shortcuts"][2]["hauls"][0]["cost"] == 2);
  CHECK(found["hubs"]["best"] == json::parse(R"({"hubs":["gate"],"backbone_cost":4,"island_count":2})"));
  const std::string text = run(options).out;
  for (const char* part :
       {"With port <-> keep", "free", "port to isle: 2 (was no way)", "Best together: gate"}) {
    CHECK_MESSAGE(contains(text, part), text);
  }
}

TEST_CASE_FIXTURE(RoutesCommand, "routes takes live prices from a database, and leaves it as it was") {
  const std::string database = scratch.path("world.db");
  const auto events = scratch.write(
      "events.jsonl", R"({"type":"buy","player":"hauler","item":"rope","quantity":3,"market":"port"})");
  REQUIRE(run_ducat({"replay", scratch.write("first.toml", world), events, "--db", database}).exit_code == 0);
  const std::string before = scratch.read("world.db");
  json haul = report({"--db", database})["hauls"][0];
  CHECK(haul["quantity"] == 2);
  CHECK(haul["paid"] == 280);  // 133.1 + 146.41

  std::string dearer = world;
  dearer.replace(dearer.find("factor = 3"), 10, "factor = 4");
  CHECK(report({"--db", database}, dearer)["hauls"][0]["quantity"] ==
        5);  // 100 × 1.1^7 is the last below 200
  CHECK(scratch.read("world.db") == before);
}

TEST_CASE_FIXTURE(RoutesCommand, "routes keeps names as text") {
  const std::string toml = R"(
routes = [{ from = 'a"];x->y[\N&lt;', to = "b,\u001b[2J", cost = 2.5 }]
items.rope.price = 1
[markets.'a"];x->y[\N&lt;']
[places."b,\u001b[2J"]
)";
  const std::vector<std::string> hub{"--hub", "gate,\"b,\x1b[2J=1\""};
  const std::string dot = run({"--dot", hub[0], hub[1]}, toml).out;
  CHECK(contains(dot, R"(p0 [label="a\"];x->y[\\N&amp;lt;", shape=box];)"));
  CHECK(contains(dot, R"(p0 -> p1 [label="2.5", dir=none, penwidth=3, color=red];)"));
  CHECK(contains(dot, R"(p2 -> p1 [label="1", dir=none, style=dashed)"));
  const std::string text = run(hub, toml).out;
  CHECK(contains(text, "[2J"));
  CHECK_FALSE(contains(text + dot, "\x1b"));
  CHECK(report({}, toml)["islands"][0][1] == "b,\x1b[2J");
}

TEST_CASE_FIXTURE(RoutesCommand, "routes names what is wrong with its input") {
  const auto check_refusal = [&](const std::vector<std::string>& options, int exit_code, const char* cause) {
    const auto outcome = run(options);
    CHECK(outcome.exit_code == exit_code);
    CHECK_MESSAGE(contains(outcome.err, cause), outcome.err);
    CHECK(outcome.out.empty());
  };
  check_refusal({"--market", "moon"}, 1, "no market 'moon'");
  check_refusal({"--item", "moon"}, 1, "no item 'moon'");
  check_refusal({"--teleporter", "port,moon,1"}, 1, "named 'moon'");
  check_refusal({"--teleporter", "port,port,1"}, 1, "two different places");
  check_refusal({"--teleporter", "port,keep,-1"}, 2, "at least 0");
  check_refusal({"--teleporter", "port,keep"}, 2, "FROM,TO,COST");
  check_refusal({"--hub", "ford,port=1"}, 1, "taken");
  check_refusal({"--hub", "gate,port"}, 2, "PLACE=COST");
  check_refusal({"--reach", "nan"}, 2, "--reach");
  check_refusal({"--db", scratch.path("missing.db")}, 1, "missing.db");

  std::string negative = world;
  negative.replace(negative.find("cost = 9"), 8, "cost = -9");
  CHECK(contains(run({}, negative).err, "world.toml:3"));
}
