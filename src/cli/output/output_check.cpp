#include "cli/output/output_check.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "cli/base/failure.hpp"
#include "cli/output/files.hpp"
#include "lab/tune/toml_edit.hpp"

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
      if (sheet && sheet->text)
        files.push_back(std::filesystem::path(economy->source.file_name).parent_path() / *sheet->text);
    }
  }
  return files;
}

}  // namespace

void check_output(const Arguments& arguments, const std::string& path, const Economies& economies,
                  Replace replace) {
  for (const std::string& input : input_files(arguments, economies)) {
    std::error_code missing;
    if (std::filesystem::equivalent(input, path, missing))
      fail_usage(path, " is also an input; choose another name");
  }
  refuse_to_overwrite_database(path);
  if (replace == Replace::with_force && !arguments.has("--force")) refuse_to_overwrite(path);
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  if (access(path.c_str(), W_OK) != 0 && access(folder.c_str(), W_OK) != 0) {
    fail(Code::io_error, "cannot write ", path, ": ", std::strerror(errno));
  }
}

}  // namespace ducat::cli
