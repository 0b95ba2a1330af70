#include "lab/simulate/simulate.hpp"

#include "lab/simulate/crowd.hpp"

namespace ducat::lab::simulate {
namespace {

/// For an economy without a `start`: 2026-01-05, a Monday. The present would make runs differ.
constexpr model::Time usual_start = 20'458 * model::day;

struct Moment {
  enum class What : std::uint8_t { logout, session, look, ask };
  model::Time at = 0;
  What what = What::look;
  std::uint32_t actor = 0;

  friend bool operator<(const Moment& a, const Moment& b) {
    return std::tie(a.at, a.what, a.actor) < std::tie(b.at, b.what, b.actor);
  }
};

class Run {
 public:
  Run(const Setup& setup, std::uint64_t seed, model::Engine& engine, Host& host, const Cast& cast,
      Chronicle& chronicle)
      : engine_(engine),
        chronicle_(chronicle),
        observer_(chronicle, engine, setup.watched),
        baskets_(setup.baskets ? *setup.baskets : family_baskets(*setup.economy, observer_.outlets())),
        stage_{cast, host, observer_},
        crowd_(setup.scenario, stage_, chronicle, seed) {
    const Timeline& timeline = chronicle.timeline;
    for (const model::Time at : observer_.look_times()) later_.push_back({at, Moment::What::look});
    for (std::size_t step = 0; step < timeline.steps(); ++step) {
      later_.push_back({timeline.start_of(step) + timeline.length_of(step) / 2, Moment::What::ask});
    }
  }

  Result<void> play_day(std::int64_t day, const std::function<bool()>& keep_going) {
    const Timeline& timeline = chronicle_.timeline;
    const model::Time dawn = timeline.start + day * model::day;
    const model::Time dusk = dawn + model::day;
    engine_.advance(dawn);
    if (Result<void> begun = crowd_.begin_day(day); !begun) return begun;
    plan(dawn, dusk);
    for (std::size_t i = 0; i < agenda_.size(); ++i) {
      if (i % 64 == 0 && !keep_going()) return stopped();
      act(agenda_[i]);
    }
    if (stage_.host.failure()) return *stage_.host.failure();
    const std::size_t step = timeline.step_at(dawn);
    if (dusk != timeline.start_of(step + 1)) return {};
    crowd_.close_books(step);
    engine_.advance(dusk);
    observer_.end_step(step);
    return {};
  }

  void finish() {
    observer_.finish();
    add_hours_to_afford(chronicle_);
  }

 private:
  void plan(model::Time dawn, model::Time dusk) {
    for (const std::size_t index : crowd_.active()) {
      if (!crowd_.plays_today(index)) continue;
      const model::Time at = dawn + crowd_.actor(index).habit;
      later_.push_back({at, Moment::What::session, static_cast<std::uint32_t>(index)});
      later_.push_back(
          {at + crowd_.session_length(index), Moment::What::logout, static_cast<std::uint32_t>(index)});
    }
    const auto today =
        std::partition(later_.begin(), later_.end(), [&](const Moment& each) { return each.at >= dusk; });
    agenda_.assign(today, later_.end());
    later_.erase(today, later_.end());
    std::sort(agenda_.begin(), agenda_.end());
  }

  void act(const Moment& moment) {
    engine_.advance(moment.at);
    switch (moment.what) {
      case Moment::What::logout:
        stage_.host.tell({.type = model::EventType::logout, .player = crowd_.actor(moment.actor).id});
        break;
      case Moment::What::session: crowd_.play(moment.actor); break;
      case Moment::What::look: observer_.look(); break;
      case Moment::What::ask: ask(); break;
    }
  }

  void ask() {
    if (baskets_.empty()) return;
    std::vector<Shoppers> kinds;
    for (const Role& role : stage_.cast.roles)
      kinds.push_back({role.kind->name, {}, role.markets, role.kind->modifier});
    for (const std::size_t index : crowd_.active()) {
      kinds[crowd_.actor(index).role].players.push_back(crowd_.actor(index).id);
    }
    for (const Shoppers& shoppers : kinds) {
      note_asking_prices(chronicle_, engine_, observer_.outlets(), baskets_, shoppers,
                         chronicle_.timeline.step_at(engine_.now()));
    }
  }

  model::Engine& engine_;
  Chronicle& chronicle_;
  Observer observer_;
  std::vector<Basket> baskets_;
  Stage stage_;
  Crowd crowd_;
  std::vector<Moment> agenda_;  ///< today's, in order
  std::vector<Moment> later_;
};

}  // namespace

Result<Chronicle> play(const Setup& setup, std::uint64_t seed, const KeepGoing& keep_going,
                       const EventSink& events) {
  const std::int64_t days = setup.scenario.days;
  const model::Time start = setup.economy->settings.start.value_or(usual_start);
  model::Engine engine({.samples = false});
  if (const Result<void> configured = engine.configure(setup.economy, start); !configured)
    return configured.error();
  Host host(engine, events);
  const Result<Cast> cast = make_cast(setup.scenario, host);
  if (!cast) return cast.error();

  Chronicle chronicle{timeline_for(*setup.economy, start, start + days * model::day, model::day)};
  Run run(setup, seed, engine, host, *cast, chronicle);
  for (std::int64_t day = 0; day < days; ++day) {
    const double done = static_cast<double>(day) / static_cast<double>(days);
    const Result<void> played = run.play_day(day, [&] { return !keep_going || keep_going(done); });
    if (!played) return played.error();
  }
  run.finish();
  return chronicle;
}

}  // namespace ducat::lab::simulate
