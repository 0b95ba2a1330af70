// Moving the economy's clock.

#include "format/time_text.hpp"
#include "runtime/core.hpp"
#include "system/clock.hpp"

namespace ducat::runtime {
namespace {

/// In one turn with the writer's lock.
constexpr std::size_t timers_at_once = 1024;

Result<model::Time> valid_time(Instant instant) {
  const model::Time time = model::to_time(instant);
  if (time >= model::limits::earliest && time <= model::limits::latest) return time;
  return model::refusal(Code::bad_argument, "the clock reads ", time,
                        " ms since 1970, outside the years 1 to 9999");
}

/// A monotonic clock's reading, if this one is the system's, whoever took it. Any other is the host's own
/// idea.
std::optional<model::Span> steady_beside(model::Time reading) {
  const Instant wall = std::chrono::floor<Duration>(Instant::clock::now());
  if (std::abs(reading - model::to_time(wall)) > model::minute) return std::nullopt;
  return system::milliseconds_since_boot();
}

}  // namespace

Result<model::Time> Core::read_clock() const noexcept {
  try {
    return valid_time(options_.clock ? options_.clock()
                                     : std::chrono::floor<Duration>(Instant::clock::now()));
  } catch (...) {
    return model::refusal(Code::internal, "the clock threw: ", current_failure().message());
  }
}

Result<void> Core::tick() noexcept {
  if (closed_) return closed_error();
  const Result<model::Time> reading = read_clock();
  if (!reading) return reading.error();
  return tick(model::to_instant(*reading));
}

Result<void> Core::tick(Instant now) noexcept {
  const Steady::time_point started = Steady::now();
  std::vector<Finding> findings;
  std::vector<Alert> alerts;
  Result<void> ticked = inspect([&](model::Engine& engine) -> Result<void> {
    const Result<model::Time> reading = valid_time(now);
    if (!reading) return reading.error();
    economy_alerts_.look(engine, findings);
    offers_.sweep(engine.now());
    if (!cluster_) follow_clock(*reading, alerts);
    return {};
  });
  if (ticked && !cluster_) ticked = catch_up();
  if (ticked) {
    const Steady::duration took = Steady::now() - started;
    const std::lock_guard lock(lock_);
    ticks_ = {ticks_.count + 1, ticks_.total + took, std::max(ticks_.longest, took)};
  }
  for (const Finding& finding : findings) reporter_.alert(finding);
  for (Alert& alert : alerts) reporter_.alert({std::move(alert)});
  return ticked;
}

void Core::follow_clock(model::Time reading, std::vector<Alert>& alerts, bool is_first) {
  const model::Settings& settings = engine_.config()->settings;
  // An economy waits for its `start`.
  if (settings.start == leap_.goal()) reading = std::max(reading, leap_.goal());
  const model::Time before = leap_.goal();
  const bool was_behind = !is_first && leap_.behind() > 0;
  const bool leaps =
      leap_.follow(reading, settings.max_leap, cluster_ ? std::nullopt : steady_beside(reading));
  engine_.settle(leap_.state().settled);
  const auto alert = [&](AlertKind kind, const auto&... words) {
    alerts.push_back({kind, model::to_instant(leap_.goal()), {}, model::text(words...)});
  };
  if (leaps || (is_first && leap_.held() > 0)) {
    alert(AlertKind::clock_leap, "the clock leapt from ", format::write_instant(before), " to ",
          format::write_instant(reading),
          leap_.held() > settings.max_leap
              ? ", more than max_leap (" + format::write_duration(settings.max_leap) + ")"
              : ", though no such time has passed",
          ", and is held back until it is put right or `ducat confirm-leap`");
  }
  if (leap_.behind() > 0 && !was_behind) {
    alert(AlertKind::clock_behind, "the clock reads ", format::write_instant(reading),
          ", behind the economy's ", format::write_instant(leap_.goal()), ", which runs on from there");
  }
}

Result<void> Core::catch_up() noexcept {
  for (;;) {
    const Result<bool> arrived = inspect([&](model::Engine& engine) -> Result<bool> {
      return clock_is_held_ || engine.advance_some(leap_.goal(), timers_at_once);
    });
    if (!arrived || *arrived) return outcome_of(arrived);
  }
}

Instant Core::now() noexcept {
  const ReadGate::Visit visit(gate_);
  return model::to_instant(closed_ ? final_time_.load() : engine_.now());
}

}  // namespace ducat::runtime
