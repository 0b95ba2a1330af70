#include "model/rules/governor.hpp"

#include <cmath>

#include "model/base/text.hpp"

namespace ducat::model {
namespace {

constexpr std::int64_t least_lines = 10;
/// Until it knows better, spending goes by the price to this power.
constexpr double usual_response = 0.8;
/// A response below this is not worth a higher price.
constexpr double least_response = 0.15;

Tracker new_spending() { return {usual_response, 0.5}; }

/// Coins are known to move a wallet or a flow one for one. What they do to other measures is a guess.
bool counts_coins(Measure measure) { return Gauge::is_of_stat(measure) || measure == Measure::flow; }

}  // namespace

void GovernorRule::keys(RuleKeys& keys, RuleDef& rule) {
  Gauge::keys(keys, rule);
  const bool is_flow = rule.measure == Measure::flow;
  keys.number({"target", !keys.has("target_growth")}, rule.goal,
              {is_flow ? -limits::stat : 0, limits::stat, !is_flow});
  keys.number("target_growth", rule.target_growth, {-0.5, 1});
  if (is_flow) keys.error("target_growth", "does not go with the measure 'flow', which is a rate already");
  keys.daily(rule);
  keys.number("max_step", rule.max_step, {0, 1, true});
  keys.count("min_players", rule.min_players);
  keys.flag("watch", rule.watch);
}

RuleTraits GovernorRule::traits(const RuleDef& rule) {
  return {.side = Sides::buy,
          .prices = !rule.watch,
          .starts_at_one = true,
          .ignores_item_names = true,
          .ends = {{0, infinity}},
          .mirrors = true};
}

GovernorRule::GovernorRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
    : Rule(def, world, identity),
      gauge_(def, world, true),
      period_(periods_of(def.period.value_or(day)).index(identity.since)),
      target_(def.goal),
      drift_(usual_response, counts_coins(def.measure) ? 0.25 : 1),
      spending_(new_spending()) {
  mirror_sell_side();
}

void GovernorRule::traded(Side side, Money total, Time ordered_at) {
  if (!scheduled()) return;
  // Or a player could cancel this period's trade by buying back what they sold in the last.
  if (total < 0 && periods_of(def().period.value_or(day)).index(ordered_at) < period_) return;
  (side == Side::buy ? takings_.bought : takings_.sold) += static_cast<double>(total);
  takings_.lines += total > 0 ? 1 : total < 0 ? -1 : 0;
}

void GovernorRule::pass(Time until) {
  const Periods periods = periods_of(def().period.value_or(day));
  const std::int64_t last = periods.index(until);
  if (last <= period_) return;
  end_period(periods.start_of(period_ + 1), std::exchange(takings_, {}));
  if (last > period_ + 1) end_period(periods.start_of(last), {});
  period_ = last;
}

double GovernorRule::days() const { return static_cast<double>(def().period.value_or(day).length) / day; }

void GovernorRule::end_period(Time end, Takings takings) {
  const bool is_flow = def().measure == Measure::flow;
  const std::optional<double> measure = gauge_.value(end);
  // Refunds of orders from before the rule can outweigh the rest.
  takings.bought = math::at_least(takings.bought, 0);
  takings.sold = math::at_least(takings.sold, 0);
  if (!measure || (!is_flow && *measure <= 0) ||
      gauge_.players() < std::max<std::int64_t>(def().min_players, 1) || takings.lines < least_lines ||
      takings.bought + takings.sold == 0) {
    state_ = GovernorState::no_data;
    step_ = 0;
    measure_.reset();
    return;
  }
  // A target that grows starts from the first reading.
  const double growth = state_ == GovernorState::no_data ? 0 : def().target_growth.value_or(0);
  target_ = math::at_most(target_.value_or(*measure) * (1 + growth), 1e100);

  const double last_imagined = imagined_;
  const double worth = coin_worth(end, *measure, takings);
  if (def().watch) imagine(takings, worth);
  const double lever = worth * (takings.bought + takings.sold);
  const double haste = math::at_most(days(), 1);
  constexpr double least_noise = 0.005;
  if (takings.bought > 0)
    spending_.see(math::log(takings.bought / static_cast<double>(gauge_.players())), least_noise, haste);
  if (is_flow) {
    drift_.see(*measure - imagined_, least_noise * lever, haste);
  } else if (measure_) {
    drift_.see(*measure - *measure_ - (imagined_ - last_imagined), least_noise * lever, haste);
  }
  measure_ = measure;

  const double wanted = wanted_step(*measure - imagined_ - *target_, lever);
  const bool holds = is_futile(wanted, takings);
  const double rise = math::log(1 + def().max_step);
  // What shops pay moves the other way, and must not rise by more than `max_step` either.
  const double fall = def().side == Sides::buy ? math::log(math::at_least(1 - def().max_step, 0.5)) : -rise;
  const double step = holds ? 0 : math::clamp(wanted, fall, rise);
  const double before = std::exchange(log_, clamp_log(log_ + step));
  step_ = log_ - before;
  drift_.push(-step_ * lever, step_);
  spending_.push(step_, step_);
  state_ = holds && wanted > 0                 ? GovernorState::needs_sinks
           : step != 0 && rests_on_bound(log_) ? GovernorState::at_bound
                                               : GovernorState::steering;
}

/// How far the measure should fall for each coin that is taken from players.
double GovernorRule::coin_worth(Time end, double measure, const Takings& takings) const {
  if (def().measure == Measure::flow) return 1 / (days() * static_cast<double>(gauge_.players()));
  if (const double money = gauge_.stat_sum(end).value_or(0); money > 0) {
    // A player in the middle spends like the rest, however much the rich have put by.
    const double least = Gauge::is_ranked(def().measure) ? 1 / static_cast<double>(gauge_.players()) : 0;
    return math::at_least(measure / money, least);
  }
  // As if it followed the money, and players held five days' trade at base prices.
  const double log = def().watch ? 0 : log_;
  const double trade = takings.bought * math::exp(-usual_response * log) + takings.sold * math::exp(log);
  return *target_ * days() / (5 * trade);
}

/// Turns the takings into those that its prices would have had. Without that, a watcher would see no step
/// take effect, and run to a bound on the least gap.
void GovernorRule::imagine(Takings& takings, double worth) {
  const double real = takings.bought - takings.sold;
  takings.bought *= math::exp(usual_response * log_);
  takings.sold *= math::exp(-log_);
  if (def().measure == Measure::flow) imagined_ = 0;
  imagined_ += worth * (takings.bought - takings.sold - real);
}

/// `lever` is how far a step of 1 in the logarithm would move the drift, at a response of 1.
double GovernorRule::wanted_step(double excess, double lever) const {
  if (!drift_.value() || !(lever > 0)) return 0;
  const double haste = math::at_most(days(), 1);
  const double response = math::at_least(drift_.response(), 0.2);
  const double gain = lever * response;
  // A flow is a whole day's, so it shows only part of what a shorter period's step did.
  if (def().measure == Measure::flow) return haste * (*drift_.value() - *target_) / gain;

  const double drift = *drift_.value() - *target_ * def().target_growth.value_or(0);
  // What a step takes off the drift, halfway from today's prices to those that would hold the measure still.
  const double brake = def().max_step * math::clamp(gain + drift * response / 2, gain / 2, gain * 1.5);
  // Near the target a gap closes over this many periods: more, where the gap is mostly noise.
  const double periods = math::clamp(40 * drift_.noise() / gain, 4, 12) / haste;
  const double gap = std::abs(excess);
  const double pace =
      gap < brake * periods * periods / 2 ? gap / periods : std::sqrt(2 * brake * gap) - brake * periods / 2;
  return (drift + (excess > 0 ? pace : -pace)) / gain;
}

/// Whether spending has been seen not to follow the price, so that the step would do no good.
bool GovernorRule::is_futile(double step, const Takings& takings) {
  // Holding still teaches nothing. So it tries again once spending has changed by about a third.
  if (gave_up_at_ && std::abs(spending_.value().value_or(0) - *gave_up_at_) > 0.3) spending_ = new_spending();
  // Paying less for what players sell always takes money out.
  const auto with_sales = [&](double response) {
    return (response * takings.bought + takings.sold) / (takings.bought + takings.sold);
  };
  const double at_best = with_sales(spending_.highest_response());
  const bool is_weak = with_sales(spending_.response()) < least_response && at_best < 0.5;
  // Players who are broke also spend the same at any price, and for them lower prices are the cure.
  const bool futile = step > 0 ? is_weak && (log_ >= 0 || at_best < 0) : at_best < 0 && log_ <= 0;
  if (!futile || !gave_up_at_) gave_up_at_ = futile ? spending_.value() : std::nullopt;
  return futile;
}

void GovernorRule::refresh(Time /*now*/) { set_common_effect({def().watch ? 0 : log_}); }

GovernorStatus GovernorRule::status() const {
  return {def().name,           state_,   def().watch, math::exp(log_),
          math::exp(step_) - 1, measure_, target_,     read({}).reason};
}

Reading GovernorRule::read(const Subject& /*subject*/) const {
  if (!measure_)
    return {std::nullopt, text("it has too little to go by for ", gauge_.words(), ", so it holds still")};
  const double target = target_.value_or(*measure_);
  const bool only_pays = def().side == Sides::sell;
  const double step = only_pays ? -step_ : step_;
  const char* const did = step > 0 ? "raised" : step < 0 ? "lowered" : "held";
  std::string words =
      text(gauge_.words(), " was ", gauge_.shown(*measure_), " against a target of ", gauge_.shown(target),
           ", so it ", def().watch ? "would have " : "", did, only_pays ? " what shops pay" : " prices");
  if (step != 0) words += text(" by ", rough(100 * std::abs(math::exp(step) - 1)), '%');
  if (def().watch) {
    words += text(", to ", rough(math::exp(only_pays ? -log_ : log_)),
                  " times; by its estimate its prices would have left that at ",
                  gauge_.shown(*measure_ - imagined_));
  }
  if (!def().watch && step_ * (*measure_ - target) < 0) words += ", to allow for where that is heading";
  if (state_ == GovernorState::at_bound) words += "; it is at its bound";
  if (state_ == GovernorState::needs_sinks)
    words += "; players buy less as prices rise, so new sinks are needed";
  return {measure_, words};
}

template <class Self, class Code>
void GovernorRule::fields(Self& self, const Code& code) {
  code(self.period_, self.takings_.bought, self.takings_.sold, self.takings_.lines, self.log_, self.step_,
       self.state_, self.measure_, self.target_, self.imagined_, self.gave_up_at_);
  Tracker::fields(self.drift_, code);
  Tracker::fields(self.spending_, code);
}

void GovernorRule::save(ByteWriter& out) const {
  fields(*this, [&out](const auto&... parts) { out.put(parts...); });
}
void GovernorRule::load(ByteReader& in) {
  fields(*this, [&in](auto&... parts) { in.get(parts...); });
}

void GovernorRule::inherit(const Rule& old, Time /*now*/) {
  const auto& was = static_cast<const GovernorRule&>(old);
  // What it only watched was never tried, and starting from there would make prices jump.
  log_ = was.def().watch && !def().watch ? 0 : clamp_log(was.log_);
  if (!Gauge::measures_alike(was.def(), def())) return;
  if (def().target_growth && was.def().goal == def().goal) target_ = was.target_;
  if (was.def().period != def().period || was.def().watch != def().watch) return;
  // All but what it knew of spending, since the rule may now cover other goods.
  takings_ = was.takings_;
  step_ = was.step_;
  state_ = was.state_;
  measure_ = was.measure_;
  imagined_ = was.imagined_;
  drift_ = was.drift_;
}

const RuleDescription rule_types::governor = describe_rule<GovernorRule>();

}  // namespace ducat::model
