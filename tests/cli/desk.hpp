// A folder with a small economy, in which the tests run the command.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/process/process.hpp"

namespace ducat::test {

using Words = std::vector<std::string>;
using Json = nlohmann::json;

/// Nothing in it decays, so a price follows from the trades alone.
inline const std::string shop_toml = R"([economy]
start = 2026-01-05T00:00:00Z

[items.potion]
family = "potions"
price = 100
id = 7

[items.elixir]
family = "potions"
price = 1000

[items.sword]
price = 500

[items.pelt]
price = 50
for_sale = false

[markets.town]
[markets.port]

[rules.demand]
type = "demand"
families = ["potions"]
per_buy = 1.01
per_sell = 0.99
min = 0.5
max = 1.9

[rules.daily]
type = "quota"
items = ["sword"]
mode = "reset"
factor = 1.1
quota = 0
min = 0.6
max = 1.5
)";

/// What `units` cost under the rule `demand`, after `before` have been bought.
inline std::int64_t walked(double base, int before, int units) {
  double total = 0;
  for (int unit = 0; unit < units; ++unit) total += base * std::pow(1.01, before + unit);
  return static_cast<std::int64_t>(std::ceil(total - 1e-9));
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(contains(text, from));
  return text.replace(text.find(from), from.size(), to);
}

inline Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

inline std::vector<Json> json_lines(const std::string& text) {
  std::vector<Json> objects;
  for (const std::string& line : lines_of(text)) objects.push_back(Json::parse(line));
  return objects;
}

class Desk : public Scratch {
 public:
  Desk() { write("shop.toml", shop_toml); }

  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }
  Outcome run(Words words, const std::string& input = {}) const {
    return run_ducat(std::move(words), {folder(), input});
  }

  /// The output of a command that must succeed.
  std::string text(const Words& words, const std::string& input = {}) const {
    const Outcome outcome = run(words, input);
    REQUIRE_MESSAGE(outcome.exit_code == 0, words.front(), ": ", outcome.err, outcome.out);
    return outcome.out;
  }
  Json json(Words words) const {
    words.emplace_back("--json");
    return Json::parse(text(words));
  }
  /// The error's name, from a command that must fail with this exit code.
  std::string error(Words words, int exit_code = 1) const {
    words.emplace_back("--json");
    const Outcome outcome = run(words);
    REQUIRE_MESSAGE(outcome.exit_code == exit_code, words.front(), ": ", outcome.err, outcome.out);
    CHECK(!outcome.err.empty());
    return json_lines(outcome.out).back().at("error");
  }

  /// Replays these events into game.db, and returns each one's result.
  std::vector<Json> replay(const std::string& events) const {
    return json_lines(text(on_db({"replay", "shop.toml", "-", "--json"}), events));
  }
  static Words on_db(Words words) {
    words.insert(words.end(), {"--db", "game.db"});
    return words;
  }
  Json ask(Words words) const { return json(on_db(std::move(words))); }
  std::vector<Json> ask_lines(Words words) const {
    words.emplace_back("--json");
    return json_lines(text(on_db(std::move(words))));
  }
};

}  // namespace ducat::test
