#include <doctest/doctest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

#include "audit/economy.hpp"
#include "cli/process/process.hpp"
#include "model/base/text.hpp"

using ducat::test::contains;
using nlohmann::json;

namespace {

/// Without a `start`, so the witness has to set the clock before it waits.
const std::string inflation = R"([economy]; resale_window = '1h'
[items.rope]; price = 100
[items."\u001b[2J"]; sell_price = 3
[rules.drift]; type = 'time'; factor = 1.5; max = 3
[rules.sale]; type = 'fixed'; factor = 0.1; from = 2400-01-01T00:00:00Z; until = 2400-01-02T00:00:00Z
)";

struct AuditCommand {
  ducat::test::Outcome run(const std::string& tables, std::vector<std::string> options = {}) const {
    scratch.write("economy.toml", ducat::test::as_toml(tables));
    options.insert(options.begin(), {"audit", "economy.toml"});
    return ducat::test::run_ducat(options, {.folder = scratch.folder()});
  }

  ducat::test::Scratch scratch;
};

}  // namespace

TEST_CASE_FIXTURE(AuditCommand, "replay confirms the witness") {
  const auto outcome = run(inflation, {"--json", "--witness", "loop.jsonl"});
  CHECK(outcome.exit_code == 1);
  const json report = json::parse(outcome.out);
  CHECK(report["ok"] == false);
  CHECK(report["items"]["rope"]["verdict"] == "exploitable");
  CHECK(report["items"]["\x1b[2J"]["verdict"] == "proven_safe");
  CHECK(report["exploits"][0]["fix"] ==
        json::parse(
            R"({"changes":[{"table":"items.rope","key":"resale_window","value":"forever"}],"proven":true})"));

  std::istringstream events(scratch.read("loop.jsonl"));
  std::istringstream results(
      ducat::test::run_ducat({"replay", "economy.toml", "loop.jsonl", "--json"}, {.folder = scratch.folder()})
          .out);
  std::int64_t coins = 0;
  std::int64_t ropes = 0;
  for (std::string line, result; std::getline(events, line) && std::getline(results, result);) {
    const json event = json::parse(line);
    REQUIRE(json::parse(result)["ok"] == true);
    const int sign = event["type"] == "buy" ? 1 : event["type"] == "sell" ? -1 : 0;
    coins -= sign * json::parse(result)["total"].get<std::int64_t>();
    ropes += sign * event.value("quantity", std::int64_t{1});
  }
  CHECK(coins > 0);
  CHECK(report["exploits"][0]["profit"] == coins);
  CHECK(ropes == 0);
}

TEST_CASE_FIXTURE(AuditCommand,
                  "audit tells the story and the fix, and names prices that only the guard holds") {
  const std::string text =
      run(inflation + "[items.mount]; price = 15; sell_price = 60; resale_window = 'forever'\n").out;
  for (const char* part :
       {"Exploit 1: rope makes", "trader buys", "wait", "  [items.rope]\n  resale_window = \"forever\"\n",
        "the guard holds them:\n  mount: a shop pays more",
        "3 items: 1 exploitable, 0 with no loop found, 2 proven safe."}) {
    CHECK_MESSAGE(contains(text, part), text);
  }
  CHECK_FALSE(contains(text, "\x1b"));
}

TEST_CASE_FIXTURE(AuditCommand, "--out writes the file with its loops closed, and all else as it was") {
  scratch.write("items.csv", "name,price\nore,100\ncut gem,1000\n");
  const std::string tables =
      "# mine\n[economy]\ncatalog = 'items.csv'\nmodifier_range = [1, 1]\n\n"
      "[recipes.cut]\ninputs = { ore = 4 }\noutputs = { 'cut gem' = 1 }\n";
  CHECK(run(tables, {"--out", "fixed.toml"}).exit_code == 1);
  CHECK(scratch.read("fixed.toml") == tables + "\n[items.\"cut gem\"]\nsell_price = 400\n");
  CHECK(contains(run(tables, {"--out", "fixed.toml"}).err, "already exists"));
  const auto again = run(scratch.read("fixed.toml"), {"--out", "again.toml"});
  CHECK(again.exit_code == 0);
  CHECK(contains(again.err, "was not written"));
}

TEST_CASE_FIXTURE(AuditCommand, "every starter economy passes, and hauls fail only on request") {
  int audited = 0;
  for (const auto& file : std::filesystem::directory_iterator(DUCAT_SOURCE_DIR "/integration/economies")) {
    if (file.path().extension() != ".toml") continue;
    const auto outcome = ducat::test::run_ducat({"audit", file.path(), "--witness", scratch.path("none")});
    CHECK_MESSAGE(outcome.exit_code == 0, outcome.out, outcome.err);
    ++audited;
  }
  CHECK(audited >= 6);
  CHECK_FALSE(std::filesystem::exists(scratch.path("none")));
  const auto towns = ducat::test::run_ducat(
      {"audit", DUCAT_SOURCE_DIR "/integration/economies/towns.toml", "--fail-on-hauls"});
  CHECK(towns.exit_code == 1);
  CHECK(contains(towns.out, "Haul 1: "));
}

TEST_CASE_FIXTURE(AuditCommand, "audit refuses what it cannot do") {
  CHECK(contains(run("[items.rope]; prize = 1").err, "prize"));
  CHECK(run(inflation, {"--budget", "-1"}).exit_code == 2);
  CHECK(contains(run(inflation, {"--witness", "nowhere/loop.jsonl"}).err, "cannot write nowhere/loop.jsonl"));
  CHECK(run(inflation, {"--witness", "./economy.toml"}).exit_code == 2);
  CHECK(scratch.read("economy.toml") == ducat::test::as_toml(inflation));
}

TEST_CASE_FIXTURE(AuditCommand, "a witness replaces an earlier one, and another file only by force") {
  scratch.write("loop.jsonl", "");
  for (int round = 0; round < 2; ++round) CHECK(run(inflation, {"--witness", "loop.jsonl"}).err == "");
  CHECK(contains(scratch.read("loop.jsonl"), "rope"));
  CHECK(run(inflation, {"--witness", "new.jsonl", "--out", "./new.jsonl"}).exit_code == 2);
  for (const char* mine : {"notes", R"({"type":"buy","player":"ann","item":"rope","limit":5})"}) {
    scratch.write("mine", mine);
    CHECK(contains(run(inflation, {"--witness", "mine"}).err, "already exists"));
    CHECK(scratch.read("mine") == mine);
  }
  run(inflation, {"--witness", "mine", "--force"});
  CHECK(scratch.read("mine") == scratch.read("loop.jsonl"));
}

TEST_CASE_FIXTURE(AuditCommand, "the JSON says which modifiers counted, and --top cuts its lists") {
  const std::string two = "\n[items.a]; price = 1; sell_price = 2\n[items.b]; price = 10; sell_price = 20\n";
  const json guarded = json::parse(run(two, {"--json"}).out);
  CHECK(guarded["modifier_range"] == json::parse("[0.5, 2]"));
  CHECK(guarded["items"]["a"]["guarded"] == "prices");
  const std::string unguarded = "[economy]; resale_window = '0s'; modifier_range = [1, 1.5]" + two;
  CHECK(json::parse(run(unguarded, {"--json"}).out)["exploits"].size() == 2);
  const json cut = json::parse(run(unguarded, {"--json", "--top", "1"}).out);
  CHECK(cut["modifier_range"] == json::parse("[1, 1.5]"));
  CHECK(cut["fix"]["changes"].size() == 2);
  CHECK(cut["exploits"].size() == 1);
  CHECK(cut["exploits"][0]["items"][0] == "b");
}

TEST_CASE("an audit reports its progress, and can be stopped") {
  std::string tables = ducat::test::forgetful + "[rules.r]; type = 'demand'; per_buy = 1.01\n";
  for (int item = 1; item <= 10; ++item)
    tables += ducat::model::text("[items.i", item, "]; price = ", item, "\n");
  double last = 0;
  const auto stop_halfway = [&](double fraction) {
    CHECK(fraction >= last);
    last = fraction;
    if (fraction >= 0.5) throw std::runtime_error("stopped");
  };
  CHECK_THROWS_WITH(
      (void)ducat::lab::audit::audit(ducat::test::parsed(tables), {.on_progress = stop_halfway}), "stopped");
  CHECK(last < 0.6);
}

TEST_CASE_FIXTURE(AuditCommand, "a listings file is audited, kept by --out, and never replaced") {
  scratch.write(
      "rows.csv",
      "vendor,item,price,sell_price,cost\ngorn,ink,10,false,\nanna,ink,false,15,\ngorn,helm,0,,ink:2\n");
  std::filesystem::create_directory(scratch.path("out"));
  const std::string tables =
      "[economy]; listings = 'rows.csv'; modifier_range = [1, 1]\n[items.ink]\n[items.helm]; sell_price = "
      "50\n";
  const json report =
      json::parse(run(tables, {"--json", "--out", "out/e.toml", "--witness", "loop.jsonl"}).out);
  CHECK(report["mispriced"][0]["sellers"][0]["vendor"] == "gorn");
  CHECK(report["mispriced"][0]["buyers"][0]["price"] == 15);
  CHECK(report["fix"]["changes"][0]["value"] == 2 * 10);
  const auto ducat = [&](const std::vector<std::string>& words) {
    return ducat::test::run_ducat(words, {.folder = scratch.folder()});
  };
  const auto replayed = ducat({"replay", "economy.toml", "loop.jsonl", "--json"});
  CHECK(contains(replayed.out, R"("costs")"));
  CHECK(!contains(replayed.out, R"("ok":false)"));
  const auto after = ducat({"audit", "out/e.toml"});
  CHECK(after.exit_code == 0);
  CHECK(contains(after.out, "ink: gorn sells it for 10 gold, and anna pays 15"));
  CHECK(contains(run(tables, {"--out", "rows.csv", "--force"}).err, "also an input"));
}
