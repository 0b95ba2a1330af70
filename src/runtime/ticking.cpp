// Moving the economy's clock.
#include "format/time_text.hpp"
#include "runtime/core.hpp"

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
  std::vector<Alert> alerts;
  Result<void> ticked = inspect([&](model::Engine& engine) -> Result<void> {
    const Result<model::Time> reading = valid_time(now);
    if (!reading) return reading.error();
    lookout_.look(engine, engine.config()->settings, alerts);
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
  for (const Alert& alert : alerts) reporter_.alert(alert);
  return ticked;
}

void Core::follow_clock(model::Time reading, std::vector<Alert>& alerts) {
  const bool is_behind = leap_.goal() - reading > model::hour;
  if (is_behind && !clock_is_behind_) {
    reporter_.post(
        LogLevel::warning,
        model::text("the clock reads ", format::write_instant(reading), ", so the economy's stands still at ",
                    format::write_instant(leap_.goal()), ": nothing decays or restocks until then"));
  }
  clock_is_behind_ = is_behind;
  const model::Span max_leap = engine_.config()->settings.max_leap;
  if (!leap_.follow(reading, max_leap)) return;
  alerts.push_back(
      {AlertKind::clock_leap,
       model::to_instant(leap_.goal()),
       {},
       model::text("the clock leapt from ", format::write_instant(leap_.goal()), " to ",
                   format::write_instant(reading), ", more than max_leap (", format::write_duration(max_leap),
                   "), and is held back until `ducat confirm-leap`")});
}

Result<void> Core::catch_up() noexcept {
  for (;;) {
    const Result<bool> arrived = inspect([&](model::Engine& engine) -> Result<bool> {
      return engine.advance_some(leap_.goal(), timers_at_once);
    });
    if (!arrived || *arrived) return outcome_of(arrived);
  }
}

Instant Core::now() noexcept {
  const ReadGate::Visit visit(gate_);
  return model::to_instant(closed_ ? final_time_.load() : engine_.now());
}

}  // namespace ducat::runtime
