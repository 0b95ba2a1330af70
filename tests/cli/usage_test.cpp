#include <iomanip>

#include "cli/desk.hpp"

using namespace ducat::test;

namespace {

/// The words after `ducat`, up to any that the shell would take for itself.
Words example_words(const std::string& example) {
  std::istringstream stream(example.substr(example.find("ducat ") + 6));
  Words words;
  for (std::string word; stream >> std::quoted(word, '\'') && word != ">" && word != "|";)
    words.push_back(word);
  return words;
}

}  // namespace

TEST_CASE("every command's help has examples, and none of them is wrong usage") {
  const Desk desk;
  int commands = 0;
  for (const std::string& line : lines_of(desk.text({"--help"}))) {
    if (!line.starts_with("  ")) continue;
    const std::string name = line.substr(2, line.find(' ', 2) - 2);
    const std::string help = desk.text({name, "--help"});
    const Words examples = lines_of(help.substr(help.find("Examples:\n") + 10));
    CHECK_MESSAGE(!examples.empty(), name);
    for (const std::string& example : examples) {
      const int exit_code = Desk().run(example_words(example)).exit_code;  // 1: its files are missing
      CHECK_MESSAGE((exit_code == 0 || exit_code == 1), example);
    }
    ++commands;
  }
  CHECK(commands >= 27);
  CHECK(desk.text({"--version"}).starts_with("ducat "));
}

TEST_CASE("wrong usage exits with 2 and names the fault") {
  const Desk desk;
  const std::vector<std::pair<Words, std::string>> faults{
      {{"frobnicate"}, "frobnicate"},
      {{"pricse"}, "did you mean 'prices'"},
      {{"init", "--no-such-option"}, "--no-such-option"},
      {{"init", "--template", "nope"}, "general-store"},
      {{"status"}, "--db"},
      {{"quote"}, "economy file"},
      {{"quote", "shop.toml", "potion", "1.5"}, "whole number"},
      {{"quote", "shop.toml", "potion", "--side", "steal"}, "buy, sell"},
      {{"quote", "shop.toml", "potion", "--modifier", "nan"}, "--modifier"},
      {{"quote", "shop.toml", "potion", "--at", "soon"}, "--at"},
      {{"refund", "a", "--units", "99999999999999999999", "--db", "game.db"}, "--units"},
      {{"refund", "a", "--units", "0x10", "--db", "game.db"}, "--units"},
      {{"pin", "potion", "--buy", "-1", "--db", "game.db"}, "--buy"},
      {{"freeze", "--db", "game.db"}, "--all"},
      {{"freeze", "--market", "port", "--db", "game.db"}, "--all"},
      {{"freeze", "", "--db", "game.db"}, "empty"},
      {{"reset", "--rule", "", "--db", "game.db"}, "--rule"},
      {{"reset", "--marks", "--db", "game.db"}, "--all"},
      {{"thaw", "potion", "--all", "--db", "game.db"}, "only one"},
  };
  for (const auto& fault : faults) {
    CHECK(desk.error(fault.first, 2) == "usage");
    CHECK_MESSAGE(contains(desk.run(fault.first).err, fault.second), fault.second);
  }
  CHECK(desk.run({}).exit_code == 2);
}

TEST_CASE("a leading zero is not octal") {
  CHECK(Desk().json({"quote", "shop.toml", "potion", "010"})["total"] == walked(100, 0, 10));
}

TEST_CASE("a missing or foreign database is refused, and none is created") {
  const Desk desk;
  desk.write("notes.db", std::string(5000, 'x'));
  for (Words words : {Words{"status"}, {"prices"}, {"verify"}, {"metrics"}, {"freeze", "--all"}}) {
    words.insert(words.end(), {"--db", "missing.db"});
    CHECK(desk.run(words).exit_code == 1);
    CHECK(contains(desk.run(words).err, "missing.db"));
    words.back() = "notes.db";
    CHECK(desk.error(words) == "bad_database");
  }
  CHECK(!desk.has("missing.db"));
  CHECK(desk.read("notes.db") == std::string(5000, 'x'));
}
