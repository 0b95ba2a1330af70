#include "runtime/alert_log.hpp"

namespace ducat {
namespace {

struct AlertTraits {
  const char* name;
  model::Span quiet = 0;  ///< for how long it is not raised again about the same subject
};

/// By AlertKind.
constexpr std::array<AlertTraits, runtime::alert_kinds.size()> alert_traits{{
    {"price_at_bound", model::hour},
    {"payout_spike", model::hour},
    {"clock_leap"},
    {"storage_failed"},
    {"storage_recovered"},
    {"cluster_lost"},
    {"cluster_regained"},
    {"cluster_halted"},
    {"clock_behind"},
    {"economy_changed"},
    {"player_outlier", model::day},
    {"source_jump", model::day},
    {"unexplained_gap", model::day},
    {"governor_at_bound", runtime::AlertLog::longest_quiet},
    {"needs_sinks", runtime::AlertLog::longest_quiet},
}};

/// While the disk fails, or without one, the oldest beyond these are dropped.
constexpr std::size_t most_unstored = 4096;

}  // namespace

const char* to_string(AlertKind kind) noexcept {
  const auto index = static_cast<std::size_t>(kind);
  return index < alert_traits.size() ? alert_traits[index].name : "unknown";
}

namespace runtime {

Finding Finding::about(const model::Engine& engine, AlertKind kind, model::Kind name_kind, model::Id name_id,
                       const std::string& words, std::string_view currency) {
  const std::string name(engine.name(name_kind, name_id));
  return {
      {kind, model::to_instant(engine.now()), name, name + words}, name_kind, name_id, std::string(currency)};
}

bool AlertLog::admit(const Finding& finding) {
  const Alert& alert = finding.alert;
  const auto index = static_cast<std::size_t>(alert.kind);
  const bool is_named = finding.name_id != 0;
  model::AlertRow row{model::to_time(alert.at),
                      to_string(alert.kind),
                      is_named ? model::name_of(finding.name_kind) : "",
                      finding.name_id,
                      is_named ? finding.currency : alert.subject,
                      alert.message.substr(is_named ? alert.subject.size() : 0)};
  const std::lock_guard lock(mutex_);
  if (const model::Span quiet = alert_traits.at(index).quiet; quiet > 0) {
    model::Time& latest = latest_.try_emplace(key_of(row), model::long_ago).first->second;
    if (row.at < latest + quiet) return false;
    latest = row.at;
  }
  ++counts_.at(index);
  if (unstored_.size() == most_unstored) unstored_.pop_front();
  unstored_.push_back(std::move(row));
  return true;
}

void AlertLog::restore(const std::vector<model::AlertRow>& rows) {
  const std::lock_guard lock(mutex_);
  for (const model::AlertRow& row : rows) latest_[key_of(row)] = row.at;
}

std::vector<model::AlertRow> AlertLog::take_unstored() {
  const std::lock_guard lock(mutex_);
  std::vector<model::AlertRow> rows(unstored_.begin(), unstored_.end());
  unstored_.clear();
  return rows;
}

std::int64_t AlertLog::count(AlertKind kind) {
  const std::lock_guard lock(mutex_);
  return counts_.at(static_cast<std::size_t>(kind));
}

}  // namespace runtime
}  // namespace ducat
