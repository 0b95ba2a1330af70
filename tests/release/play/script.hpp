// Plays a script of calls against a database, through the public API alone. It is built against the release
// to record its answers, and against today's library to compare.
#pragma once

#include <istream>
#include <string>
#include <vector>

namespace ducat::test {

/// A line is a verb, its words and then KEY=VALUE terms; `#` starts a comment line. Files are named within
/// `folder`. Returns "LINE => ANSWER" for each call, where a refusal is `!` and its code.
std::vector<std::string> play_script(std::istream& script, const std::string& folder,
                                     const std::string& database);

}  // namespace ducat::test
