// Unit prices rank an item's trips well, but not items against each other, since their peak quantities
// differ by orders of magnitude. So every item's most promising trip is tried first, and the rest of the
// shortlist goes to the items that did best.
#include "lab/routes/hauls.hpp"

#include <algorithm>
#include <tuple>

#include "model/base/text.hpp"

namespace ducat::lab::routes {
namespace {

/// The trips that a leading item gets, for each haul that is to be listed.
constexpr std::size_t trips_per_listed_haul = 10;

bool is_better_haul(const Haul& a, const Haul& b) {
  const auto rank = [](const Haul& haul) {
    return std::tuple(haul.profit() == 0, -haul.profit_per_cost(), -haul.profit(), haul.item, haul.trip.from,
                      haul.trip.to);
  };
  return rank(a) < rank(b);
}

/// A trip, judged by one unit's margin.
struct Prospect {
  double promise = -model::infinity;
  std::size_t trip = 0;

  bool operator<(const Prospect& other) const {
    return promise > other.promise || (promise == other.promise && trip < other.trip);
  }
};

class HaulSearch {
 public:
  HaulSearch(const model::Engine& engine, std::vector<Trip> trips)
      : hauler_(engine), trips_(std::move(trips)), buy_(engine.markets().size()), sell_(buy_.size()) {
    // Of equal margins, the shortest trip comes first.
    std::stable_sort(trips_.begin(), trips_.end(),
                     [](const Trip& a, const Trip& b) { return a.cost < b.cost; });
    // A free trip outranks any other, and still ranks among free ones by its margin.
    for (const Trip& trip : trips_) per_cost_.push_back(1 / std::max(trip.cost, 1e-200));
  }

  void try_first_trip(std::size_t item, const model::ItemDef& def) {
    if (!def.allows_hauls() && def.resale_window > 0) {
      result_.guarded += def.base(Side::buy) && def.base(Side::sell) ? 1 : 0;
      return;
    }
    Prospect first;
    const std::size_t before = result_.possible;
    for_each_prospect(item, [&](const Prospect& prospect) {
      ++result_.possible;
      if (prospect.promise > first.promise) first = prospect;
    });
    if (result_.possible > before) result_.best.push_back(try_trip(item, first));
  }

  void try_more_trips(const HaulQuery& query) {
    std::vector<Haul> leaders = result_.best;
    std::sort(leaders.begin(), leaders.end(), is_better_haul);
    const bool all_fit = result_.possible - result_.tried <= query.shortlist;
    std::size_t left = query.shortlist;
    for (std::size_t place = 0; place < leaders.size() && left > 0; ++place) {
      query.on_progress(1 -
                        static_cast<double>(left) / static_cast<double>(leaders.size() + query.shortlist));
      const std::size_t share = std::max(left / (leaders.size() - place), trips_per_listed_haul * query.top);
      left -= try_next_trips(leaders[place].item, all_fit ? left : std::min(left, share));
    }
  }

  Hauls finish(std::size_t top) {
    std::erase_if(result_.best, [](const Haul& haul) { return haul.profit() == 0; });
    std::sort(result_.best.begin(), result_.best.end(), is_better_haul);
    result_.best.resize(std::min(top, result_.best.size()));
    return std::move(result_);
  }

 private:
  template <class Visit>
  void for_each_prospect(std::size_t item, const Visit& visit) {
    for (Place market = 0; market < buy_.size(); ++market) {
      hauler_.unit_prices(item, market, buy_[market], sell_[market]);
    }
    for (std::size_t trip = 0; trip < trips_.size(); ++trip) {
      const double margin = sell_[trips_[trip].to] - buy_[trips_[trip].from];
      // A loss on the first unit is still a prospect: buying more may lift the price at the far end.
      if (margin > -model::infinity) visit(Prospect{margin > 0 ? margin * per_cost_[trip] : margin, trip});
    }
  }

  /// Returns how many there were to try.
  std::size_t try_next_trips(std::size_t item, std::size_t most) {
    std::vector<Prospect> prospects;
    for_each_prospect(item, [&](const Prospect& prospect) { prospects.push_back(prospect); });
    const std::size_t count = std::min(most, prospects.size() - 1);
    std::partial_sort(prospects.begin(), prospects.begin() + static_cast<std::ptrdiff_t>(count + 1),
                      prospects.end());
    for (std::size_t next = 1; next <= count; ++next) {
      const Haul haul = try_trip(item, prospects[next]);
      if (haul.profit() > 0) result_.best.push_back(haul);
    }
    return count;
  }

  Haul try_trip(std::size_t item, const Prospect& prospect) {
    ++result_.tried;
    const Trip& trip = trips_[prospect.trip];
    return {item, trip, hauler_.best_load(item, trip.from, trip.to)};
  }

  Hauler hauler_;
  std::vector<Trip> trips_;
  std::vector<double> per_cost_;
  std::vector<double> buy_;  ///< one item's unit prices, by market
  std::vector<double> sell_;
  Hauls result_;
};

}  // namespace

std::vector<Trip> trips_between(std::size_t markets, const TravelCosts& costs) {
  std::vector<Trip> trips;
  for (Place from = 0; from < markets; ++from) {
    for (Place to = 0; to < markets; ++to) {
      if (from != to && costs[from][to] < model::infinity) trips.push_back({from, to, costs[from][to]});
    }
  }
  return trips;
}

Result<Hauls> find_hauls(const model::Engine& engine, std::vector<Trip> trips, const HaulQuery& query) {
  if (query.market) {
    std::erase_if(trips,
                  [&](const Trip& trip) { return trip.from != query.market && trip.to != query.market; });
  }
  if (trips.empty() || query.top == 0) return Hauls{};
  const std::size_t first = query.item.value_or(0);
  const std::size_t items = query.item ? 1 : engine.items().size();
  if (static_cast<double>(items) * static_cast<double>(trips.size()) > max_comparisons) {
    return model::failure(Code::too_large, items, " items on ", trips.size(), " trips are more than the ",
                          max_comparisons,
                          " hauls that can be compared; narrow them with --market or --item, ",
                          "or leave them out with --top 0");
  }
  HaulSearch search(engine, std::move(trips));
  for (std::size_t done = 0; done < items; ++done) {
    query.on_progress(static_cast<double>(done) / static_cast<double>(items + query.shortlist));
    search.try_first_trip(first + done, engine.config()->items[first + done]);
  }
  search.try_more_trips(query);
  return search.finish(query.top);
}

}  // namespace ducat::lab::routes
