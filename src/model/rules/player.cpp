#include "model/base/text.hpp"
#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

/// A stat whose name may have "{item}" in it.
class ItemStat {
 public:
  ItemStat(const std::string& pattern, const RuleDef& def, const World& world) {
    constexpr std::string_view placeholder = "{item}";
    if (pattern.find(placeholder) == std::string::npos) {
      if (!pattern.empty()) common_ = stat_named(world.names, pattern);
      return;
    }
    by_item_.resize(world.names[Kind::item].last() + 1);
    const std::vector<bool> covered = select_items(world.config, def.covers);
    for (std::size_t i = 0; i < covered.size(); ++i) {
      if (!covered[i]) continue;
      const std::string& item = world.config.items[i].name;
      std::string name = pattern;
      for (auto at = name.find(placeholder); at != std::string::npos;
           at = name.find(placeholder, at + item.size())) {
        name.replace(at, placeholder.size(), item);
      }
      by_item_[world.items[i]] = stat_named(world.names, name);
    }
  }

  StatRef of(ItemId item) const { return by_item_.empty() ? common_ : by_item_[item]; }

 private:
  StatRef common_;
  std::vector<StatRef> by_item_;
};

class PlayerRule final : public Rule {
 public:
  PlayerRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity), stat_(def.stat, def, world), per_stat_(def.per_stat, def, world) {}

  bool particular() const override { return true; }
  [[gnu::flatten]] Effect effect(const Subject& subject) const override {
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

std::unique_ptr<Rule> make_player(const RuleDef& def, const World& world, const RuleIdentity& identity) {
  return std::make_unique<PlayerRule>(def, world, identity);
}

}  // namespace ducat::model
