#include <algorithm>

#include "model/base/text.hpp"
#include "model/rules/rule.hpp"

namespace ducat::model {
namespace {

class StandingRule final : public Rule {
 public:
  static void keys(RuleKeys& keys, RuleDef& rule) {
    if (keys.numbers(RuleKeys::need("awards"), rule.awards) && rule.awards.empty())
      keys.error("awards", "needs at least one award");
    keys.choice("order", rule.order, {"bottom_up", "top_down"});
    keys.choice("ties", rule.ties, {"first_in", "last_in", "friendly"});
    keys.response(rule.response, true);
  }

  static RuleTraits traits(const RuleDef& rule) {
    RuleTraits::Ends ends{0, 0};
    for (const double each : rule.awards) ends = std::minmax({ends.first, ends.second, each});
    return {.side = Sides::buy, .personal = true, .ignores_item_names = true, .ends = ends};
  }

  StandingRule(const RuleDef& def, const World& world, const RuleIdentity& identity)
      : Rule(def, world, identity), awards_(world.names[Kind::market].last() + 1) {}

  bool particular() const override { return true; }
  Effect effect(const Subject& subject) const override { return respond(award(subject)); }

  Reading read(const Subject& subject) const override {
    const std::string_view group = world().names[Kind::group].name(subject.player->group.get());
    if (group.empty()) return {0, "the player is in no group"};
    return {award(subject),
            text("the standing of ", group, " here earns an award of ", rough(award(subject)))};
  }

  void influence_changed(MarketId market) override {
    const auto groups = world().society.influence.find(market);
    if (groups == world().society.influence.end() || market >= awards_.size()) return;
    Awards awards = rank(groups->second);
    const Awards* const before = awards_[market].get();
    if (before != nullptr && *before == awards) return;
    awards_[market].replace(std::make_unique<const Awards>(std::move(awards)), world().retired);
  }

 private:
  /// Sorted by group.
  using Awards = std::vector<std::pair<GroupId, double>>;

  double award(const Subject& subject) const {
    const Awards* const awards = awards_[subject.market].get();
    if (awards == nullptr) return 0;
    const GroupId group = subject.player->group.get();
    const auto found = std::lower_bound(awards->begin(), awards->end(), std::pair(group, -infinity));
    return found != awards->end() && found->first == group ? found->second : 0;
  }

  Awards rank(const std::map<GroupId, Influence>& groups) const {
    std::vector<std::pair<GroupId, Influence>> ranked;
    std::copy_if(groups.begin(), groups.end(), std::back_inserter(ranked),
                 [](const auto& group) { return group.second.points > 0; });
    const bool last_in = def().ties == Ties::last_in;
    std::sort(ranked.begin(), ranked.end(), [last_in](const auto& a, const auto& b) {
      if (a.second.points != b.second.points) return a.second.points > b.second.points;
      return last_in ? a.second.latest > b.second.latest : a.second.latest < b.second.latest;
    });

    const std::vector<double>& prizes = def().awards;
    const std::size_t unused =
        def().order == AwardOrder::bottom_up ? prizes.size() - std::min(prizes.size(), ranked.size()) : 0;
    Awards awards;
    std::size_t place = 0;
    for (std::size_t i = 0; i < ranked.size(); ++i) {
      if (def().ties != Ties::friendly || ranked[i].second.points != ranked[place].second.points) place = i;
      if (unused + place >= prizes.size()) break;
      awards.emplace_back(ranked[i].first, prizes[unused + place]);
    }
    std::sort(awards.begin(), awards.end());
    return awards;
  }

  void refresh(Time /*now*/) override {}

  std::vector<Published<const Awards>> awards_;  ///< by market
};

}  // namespace

const RuleDescription rule_types::standing = describe_rule<StandingRule>();

}  // namespace ducat::model
