// Reader's calls that list events.
#include <algorithm>
#include <deque>

#include "store/configs.hpp"
#include "store/names.hpp"
#include "store/read/candle_scan.hpp"
#include "store/read/describe.hpp"
#include "store/read/timeline.hpp"
#include "store/reader.hpp"
#include "store/restore.hpp"

namespace ducat::store {
namespace {

constexpr std::size_t events_per_page = 512;
/// What seeking to a stretch costs, in events scanned.
constexpr EventNumber stretch_cost = 32;

/// A filter, with ids in place of names.
struct Wanted {
  model::PlayerId player = 0;
  model::ItemId item = 0;
  model::MarketId market = 0;
  std::string types;  ///< each between commas; empty: all
  bool buys = true;
  bool sells = true;
  model::VendorId vendor = 0;
};

std::optional<Wanted> resolve_filter(Source& source, const EventFilter& filter) {
  const auto player = source.wanted_id(model::Kind::player, filter.player);
  const auto item = source.wanted_id(model::Kind::item, filter.item);
  const auto market = source.wanted_id(model::Kind::market, filter.market);
  const auto vendor = source.wanted_id(model::Kind::vendor, filter.vendor);
  if (!player || !item || !market || !vendor) return std::nullopt;
  Wanted wanted{*player, *item, *market, {}, filter.types.empty(), filter.types.empty(), *vendor};
  for (const model::EventType type : filter.types) {
    wanted.types += model::text(',', model::name_of(type), ',');
    wanted.buys |= type == model::EventType::buy;
    wanted.sells |= type == model::EventType::sell;
  }
  return wanted;
}

void add_matches(Connection& db, const Wanted& wanted, Stretch stretch, std::vector<EventNumber>& numbers) {
  Query row = db.query(
      model::text(
          "SELECT id >> 11 FROM trade_rows AS t WHERE (?7 OR ?8) AND id >= ?1 * 2048 AND id < (?2 + 1) * 2048"
          " AND (item = ?4 OR ?4 = 0) AND (player = ?3 OR ?3 = 0) AND (market = ?5 OR ?5 = 0)"
          " AND CASE side WHEN 0 THEN ?7 ELSE ?8 END",
          wanted.vendor != 0 ? " AND (SELECT vendor FROM trade_listings WHERE id = t.id) = ?9"
                             : " AND ?9 = 0",
          " UNION ALL "
          "SELECT event FROM event_rows WHERE event BETWEEN ?1 AND ?2"
          " AND (item = ?4 OR ?4 = 0) AND (market = ?5 OR ?5 = 0)"
          " AND (player = ?3 OR ?3 = 0 OR (subject = ?3 AND type = 'player_trade'))"
          " AND (?6 = '' OR instr(?6, ',' || type || ','))",
          wanted.vendor != 0 ? " AND vendor = ?9" : ""),
      stretch.first, stretch.last, wanted.player, wanted.item, wanted.market, wanted.types, wanted.buys,
      wanted.sells, wanted.vendor);
  while (row.next()) numbers.push_back(row.integer(0));
}

std::vector<Stretch> stretches_of_player(Source& source, model::PlayerId player, Stretch range) {
  model::Engine engine;
  {
    const Snapshot snapshot(source);
    restore_latest(source.db(), snapshot.head(), engine, false);
  }
  std::vector<Stretch> stretches;
  if (const std::optional<model::PlayerSummary> summary = engine.player(player)) {
    walk_player(source, player, summary->last_event, range.first,
                [&](EventNumber event, const model::Batch&) {
                  stretches.push_back({event, event});
                });
  }
  for (const EventNumber sale : sales_to_players(source, player)) stretches.push_back({sale, sale});
  return stretches;
}

std::vector<Stretch> stretches_of_item(Source& source, const Wanted& wanted, const Period& period) {
  std::vector<Stretch> stretches;
  each_candle(source, {period, wanted.item, wanted.market}, [&](const CandleRow& row) {
    stretches.push_back({row.tally.first_event, row.tally.last_event});
    return true;
  });
  Query row = source.db().query("SELECT event FROM event_rows WHERE item = ? AND item <> 0", wanted.item);
  while (row.next()) stretches.push_back({row.integer(0), row.integer(0)});
  return stretches;
}

/// The parts of `range` where a match can be, in order and apart.
std::deque<Stretch> places_to_look(Source& source, const Wanted& wanted, const Period& period,
                                   Stretch range) {
  std::vector<Stretch> found{range};
  if (range.last - range.first >= short_scan_events) {
    if (wanted.player != 0) {
      found = stretches_of_player(source, wanted.player, range);
    } else if (wanted.item != 0) {
      found = stretches_of_item(source, wanted, period);
    }
  }
  std::sort(found.begin(), found.end(), [](Stretch a, Stretch b) { return a.first < b.first; });
  std::deque<Stretch> places;
  for (const Stretch& stretch : found) {
    const EventNumber first = std::max(stretch.first, places.empty() ? range.first : places.back().last + 1);
    const EventNumber last = std::min(stretch.last, range.last);
    if (first <= last) places.push_back({first, last});
  }
  return places;
}

/// Takes up to `length` events off one end.
Stretch take_place(std::deque<Stretch>& places, EventNumber length, bool from_back) {
  Stretch& place = from_back ? places.back() : places.front();
  Stretch taken = place;
  if (from_back) {
    taken.first = std::max(place.first, place.last - length + 1);
    place.last = taken.first - 1;
    if (place.first > place.last) places.pop_back();
  } else {
    taken.last = std::min(place.last, place.first + length - 1);
    place.first = taken.last + 1;
    if (place.first > place.last) places.pop_front();
  }
  return taken;
}

std::vector<EventNumber> next_matches(Source& source, const Wanted& wanted, std::deque<Stretch>& places,
                                      bool newest_first) {
  const Snapshot snapshot(source);
  std::vector<EventNumber> numbers;
  for (EventNumber budget = events_per_snapshot; budget > 0 && !places.empty();) {
    const Stretch place = take_place(places, budget, newest_first);
    add_matches(source.db(), wanted, place, numbers);
    budget -= place.last - place.first + stretch_cost;
  }
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  if (newest_first) std::reverse(numbers.begin(), numbers.end());
  return numbers;
}

/// Without those that pruning has overtaken, of which only some rows may be left.
std::vector<Event> read_page(Source& source, std::span<const EventNumber> numbers) {
  const Snapshot snapshot(source);
  std::vector<EventNumber> kept;
  std::copy_if(numbers.begin(), numbers.end(), std::back_inserter(kept), [&](EventNumber number) {
    return snapshot.head().base_event < number && number <= snapshot.head().last_event;
  });
  return describe_events(source, kept);
}

EventNumber list_events(Source& source, const EventFilter& filter, const PageSink<Event>& sink) {
  EventNumber latest = 0;
  Stretch range;
  {
    const Snapshot snapshot(source);
    latest = snapshot.head().last_event;
    range = events_within(source.db(), snapshot.head(), filter.period);
  }
  range = {std::max(range.first, filter.first), std::min(range.last, filter.last)};
  if (range.first > range.last) return latest;
  const std::optional<Wanted> wanted = resolve_filter(source, filter);
  if (!wanted) return latest;
  auto room = static_cast<std::size_t>(std::clamp<std::int64_t>(filter.limit.value_or(latest), 0, latest));
  for (std::deque<Stretch> places = places_to_look(source, *wanted, filter.period, range);
       room > 0 && !places.empty();) {
    const std::vector<EventNumber> matches = next_matches(source, *wanted, places, filter.newest_first);
    for (std::span<const EventNumber> left = matches; room > 0 && !left.empty();) {
      const std::size_t length = std::min({left.size(), room, events_per_page});
      const std::vector<Event> page = read_page(source, left.first(length));
      if (!page.empty() && !sink(page)) return latest;
      room -= page.size();
      left = left.subspan(length);
    }
  }
  return latest;
}

/// The names that things have had, by their latest.
class EarlierNames {
 public:
  void read(Source& source) {
    const Snapshot snapshot(source);
    each_rename(source.db(), [&](EventNumber event, const model::Rename& rename) {
      names_[{rename.kind, read_name(source.db(), rename.kind, rename.id)}].try_emplace(event, rename.from);
    });
  }

  void put_into(Event& event) const {
    if (names_.empty()) return;
    const auto put = [&](model::Kind kind, std::string& name) {
      const auto renamed = names_.find({kind, name});
      if (renamed == names_.end()) return;
      if (const auto next = renamed->second.upper_bound(event.number); next != renamed->second.end())
        name = next->second;
    };
    each_configured_name(event, put);
  }

 private:
  /// The name up to each event that changed it.
  std::map<std::pair<model::Kind, std::string>, std::map<EventNumber, std::string>> names_;
};

void add_runnable(const Event& event, std::vector<Event>& runnable) {
  if (event.command.type == model::EventType::pin) {
    for (Event& pin : split_pin(event)) runnable.push_back(std::move(pin));
    return;
  }
  model::Command& command = runnable.emplace_back(event).command;
  if (command.config) command.config = parse_config(command.config->source, event.number);
}

}  // namespace

Result<EventNumber> Reader::events(const EventFilter& filter, const PageSink<Event>& sink) {
  return guarded(source_->path(), [&] { return list_events(*source_, filter, sink); });
}

Result<std::optional<Event>> Reader::event(EventNumber number) {
  return guarded(source_->path(), [&] {
    std::vector<Event> page = read_page(*source_, {&number, 1});
    return page.empty() ? std::nullopt : std::optional(std::move(page.front()));
  });
}

Result<void> Reader::journal(EventNumber after, const PageSink<Event>& sink, Naming naming) {
  return guarded(source_->path(), [&] {
    EarlierNames earlier;
    if (naming == Naming::of_the_time) earlier.read(*source_);
    const auto fail_at_gap = [&after] {
      fail(Code::bad_database, "event ", after + 1, " is missing or has been pruned");
    };
    bool wanted = true;
    const EventNumber latest =
        list_events(*source_, {.first = after + 1}, [&](const std::vector<Event>& page) {
          std::vector<Event> runnable;
          for (const Event& event : page) {
            if (event.number != after + 1) fail_at_gap();
            after = event.number;
            add_runnable(event, runnable);
          }
          for (Event& event : runnable) earlier.put_into(event);
          wanted = sink(runnable);
          return wanted;
        });
    if (wanted && after < latest) fail_at_gap();
  });
}

}  // namespace ducat::store
