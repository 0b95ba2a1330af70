#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "cli/process/process.hpp"

using ducat::test::contains;
using nlohmann::json;

namespace {

/// Taking the heaviest cell first would give 9 + 1.
const std::string goods = "family,port,keep\nfish,9,8\nore,7.5,1\nsilk,0,0.5\n";

struct AssignCommand {
  ducat::test::Outcome run(const std::string& table, std::vector<std::string> options = {}) const {
    scratch.write("goods.csv", table);
    options.insert(options.begin(), {"assign", "goods.csv"});
    return ducat::test::run_ducat(options, {.folder = scratch.folder()});
  }
  json report(const std::string& table, std::vector<std::string> options = {}) const {
    options.emplace_back("--json");
    const auto outcome = run(table, options);
    REQUIRE_MESSAGE(outcome.exit_code == 0, outcome.err);
    return json::parse(outcome.out);
  }
  void check_refusal(const std::string& table, const std::vector<std::string>& options, const char* cause,
                     int exit_code = 1) const {
    const auto outcome = run(table, options);
    CHECK(outcome.exit_code == exit_code);
    CHECK_MESSAGE(contains(outcome.err, cause), outcome.err);
  }

  ducat::test::Scratch scratch;
};

}  // namespace

TEST_CASE_FIXTURE(AssignCommand, "assign prints the best choices and the next best") {
  CHECK(report(goods) == json::parse(R"({"score":15.5,"choices":{"port":"ore","keep":"fish"}})"));
  CHECK(report(goods, {"--max", "2"})["score"] == 17);
  CHECK(report(goods, {"--alternatives", "2"})["alternatives"] ==
        json::parse(R"([{"score":10,"choices":{"port":"fish","keep":"ore"}},
                        {"score":9.5,"choices":{"port":"fish","keep":"silk"}}])"));
  const std::string text = run(goods, {"--alternatives", "9"}).out;
  for (const char* part : {"Best score: 15.5\n  port  ore   (7.5)\n  keep  fish  (8)\n",
                           "Alternative 3 scores 8 and changes:\n  keep  silk  (0.5)\n", "No other"}) {
    CHECK_MESSAGE(contains(text, part), text);
  }
}

TEST_CASE_FIXTURE(AssignCommand, "assign matches several tables' slots by name") {
  scratch.write("taxes.csv", ",keep,port\nlow,3,5\nhigh,2,1\n");
  CHECK(report(goods, {"taxes.csv", "--max", "1", "--max", "2"}) ==
        json::parse(R"({"score":23.5,"choices":{"port":["ore","low"],"keep":["fish","low"]}})"));
  CHECK(report(goods, {"taxes.csv", "--max", "2", "--min", "0", "--min", "1"})["score"] == 17 + 7);
  scratch.write("taxes.csv", ",keep,mine\nlow,3,5\n");
  check_refusal(goods, {"taxes.csv"}, "taxes.csv has no slot 'port'");
  scratch.write("taxes.csv", ",keep,mine,port\nlow,3,5,1\n");
  check_refusal(goods, {"taxes.csv"}, "goods.csv has no slot 'mine'");
}

TEST_CASE_FIXTURE(AssignCommand, "assign reads a table as a spreadsheet saves it") {
  CHECK(report("\xEF\xBB\xBF\"family\",port, keep,,\r\nfish, "
               "9,8.0,,\r\n\r\nore,75e-1,+1,,\r\nsilk,,.5,,\r\n,,,,\r\n") == report(goods));
  CHECK(report("family;port;keep\nfish;9;8\nore;7,5;1\nsilk;;0,5\n") == report(goods));
  const std::string odd_names = ",\"a, \"\"b\"\"\"\n\x1b[2J,1";
  CHECK(report(odd_names)["choices"]["a, \"b\""] == "\x1b[2J");
  CHECK_FALSE(contains(run(odd_names).out, "\x1b"));
}

TEST_CASE_FIXTURE(AssignCommand, "assign names the conflict in an impossible table") {
  check_refusal(",a,b,c\nx,1,1,1\ny,0,0,1\nz,0,0,1\n", {},
                "the 2 slots 'a', 'b' can only have the option 'x', which with --max 1 can fill 1");
  check_refusal(",a,b,c\nx,1,1,1\ny,0,0,1\nz,0,0,1\n", {"--min", "1", "--max", "3"},
                "the 2 options 'y', 'z' must fill 2, but can only go in the slot 'c'");
  check_refusal(",a,b\nx,1,0\ny,1,0\n", {}, "the slot 'b' allows no option");
  check_refusal(",a,b\nx,1,1\ny,0,0\n", {"--min", "1", "--max", "2"},
                "'y' must fill 1, but can go in no slot");
}

TEST_CASE_FIXTURE(AssignCommand, "assign names the place of a fault") {
  for (const std::string cell : {"lots", "nan", "inf", "1e999", "5%"}) {
    check_refusal(",a,b\nx,1,1\ny,1," + cell, {}, "goods.csv:3: error: b: ");
  }
  check_refusal(",a,b\nx,1,1\ny,1,-1", {}, "goods.csv:3: error: the weight of 'y' for 'b'");
  check_refusal(",a\nx,1,2\n", {}, "goods.csv:2: error: the row has 3 cells");
  check_refusal(",a,,b\nx,1,2,3\n", {}, "names no slot");
  check_refusal(",a,a\nx,1,1\n", {}, "goods.csv:1: error: the header has the column 'a' twice");
  check_refusal(",a\nx,1\nx,2\n", {}, "goods.csv:3: error: the option 'x' is named twice");
  check_refusal(",a\n,1\n", {}, "goods.csv:2: error: every option needs a name");
  check_refusal(",a\nb\xE9,1\n", {}, "UTF-8");
  check_refusal("", {}, "goods.csv");
  check_refusal(",a\n", {}, "no options");
  check_refusal(goods, std::vector<std::string>(32, "goods.csv"), "33 tables");
  check_refusal(goods, {"missing.csv"}, "missing.csv");
  check_refusal(goods, {"--min", "2"}, "above --max", 2);
  check_refusal(goods, {"--max", "1", "--max", "2"}, "once for each", 2);

  std::string wide;
  for (int slot = 0; slot <= 1000; ++slot) wide += "," + std::to_string(slot + 1);
  check_refusal(wide + "\nx" + wide, {}, "1001 slots");
}

TEST_CASE_FIXTURE(AssignCommand, "an impossible table has its own error, with the conflict as data") {
  const auto outcome = run(",a,b,c\nx,1,1,1\ny,0,0,1\nz,0,0,1\n", {"--json"});
  CHECK(outcome.exit_code == 1);
  CHECK(json::parse(outcome.out)["error"] == "no_assignment");
  CHECK(json::parse(outcome.out)["conflict"] ==
        json::parse(R"({"file":"goods.csv","bound":"max","slots":["a","b"],"options":["x"]})"));
}

TEST_CASE_FIXTURE(AssignCommand, "totals, money and thousands read as the clean table does") {
  CHECK(report(goods + "Total,16.5,9.5\n") == report(goods));
  CHECK(report("family,port,keep,Total\nfish,9,8,17\nore,7.5,1,8.5\nsilk,0,0.5,0.5\nTotal,16.5,9.5,26\n") ==
        report(goods));
  CHECK(report("family,port,keep\nfish,\"$9,000\",\"8,000\"\nore,\"$7,500.5\",1\n")["score"] == 15500.5);
}

TEST_CASE_FIXTURE(AssignCommand, "a row of sums under another name gets a warning") {
  CHECK(contains(run(goods + "all,16.5,9.5\n").err, "warning: 'all' is the sum"));
  CHECK(run(goods).err == "");
}
