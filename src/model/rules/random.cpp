#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "model/base/hash.hpp"
#include "model/base/sip_hash.hpp"
#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

/// A walk of equal steps between two bounds. A position is counted in whole steps from the start or from the
/// bound last met, so it is the same however the walk is cut up.
class BoundedWalk {
 public:
  struct Position {
    double base = 0;
    std::int64_t steps = 0;

    bool operator==(const Position&) const = default;
  };

  BoundedWalk(double step, double low, double high, std::uint64_t secret)
      : step_(step), low_(low), high_(high), secret_(secret) {}

  double log_of(Position position) const {
    return position.base + static_cast<double>(position.steps) * step_;
  }

  /// Takes the steps at the ends of periods `from` up to, not including, `to`.
  Position advance(Position position, std::uint64_t seed, std::int64_t from, std::int64_t to) const {
    // Given long enough, walks from both bounds meet, and then the distant past does not matter.
    const double width = (high_ - low_) / std::abs(step_) + 2;
    for (double reach = 4 * width * width; 4 * reach < static_cast<double>(to - from); reach *= 2) {
      const std::int64_t recent = to - static_cast<std::int64_t>(reach);
      const Position from_below = step_through({low_, 0}, seed, recent, to);
      if (from_below == step_through({high_, 0}, seed, recent, to)) return from_below;
    }
    return step_through(position, seed, from, to);
  }

 private:
  /// Hash can be run backwards, so 64 prices would give away a secret that was only mixed into it.
  std::uint64_t tosses(std::uint64_t seed, std::int64_t word) const {
    if (secret_ == 0) return Hash::of(seed, word);
    const auto bytes = std::bit_cast<std::array<char, 8>>(word);
    return sip_hash({secret_, seed}, {bytes.data(), bytes.size()})[0];
  }

  Position step_through(Position position, std::uint64_t seed, std::int64_t from, std::int64_t to) const {
    while (from < to) {
      const std::int64_t word = floor_divide(from, 64);
      const std::int64_t count = std::min(to, (word + 1) * 64) - from;
      std::uint64_t coins = tosses(seed, word) >> (from - word * 64);
      from += count;
      const double reach = 65 * std::abs(step_);
      if (count == 64 && log_of(position) - reach > low_ && log_of(position) + reach < high_) {
        position.steps += 2 * std::int64_t{std::popcount(coins)} - 64;
        continue;
      }
      for (std::int64_t i = 0; i < count; ++i, coins >>= 1) {
        position.steps += 2 * static_cast<std::int64_t>(coins & 1) - 1;
        if (log_of(position) <= low_) position = {low_, 0};
        if (log_of(position) >= high_) position = {high_, 0};
      }
    }
    return position;
  }

  double step_;
  double low_;
  double high_;
  std::uint64_t secret_;
};

/// Each path follows from the seed, the name of what it prices and the calendar, so none needs storing.
class RandomRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    keys.number(RuleKeys::need("factor"), rule.factor, RuleKeys::above_zero);
    keys.daily(rule);
    keys.scope(rule);
    keys.whole("seed", rule.seed, INT64_MIN, INT64_MAX);
  }

  static RuleTraits traits(const RuleDef& rule) {
    return {.starts_at_one = true,
            .ends = {{0, infinity}},
            .usual_ends = {{compounded(rule.factor), compounded(1 / rule.factor)}}};
  }

  RandomRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity),
        walk_(math::log(def.factor), min_log(), max_log(), def.seed ? 0 : world.secret),
        path_of_item_(world.names[Kind::item].last() + 1),
        period_(periods_of(*def.period).index(identity.born)) {
    const std::uint64_t seed = def.seed ? static_cast<std::uint64_t>(*def.seed)
                                        : Hash::of(world.names[Kind::rule].first_name(identity.name));
    std::unordered_map<std::uint64_t, std::uint32_t> path_of_seed;
    for (const std::size_t i : world.config.items_in(def.covers)) {
      const ItemDef& item = world.config.items[i];
      const bool by_family = def.scope == Scope::family && !item.family.empty();
      const std::string_view name =
          by_family ? item.family : world.names[Kind::item].first_name(world.items[i]);
      const std::uint64_t own = def.scope == Scope::all ? seed : Hash::of(seed, by_family, name);
      const auto [entry, added] = path_of_seed.emplace(own, static_cast<std::uint32_t>(paths_.size()));
      if (added) paths_.push_back({own, {}});
      path_of_item_[world.items[i]] = entry->second;
    }
    stage();
  }

  bool particular() const override { return true; }
  Effect effect(const Subject& subject) const override {
    return {(*logs_.get())[path_of_item_[subject.item]]};
  }
  Reading read(const Subject& /*subject*/) const override { return {std::nullopt, "it drifts by chance"}; }

  void pass(Time until) override {
    const std::int64_t period = periods_of(*def().period).index(until);
    if (period <= period_ || def().factor == 1) return;
    for (Path& path : paths_) path.position = walk_.advance(path.position, path.seed, period_, period);
    period_ = period;
    stage();
  }

 private:
  struct Path {
    std::uint64_t seed;
    BoundedWalk::Position position;
  };

  void stage() {
    staged_ = std::make_unique<std::vector<double>>();
    staged_->reserve(paths_.size());
    for (const Path& path : paths_) staged_->push_back(walk_.log_of(path.position));
  }

  void refresh(Time /*now*/) override {
    if (staged_) logs_.replace(std::move(staged_), world().retired);
  }

  BoundedWalk walk_;
  std::vector<std::uint32_t> path_of_item_;
  std::vector<Path> paths_;
  std::int64_t period_;
  std::unique_ptr<std::vector<double>> staged_;
  Published<std::vector<double>> logs_;
};

}  // namespace

const RuleDescription rule_types::random = describe_rule<RandomRule>();

}  // namespace ducat::model
