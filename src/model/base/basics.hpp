// Time, ids and the limits that every layer shares.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <ducat/types.hpp>

namespace ducat::model {

/// Milliseconds since 1970, UTC.
using Time = std::int64_t;
/// A length of time in milliseconds.
using Span = std::int64_t;

constexpr Span second = 1000;
constexpr Span minute = 60 * second;
constexpr Span hour = 60 * minute;
constexpr Span day = 24 * hour;

/// Before and after every valid time, with room to add or subtract a span.
constexpr Time long_ago = -(Time{1} << 60);
constexpr Time never = Time{1} << 60;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Names of each kind are numbered from 1, in the order first seen. 0 means none. The database stores these.
// clang-format off
enum class Kind : std::uint8_t {
  player, item, family, market, stat, mission, group, rule, segment, vendor, listing, currency, account,
  source, signal,
};
inline constexpr std::array kind_names{
  "player", "item", "family", "market", "stat", "mission", "group", "rule", "segment", "vendor", "listing",
  "currency", "account", "source", "signal",
};
// clang-format on
constexpr std::size_t kind_count = kind_names.size();
constexpr const char* name_of(Kind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

constexpr std::size_t code_count = static_cast<std::size_t>(Code::cannot_afford) + 1;

using Id = std::uint32_t;
using PlayerId = Id;
using ItemId = Id;
using FamilyId = Id;
using MarketId = Id;
using StatId = Id;
using GroupId = Id;
using VendorId = Id;

/// An item's number with a small one above it: a currency other than its own, or one of its named listings.
/// With 0, it is just the item's number.
struct TaggedItem {
  static constexpr Id item_limit = 1U << 24;
  static constexpr Id tag_limit = 255;

  static constexpr Id of(ItemId item, Id tag) { return item + tag * item_limit; }
  static constexpr ItemId item(Id tagged) { return tagged % item_limit; }
  static constexpr Id tag(Id tagged) { return tagged / item_limit; }
};

namespace limits {
constexpr Time earliest = -62'135'596'800'000;  // the year 1
constexpr Time latest = 253'402'300'799'999;    // the end of the year 9999
constexpr Span span = 36'500 * day;
constexpr std::size_t name_bytes = 255;  // any name or order id; a stat's may be twice that
constexpr std::size_t stat_name_bytes = 2 * name_bytes;
constexpr std::size_t reason_bytes = 4096;
constexpr std::size_t lines = 2048;
constexpr std::int64_t quantity = 1'000'000;
constexpr std::int64_t walked_quantity = 10'000;
constexpr Money total = (Money{1} << 53) - 1;
constexpr double stat = 9e18;  // either sign; also influence points
constexpr double hours_played = 1e9;
constexpr double count = 1e15;  // a quota, a stock, a limit, a reported population
constexpr std::size_t stats_per_player = 16'384;
constexpr std::size_t items = 1'000'000;
constexpr std::size_t rules = 4096;
constexpr std::size_t counters_per_item = 64;  // counter rules that cover one item in one market
constexpr std::size_t segments = 63;
constexpr std::size_t markets = 1024;
constexpr std::size_t sources = 1024;
constexpr std::size_t signals = 1024;
constexpr Money hourly_flow = 9'000'000'000'000'000'000;  // of one source and currency, each way
constexpr std::size_t player_trades = 24;                 // of an item, that set its price between players
constexpr std::size_t vendors = 1'000'000;
constexpr std::size_t listings = 10'000'000;
constexpr std::size_t listings_per_vendor = 1'000'000;
constexpr std::size_t listings_per_item = TaggedItem::tag_limit - 1;  // at one vendor
constexpr std::size_t listing_names = 500'000;
constexpr std::size_t costs_per_listing = 64;
constexpr std::int64_t cost = 1'000'000'000;
constexpr Span dormancy = 30 * day;  // how long state outlasts its item, rule or market, at least
}  // namespace limits

constexpr std::int64_t floor_divide(std::int64_t value, std::int64_t divisor) {
  const std::int64_t quotient = value / divisor;
  return value % divisor < 0 ? quotient - 1 : quotient;
}

constexpr std::size_t index_of(Side side) { return static_cast<std::size_t>(side); }
constexpr Side opposite(Side side) { return side == Side::buy ? Side::sell : Side::buy; }
constexpr const char* name_of(Side side) { return side == Side::buy ? "buy" : "sell"; }

inline Time to_time(Instant instant) { return instant.time_since_epoch().count(); }
inline Instant to_instant(Time time) { return Instant(Duration(time)); }

}  // namespace ducat::model
