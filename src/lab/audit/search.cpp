#include "lab/audit/search.hpp"

#include "lab/audit/visits.hpp"

namespace ducat::lab::audit {
namespace {

/// A stake of up to this many batches at opening prices is modest.
constexpr double modest_batches = 1000;
constexpr std::int64_t large_crew = 16;
constexpr std::int64_t plain_visits = 8;

/// Climbs toward more takings for the outlay, and ends at the first gain with a modest stake.
class LoopFinder {
 public:
  LoopFinder(const Scene& scene, std::int64_t allowance, std::optional<Money> budget)
      : scene_(scene),
        allowance_(allowance),
        budget_(budget ? static_cast<double>(*budget) : model::infinity),
        modest_(std::min(budget_, modest_stake(scene))),
        climber_(scene, allowance,
                 [this](const Plan& plan, const Trial& trial) { return weigh(plan, trial); }) {}

  LoopSearch run(const std::vector<Plan>& hints) {
    for (const Plan& hint : hints) {
      if (fits(hint)) climber_.refine(climber_.rate(hint));
    }
    if (!climber_.stopped()) explore();
    if (found_) return {polished(*found_)};
    return {std::nullopt, climber_.stopped()};
  }

 private:
  bool fits(const Plan& plan) const {
    return std::all_of(both_sides.begin(), both_sides.end(), [&](Side side) {
      return plan.on(side).push == 0 || plan.on(side).lever < scene_.levers[model::index_of(side)].size();
    });
  }

  void explore() {
    std::vector<Rated> bases{plain(Side::buy)};
    pull_levers(bases[0], false);
    go_flat(bases[0]);
    const double best_pull = pulled_ ? pulled_->score : 0;
    if (pulled_) go_flat(*pulled_);
    if (!found_) best_with_visits(scene_, climber_, bases[0].plan);
    // What needs goods to start with comes last, since a loop that needs none is the worse news.
    if (found_ || climber_.stopped()) return;
    if (scene_.deal.is_resale()) bases.push_back(plain(Side::sell));
    for (const Rated& base : bases) {
      if (!found_) pull_levers(base, true);
    }
    if (!found_ && bases.size() > 1) go_flat(bases[1]);
    if (!found_ && pulled_ && pulled_->score > best_pull) go_flat(*pulled_);
    if (!found_ && bases.size() > 1) best_with_visits(scene_, climber_, bases[1].plan);
  }

  double weigh(const Plan& plan, const Trial& trial) {
    // Once a loop is known, only one with a modest stake would be better news.
    if (trial.exposure > (found_ ? modest_ : budget_)) return -model::infinity;
    if (trial.gains()) {
      found_ = plan;
      found_exposure_ = trial.exposure;
      if (trial.exposure <= modest_) climber_.stop();
    }
    return trial.ratio();
  }

  Rated tuned(const Plan& plan) {
    const Rated swept = climber_.sweep(plan);
    const Rated turned = climber_.turn_knobs(swept);
    return turned.plan == swept.plan ? swept : better(turned, climber_.sweep(turned.plan));
  }

  /// Ways to trade more units at the same price. They look no better for one batch, so ties go to them.
  Rated plain(Side first) {
    const Plan dated = opening_plan(scene_, first);
    Rated best = tuned(dated);
    // Waiting for a good date lets the counters forget the first leg.
    const Plan quick = quickest_plan(scene_, first);
    if (scene_.has_counters && quick != dated) best = better(std::move(best), tuned(quick));
    const auto consider = [&](auto change) {
      Plan plan = best.plan;
      change(plan);
      Rated other = climber_.sweep(plan);
      if (other.score >= best.score * (1 - 1e-9)) best = std::move(other);
    };
    if (scene_.personal_counters) {
      consider([](Plan& plan) { plan.one_player = true; });
      for (const Side side : both_sides) consider([&](Plan& plan) { plan.on(side).crew = large_crew; });
    }
    // An idle quota sinks toward its minimum.
    if (scene_.has_quota) consider([&](Plan& plan) { plan.begin = scene_.landmarks.back(); });
    if (!scene_.rests.empty()) {
      Plan plan = best.plan;
      plan.on(first).visits = plain_visits;
      plan.on(first).rest = scene_.rests.back();
      best = better(std::move(best), climber_.sweep(plan));
    }
    return best;
  }

  void pull_levers(const Rated& base, bool with_goods) {
    for (const Side side : {Side::sell, Side::buy}) {
      const std::vector<Lever>& levers = scene_.levers[model::index_of(side)];
      for (std::size_t lever = 0; lever < levers.size(); ++lever) {
        const bool needs_goods = base.plan.first == Side::sell || levers[lever].side == Side::sell;
        if (needs_goods != with_goods) continue;
        Rated best = climber_.pull(base.plan, side, lever);
        // On top of the best push for the other leg.
        if (pulled_ && pulled_->plan.first == base.plan.first && pulled_->plan.on(side).push == 0) {
          best = better(std::move(best), climber_.pull(pulled_->plan, side, lever));
        }
        if (best.score > (pulled_ ? pulled_->score : base.score))
          pulled_ = climber_.refine(climber_.turn_knobs(best));
      }
    }
  }

  void go_flat(const Rated& base) {
    if (!scene_.has_counters) return;
    Rated best = base;
    for (const auto& [buying, selling] : {std::pair(true, true), {true, false}, {false, true}}) {
      Plan plan = base.plan;
      plan.on(Side::buy).flat = buying;
      plan.on(Side::sell).flat = selling;
      best = better(std::move(best), climber_.sweep(plan));
      // Flat orders gain little unless the file lets them, so one try tells whether the others are worth it.
      if (best.score < 0.8) return;
    }
  }

  Plan polished(const Plan& plan) const {
    const double stake = std::max(modest_, found_exposure_);
    Climber polisher(scene_, std::max<std::int64_t>(allowance_, 1000), [&](const Plan&, const Trial& trial) {
      if (trial.exposure > stake) return -model::infinity;
      return trial.gains() ? static_cast<double>(trial.takings - trial.outlay) : 0;
    });
    const auto enlarged = [&](const Rated& from) {
      return polisher.refine(polisher.refine(better(from, polisher.sweep(from.plan))));
    };
    return enlarged(polisher.simplify(enlarged(polisher.rate(plan)), 0)).plan;
  }

  const Scene& scene_;
  std::int64_t allowance_;
  double budget_;
  double modest_;
  Climber climber_;
  std::optional<Rated> pulled_;  ///< the best plan with a lever, if it beats those without
  std::optional<Plan> found_;
  double found_exposure_ = model::infinity;
};

}  // namespace

double modest_stake(const Scene& scene) {
  return modest_batches * std::max({scene.batch_price(scene.engine, Side::buy),
                                    scene.batch_price(scene.engine, Side::sell), 1.0});
}

LoopSearch find_loop(const Scene& scene, std::int64_t allowance, std::optional<Money> budget,
                     const std::vector<Plan>& hints) {
  return LoopFinder(scene, allowance, budget).run(hints);
}

std::vector<std::string> methods_of(const Scene& scene, const Plan& plan) {
  std::vector<std::string> methods;
  const std::vector<Craft>& crafts = scene.deal.crafts;
  const auto barters = std::ranges::count(crafts, nullptr, &Craft::recipe);
  if (scene.deal.is_resale()) methods.emplace_back("round_trip");
  if (barters < std::ssize(crafts)) methods.emplace_back("recipe");
  if (barters > 0) methods.emplace_back("barter");
  const auto add_if = [&](const char* method, auto applies) {
    if (applies(Side::buy) || applies(Side::sell)) methods.emplace_back(method);
  };
  const auto turns_dial = [&](Side side, bool personal) {
    const std::vector<Dial>& dials = scene.dials[model::index_of(side)];
    for (std::size_t dial = 0; dial < dials.size(); ++dial) {
      if (dials[dial].personal == personal && plan.on(side).settings[dial] != 0) return true;
    }
    return false;
  };
  const model::Settings& settings = scene.config->settings;
  if (scene.deal.is_haul()) methods.emplace_back("haul");
  const Loop loop = try_plan(scene, plan).loop;
  if (!loop.other_profits.empty()) methods.emplace_back("exchange");
  if (loop.duration > 0) methods.emplace_back("wait");
  add_if("pump", [&](Side side) { return plan.on(side).push > 0 || plan.surge > 0; });
  add_if("collusion", [&](Side side) { return !plan.one_player || plan.on(side).crew > 1; });
  add_if("personal_price", [&](Side side) { return turns_dial(side, true); });
  add_if("world_change", [&](Side side) { return turns_dial(side, false); });
  add_if("flat", [&](Side side) { return plan.on(side).flat; });
  add_if("modifier", [&](Side side) { return modifier_for(settings, side, plan.on(side).haggles) != 1; });
  return methods;
}

}  // namespace ducat::lab::audit
