// Money that comes to players and leaves them, by hour, currency and source.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "model/spec/journal.hpp"

namespace ducat::model {

constexpr std::int64_t hour_number(Time time) { return floor_divide(time, hour); }

/// It keeps about a day. See FlowRow for how it is stored.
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
    // In whole numbers, since the order of sources differs between nodes.
    __extension__ std::optional<__int128> net;
    for (auto each = hours_.lower_bound(hour_number(now) - 24);
         each != hours_.end() && each->first < hour_number(now); ++each) {
      for (Id source = 0; number < each->second.size() && source < each->second[number].size(); ++source) {
        const Entry& entry = each->second[number][source];
        if (entry.reports > 0 && counts(source)) net = net.value_or(0) + entry.faucets - entry.sinks;
      }
    }
    return net ? std::optional(static_cast<double>(*net)) : std::nullopt;
  }

  /// Those that have changed since the last call.
  void take_rows(std::vector<FlowRow>& rows);
  std::size_t pending_rows() const { return changed_.size(); }
  void restore(const FlowRow& row);
  /// Drops the hours that no rule reads any more. Unless `is_stored`, nobody will take their rows.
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

  Entry& entry_at(Place at);

  std::vector<std::string> currencies_;
  std::map<std::int64_t, std::vector<std::vector<Entry>>> hours_;  ///< by currency and source
  std::vector<Place> changed_;
};

}  // namespace ducat::model
