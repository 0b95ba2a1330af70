#include <doctest/doctest.h>

#include <array>
#include <filesystem>
#include <random>

#include "format/text_file.hpp"
#include "fuzz/broken_promise.hpp"

namespace ducat::test {
namespace {

void mutate(std::string& text, std::mt19937& random) {
  static constexpr std::array numbers{
      "0",     "-1",   "0.5", "1e308", "1e-320", "nan",    "inf", "1e15", "9223372036854775807",
      "false", "\"\"", "[]",  "{}",    "1,234",  "\"1ms\""};
  static constexpr std::array marks{"\"", "'", ",", ";",  ".",    "\n",   "\r",
                                    "\t", "[", "{", "\\", "\xFF", "\x1b", "é"};
  const std::size_t at = random() % (text.size() + 1);
  const std::size_t digit = std::min(text.find_first_of("0123456789", at), text.size());
  const std::size_t line = std::min(text.find('\n', at), text.size());
  switch (random() % 6) {
    case 0: text.erase(at, 1 + random() % 8); break;
    case 1: text.insert(at, marks.at(random() % marks.size())); break;
    case 2: text.insert(at, text.substr(random() % (text.size() + 1), 24)); break;
    case 3: text.erase(line, text.find('\n', line + 1) - line); break;
    default:
      text.replace(digit, text.find_first_not_of("0123456789.", digit) - digit,
                   numbers.at(random() % numbers.size()));
  }
}

}  // namespace

TEST_CASE("mutated files are read soundly or refused clearly") {
  int seeds = 0;
  for (const auto& file : std::filesystem::directory_iterator(DUCAT_SOURCE_DIR "/tests/fuzz/seeds")) {
    INFO(file.path().filename().string());
    const std::string seed = format::read_file(file.path(), 1 << 20).value();
    REQUIRE(try_input(seed).accepted);
    constexpr int rounds = 600;
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < rounds; ++round) {
      std::string input = seed;
      for (int edits = round % 3; edits >= 0; --edits) mutate(input, random);
      const Verdict verdict = try_input(input);
      REQUIRE_MESSAGE(verdict.broken_promise.empty(), verdict.broken_promise, " for ",
                      model::printable(input));
      accepted += verdict.accepted ? 1 : 0;
    }
    // Both paths must be reached.
    CHECK(accepted > rounds / 50);
    CHECK(accepted < rounds);
    ++seeds;
  }
  CHECK(seeds > 0);
}

}  // namespace ducat::test
