// The listings of every market, and the plans of all that is on sale.
#pragma once

#include <deque>
#include <map>

#include "model/catalog/coverage.hpp"
#include "model/catalog/listings.hpp"
#include "model/catalog/price_ranges.hpp"
#include "model/catalog/rule_set.hpp"
#include "model/catalog/text_pool.hpp"

namespace ducat::model {

/// Markets that trade the same items share their rows, and with the same rules their plans too. Items,
/// markets and rules are given by their places in the config.
class Catalog {
 public:
  /// What is traded on one side at the items' own prices.
  struct Wares {
    ListingRows listings;
    const Plan* const* plans = nullptr;  ///< by Listing::plan_class
    const Plan* usual_plan = nullptr;    ///< that of the most listings
  };
  /// A market itself, or those of its vendors that the same rules name.
  struct Site {
    std::size_t market = 0;
    Coverage::Places vendor_rules;  ///< ascending

    auto operator<=>(const Site&) const = default;  // NOLINT(modernize-use-nullptr): it sees a 0 in this
  };
  /// All that a listing's plan depends on, beside its site and side.
  struct Traits {
    std::uint32_t item_class;
    bool has_family;
    GuardTerms guard;
    std::uint32_t currency;

    auto operator<=>(const Traits&) const = default;  // NOLINT(modernize-use-nullptr): it sees a 0 in this
  };

  Catalog(const World& world, const Coverage& coverage, const RuleSet& rules, const PriceRanges& ranges,
          TextPool& texts);

  const Wares& wares(std::size_t market, Side side) const { return wares_[2 * market + index_of(side)]; }
  const std::vector<std::string>& currencies() const { return currencies_; }
  const char* currency_text(std::size_t number) const { return currency_texts_[number]; }
  /// Why this economy cannot be run, if it cannot.
  const std::optional<Error>& fault() const { return fault_; }
  /// Whether any price may depend on who asks.
  bool reads_players() const;
  /// Call when rules have published.
  void refresh_common_effects();

  // For compiling vendors.

  /// `second_hand` takes in the items that have a price but are not for sale.
  Wares assort(const Selector& selector, Side side, const Site& site, bool second_hand = false);
  Traits traits_of(std::size_t item);
  std::uint32_t number_of_currency(const std::string& name);
  const Plan& plan_for(Traits traits, const Site& site, Side side, const ItemDef& example);

 private:
  /// The rows of one selector on one side.
  struct Assortment {
    struct PlanClass {
      Traits traits;
      const ItemDef* example;
      std::size_t listings = 0;
    };

    ListingRows rows;
    std::vector<PlanClass> classes;
    /// By the rules that act.
    std::map<std::pair<std::vector<bool>, Coverage::Places>, std::vector<const Plan*>> plans;
  };

  Assortment list(const Selector& selector, Side side, bool second_hand);
  void fill(Plan& plan, const Coverage::Places& places, Traits traits, Side side);

  const World& world_;
  const Coverage& coverage_;
  const RuleSet& rules_;
  const PriceRanges& ranges_;
  TextPool& texts_;
  std::vector<Wares> wares_;
  std::deque<ListingTable> tables_;
  std::map<std::tuple<Side, bool, Selector>, Assortment> assortments_;
  std::map<std::tuple<Side, Traits, Coverage::Places>, Plan> plans_;
  std::deque<CommonEffect> common_effects_;
  std::map<std::pair<Side, std::vector<const Rule*>>, const CommonEffect*> common_effect_of_;
  std::vector<std::string> currencies_;
  std::vector<const char*> currency_texts_;  ///< the same, in the pool
  std::optional<Error> fault_;
};

/// `base` is the item's on that side.
ListedPrices prices_of(const ItemDef& def, Side side, double base);

}  // namespace ducat::model
