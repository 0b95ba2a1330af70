#include "runtime/own_file.hpp"

#include <random>

#include "format/economy_file.hpp"

namespace ducat::runtime {
namespace {

std::string listed(const std::vector<std::string>& lines) {
  constexpr std::size_t most = 10;
  std::string list;
  for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) list += (i == 0 ? "" : ". ") + lines[i];
  return lines.size() > most ? list + ". And more" : list;
}

bool same_text(const model::ConfigSource& a, const model::ConfigSource& b) {
  return a.toml == b.toml && a.catalog == b.catalog && a.listings == b.listings;
}

}  // namespace

Result<void> follow_own_file(model::Engine& engine, const std::shared_ptr<const model::Config>& file,
                             const std::optional<model::ConfigSource>& own, Reporter& reporter) {
  const std::shared_ptr<const model::Config> in_force = engine.config();
  const std::string& name = file->source.file_name;
  const std::vector<std::string> differences = format::describe_differences(*in_force, *file);
  if (differences.empty()) return {};

  std::shared_ptr<const model::Config> base = in_force;
  if (own && !same_text(*own, in_force->source)) {
    const auto parsed = format::parse_economy(*own).result();
    if (!parsed) return parsed.error();
    base = *parsed;
  }
  // The same text may read otherwise in a later release, and then the stored meaning holds.
  if (same_text(base->source, file->source) || format::describe_differences(*base, *file).empty()) {
    reporter.post(LogLevel::warning,
                  model::text(name, " differs from the economy in force, which stays until `ducat apply`: ",
                              listed(differences)));
    return {};
  }
  for (const auto& stored : {base, in_force}) {
    if (Result<void> checked = format::check_not_damaged(*stored, *file); !checked) return checked;
  }
  if (const std::vector<std::string> undone = format::describe_undone(*base, *in_force, *file);
      !undone.empty()) {
    return model::failure(Code::bad_config, name,
                          ": it would undo what an operator has applied: ", listed(undone),
                          ". Make the same change in it or, to undo that, `ducat apply` it first.");
  }
  Result<void> applied =
      engine.configure(file, engine.now(), {"ducat", "opened with a changed economy file"});
  if (!applied) return applied;
  for (const std::string& line : differences)
    reporter.post(LogLevel::warning, model::text(name, " has changed: ", line));
  alert_of_change(*in_force, *file, engine.now(), reporter);
  return {};
}

void alert_of_change(const model::Config& before, const model::Config& after, model::Time now,
                     Reporter& reporter) {
  const std::vector<std::string> grave = format::describe_grave_differences(before, after);
  if (grave.empty()) return;
  const std::string& name = after.source.file_name;
  reporter.post(
      Alert{AlertKind::economy_changed, model::to_instant(now), name,
            model::text(name, " is applied: ", listed(grave), ". `ducat apply --revert` goes back.")});
}

std::uint64_t draw_secret() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(1)(device);
}

}  // namespace ducat::runtime
