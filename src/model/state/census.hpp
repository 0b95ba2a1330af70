// Segments, and the counts and sums over them that rules read. These are kept up as players change.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/base/wide.hpp"
#include "model/spec/config.hpp"
#include "model/state/histogram.hpp"
#include "model/state/names.hpp"
#include "model/state/players.hpp"
#include "model/state/timers.hpp"

namespace ducat::model {

StatRef stat_named(Names& names, std::string_view name);

class Segment {
 public:
  Segment(const SegmentDef& def, Names& names);

  const SegmentDef& def() const { return *def_; }
  /// For readers too.
  bool admits(const PlayerRecord& player, Time now) const;
  /// The first instant after `now` at which the answer may differ, if the player does nothing.
  Time next_change(const PlayerRecord& player, Time now) const;

 private:
  struct Condition {
    StatId stat;
    double threshold;
    bool below;
  };

  const SegmentDef* def_;
  std::vector<Condition> conditions_;
  Span played_from_ = long_ago;
  Span played_until_ = never;
};

class Census {
 public:
  /// A count or a sum that a rule has asked for.
  struct Tally {
    std::size_t index = 0;
    bool reported = false;  ///< then the index is a segment's
  };

  explicit Census(const Shared<Time>& clock) : clock_(clock) {}

  /// Before anything is tracked or counted.
  void add(const SegmentDef& def, Names& names);
  /// Takes the counts of a census that has all that this one needs. Otherwise it returns false.
  bool copy_counts(const Census& old);

  const std::vector<Segment>& segments() const { return segments_; }
  /// Null for `all` and for no name.
  const Segment* segment(std::string_view name) const;
  /// Over the players in both segments. A reported segment stands for itself; a reported `among` is ignored.
  Tally track(std::string_view segment, std::string_view among, StatRef stat = {}, bool with_spread = false);

  std::int64_t count(Tally tally) const {
    return tally.reported ? reported_[tally.index] : sums_[tally.index].count;
  }
  std::int64_t count_above_zero(Tally tally) const { return sums_[tally.index].above_zero; }
  /// Of a tally that was asked for it.
  const Histogram& spread(Tally tally) const { return sums_[tally.index].spread; }
  double sum(Tally tally, Time now) const;
  std::int64_t members(const Segment& of) const;
  std::int64_t known() const { return known_; }
  std::int64_t online() const { return online_; }

  std::int64_t reported(std::string_view name) const;
  /// Ignores a name that is not a reported segment's.
  void report(std::string_view name, std::int64_t count);

  /// Bit 0 is `all`; the others follow the file.
  std::uint64_t segments_of(const PlayerRecord& player, Time now) const;
  /// Counts the player into those segments (`sign` 1) or out of them (-1).
  void count_player(const PlayerRecord& player, std::uint64_t segments, int sign);
  /// A change to a known player goes between these two.
  void withdraw(const PlayerRecord& player) { count_player(player, segments_of(player, clock_.get()), -1); }
  void enrol(PlayerId id, PlayerRecord& player, Time now);
  void schedule(PlayerId id, PlayerRecord& player, Time now);
  /// Whether being active now might put the player in another segment.
  bool activity_may_move(const PlayerRecord& player) const {
    return !player.online.get() && clock_.get() - player.last_active.get() >= shortest_activity_;
  }

  Timers& timers() { return timers_; }

 private:
  /// Whole numbers throughout, so that taking a value out leaves no trace of it.
  struct Sum {
    std::uint64_t segments = 0;
    StatRef stat;
    std::int64_t count = 0;
    std::int64_t above_zero = 0;
    Wide whole = 0;     ///< hours_played: milliseconds, as PlayerRecord::played has them
    Wide fraction = 0;  ///< in 2^-63; hours_played: how many are online
    bool has_spread = false;
    Histogram spread;
  };

  std::size_t index_of(const Segment* found) const {
    return static_cast<std::size_t>(found - segments_.data());
  }

  std::vector<Segment> segments_;
  std::vector<std::int64_t> reported_;
  std::vector<Sum> sums_;  ///< each segment's own count first
  const Shared<Time>& clock_;
  Span shortest_activity_ = 4 * never;
  std::int64_t known_ = 0;
  std::int64_t online_ = 0;
  Timers timers_;
};

}  // namespace ducat::model
