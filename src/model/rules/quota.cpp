#include "model/rules/quota.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/text.hpp"

namespace ducat::model {

QuotaRule::QuotaRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
    : PeriodCount(def, world, identity, def.counts == Side::buy ? Sides::buy : Sides::sell),
      stated_quota_(def.quota) {
  pricing_ = Pricing::linear;
  slope_ = math::log(def.factor);
  if (slope_ != 0) {
    least_exponent_ = (slope_ > 0 ? min_log() : max_log()) / slope_;
    most_exponent_ = (slope_ > 0 ? max_log() : min_log()) / slope_;
  }
  if (def.per_players) players_ = world.census.track(def.segment, {});
}

double QuotaRule::quota() const {
  if (!def().per_players) return stated_quota_;
  const auto players = static_cast<double>(world().census.count(players_));
  return math::at_most(stated_quota_ * players / *def().per_players, 1e100);
}

void QuotaRule::set_quota(double quota, Time now) {
  stated_quota_ = quota;
  observe(now);
}

Reading QuotaRule::read_level(double level) const {
  const double over = level + (slope_ != 0 ? offset_.get() / slope_ : 0);
  const std::string amount = def().relative ? rough(100 * std::abs(over)) + "%" : rough(std::abs(over));
  const char* const trades = def().counts == Side::buy ? "buys" : "sells";
  const char* const period = def().mode == QuotaMode::smooth ? "the pace of a quota of " : "the quota of ";
  const char* const carry = def().mode == QuotaMode::carry ? ", with earlier periods carried" : "";
  return {over, text(def().per_player ? "this player's " : "", trades, " are ", amount,
                     over < 0 ? " under " : " over ", period, rough(quota()), carry)};
}

void QuotaRule::save(ByteWriter& out) const {
  PeriodCount::save(out);
  out.put(stated_quota_);
}

void QuotaRule::load(ByteReader& in) {
  PeriodCount::load(in);
  in.get(stated_quota_);
}

void QuotaRule::inherit(const Rule& old, Time /*now*/) {
  if (old.def().quota == def().quota) stated_quota_ = static_cast<const QuotaRule&>(old).stated_quota_;
}

void QuotaRule::restamp(Time now) {
  PeriodCount::restamp(now);
  offset_.set(-counted_quota() * slope_);
  publish_unit_weight();
}

void QuotaRule::publish_unit_weight() {
  if (def().relative) per_unit_[index_of(def().counts)].set(1 / std::max(quota(), 1.0));
}

namespace {

/// Quota used up since the rule began. In two parts, so that a small difference of large totals is precise.
struct Drained {
  double whole = 0;
  double part = 0;

  Drained plus(double amount) const {
    const double more = std::floor(amount);
    const double sum = part + (amount - more);
    return sum >= 1 ? Drained{whole + more + 1, sum - 1} : Drained{whole + more, sum};
  }
  double minus(Drained earlier) const { return (whole - earlier.whole) + (part - earlier.part); }
};

/// The level is carried + this period's units. A cell catches up from a history of the quota at each period's
/// end.
class CarriedQuota final : public QuotaRule {
 public:
  CarriedQuota(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : QuotaRule(def, world, identity) {
    floor_ = -infinity;
    drains_ = slope_ != 0;
  }

  double left_alone(double level, Time at, Time now) const override {
    const std::int64_t periods = period_stamp(now) - period_stamp(at);
    return periods > 0 ? aged({level, stamp_.get() - periods}) : level;
  }

  void pass(Time until) override {
    const std::int64_t period = period_stamp(until);
    if (period <= open_period_) return;
    if (slope_ != 0 && (history_.empty() || history_.back().quota != counted_quota())) begin_stretch();
    open_period_ = period;
  }

  bool spent(Cell cell) const override { return level(cell) == least_exponent_ && QuotaRule::spent(cell); }

  void save(ByteWriter& out) const override {
    QuotaRule::save(out);
    out.put(open_period_, history_.size());
    for (const Stretch& each : history_) out.put(each.first, each.quota, each.before.whole, each.before.part);
  }

  void load(ByteReader& in) override {
    QuotaRule::load(in);
    in.get(open_period_);
    history_.resize(in.count());
    for (Stretch& each : history_) in.get(each.first, each.quota, each.before.whole, each.before.part);
    unpublished_ = true;
  }

 private:
  /// Periods that all ended with the same quota.
  struct Stretch {
    std::int64_t first = 0;
    double quota = 0;
    Drained before;
  };
  using History = std::vector<Stretch>;

  void begin_stretch() {
    Drained before;
    if (!history_.empty()) {
      const Stretch& last = history_.back();
      before = last.before.plus(last.quota * static_cast<double>(open_period_ - last.first));
    }
    history_.push_back({open_period_, counted_quota(), before});
    // A cell from so long ago has sunk to the bound, wherever it began.
    const double range = most_exponent_ - least_exponent_ + 1;
    auto keep = history_.begin();
    while (keep + 1 != history_.end() && before.minus(keep[1].before) > range) ++keep;
    history_.erase(history_.begin(), keep);
    unpublished_ = true;
  }

  void restamp(Time now) override {
    QuotaRule::restamp(now);
    if (std::exchange(unpublished_, false)) {
      published_.replace(std::make_unique<const History>(history_), world().retired);
    }
  }

  double aged(Cell cell) const override {
    const History* const history = published_.get();
    if (history == nullptr || history->empty()) return 0;
    const auto next =
        std::upper_bound(history->begin(), history->end(), cell.stamp,
                         [](std::int64_t period, const Stretch& each) { return period < each.first; });
    if (next == history->begin()) return least_exponent_;
    const auto drain = [](const Stretch& each, std::int64_t from, std::int64_t to) {
      return each.quota * static_cast<double>(to - from);
    };
    const Stretch& own = next[-1];
    const Stretch& last = history->back();
    const double carried = math::clamp(cell.value - own.quota, least_exponent_, most_exponent_);
    const double since = next == history->end()
                             ? drain(own, cell.stamp + 1, stamp_.get())
                             : drain(own, cell.stamp + 1, next->first) + last.before.minus(next->before) +
                                   drain(last, last.first, stamp_.get());
    return math::at_least(carried - since, least_exponent_);
  }

  std::int64_t open_period_ = 1;
  History history_;
  Published<const History> published_;
  bool unpublished_ = false;
};

/// The level is the balance. A cell holds it plus all that had drained by then, whose whole part is its
/// stamp.
class SmoothQuota final : public QuotaRule {
 public:
  SmoothQuota(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : QuotaRule(def, world, identity), changed_(identity.since) {
    floor_ = least_exponent_;
    ceiling_ = most_exponent_;
    untouched_.stamp = stamp_of({});
    drains_ = true;
  }

  void observe(Time now) override {
    if (counted_quota() == pace_) return;
    before_ = drained(now);
    changed_ = now;
    pace_ = counted_quota();
  }

  double still_counted(double moved, Time /*at*/, Time /*now*/) const override { return moved; }
  double left_alone(double level, Time at, Time now) const override {
    return clamp_level(level -
                       pace_ * static_cast<double>(now - at) / static_cast<double>(def().period->length));
  }
  bool spent(Cell cell) const override { return level(cell) == floor_ && QuotaRule::spent(cell); }

  void save(ByteWriter& out) const override {
    QuotaRule::save(out);
    out.put(before_.whole, before_.part, changed_, pace_);
  }

  void load(ByteReader& in) override {
    QuotaRule::load(in);
    in.get(before_.whole, before_.part, changed_, pace_);
  }

 private:
  static std::int64_t stamp_of(Drained total) { return std::bit_cast<std::int64_t>(total.whole + 1); }

  Drained drained(Time now) const {
    const Span period = def().period->length;
    const Span whole_periods = (now - changed_) / period;
    return before_.plus(pace_ * static_cast<double>(whole_periods))
        .plus(pace_ * static_cast<double>((now - changed_) % period) / static_cast<double>(period));
  }

  void restamp(Time now) override {
    const Drained total = drained(now);
    stamp_.set(stamp_of(total));
    origin_.set(total.part);
    publish_unit_weight();
  }

  double aged(Cell cell) const override {
    return cell.value - (std::bit_cast<double>(stamp_.get()) - std::bit_cast<double>(cell.stamp)) -
           origin_.get();
  }

  Drained before_;
  Time changed_;
  double pace_ = 0;
};

void quota_keys(RuleKeys& keys, RuleDef& rule) {
  keys.counter(rule);
  keys.number(RuleKeys::need("factor"), rule.factor, RuleKeys::above_zero);
  keys.daily(rule);
  keys.number(RuleKeys::need("quota"), rule.quota, {0, limits::count});
  keys.choice("mode", rule.mode, {"carry", "reset", "smooth"});
  keys.choice("counts", rule.counts, {"buy", "sell"});
  keys.number("per_value", rule.per_value, RuleKeys::above_zero);
  keys.number("per_players", rule.per_players, RuleKeys::above_zero);
  keys.segment("segment", rule.segment, false);
  keys.flag("relative", rule.relative);
  if (!keys.has("per_players")) keys.warn("segment", "has no effect without 'per_players'");
}

RuleTraits quota_traits(const RuleDef& rule) {
  const bool resets = rule.mode == QuotaMode::reset;
  const double unsold =
      resets ? std::pow(rule.factor, rule.relative ? -1 : -rule.quota) : compounded(1 / rule.factor);
  return {.starts_at_one = !resets,
          .takes_per_value = true,
          .ignores_item_names = true,
          .ends = {{0, infinity}},  // the quota can be set to anything
          .usual_ends = {{unsold, compounded(rule.factor)}}};
}

std::unique_ptr<Rule> make_quota(const RuleDef& def, const World& world, const RuleIdentity& identity) {
  switch (def.mode) {
    case QuotaMode::carry: return std::make_unique<CarriedQuota>(def, world, identity);
    case QuotaMode::smooth: return std::make_unique<SmoothQuota>(def, world, identity);
    case QuotaMode::reset: break;
  }
  return std::make_unique<QuotaRule>(def, world, identity);
}

}  // namespace

const RuleDescription rule_types::quota{quota_keys, quota_traits, make_quota};

}  // namespace ducat::model
