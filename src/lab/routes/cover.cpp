// Set cover: a greedy answer first, then branch and bound for as long as a fixed amount of work allows.
#include <algorithm>
#include <cstdint>

#include <boost/dynamic_bitset.hpp>

#include "lab/routes/coverage.hpp"

namespace ducat::lab::routes {
namespace {

using PlaceSet = boost::dynamic_bitset<>;

/// Operations on sets. Counted, not timed, so that every machine gives the same answer.
constexpr std::int64_t cover_work = 3'000'000;

class CoverSearch {
 public:
  CoverSearch(const TravelCosts& costs, double reach)
      : serves_(costs.size(), PlaceSet(costs.size())), sites_(serves_) {
    for (Place place = 0; place < costs.size(); ++place) {
      for (Place site = 0; site < costs.size(); ++site) {
        serves_[site][place] = sites_[place][site] = within(costs[place][site], reach);
      }
    }
  }

  Cover run(const Places& needy) {
    PlaceSet open(serves_.size());
    for (const Place place : needy) open.set(place);
    hardest_first_ = needy;
    std::stable_sort(hardest_first_.begin(), hardest_first_.end(),
                     [&](Place a, Place b) { return sites_[a].count() < sites_[b].count(); });
    choose_greedily(open);
    drop_needless(open);
    branch(open);
    std::sort(best_.begin(), best_.end());
    return {best_, work_left_ > 0};
  }

 private:
  /// The sites, the most useful to `open` first, without any that an earlier one
  /// makes pointless.
  Places useful(const PlaceSet& sites, const PlaceSet& open) {
    std::vector<std::pair<std::size_t, Place>> ranked;
    for (Place site = sites.find_first(); site != PlaceSet::npos; site = sites.find_next(site)) {
      ranked.emplace_back((open - serves_[site]).count(), site);
    }
    std::sort(ranked.begin(), ranked.end());
    Places kept;
    for (const auto& entry : ranked) {
      const PlaceSet gain = serves_[entry.second] & open;
      const auto does_as_much = [&](Place other) { return gain.is_subset_of(serves_[other]); };
      if (std::none_of(kept.begin(), kept.end(), does_as_much)) kept.push_back(entry.second);
      work_left_ -= 2 + static_cast<std::int64_t>(kept.size());
    }
    return kept;
  }

  void choose_greedily(PlaceSet open) {
    while (open.any()) {
      Place choice = 0;
      std::size_t most = 0;
      for (Place site = 0; site < serves_.size(); ++site) {
        const std::size_t gain = serves_[site].intersects(open) ? (serves_[site] & open).count() : 0;
        if (gain <= most) continue;
        most = gain;
        choice = site;
      }
      best_.push_back(choice);
      open -= serves_[choice];
    }
  }

  void drop_needless(const PlaceSet& needy) {
    for (std::size_t index = best_.size(); index-- > 0;) {
      PlaceSet open = needy;
      for (const Place site : best_) {
        if (site != best_[index]) open -= serves_[site];
      }
      if (open.none()) best_.erase(best_.begin() + static_cast<std::ptrdiff_t>(index));
    }
  }

  /// Places that share no site each need one of their own.
  std::size_t fewest_needed(const PlaceSet& open) {
    PlaceSet claimed(serves_.size());
    std::size_t count = 0;
    for (const Place place : hardest_first_) {
      if (!open[place] || sites_[place].intersects(claimed)) continue;
      claimed |= sites_[place];
      ++count;
    }
    work_left_ -= static_cast<std::int64_t>(open.count());
    return count;
  }

  void branch(const PlaceSet& open) {
    if (work_left_ <= 0 || chosen_.size() + fewest_needed(open) >= best_.size()) return;
    if (open.none()) {
      best_ = chosen_;
      return;
    }
    const Place hardest =
        *std::find_if(hardest_first_.begin(), hardest_first_.end(), [&](Place place) { return open[place]; });
    for (const Place site : useful(sites_[hardest], open)) {
      chosen_.push_back(site);
      branch(open - serves_[site]);
      chosen_.pop_back();
    }
  }

  std::vector<PlaceSet> serves_;  ///< for each site, the places that have it within reach
  std::vector<PlaceSet> sites_;   ///< the other way round
  Places hardest_first_;
  Places chosen_;
  Places best_;
  std::int64_t work_left_ = cover_work;
};

}  // namespace

Cover find_cover(const TravelCosts& costs, double reach, const Places& needy) {
  return CoverSearch(costs, reach).run(needy);
}

}  // namespace ducat::lab::routes
