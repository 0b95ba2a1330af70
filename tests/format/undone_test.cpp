// What an edit of the server's own file would undo of a file that was applied meanwhile.
#include "format/economy/differences.hpp"
#include "format/parsing.hpp"

namespace ducat::test {
namespace {

/// Each of the three takes the place of the '@' in `file`.
std::string undone(const std::string& file, const char* base, const char* applied, const char* edited) {
  const auto with = [&](const char* part) {
    return loaded(std::string(file).replace(file.find('@'), 1, part));
  };
  std::string lines;
  for (const std::string& line : format::describe_undone(with(base), with(applied), with(edited)))
    lines += line;
  return lines;
}

TEST_CASE("an edit of a list or table must touch each entry that was applied") {
  const std::string list =
      "items = { a.price = 1, b.price = 1, c.price = 1 }\nrules.r = { type = 'limit', units = 1, items = [@] "
      "}";
  CHECK(undone(list, "'a'", "'a', 'b'", "'a', 'c'") == "rule 'r': items ['a'] -> ['a', 'b']");
  CHECK(undone(list, "'a'", "'a', 'b'", "'c', 'b'").empty());
  CHECK(undone(list, "'a', 'b'", "'a'", "'a', 'b', 'c'") == "rule 'r': items ['a', 'b'] -> ['a']");
  const std::string table = "segments.s.at_least = { @ }";
  CHECK(undone(table, "x = 1, y = 1", "x = 1, y = 2", "x = 5, y = 1") ==
        "segment 's': at_least {x = 1, y = 1} -> {x = 1, y = 2}");
  CHECK(undone(table, "x = 1, y = 1", "x = 1, y = 2", "x = 1, y = 3").empty());
}

TEST_CASE("a definition that both add must be the same in both") {
  const std::string file = "[items]\na.price = 1\n@";
  CHECK(undone(file, "", "n = { price = 5, sell_price = false }", "n.price = 5") == "item 'n': added");
  CHECK(undone(file, "", "n.price = 5", "n.price = 5\nm.price = 2").empty());
}

TEST_CASE("an edited price does not touch a default that was applied") {
  const char* const base = "items.a.price = 100";
  const char* const applied = "economy.sell_ratio = 0.1\nitems.a.price = 100";
  CHECK(undone("@", base, applied, "items.a.price = 110") == "economy: sell_ratio 0.5 -> 0.1");
  CHECK(undone("@", base, applied, "economy.sell_ratio = 0.2\nitems.a.price = 110").empty());
}

}  // namespace
}  // namespace ducat::test
