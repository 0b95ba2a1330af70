#include "format/event_json.hpp"
#include "format/parsing.hpp"
#include "format/text_file.hpp"

namespace ducat::test {
namespace {

std::vector<std::string> examples_in(const std::string& language) {
  const std::string page = format::read_file(DUCAT_SOURCE_DIR "/docs/formats.md", 1 << 20).value();
  const std::string fence = "```" + language + '\n';
  std::vector<std::string> examples;
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    examples.push_back(page.substr(at, page.find("```", at) - at));
  }
  REQUIRE(!examples.empty());
  return examples;
}

}  // namespace

TEST_CASE("the manual's examples are valid") {
  for (const std::string& toml : examples_in("toml")) {
    CHECK(complaints(toml).empty());
    CHECK(all_of(format::find_hazards(loaded(toml))).empty());
  }
  for (const std::string& csv : examples_in("csv")) CHECK(complaints("economy.catalog = 'c'", csv).empty());
  for (const std::string& events : examples_in("json")) {
    for (std::string_view rest = events; !rest.empty();) CHECK(format::parse_event(format::take_line(rest)));
  }
}

}  // namespace ducat::test
