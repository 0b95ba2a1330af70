#include "cli/inputs/economy_input.hpp"

#include "cli/base/failure.hpp"
#include "cli/output/print.hpp"
#include "format/economy_file.hpp"

namespace ducat::cli {

std::shared_ptr<const model::Config> load_economy(const std::string& path, const model::Config* in_force) {
  const format::ParsedEconomy parsed = format::read_economy(path, in_force);
  for (const format::Diagnostic& diagnostic : parsed.diagnostics) {
    if (diagnostic.severity == format::Diagnostic::Severity::warning)
      print_note(format::to_string(diagnostic));
  }
  return must(parsed.result());
}

model::Engine start_engine(const std::shared_ptr<const model::Config>& config) {
  model::Engine engine;
  must(engine.configure(config, config->settings.start.value_or(system_time())));
  return engine;
}

model::Time system_time() {
  return model::to_time(std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now()));
}

}  // namespace ducat::cli
