#include <algorithm>
#include <cmath>

#include "model/base/text.hpp"
#include "model/rules/counter_rule.hpp"
#include "model/spec/travel.hpp"

namespace ducat::model {
namespace {

/// The level is the multiplier's logarithm. Cells hold it as of the start of an era of a few half-lives, so
/// that one published scale decays them all and a quote needs no `exp` for it.
class DemandRule final : public CounterRule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    keys.counter(rule);
    keys.number("per_buy", rule.per_buy, RuleKeys::above_zero);
    keys.number("per_sell", rule.per_sell, RuleKeys::above_zero);
    keys.duration("half_life", rule.half_life);
    keys.number("per_value", rule.per_value, RuleKeys::above_zero);
    keys.number("spill", rule.spill, {0, 1});
    keys.number("spill_half_cost", rule.spill_half_cost, {0, infinity, true});
    if (!keys.has("spill")) keys.error("spill_half_cost", "needs 'spill'");
    if (rule.global && rule.spill > 0)
      keys.error("spill", "does not go with 'global', which shares every trade");
  }

  static RuleTraits traits(const RuleDef& rule) {
    const auto [least, most] = std::minmax({rule.per_buy, rule.per_sell, 1.0});
    return {.starts_at_one = true,
            .takes_per_value = true,
            .ignores_item_names = true,
            .ends = {{compounded(least), compounded(most)}}};
  }

  DemandRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : CounterRule(def, world, identity) {
    pricing_ = Pricing::linear;
    slope_ = 1;
    floor_ = min_log();
    ceiling_ = max_log();
    per_unit_ = {math::log(def.per_buy), math::log(def.per_sell)};
    if (def.spill > 0) map_spill();
  }

  double still_counted(double moved, Time at, Time now) const override {
    return def().half_life ? moved * math::halved(half_lives(now - at)) : moved;
  }

  std::span<const Spill> spill_from(MarketId market) const override {
    return market < reach_.size() ? reach_[market] : std::span<const Spill>{};
  }

  Reading read_level(double level) const override {
    const std::string who = def().per_player ? "this player's " : "";
    const char* const when = def().half_life ? "recent " : "";
    if (std::abs(level) < 1e-9) return {math::exp(level), text(who, when, "trades have not moved it")};
    const bool by_buying = (level > 0) == (def().per_buy != 1 ? def().per_buy > 1 : def().per_sell < 1);
    const char* const where = def().scope == Scope::family ? " in its family"
                              : def().scope == Scope::all  ? " of such goods"
                                                           : "";
    return {math::exp(level), text(who, when, by_buying ? "buying" : "selling", where,
                                   level > 0 ? " has raised it" : " has lowered it")};
  }

 private:
  static constexpr int era_half_lives = 8;
  static constexpr double negligible_log = 1e-14;
  static constexpr double negligible_share = 0.001;

  double half_lives(Span span) const {
    return static_cast<double>(span) / static_cast<double>(*def().half_life);
  }

  void restamp(Time now) override {
    if (!def().half_life) return;
    const Span era = era_half_lives * *def().half_life;
    const Span age = now - identity().since;
    const double scale = math::halved(half_lives(age % era));
    stamp_.set(age / era + 1);
    scale_.set(scale);
    unscale_.set(1 / scale);
  }

  double aged(Cell cell) const override {
    const std::int64_t eras = std::clamp<std::int64_t>(stamp_.get() - cell.stamp, 0, 64);
    const auto shrink = std::bit_cast<double>(static_cast<std::uint64_t>(1023 - eras * era_half_lives) << 52);
    const double value = cell.value * shrink;
    // Exactly 0 from here on, so that dropping the cell at any later time changes no price.
    return std::abs(value) < negligible_log ? 0 : value * scale_.get();
  }

  void map_spill() {
    const std::vector<MarketDef>& markets = world().config.markets;
    const TravelCosts costs = travel_costs(world().config);
    const NameTable& names = world().names[Kind::market];
    reach_.resize(names.last() + 1);
    for (std::size_t from = 0; from < markets.size(); ++from) {
      for (std::size_t to = 0; to < markets.size(); ++to) {
        if (to == from || costs[from][to] == infinity) continue;
        const double share = def().spill * math::halved(costs[from][to] / def().spill_half_cost);
        if (share < negligible_share) continue;
        reach_[names.find(markets[from].name)].push_back({names.find(markets[to].name), share});
      }
    }
  }

  std::vector<std::vector<Spill>> reach_;
};

}  // namespace

const RuleDescription rule_types::demand = describe_rule<DemandRule>();

}  // namespace ducat::model
