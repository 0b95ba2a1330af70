// Money that comes to players and leaves them, by hour, currency and source.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/spec/journal.hpp"

namespace ducat::model {

constexpr std::int64_t hour_number(Time time) { return floor_divide(time, hour); }

/// It keeps about a week. See FlowRow for how it is stored.
class FlowLedger {
 public:
  /// Sources that explain a change of the reported wallets, but are no income or spending.
  static constexpr std::string_view first_seen = "first_seen";
  static constexpr std::string_view forgotten = "forgotten";

  std::size_t number_of(std::string_view currency);
  /// A positive amount comes to players. False, and nothing changes, if the hour's sum would pass its limit.
  bool add(Time now, std::size_t currency, Id source, Money amount);
  /// Over the 24 hours before that of `now`, and the sources for which `counts(source)` holds. None if they
  /// had no flow.
  template <class Counts>
  std::optional<double> net_of_last_day(Time now, std::string_view currency, const Counts& counts) const {
    const auto number =
        static_cast<std::size_t>(std::ranges::find(currencies_, currency) - currencies_.begin());
    // In whole numbers, since the order of sources differs between nodes, and in halves that cannot overflow.
    constexpr Money half = Money{1} << 32;
    Money high = 0;
    Money low = 0;
    bool any = false;
    for (auto each = hours_.lower_bound(hour_number(now) - 24);
         each != hours_.end() && each->first < hour_number(now); ++each) {
      for (Id source = 0; number < each->second.size() && source < each->second[number].size(); ++source) {
        const Entry& entry = each->second[number][source];
        if (entry.reports == 0 || !counts(source)) continue;
        any = true;
        high += (entry.faucets - entry.sinks) / half;
        low += (entry.faucets - entry.sinks) % half;
      }
    }
    return any ? std::optional(static_cast<double>(high) * half + static_cast<double>(low)) : std::nullopt;
  }

  struct Sums {
    double faucets = 0;
    double sinks = 0;
  };
  using Visitor = std::function<void(std::int64_t in_hour, std::string_view currency, Id source, Sums)>;
  void each(std::int64_t first_hour, const Visitor& visit) const;
  /// Of all that was added, however long ago, as the hour 0.
  void each_total(const Visitor& visit) const;

  /// The reported wallets at the end of an hour.
  void set_supply(std::int64_t in_hour, std::string_view currency, double supply);
  std::map<std::int64_t, double> supplies(std::string_view currency) const;

  /// Those that have changed since the last call.
  void take_rows(std::vector<FlowRow>& rows);
  std::size_t pending_rows() const { return changed_.size(); }
  void restore(const FlowRow& row);
  /// Drops the hours that are no longer kept. Unless `is_stored`, nobody will take their rows.
  void drop_old(Time now, bool is_stored);

 private:
  struct Entry {
    Money faucets = 0;
    Money sinks = 0;
    std::int64_t reports = 0;
    bool changed = false;
  };
  struct Place {
    std::int64_t hour;
    std::size_t currency;
    Id source;
  };

  using Hour = std::vector<std::vector<Entry>>;   ///< by currency and source
  using Totals = std::vector<std::vector<Sums>>;  ///< likewise

  Entry& entry_at(Place at);
  static void add_to(Totals& totals, const Hour& entries);

  std::vector<std::string> currencies_;
  std::map<std::int64_t, Hour> hours_;
  Totals outside_;  ///< the dropped hours less the restored rows, so that `add` need keep no totals
  std::map<std::string, std::map<std::int64_t, double>, std::less<>> supplies_;
  std::vector<Place> changed_;
};

}  // namespace ducat::model
