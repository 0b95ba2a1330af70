#include "cli/output/output_check.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "cli/base/failure.hpp"
#include "cli/output/files.hpp"
#include "lab/tune/toml_edit.hpp"
#include "system/files.hpp"

namespace ducat::cli {
namespace {

std::vector<std::string> input_files(const Arguments& arguments, const Economies& economies) {
  std::vector<std::string> files;
  for (const char* parameter : {"ECONOMY", "SCENARIO", "GOALS", "--scenario", "--db"}) {
    for (const std::string& file : arguments.texts(parameter)) files.push_back(file);
  }
  for (const auto& economy : economies) {
    for (const char* const key : {"catalog", "listings"}) {
      const auto sheet = lab::tune::written_value(economy->source.toml, {"economy", key});
      if (sheet && sheet->text) files.push_back(system::beside(economy->source.file_name, *sheet->text));
    }
  }
  return files;
}

}  // namespace

void check_output(const Arguments& arguments, const std::string& path, const Economies& economies,
                  Replace replace) {
  for (const std::string& input : input_files(arguments, economies)) {
    std::error_code missing;
    if (std::filesystem::equivalent(system::to_path(input), system::to_path(path), missing))
      fail_usage(path, " is also an input; choose another name");
  }
  refuse_to_overwrite_database(path);
  if (replace == Replace::with_force && !arguments.has("--force")) refuse_to_overwrite(path);
  const std::string folder = system::to_text(std::filesystem::absolute(system::to_path(path)).parent_path());
  if (!system::may_write(path) && !system::may_write(folder)) {
    fail(Code::io_error, "cannot write ", path, ": ", std::strerror(errno));
  }
}

}  // namespace ducat::cli
