#include "model/state/census.hpp"

#include <algorithm>
#include <cmath>

#include "model/base/math.hpp"

namespace ducat::model {
namespace {

/// The least time played that reads as at least this many hours.
Span first_reaching(double hours) {
  if (std::abs(hours) > 2e9) return hours > 0 ? never : long_ago;
  Span span = static_cast<Span>(hours * hour) - 2;
  while (hours_in(span) < hours) ++span;
  return span;
}

}  // namespace

StatRef stat_named(Names& names, std::string_view name) {
  return {names[Kind::stat].intern(name), name == hours_played_stat};
}

Segment::Segment(const SegmentDef& def, Names& names) : def_(&def) {
  for (const bool below : {true, false}) {
    for (const auto& [name, threshold] : below ? def.below : def.at_least) {
      if (name == hours_played_stat) {
        (below ? played_until_ : played_from_) = first_reaching(threshold);
      } else {
        conditions_.push_back({names[Kind::stat].intern(name), threshold, below});
      }
    }
  }
}

bool Segment::admits(const PlayerRecord& player, Time now) const {
  const bool online = player.online.get();
  const Span played = player.played_at(now);
  if (def_->reported || def_->online.value_or(online) != online) return false;
  if (played < played_from_ || played >= played_until_) return false;
  if (def_->active_within && !online && now - player.last_active.get() >= *def_->active_within) return false;
  for (const Condition& condition : conditions_) {
    if ((player.stat(condition.stat) < condition.threshold) != condition.below) return false;
  }
  return true;
}

Time Segment::next_change(const PlayerRecord& player, Time now) const {
  if (!player.online.get()) {
    const Time lapses = def_->active_within ? player.last_active.get() + *def_->active_within : never;
    return lapses > now ? lapses : never;
  }
  const Span played = player.played_at(now);
  const Span threshold = played < played_from_ ? played_from_ : played_until_;
  return played < threshold && threshold != never ? now + (threshold - played) : never;
}

void Census::add(const SegmentDef& def, Names& names) {
  segments_.emplace_back(def, names);
  reported_.push_back(0);
  sums_.push_back({.segments = 1 | std::uint64_t{1} << segments_.size()});
  if (def.active_within) shortest_activity_ = std::min(shortest_activity_, *def.active_within);
}

bool Census::copy_counts(const Census& old) {
  const auto same_def = [](const Segment& a, const Segment& b) { return a.def() == b.def(); };
  if (!std::equal(segments_.begin(), segments_.end(), old.segments_.begin(), old.segments_.end(), same_def))
    return false;
  std::vector<Sum> counted;
  for (const Sum& wanted : sums_) {
    const auto found = std::find_if(old.sums_.begin(), old.sums_.end(), [&](const Sum& each) {
      return each.segments == wanted.segments && each.stat == wanted.stat &&
             each.has_spread >= wanted.has_spread;
    });
    if (found == old.sums_.end()) return false;
    counted.push_back(*found);
  }
  sums_ = std::move(counted);
  known_ = old.known_;
  online_ = old.online_;
  return true;
}

const Segment* Census::segment(std::string_view name) const {
  for (const Segment& each : segments_) {
    if (each.def().name == name) return &each;
  }
  return nullptr;
}

Census::Tally Census::track(std::string_view segment_name, std::string_view among, StatRef stat,
                            bool with_spread) {
  const Segment* const inner = segment(segment_name);
  if (inner != nullptr && inner->def().reported) return {index_of(inner), true};
  std::uint64_t mask = 1;
  for (const Segment* const each : {inner, segment(among)}) {
    if (each != nullptr && !each->def().reported) mask |= std::uint64_t{2} << index_of(each);
  }
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    if (sums_[i].segments != mask || sums_[i].stat != stat) continue;
    sums_[i].has_spread |= with_spread;
    return {i};
  }
  sums_.push_back({.segments = mask, .stat = stat, .has_spread = with_spread});
  return {sums_.size() - 1};
}

double Census::sum(Tally tally, Time now) const {
  const Sum& total = sums_[tally.index];
  if (total.stat.is_hours_played) return static_cast<double>(total.whole + total.fraction * now) / hour;
  constexpr Wide one = Wide{1} << 63;
  const Wide whole = total.whole + total.fraction / one;
  return static_cast<double>(whole) + static_cast<double>(total.fraction % one) * 0x1p-63;
}

std::int64_t Census::members(const Segment& of) const { return count({index_of(&of), of.def().reported}); }

std::int64_t Census::reported(std::string_view name) const {
  const Segment* const found = segment(name);
  return found != nullptr ? reported_[index_of(found)] : 0;
}

void Census::report(std::string_view name, std::int64_t count) {
  const Segment* const found = segment(name);
  if (found != nullptr && found->def().reported) reported_[index_of(found)] = count;
}

std::uint64_t Census::segments_of(const PlayerRecord& player, Time now) const {
  std::uint64_t mask = 1;
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    if (segments_[i].admits(player, now)) mask |= std::uint64_t{2} << i;
  }
  return mask;
}

void Census::count_player(const PlayerRecord& player, std::uint64_t segments, int sign) {
  const int online = player.online.get() ? sign : 0;
  known_ += sign;
  online_ += online;
  for (Sum& total : sums_) {
    if ((segments & total.segments) != total.segments) continue;
    total.count += sign;
    if (total.stat.is_hours_played) {
      total.whole += Wide{player.played.get()} * sign;
      total.fraction += online;
    } else if (total.stat.id != 0) {
      const double value = player.stat(total.stat.id);
      const auto whole = static_cast<std::int64_t>(value);
      if (total.has_spread) total.spread.count(value, sign);
      total.above_zero += value > 0 ? sign : 0;
      total.whole += Wide{whole} * sign;
      total.fraction += Wide{static_cast<std::int64_t>((value - static_cast<double>(whole)) * 0x1p63)} * sign;
    }
  }
}

void Census::enrol(PlayerId id, PlayerRecord& player, Time now) {
  count_player(player, segments_of(player, now), 1);
  schedule(id, player, now);
}

void Census::schedule(PlayerId id, PlayerRecord& player, Time now) {
  Time due = never;
  for (const Segment& each : segments_) due = std::min(due, each.next_change(player, now));
  // An earlier timer will do: it finds nothing changed, and sets the next.
  if (due >= player.due) return;
  timers_.push({due, id});
  player.due = due;
}

}  // namespace ducat::model
