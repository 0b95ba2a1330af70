#include "cli/views/economy_copy.hpp"

#include <filesystem>

#include "cli/output/files.hpp"
#include "lab/tune/toml_edit.hpp"
#include "system/files.hpp"

namespace ducat::cli {

void write_economy_copy(const Arguments& arguments, std::string toml) {
  namespace fs = std::filesystem;
  const fs::path from = fs::absolute(system::to_path(arguments.text("ECONOMY"))).parent_path();
  const fs::path to = fs::absolute(system::to_path(arguments.text("--out"))).parent_path();
  for (const char* const name : {"catalog", "listings"}) {
    const lab::tune::KeyPath key{"economy", name};
    const auto sheet = lab::tune::written_value(toml, key);
    if (!sheet || !sheet->text || !system::to_path(*sheet->text).is_relative() || fs::equivalent(from, to))
      continue;
    toml = must(lab::tune::with_value(
        toml, key,
        lab::tune::quoted(system::to_text(fs::relative(from / system::to_path(*sheet->text), to)))));
  }
  write_file(arguments.text("--out"), toml);
}

}  // namespace ducat::cli
