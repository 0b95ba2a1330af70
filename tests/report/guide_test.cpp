#include <sys/wait.h>

#include <fstream>

#include "report/browser.hpp"

using namespace ducat::test;

TEST_CASE("the designer's guide runs as written, and prints what it shows" * doctest::test_suite("searches") *
          doctest::skip()) {
  const Studio studio;
  studio.copy_examples();
  std::ifstream guide(DUCAT_SOURCE_DIR "/docs/designing.md");
  std::string fence;
  std::string output;
  int commands = 0;
  for (std::string line; std::getline(guide, line);) {
    if (line.starts_with("```")) {
      fence = line;
    } else if (fence == "```sh") {
      const std::string script =
          "cd '" + studio.folder() + "'; PATH='" DUCAT_BUILD_DIR "':$PATH; exec >said 2>&1; " + line;
      const int status = std::system(script.c_str());
      output = studio.read("said");
      REQUIRE_MESSAGE(WEXITSTATUS(status) == (line.ends_with("# exits with 1") ? 1 : 0), line, "\n", output);
      ++commands;
    } else if (fence == "```text" && line != "...") {
      check_says(output, {line});
    } else if (fence == "```toml" || fence == "```csv") {
      std::string files;
      for (const char* name : {"items.csv", "economy.toml", "scenario.toml", "goals.toml", "governed.toml"})
        files += studio.read(name);
      check_says(files, {line});
    }
  }
  CHECK(commands >= 8);
  const Answer page = browse(studio, "report.html", R"js(
    return { audit: texts("#tiles .card:last-child p"), charts: document.querySelectorAll("canvas").length };)js");
  CHECK(page.text("audit") == "no exploit found|no exploit found");
  CHECK(page["charts"] >= 10);
}
