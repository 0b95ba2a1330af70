// Candles, pruning and forgetting.
#include <chrono>
#include <thread>

#include "model/base/text.hpp"
#include "store/owner/histories.hpp"
#include "store/owner/sql.hpp"

namespace ducat::test {
namespace {

using model::EventType;

constexpr const char* stored_candles =
    "SELECT at, item, market, side, trades, units, gold, high, low FROM candles WHERE trades ORDER BY 1, 2, "
    "3, 4";
constexpr const char* candles_from_trades =
    "SELECT at / 3600000 * 3600000, item, market, side, count(*), sum(quantity), total(total),"
    " max(1.0 * total / quantity), min(1.0 * total / quantity) FROM trades GROUP BY 1, 2, 3, 4 ORDER BY 1, "
    "2, 3, 4";

/// A dozen days in the busy economy. Returns the state at the end.
std::uint64_t live_days(const std::string& path, const std::string& settings) {
  Crowd crowd(3);
  for (int day = 0; day < 12; ++day) {
    Owner owner(path, busy_economy(settings));
    for (int round = 0; round < 6; ++round) {
      crowd.visit(owner.engine, 16, 30 * model::minute);
      owner.keep_up();
    }
    if (day % 2 == 1) owner.close();
  }
  return Owner(path).engine.digest();
}

TEST_CASE_FIXTURE(Place, "candles count each trade once, whenever the owner stops") {
  live_days(path, "");
  CHECK(sql(path, stored_candles) == sql(path, candles_from_trades));
  CHECK(sql(path, "SELECT total(refunded_gold) FROM candles") ==
        sql(path, "SELECT total(total) FROM refunds"));
}

TEST_CASE_FIXTURE(Place, "a round of candles that was half written is finished, not repeated") {
  must(store::Store::open(path, {}));
  sql(path,
      "CREATE TRIGGER stop BEFORE INSERT ON candle_rows WHEN new.last_event > 3400"
      " BEGIN SELECT raise(ABORT, 'stop'); END");
  {
    Owner owner(path, plain_economy);
    for (int hour = 0; hour < 3500; ++hour) {
      owner.run({.type = EventType::sell,
                 .at = opening + hour * model::hour,
                 .player = "ann",
                 .side = Side::sell,
                 .lines = {{"ale"}, {"potion"}}});
    }
    owner.commit();
    CHECK(!owner.store->finish());
  }
  REQUIRE(sql(path, "DROP TRIGGER stop; SELECT count(*) BETWEEN 1 AND 6999 FROM candle_rows") == "1");
  const auto units_sold = [&] { return must(reader_of(path).top_volume({})).at(0).sold; };
  CHECK(units_sold() == 3500);
  Owner owner(path);
  owner.play(R"({"type":"sell","player":"ann","item":"potion"})");
  owner.close();
  CHECK(units_sold() == 3501);
  CHECK(sql(path, "SELECT count(*), sum(units) FROM candle_rows") == "7000|7001");
}

TEST_CASE_FIXTURE(Place, "pruning drops old events, and keeps prices and candles") {
  const std::string whole = scratch.path("whole.db");
  live_days(whole, "");
  live_days(path, "retention = '4d'");
  const store::Facts facts = must(reader_of(path).facts());
  CHECK(facts.last_event == must(reader_of(whole).facts()).last_event);
  CHECK(facts.clock - facts.first_at < 5 * model::day + 12 * model::hour);
  const std::string recent = model::text("SELECT * FROM trades WHERE at >= ", facts.clock - 4 * model::day);
  CHECK(sql(path, recent) == sql(whole, recent));
  CHECK(sql_number(path,
                   "SELECT min(event) FROM (SELECT event FROM trades UNION SELECT event FROM event_rows)") ==
        facts.first_event);
  CHECK(sql(path, stored_candles) == sql(whole, candles_from_trades));

  const Owner pruned(path);
  const Owner kept(whole);
  for (const model::ItemId item : kept.engine.items()) {
    for (const Side side : {Side::buy, Side::sell}) {
      const model::Asker asker{kept.engine.find(model::Kind::player, "p1")};
      CHECK(pruned.engine.price(side, item, asker) == kept.engine.price(side, item, asker));
    }
  }
  const store::Verification verification = must(reader_of(path).verify());
  CHECK(verification.sound());
  CHECK(verification.events == facts.events);
  CHECK(must(reader_of(path).event(facts.first_event - 1)) == std::nullopt);
  CHECK(must(reader_of(path).starting_engine()).last_event() == facts.first_event - 1);
}

TEST_CASE_FIXTURE(Place, "a pruned database without a whole checkpoint is refused") {
  live_days(path, "retention = '2d'");
  sql(path, "UPDATE checkpoint_parts SET checksum = 0");
  CHECK_THROWS_WITH(Owner{path}, doctest::Contains("the events before it have been pruned"));
}

TEST_CASE_FIXTURE(Place, "forgetting leaves no trace of a name in any file") {
  Owner owner(path, plain_economy);
  const auto name_of = [](int player) {
    return model::text(player % 5 == 0 ? "Stays" : "Leaves", player * 7919);
  };
  const auto each_player = [&](EventType type) {
    for (int player = 0; player < 2000; ++player) {
      if (type != EventType::forget || player % 5 != 0) owner.run({.type = type, .player = name_of(player)});
      if (player % 300 == 0) owner.commit();
    }
    owner.checkpoint(true);
  };
  // Reading the file drops this process's locks on it, which no other process is there to notice.
  const auto on_disk = [&](const char* word) {
    return (scratch.read("economy.db") + scratch.read("economy.db-wal")).find(word) != std::string::npos;
  };
  each_player(EventType::login);
  REQUIRE(on_disk("Leaves"));
  each_player(EventType::forget);
  SUBCASE("while the owner runs") {
    for (int tries = 0; tries < 3000 && on_disk("Leaves"); ++tries) {
      must(owner.store->maintain());  // commits would overwrite the WAL in the end anyway
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  SUBCASE("once it has closed") { owner.close(); }
  CHECK(!on_disk("Leaves"));
  CHECK(on_disk("Stays"));
  CHECK(problems_of(path).empty());
}

TEST_CASE_FIXTURE(Place, "a forgotten player's number is never given out again") {
  for (const bool closed : {false, true, false}) {
    Owner owner(path, plain_economy);
    owner.play("{\"type\":\"login\",\"player\":\"cy\"}\n{\"type\":\"forget\",\"player\":\"cy\"}");
    closed ? owner.close() : owner.commit();
  }
  CHECK(sql(path, "SELECT id, name FROM players") == "1|; 2|; 3|");
  CHECK(events_of(path).back().command.player == "forgotten:3");
}

}  // namespace
}  // namespace ducat::test
