#include "model/rules/governor.hpp"

#include <cmath>

#include "model/base/text.hpp"

namespace ducat::model {
namespace {

constexpr std::int64_t least_lines = 10;
/// Of the step that would put the measure on course at once. The rest would mostly follow noise.
constexpr double boldness = 0.5;
constexpr double periods_to_close = 6;
/// Prices that have risen this far show whether takings follow.
constexpr double telling_log = 0.25;
constexpr double least_response = 0.15;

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
      target_(def.goal) {
  mirror_sell_side();
}

void GovernorRule::traded(Side side, Money total) {
  takings_.coins[index_of(side)] += static_cast<double>(total);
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

void GovernorRule::end_period(Time end, const Takings& takings) {
  const std::optional<double> measure = gauge_.value(end);
  const bool has_data = measure && gauge_.players() >= def().min_players && gauge_.players() > 0 &&
                        takings.lines >= least_lines && takings.coins[0] + takings.coins[1] > 0 &&
                        (def().measure == Measure::flow || *measure > 0);
  if (!has_data) {
    state_ = GovernorState::no_data;
    step_ = 0;
    measure_.reset();
    run_ = {log_};
    return;
  }
  target_ = target_ ? math::clamp(*target_ * (1 + def().target_growth.value_or(0)), -1e300, 1e300) : *measure;
  const double each = takings.coins[index_of(Side::buy)] / static_cast<double>(gauge_.players());
  const double most = math::log(1 + def().max_step);
  double step = math::clamp(wanted_step(end, *measure, takings), -most, most);
  measure_ = measure;

  const bool is_high = *measure > *target_;
  const bool is_futile = is_high && !def().watch && log_ - run_.log >= telling_log &&
                         response(each) < least_response && takings.coins[index_of(Side::sell)] == 0;
  if (is_futile) step = math::at_most(step, 0);
  if (!run_.takings || (!is_futile && step * (log_ - run_.log) < 0)) run_ = {log_, each};
  const double before = std::exchange(log_, clamp_log(log_ + step));
  step_ = log_ - before;
  state_ = is_futile                           ? GovernorState::needs_sinks
           : step != 0 && rests_on_bound(log_) ? GovernorState::at_bound
                                               : GovernorState::steering;
}

/// How far takings have followed the price in this run, as an exponent.
double GovernorRule::response(double takings) const {
  if (std::abs(log_ - run_.log) < telling_log || run_.takings.value_or(0) <= 0 || takings <= 0) return 0.8;
  return math::log(takings / *run_.takings) / (log_ - run_.log);
}

double GovernorRule::wanted_step(Time end, double measure, const Takings& takings) const {
  const auto players = static_cast<double>(gauge_.players());
  const double bought = takings.coins[index_of(Side::buy)];
  // The coins a period that a step of 1 in the logarithm takes from players.
  const double lever =
      bought * math::clamp(response(bought / players), 0.5, 1) + takings.coins[index_of(Side::sell)];
  const double target = target_.value_or(measure);
  if (def().measure == Measure::flow) {
    const double days = static_cast<double>(def().period.value_or(day).length) / day;
    return boldness * (measure - target) * days * players / lever;
  }
  // The same in the measure's units, which is taken to be in proportion to the money.
  const double money = gauge_.stat_sum(end).value_or(0);
  const double gain = measure * (money > 0 ? lever / money : 0.2);
  const double excess = measure - target;
  // No faster than the steps can brake.
  const double pace =
      math::at_most(std::abs(excess) / periods_to_close, std::sqrt(gain * def().max_step * std::abs(excess)));
  const double drift = measure - measure_.value_or(measure) - target * def().target_growth.value_or(0);
  return boldness * (drift + (excess > 0 ? pace : -pace)) / gain;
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
  std::string words = text(gauge_.words(), " was ", gauge_.shown(*measure_), " against a target of ",
                           gauge_.shown(target), ", so it ", def().watch ? "would have " : "",
                           step_ > 0   ? "raised"
                           : step_ < 0 ? "lowered"
                                       : "held",
                           " prices");
  if (step_ != 0) words += text(" by ", rough(100 * std::abs(math::exp(step_) - 1)), '%');
  if (def().watch) words += text(", to ", rough(math::exp(log_)), " times");
  if (state_ == GovernorState::at_bound) words += "; it is at its bound";
  if (state_ == GovernorState::needs_sinks)
    words += "; players buy less as prices rise, so new sinks are needed";
  return {measure_, words};
}

template <class Self, class Code>
void GovernorRule::fields(Self& self, const Code& code) {
  code(self.period_, self.takings_.coins[0], self.takings_.coins[1], self.takings_.lines, self.log_,
       self.step_, self.state_, self.measure_, self.target_, self.run_.log, self.run_.takings);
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
  run_ = {log_};
  if (was.def().period != def().period || !Gauge::measures_alike(was.def(), def())) return;
  takings_ = was.takings_;
  measure_ = was.measure_;
  state_ = was.state_;
  if (was.def().goal == def().goal) target_ = was.target_;
}

const RuleDescription rule_types::governor = describe_rule<GovernorRule>();

}  // namespace ducat::model
