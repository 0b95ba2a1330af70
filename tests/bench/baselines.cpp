#include "baselines.hpp"

#include <sqlite3.h>

#include <array>
#include <mutex>
#include <stdexcept>

namespace bench {

Floor::Floor(std::size_t items) : entries_(items), picks_(items, 1) {
  for (std::size_t i = 0; i < items; ++i) {
    entries_[i].base = static_cast<double>(50 + i % 950);
    entries_[i].log = static_cast<double>(i % 101) / 100 - 0.5;
  }
}

double Floor::nanoseconds(std::size_t calls) const {
  return nanoseconds_each(calls, [this](std::size_t i) {
    const Entry& entry = entries_[picks_[i]];
    for (;;) {
      const std::uint64_t version = entry.version.load(std::memory_order_acquire);
      const double base = entry.base.load(std::memory_order_acquire);
      const double log = entry.log.load(std::memory_order_acquire);
      if (version % 2 == 0 && entry.version.load(std::memory_order_relaxed) == version) {
        return static_cast<std::int64_t>(base * std::exp(log));
      }
    }
  });
}

HandRolled::HandRolled(std::size_t items) : picks_(items, 1) {
  for (std::uint32_t i = 0; i < items; ++i) {
    items_[i] = {50.0 + i % 950, i % 101 - 50.0, i % 61 - 30.0, i % 100};
    families_[i % 100] = i % 100 - 49.5;
  }
}

double HandRolled::nanoseconds(std::size_t calls) const {
  return nanoseconds_each(calls, [this](std::size_t i) {
    const std::shared_lock lock(mutex_);
    const Item& item = items_.at(picks_[i]);
    return static_cast<std::int64_t>(
        item.base * std::pow(1.002, item.net_bought) * std::pow(1.0001, families_.at(item.family)) *
        std::pow(1.0005, item.over_quota) * std::pow(0.999, completions_) * std::pow(0.7, new_share_));
  });
}

void HandRolled::trade(std::size_t turn) {
  const std::unique_lock lock(mutex_);
  Item& item = items_.at(picks_[turn / 2]);
  const double units = turn % 2 == 0 ? 1 : -1;
  item.net_bought += units;
  item.over_quota += units;
  families_.at(item.family) += units;
}

double bare_sqlite_rate(const std::filesystem::path& file, std::size_t rows) {
  sqlite3* db = nullptr;
  const auto must = [&db](int code) {
    if (code != SQLITE_OK && code != SQLITE_DONE) throw std::runtime_error(sqlite3_errmsg(db));
  };
  const auto run = [&](const char* sql) { must(sqlite3_exec(db, sql, nullptr, nullptr, nullptr)); };
  must(sqlite3_open(file.c_str(), &db));
  run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE trades (at INTEGER, player "
      "INTEGER, "
      "item INTEGER, market INTEGER, side INTEGER, quantity INTEGER, total INTEGER)");
  sqlite3_stmt* insert = nullptr;
  must(sqlite3_prepare_v2(db, "INSERT INTO trades VALUES (?, ?, ?, ?, ?, ?, ?)", -1, &insert, nullptr));
  const Picks picks(10'000, 2);
  const double taken = seconds([&] {
    for (std::size_t row = 0; row < rows; ++row) {
      if (row % 10'000 == 0) run("BEGIN");
      const auto turn = static_cast<std::int64_t>(row);
      const std::array<std::int64_t, 7> values{
          1'800'000'000'000 + turn / 1000, picks[row], picks[row + 1], 1, turn % 2, 1, picks[row + 2]};
      for (std::size_t i = 0; i < values.size(); ++i)
        sqlite3_bind_int64(insert, static_cast<int>(i + 1), values[i]);
      must(sqlite3_step(insert));
      sqlite3_reset(insert);
      if (row % 10'000 == 9'999 || row + 1 == rows) run("COMMIT");
    }
  });
  sqlite3_finalize(insert);
  must(sqlite3_close(db));
  std::filesystem::remove(file);
  return static_cast<double>(rows) / taken;
}

}  // namespace bench
