// One player's trades that leave a mark far from the price that everyone else would get.
#include <cmath>

#include "lab/audit/climber.hpp"
#include "lab/audit/search.hpp"

namespace ducat::lab::audit {
namespace {

struct HeldPrice {
  Side side = Side::sell;
  double free_price = 0;
  double held_price = 0;
  double shift = 0;  ///< as a share of the free price, against the player
};

std::optional<Explanation> explain_to_stranger(const model::Engine& engine, Side side, model::ItemId item,
                                               model::MarketId market) {
  const double modifier = modifier_for(engine.config()->settings, side, false);
  Result<Explanation> steps = engine.explain(side, item, {.market = market, .modifier = modifier});
  return steps ? std::optional(std::move(*steps)) : std::nullopt;
}

class PinSearch {
 public:
  PinSearch(const Scene& scene, std::int64_t allowance, std::optional<Money> budget)
      : scene_(scene),
        parcel_(scene.deal.on(Side::sell)[0]),
        allowance_(allowance),
        budget_(budget ? static_cast<double>(*budget) : model::infinity) {
    for (const Side side : both_sides) {
      opening_[model::index_of(side)] = scene.batch_price(scene.engine, side);
    }
  }

  std::optional<GuardPin> run() {
    Climber climber(scene_, allowance_,
                    [this](const Plan& plan, const Trial& trial) { return weigh(plan, trial); });
    Rated best;
    for (const Side first : both_sides) {
      Plan plan = most_favoured(first);
      plan.patient = false;
      plan.end = scene_.engine.start();
      best = better(std::move(best), climber.rate(plan));
      for (std::size_t lever = 0; lever < scene_.levers[model::index_of(first)].size(); ++lever) {
        best = better(std::move(best), climber.pull(plan, first, lever));
      }
      // The item can push its own price, and the mark stays when the second leg has brought the price back.
      plan.patient = true;
      best = better(std::move(best), climber.sweep(plan));
    }
    if (best.score <= 0) return std::nullopt;
    Climber finisher(scene_, allowance_,
                     [this](const Plan& plan, const Trial& trial) { return weigh(plan, trial); });
    best = finisher.refine(finisher.simplify(best, best.score * 0.999));
    return pin_from(try_plan(scene_, best.plan, Keep::witness));
  }

 private:
  /// The date and the player that get the best price on the first leg.
  Plan most_favoured(Side first) const {
    Plan plan = opening_plan(scene_, first);
    plan.one_player = true;
    Climber climber(scene_, allowance_ / 4, [&](const Plan& tried, const Trial& trial) {
      if (changes_world(tried)) return -model::infinity;
      return static_cast<double>(first == Side::buy ? -trial.outlay : trial.takings);
    });
    return climber.turn_knobs(climber.rate(plan)).plan;
  }

  bool changes_world(const Plan& plan) const {
    for (const Side side : both_sides) {
      const std::vector<Dial>& dials = scene_.dials[model::index_of(side)];
      for (std::size_t dial = 0; dial < dials.size(); ++dial) {
        if (!dials[dial].personal && plan.on(side).settings[dial] != 0) return true;
      }
    }
    return false;
  }

  /// A mark that only undoes the player's own push is no pin, so the free price is no better than at the
  /// start.
  HeldPrice strongest_hold(const model::Engine& engine) const {
    HeldPrice strongest;
    for (const Side side : both_sides) {
      const auto steps =
          explain_to_stranger(engine, side, engine.items()[parcel_.item], engine.markets()[parcel_.market]);
      if (!steps || steps->guard != Hold::resale_window) continue;
      const double unguarded = steps->after_bounds * steps->modifier;
      const double opening = opening_[model::index_of(side)];
      const double free_price =
          side == Side::buy ? std::max(unguarded, opening) : std::min(unguarded, opening);
      const double shift =
          (steps->after_guard - free_price) / std::max(free_price, 1.0) * (side == Side::buy ? 1 : -1);
      if (shift > strongest.shift) strongest = {side, unguarded, steps->after_guard, shift};
    }
    return strongest;
  }

  /// Above 0 for a pin, and then the cheaper the higher.
  double weigh(const Plan& plan, const Trial& trial) const {
    if (trial.exposure > budget_ || changes_world(plan)) return -model::infinity;
    const double shift = strongest_hold(trial.after).shift;
    if (shift < least_pin_shift) return shift - 1;
    const auto loss = static_cast<double>(std::max<Money>(trial.outlay - trial.takings, 0));
    return 1e6 / (1 + loss + trial.exposure * 1e-3);
  }

  GuardPin pin_from(Trial trial) const {
    const HeldPrice hold = strongest_hold(trial.after);
    const model::ItemDef& item = scene_.config->items[parcel_.item];
    GuardPin pin{item.name, scene_.config->markets[parcel_.market].name, hold.side, hold.free_price,
                 hold.held_price};
    const model::Time now = trial.after.now();
    const model::Time next_window = period_after(scene_.config->settings, item.resale_window, now, 1);
    trial.after.advance(next_window);
    pin.lasts = (shows_pin(trial.after, pin) ? scene_.lapse(parcel_, now) : next_window) - now;
    pin.loop = std::move(trial.loop);
    return pin;
  }

  const Scene& scene_;
  const Parcel& parcel_;
  std::int64_t allowance_;
  double budget_;
  std::array<double, 2> opening_{};  ///< a stranger's prices at the start, by side
};

}  // namespace

bool shows_pin(const model::Engine& engine, const GuardPin& pin) {
  const auto steps = explain_to_stranger(engine, pin.side, engine.find(model::Kind::item, pin.item),
                                         engine.find(model::Kind::market, pin.market));
  return steps && steps->guard == Hold::resale_window &&
         std::abs(steps->after_guard - pin.held_price) <= 1e-9 * pin.held_price;
}

std::optional<GuardPin> find_pin(const Scene& scene, std::int64_t allowance, std::optional<Money> budget) {
  return PinSearch(scene, allowance, budget).run();
}

}  // namespace ducat::lab::audit
