// The views of the money and of alerts, and what forgetting and pruning do to them.
#include <filesystem>

#include "store/owner/owner.hpp"
#include "store/owner/sql.hpp"

namespace ducat::test {
namespace {

std::string money_economy(const std::string& more = {}) {
  return "[economy]\nstart = 2026-01-05T00:00:00Z\nwallets = { gold = 'gold' }\n" + more +
         "\n[items.ore]\nprice = 100\n[markets.town]\n";
}

constexpr const char* money_events = R"({"type":"stats","player":"ann","set":{"gold":1000}}
{"type":"stats","player":"mallory","set":{"gold":3000}}
{"at":"2026-01-05T01:10:00Z","type":"flow","source":"quests","amount":500,"player":"ann"}
{"type":"flow","source":"quests","amount":200,"player":"mallory","id":"mallory-quest"}
{"type":"flow","source":"mail","amount":-30,"player":"ann"}
{"type":"buy","player":"ann","item":"ore","quantity":2}
{"type":"player_trade","item":"ore","quantity":3,"total":240,"player":"ann","seller":"mallory","id":"mallory-sale"}
{"type":"stats","player":"ann","set":{"gold":1030}}
{"type":"stats","player":"mallory","set":{"gold":4440}}
{"at":"2026-01-05T02:00:00Z","type":"signal","signal":"war","value":2.5,"market":"town"}
)";

void store_alert(Owner& owner, model::AlertRow row) {
  owner.commit();
  model::Batch batch;
  owner.engine.take_batch(batch);
  row.at = batch.clock;
  batch.alerts.push_back(std::move(row));
  must(owner.store->commit(batch));
}

TEST_CASE_FIXTURE(Place, "the views of the money give names, sums and the gap") {
  Owner owner(path, money_economy());
  owner.play(money_events);
  store_alert(owner, {0, "price_at_bound", "item", 1, "", " is dear"});
  store_alert(owner, {0, "clock_leap", "", 0, "", "it leapt"});
  owner.close();
  const std::pair<const char*, std::string> answers[] = {
      {"substr(time, 12, 5), source, currency, faucets, sinks, reports FROM flows ORDER BY at, source",
       "00:00|first_seen|gold|4000|0|2; 01:00|mail|gold|0|30|1; 01:00|quests|gold|700|0|2; "
       "01:00|shops|gold|0|200|1"},
      {"day, player, currency, faucets, sinks FROM player_flows",
       "2026-01-05|ann|gold|500.0|30.0; 2026-01-05|mallory|gold|200.0|0.0"},
      // The wallets gain 1,470, and the flows explain 700 - 30 - 200.
      {"substr(time, 12, 5), supply, gap, players, mean, p10, p99 FROM balances",
       "00:00|4000.0||2|2000.0|1000.0|3000.0; 01:00|5470.0|1000.0|2|2735.0|1030.0|4440.0"},
      {"gini FROM balances LIMIT 1", "0.25"},
      {"item, quantity, total, buyer, seller, order_id FROM player_trades",
       "ore|3|240|ann|mallory|mallory-sale"},
      {"time, signal, market, value FROM signal_changes", "2026-01-05T02:00:00.000Z|war|town|2.5"},
      {"time, kind, subject, message, player_id FROM alerts",
       "2026-01-05T02:00:00.000Z|price_at_bound|ore|ore is dear|; 2026-01-05T02:00:00.000Z|clock_leap||it "
       "leapt|"}};
  for (const auto& answer : answers) CHECK(sql(path, std::string("SELECT ") + answer.first) == answer.second);
}

TEST_CASE_FIXTURE(Place, "a forgotten seller's rows stay under a number, without the name or the ids") {
  const char* forgotten = R"({"type":"forget","player":"mallory"})";
  {
    Owner owner(path, money_economy());
    owner.play(money_events);
    owner.commit();
    owner.play(forgotten);
    owner.close();
  }
  CHECK(sql(path, "SELECT buyer, seller, seller_id, order_id FROM player_trades") == "ann||2|************");
  CHECK(sql(path, "SELECT player, faucets FROM player_flows WHERE player_id = 2") == "|200.0");
  CHECK(scratch.read("economy.db").find("mallory") == std::string::npos);
  CHECK(!std::filesystem::exists(path + "-wal"));
  Owner owner(path);
  CHECK(owner.engine.knows_order("mallory-sale"));
  owner.play(R"({"type":"forget","player":"ann"})");  // erases the same id again
  owner.close();
  CHECK(problems_of(path).empty());
}

TEST_CASE_FIXTURE(Place, "pruning drops old alerts and players' flows, and keeps the sums by source") {
  Owner owner(path, money_economy("retention = '4d'"));
  for (int day = 0; day < 20; ++day) {
    owner.play(R"({"type":"flow","source":"quests","amount":5,"player":"ann"})"
               "\n"
               R"({"type":"buy","player":"ann","item":"ore"})");
    store_alert(owner, {0, "clock_leap", "", 0, "", "it leapt"});
    owner.keep_up();
    owner.engine.advance(owner.engine.now() + model::day);
  }
  owner.close();
  for (const char* view : {"alerts", "player_flows"}) {
    const std::int64_t days = sql_number(path, std::string("SELECT count(*) FROM ") + view);
    CHECK_MESSAGE((days >= 4 && days <= 6), view, ": ", days);  // a quarter more, to the next checkpoint
  }
  CHECK(sql(path, "SELECT sum(faucets) FROM flows WHERE source = 'quests'") == "100");
  CHECK(problems_of(path).empty());
}

}  // namespace
}  // namespace ducat::test
