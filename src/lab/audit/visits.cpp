#include "lab/audit/visits.hpp"

namespace ducat::lab::audit {
namespace {

constexpr std::int64_t few_visits = 8;
/// Of visits or of friends. They are slow to try, so they only stretch the best plan with a few.
constexpr std::array<std::int64_t, 2> many_turns{60, 360};

enum class More : std::uint8_t { visits, friends };

class VisitSearch {
 public:
  VisitSearch(const Scene& scene, Climber& climber, Plan base)
      : scene_(scene), climber_(climber), base_(std::move(base)), second_(model::opposite(base_.first)) {
    base_.end = scene.engine.start();
    base_.patient = true;
    base_.on(second_).crew = 1;
  }

  Rated run() {
    Rated best;
    // Friends, or a recipe or another market, can supply the goods with no rest at all.
    if (scene_.personal_counters || !scene_.deal.crafts.empty() || scene_.deal.is_haul()) {
      Plan plan = base_;
      plan.one_player = false;
      best = surged(plan);
      if (scene_.personal_counters) best = stretched(std::move(best), More::friends);
    }
    if (scene_.rests.empty()) return best;
    const Plan brisk = paced(base_, few_visits, scene_.rests.back());
    // An idle quota goes on sinking after its period, and a slow counter is never quite back.
    const Plan slow = paced(base_, few_visits, scene_.longest_rest(few_visits));
    best = better(std::move(best), surged(brisk));
    if (slow != brisk) best = better(std::move(best), surged(slow));
    best = finished(std::move(best));
    const std::vector<Lever>& levers = scene_.levers[model::index_of(second_)];
    Rated pulled;
    for (std::size_t lever = 0; lever < levers.size(); ++lever)
      pulled = better(std::move(pulled), climber_.pull(brisk, second_, lever));
    return better(std::move(best), finished(std::move(pulled)));
  }

 private:
  static Plan paced(Plan plan, std::int64_t visits, model::Span rest) {
    plan.on(plan.first).visits = visits;
    plan.on(plan.first).rest = rest;
    return plan;
  }

  /// A recipe may need nothing that is bought.
  Rated surged(const Plan& plan) { return scene_.deal.on(second_).empty() ? Rated{} : climber_.surge(plan); }

  Rated finished(Rated best) {
    if (best.score == -model::infinity) return best;
    best = stretched(std::move(best), More::visits);
    // A pump may outlast what the second leg itself does to the price.
    for (const model::Span rest : scene_.rests) {
      Plan plan = best.plan;
      plan.on(second_).visits = few_visits;
      plan.on(second_).rest = rest;
      best = better(std::move(best), settled(plan));
    }
    return climber_.refine(climber_.turn_knobs(std::move(best)));
  }

  /// More turns at the shop spread the pump's cost over more units.
  Rated stretched(Rated best, More more) {
    if (best.score == -model::infinity) return best;
    for (const std::int64_t turns : many_turns) {
      Plan plan = best.plan;
      Leg& leg = plan.on(plan.first);
      const std::int64_t had = leg.crew * leg.visits;
      leg.crew = more == More::friends ? turns : 1;
      leg.visits = turns / leg.crew;
      if (more == More::visits) leg.rest = scene_.longest_rest(turns);
      const Rated same_in_all = climber_.rate(plan);
      plan.batches = std::clamp<std::int64_t>(plan.batches * turns / had, 1, model::limits::quantity);
      Rated longer = settled(better(same_in_all, climber_.rate(plan)).plan);
      if (longer.score <= best.score) break;
      best = std::move(longer);
    }
    return best;
  }

  /// Twice, since the best pump and the best number of batches depend on each other.
  Rated settled(const Plan& plan) { return climber_.refine(climber_.refine(climber_.rate(plan))); }

  const Scene& scene_;
  Climber& climber_;
  Plan base_;
  Side second_;
};

}  // namespace

Rated best_with_visits(const Scene& scene, Climber& climber, const Plan& base) {
  return scene.has_counters ? VisitSearch(scene, climber, base).run() : Rated{};
}

}  // namespace ducat::lab::audit
