// What vendors and their listings cost.
#include "game.hpp"

namespace bench {
namespace {

constexpr std::size_t listings_each = 20;

std::size_t item_of(std::size_t vendor, std::size_t listing, std::size_t items) {
  return (vendor * 7919 + listing * (items / listings_each)) % items;
}

/// As in a large game: half have their own price, a third a cost, and one in twenty a stock.
ducat::Sheet listings(std::size_t vendors, const std::vector<std::string>& items) {
  ducat::Sheet sheet =
      ducat::Sheet::with_columns({"vendor", "item", "price", "cost", "stock", "restock_every"});
  for (std::size_t row = 0; row < vendors * listings_each; ++row) {
    std::vector<ducat::Sheet::Cell> cells(6);
    cells[0] = row / listings_each;
    cells[1] = items[item_of(row / listings_each, row % listings_each, items.size())];
    if (row % 2 == 0) cells[2] = 600 + row % 977;
    if (row % 3 == 0) cells[3] = "token" + std::to_string(row % 797) + ":1";
    if (row % 20 == 7) cells[4] = 1 + row % 7;
    if (row % 20 == 7) cells[5] = "2h";
    sheet.add(cells);
  }
  return sheet;
}

/// The standard economy, stored, with that many vendors.
Figures with_vendors(const Setting& setting, std::size_t count, const std::string& name) {
  const Game plain(setting, {.name = name + "_plain", .items = setting.scaled(10'000), .stored = true});
  std::vector<std::string> names;
  for (const ducat::Item item : plain.items) names.push_back(plain.economy.name(item).value());
  ducat::Options options(plain.economy_file, setting.folder / (name + ".db"));
  options.ticking = ducat::Ticking::manual;
  options.log_level = ducat::LogLevel::error;
  const double before = resident_bytes();
  if (count > 0) options.source.listings = listings(count, names);
  const Clock::time_point start = Clock::now();
  ducat::Economy economy = ducat::Economy::open(std::move(options)).value();
  const std::chrono::duration<double, std::milli> opening = Clock::now() - start;

  // So that SQLite's cache is full with or without vendors, and every price has a history.
  const ducat::Player player = economy.player("ann").value();
  const std::vector<ducat::Item> items = economy.items().value();
  for (std::size_t i = 0; i < 40 * items.size(); ++i) economy.buy(player, items[i % items.size()]).value();
  economy.tick(economy.now() + std::chrono::hours(3)).value();
  economy.flush().value();
  Figures figures{{"open_ms", opening.count()}, {"bytes", resident_bytes() - before}};

  const auto tick = [&](std::size_t) {
    return economy.tick(economy.now() + std::chrono::milliseconds(50)) ? 1 : 0;
  };
  const std::size_t calls = setting.scaled(calls_a_round);
  std::vector<Contender> contenders{{"tick_ns", [&] { return nanoseconds_each(calls / 10, tick); }}};

  const std::vector<ducat::Vendor> vendors = economy.vendors().value();
  const auto pick = [&](std::size_t among) {
    const Picks picks(std::max<std::size_t>(among, 1), 1);
    std::vector<std::pair<ducat::Item, ducat::Vendor>> picked;
    for (std::size_t i = 0; count > 0 && i < Picks::count; ++i) {
      const std::size_t vendor = picks[i] / listings_each;
      picked.emplace_back(items[item_of(vendor, picks[i] % listings_each, items.size())], vendors[vendor]);
    }
    return picked;
  };
  const auto picked = pick(count * listings_each);
  const auto popular = pick(items.size());  // as many listings as the plain quote has items
  const auto in_market = [&](std::size_t i) {
    return economy.quote(ducat::Side::buy, player, picked[i % Picks::count].first)->total;
  };
  const auto quotes_of = [&](const auto& of) {
    ducat::Terms terms;
    return nanoseconds_each(calls, [&](std::size_t i) {
      terms.vendor = of[i % Picks::count].second;
      return economy.quote(ducat::Side::buy, player, of[i % Picks::count].first, 1, terms)->total;
    });
  };
  std::vector<ducat::Ware> wares(listings_each);
  const auto look = [&](std::size_t i) {
    return static_cast<std::int64_t>(
        *economy.wares(player, picked[i % Picks::count].second, wares.data(), wares.size()));
  };
  if (count > 0) {
    contenders.push_back({"plain_ns", [&] { return nanoseconds_each(calls, in_market); }});
    contenders.push_back({"vendor_ns", [&] { return quotes_of(picked); }});
    contenders.push_back({"popular_ns", [&] { return quotes_of(popular); }});
    contenders.push_back({"window_ns", [&] { return nanoseconds_each(calls / 100, look); }});
    const std::size_t allocated = allocations();
    nanoseconds_each(1000, look);
    const std::size_t more = allocations() - allocated;
    figures.push_back({"allocations", static_cast<double>(more)});
  }
  for (const Figure& each : race(setting, contenders)) figures.push_back(each);
  return figures;
}

}  // namespace

Figures vendors(const Setting& setting) {
  const std::size_t count = setting.scaled(20'000);
  const Figures none = in_child([&] { return with_vendors(setting, 0, "no_vendors"); });
  const Figures usual = in_child([&] { return with_vendors(setting, count, "vendors"); });
  const Figures tenfold = in_child([&] { return with_vendors(setting, 10 * count, "vendors_10x"); });
  const auto bytes = [&](const Figures& of) { return figure(of, "bytes") - figure(none, "bytes"); };
  return {{"vendors_open_ms", figure(usual, "open_ms")},
          {"vendors_open_10x", figure(tenfold, "open_ms") / figure(usual, "open_ms")},
          {"bytes_per_listing", bytes(usual) / static_cast<double>(count * listings_each)},
          {"vendors_memory_10x", bytes(tenfold) / bytes(usual)},
          {"vendor_quote_ns", figure(usual, "vendor_ns")},
          {"vendor_quote_vs_plain", figure(usual, "vendor_ns") / figure(usual, "plain_ns")},
          {"vendor_quote_vs_plain_10x", figure(tenfold, "vendor_ns") / figure(tenfold, "plain_ns")},
          {"popular_vendor_quote_vs_plain", figure(usual, "popular_ns") / figure(usual, "plain_ns")},
          {"window_of_20_ns", figure(usual, "window_ns")},
          {"window_allocations", figure(usual, "allocations")},
          {"tick_vendors_vs_none", figure(usual, "tick_ns") / figure(none, "tick_ns")},
          {"tick_vendors_10x", figure(tenfold, "tick_ns") / figure(usual, "tick_ns")}};
}

}  // namespace bench
