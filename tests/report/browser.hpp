// Opens a report in headless Chromium, and lets a script act on it as a reader would.
#pragma once

#include <unistd.h>

#include <cstdlib>

#include "simulate/studio.hpp"

namespace ducat::test {

/// `script` is the body of a function that returns an object. It may use what probe.js defines.
inline Answer browse(const Studio& studio, const std::string& page, const std::string& script) {
  std::filesystem::copy_file(DUCAT_SOURCE_DIR "/tests/report/probe.js", studio.path("probe.js"),
                             std::filesystem::copy_options::overwrite_existing);
  std::string html = studio.read(page);
  html.insert(html.find("<body>") + 6,
              "<script>" + studio.read("probe.js") + "probe(() => {" + script + "});</script>");
  studio.write("probed.html", html);
  const std::string command =
      "cd '" + studio.folder() + "' && timeout 300 chromium --headless --disable-gpu --disable-quic " +
      (geteuid() == 0 ? "--no-sandbox " : "") +
      "--no-first-run --disable-background-networking --disable-component-update --disable-sync "
      "--user-data-dir=profile --window-size=1280,900 --dump-dom \"file://$PWD/probed.html\" >dom 2>log";
  const int status = std::system(command.c_str());
  REQUIRE_MESSAGE(status == 0, "chromium must be on PATH: ", studio.read("log"));
  const std::string dom = studio.read("dom");
  const std::size_t first = dom.find("<body>") + 6;
  const Answer answer = Answer::parse(dom.substr(first, dom.find("</body>") - first));
  CHECK(answer.text("errors") == "");
  return answer.at("found");
}

}  // namespace ducat::test
