// The listings of every market, and their plans.
#pragma once

#include <deque>
#include <map>

#include "model/catalog/coverage.hpp"
#include "model/catalog/listings.hpp"
#include "model/catalog/rule_set.hpp"

namespace ducat::model {

/// Markets that trade the same items share their rows, and with the same rules their plans too.
class Catalog {
 public:
  /// What a market trades on one side.
  struct Wares {
    ListingRows listings;
    const Plan* const* plans = nullptr;  ///< by Listing::plan_class
    const Plan* usual_plan = nullptr;    ///< that of the most listings
  };

  Catalog(const World& world, const Coverage& coverage, const RuleSet& rules);

  /// By the market's place in the config.
  const Wares& wares(std::size_t market, Side side) const { return wares_[2 * market + index_of(side)]; }
  const std::vector<std::string>& currencies() const { return currencies_; }
  /// Why this economy cannot be run, if it cannot.
  const std::optional<Error>& fault() const { return fault_; }
  /// Whether any price may depend on who asks.
  bool reads_players() const;
  /// Call when rules have published.
  void refresh_common_effects();

 private:
  /// All that an item's plan depends on, beside the rules that cover it.
  struct Traits {
    bool has_family;
    GuardTerms guard;
    std::uint32_t currency;

    auto operator<=>(const Traits&) const = default;  // NOLINT(modernize-use-nullptr): it sees a 0 in this
  };
  struct Assortment;

  Assortment list(const World& world, const Coverage& coverage, const Selector& selector, Side side);
  const Plan& plan_for(const RuleSet& rules, const Coverage::Places& places, Traits traits, Side side);

  std::vector<Wares> wares_;
  std::deque<ListingTable> tables_;
  std::deque<std::vector<const Plan*>> plan_lists_;
  std::map<std::tuple<Side, Traits, Coverage::Places>, Plan> plans_;
  std::deque<CommonEffect> common_effects_;
  std::map<std::vector<const Rule*>, const CommonEffect*> common_effect_of_;
  std::vector<std::string> currencies_;
  std::optional<Error> fault_;
};

}  // namespace ducat::model
