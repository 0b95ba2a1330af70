#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include <nlohmann/json.hpp>

#include "cli/process/process.hpp"
#include "release/play/script.hpp"

namespace ducat::test {
namespace {

constexpr const char* release_folder = DUCAT_SOURCE_DIR "/tests/release/";

std::vector<std::string> split(std::istream&& text, char separator) {
  std::vector<std::string> parts;
  for (std::string part; std::getline(text, part, separator);) parts.push_back(part);
  return parts;
}

/// Later releases may add keys.
bool covers(const nlohmann::json& actual, const nlohmann::json& expected) {
  if (!expected.is_structured() || actual.type() != expected.type()) return actual == expected;
  if (expected.is_array())
    return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(), covers);
  for (const auto& field : expected.items()) {
    if (!actual.contains(field.key()) || !covers(actual[field.key()], field.value())) return false;
  }
  return true;
}

/// A copy of one of the release's databases.
struct OldDatabase {
  OldDatabase() {
    SUBCASE("closed") { name = "closed"; }
    SUBCASE("killed") { name = "killed"; }
    SUBCASE("pruned") { name = "pruned"; }
    path = scratch.path(name + ".db");
    for (const char* ending : {".db", ".db-wal", ".db-shm", ".db-lock"})
      std::filesystem::copy(DUCAT_BUILD_DIR "/tests/release/databases/" + name + ending, scratch.folder());
  }

  std::vector<std::string> expected(const char* ending) const {
    return split(std::ifstream(release_folder + ("expected/" + name) + ending), '\n');
  }

  void check_command(const std::string& command, const std::vector<std::string>& lines) const {
    std::vector<std::string> words = split(std::istringstream(command), ' ');
    if (words[0] != "export") words.emplace_back("--json");
    words.insert(words.end(), {"--db", path});
    const Outcome outcome = run_ducat(words);
    INFO(command, ": ", outcome.err);
    CHECK(outcome.exit_code == 0);
    const std::vector<std::string> printed = split(std::istringstream(outcome.out), '\n');
    REQUIRE(printed.size() == lines.size());
    for (std::size_t line = 0; line < lines.size(); ++line) {
      CHECK_MESSAGE(covers(nlohmann::json::parse(printed[line]), nlohmann::json::parse(lines[line])),
                    printed[line], "\nwas\n", lines[line]);
    }
  }

  void check_answers(const std::string& database) const {
    const std::vector<std::string> answers = expected(".answers");
    REQUIRE(answers.size() > 100);
    std::stringstream script;
    for (const std::string& line : answers) script << line.substr(0, line.find(" => ")) << '\n';
    const std::vector<std::string> given =
        play_script(script, release_folder + std::string("inputs/"), database);
    REQUIRE(given.size() == answers.size());
    for (std::size_t line = 0; line < answers.size(); ++line) CHECK(given[line] == answers[line]);
    const Outcome verified = run_ducat({"verify", "--db", database, "--json"});
    CHECK_MESSAGE(covers(nlohmann::json::parse(verified.out), R"({"ok":true,"repriced":[]})"_json),
                  verified.out);
  }

  Scratch scratch;
  std::string name;
  std::string path;
};

TEST_CASE_FIXTURE(OldDatabase, "commands read the release's database as it did, and leave it untouched") {
  const auto contents = [&] { return scratch.read(name + ".db") + scratch.read(name + ".db-wal"); };
  const std::string before = contents();
  std::vector<std::pair<std::string, std::vector<std::string>>> commands;
  for (const std::string& line : expected(".commands")) {
    if (line.starts_with("$ ")) {
      commands.push_back({line.substr(2), {}});
    } else {
      commands.back().second.push_back(line);
    }
  }
  REQUIRE(commands.size() == 10);
  for (const auto& [command, lines] : commands) check_command(command, lines);
  CHECK((contents() == before));
}

TEST_CASE_FIXTURE(OldDatabase, "the release's database opens, answers and trades on as it did there") {
  check_answers(path);
}

TEST_CASE_FIXTURE(OldDatabase, "the release's marks hold any amount, until their window ends") {
  const auto explained = [&](const std::string& at) {
    std::vector<std::string> words{"explain", "potion", "--side", "sell", "--modifier",
                                   "1.5",     "--json", "--db",   path};
    if (!at.empty()) words.insert(words.end(), {"--at", at});
    return nlohmann::json::parse(run_ducat(words).out)["sell"];
  };
  CHECK(explained("")["guard"] == "resale_window");
  for (const char* file : {"items.csv", "second.toml"})
    std::filesystem::copy(release_folder + std::string("inputs/") + file, scratch.folder());
  std::string longer = scratch.read("second.toml");
  longer.replace(longer.find(R"("6h")"), 4, R"("30d")");
  REQUIRE(run_ducat({"apply", scratch.write("longer.toml", longer), "--db", path}).exit_code == 0);
  CHECK(explained("")["guard"] == "resale_window");
  CHECK(explained("")["guard_units"].is_null());
  CHECK(explained(name == "pruned" ? "2026-01-14" : "2026-01-08")["guard"] == "none");
}

TEST_CASE_FIXTURE(OldDatabase, "a player of the release's database is forgotten with their order ids") {
  const auto journal = [&] { return run_ducat({"events", "--db", path, "--json", "--limit", "1000"}).out; };
  REQUIRE(contains(journal(), R"("id":"a3")"));
  REQUIRE(run_ducat({"forget", "ann", "--db", path}).exit_code == 0);
  CHECK(!contains(journal(), R"("id":"a3")"));
  CHECK(run_ducat({"verify", "--db", path}).exit_code == 0);
}

TEST_CASE_FIXTURE(OldDatabase, "the balance has the release's trades beside later ones") {
  const auto ask = [&] { return nlohmann::json::parse(run_ducat({"flow", "--json", "--db", path}).out); };
  const auto check_shops = [](const nlohmann::json& flow) {
    REQUIRE(!flow["totals"].empty());
    for (std::size_t row = 0; row < flow["totals"].size(); ++row)
      CHECK(flow["sources"].at(row)["sinks"] == flow["totals"][row]["sunk"]);
  };
  check_shops(ask());
  check_answers(path);
  check_shops(ask());
}

TEST_CASE_FIXTURE(OldDatabase, "a backup of the release's database gives the same answers") {
  const std::string copy = scratch.path("copy.db");
  REQUIRE(run_ducat({"backup", "--db", path, copy}).exit_code == 0);
  check_answers(copy);
}

}  // namespace
}  // namespace ducat::test
