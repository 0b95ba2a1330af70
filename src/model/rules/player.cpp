#include "model/base/text.hpp"
#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

constexpr std::string_view item_placeholder = "{item}";

bool has_item(std::string_view stat) { return stat.find(item_placeholder) != std::string_view::npos; }

std::string with_item(std::string stat, const std::string& item) {
  for (auto at = stat.find(item_placeholder); at != std::string::npos;
       at = stat.find(item_placeholder, at + item.size()))
    stat.replace(at, item_placeholder.size(), item);
  return stat;
}

/// A stat whose name may have "{item}" in it.
class ItemStat {
 public:
  ItemStat(const std::string& pattern, const RuleDef& def, const World& world) {
    if (!has_item(pattern)) {
      if (!pattern.empty()) common_ = stat_named(world.names, pattern);
      return;
    }
    by_item_.resize(world.names[Kind::item].last() + 1);
    for (const std::size_t i : world.config.items_in(def.covers)) {
      by_item_[world.items[i]] = stat_named(world.names, with_item(pattern, world.config.items[i].name));
    }
  }

  StatRef of(ItemId item) const { return by_item_.empty() ? common_ : by_item_[item]; }

 private:
  StatRef common_;
  std::vector<StatRef> by_item_;
};

class PlayerRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    keys.name(RuleKeys::need("stat"), rule.stat, limits::stat_name_bytes);
    keys.name("per_stat", rule.per_stat, limits::stat_name_bytes);
    for (const auto& [key, stat] : {std::pair("stat", rule.stat), std::pair("per_stat", rule.per_stat)}) {
      if (!has_item(stat) ||
          with_item(stat, std::string(keys.longest_item_name(), 'x')).size() <= limits::stat_name_bytes)
        continue;
      keys.error(key, text("is longer than the limit of ", limits::stat_name_bytes,
                           " bytes with an item's name in it"));
    }
    keys.response(rule.response, true);
  }

  static RuleTraits traits(const RuleDef& rule) {
    return {.side = Sides::buy,
            .personal = true,
            .ignores_item_names = !has_item(rule.stat + rule.per_stat),
            .ends = {{-infinity, infinity}},
            .usual_ends = {{0, infinity}}};
  }

  PlayerRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity), stat_(def.stat, def, world), per_stat_(def.per_stat, def, world) {}

  bool particular() const override { return true; }
  Effect effect(const Subject& subject) const override {
    return is_rate_ ? respond(signal(subject))
                    : respond(stat_.of(subject.item).of(*subject.player, subject.now));
  }

  Reading read(const Subject& subject) const override {
    const NameTable& names = world().names[Kind::stat];
    const std::string_view stat = names.name(stat_.of(subject.item).id);
    const std::string_view per_stat = names.name(per_stat_.of(subject.item).id);
    const std::optional<double> value = signal(subject);
    if (!value) return {value, text("the player's ", per_stat, " is 0")};
    return {value,
            text("the player's ", stat, per_stat.empty() ? "" : " per ", per_stat, " is ", rough(*value))};
  }

 private:
  std::optional<double> signal(const Subject& subject) const {
    const double value = stat_.of(subject.item).of(*subject.player, subject.now);
    const StatRef per_stat = per_stat_.of(subject.item);
    if (per_stat.id == 0) return value;
    const double divisor = per_stat.of(*subject.player, subject.now);
    return divisor != 0 ? std::optional(math::clamp(value / divisor, -1e300, 1e300)) : std::nullopt;
  }

  void refresh(Time /*now*/) override {}

  ItemStat stat_;
  ItemStat per_stat_;
  bool is_rate_ = !def().per_stat.empty();
};

}  // namespace

const RuleDescription rule_types::player = describe_rule<PlayerRule>();

}  // namespace ducat::model
