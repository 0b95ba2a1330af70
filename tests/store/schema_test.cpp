// What an analyst gets from plain SQL.
#include <fstream>
#include <sstream>

#include "store/owner/histories.hpp"
#include "store/owner/sql.hpp"
#include "store/schema.hpp"

namespace ducat::test {
namespace {

std::string schema_page() {
  std::ostringstream page;
  page << std::ifstream(DUCAT_SOURCE_DIR "/docs/schema.md").rdbuf();
  return page.str();
}

TEST_CASE_FIXTURE(Story, "each view gives names and times") {
  const std::pair<const char*, std::string> answers[] = {
      {"event, line, side, player, item, market, quantity, total, mark FROM trades WHERE event < 6",
       "3|0|buy|ann|potion|town|2|300|100.0; 4|0|buy|bob|potion|town|1|400|400.0; "
       "4|1|buy|bob|ale|town|3|30|10.0; 5|0|sell|ann|ale|port|4|12|7.5"},
      {"event, flat, bound, paid, offered, total_limit, order_id FROM buys WHERE line = 0",
       "3|0|0|0|0||; 4|0|0|0|0|500|o1; 21|0|1|1|0||; 22|0|0|0|0||"},
      {"time, at, modifier, quality, flat FROM sells", "2026-01-05T01:05:00.000Z|1767575100000|1.5|0.5|1"},
      {"player, player_id FROM trades WHERE id = 22 * 2048", "|3"},
      {"event, order_id, side, player, item, market, quantity, total, who, why FROM refunds ORDER BY item",
       "6|o1|buy|bob|ale|town|3|30|gm|a test; 6|o1|buy|bob|potion|town|1|400|gm|a test"},
      {"event, player, mission FROM missions", "7|ann|dragon"},
      {"time FROM other_events WHERE event = 2", "2026-01-05T00:00:01.500Z"},
      {"event, type, player, stat, segment, action, value FROM population_events",
       "2|login|ann||||; 8|stats|ann|gold||set|5.0; 8|stats|ann|level||add|2.0; 9|population|||crowd||7.0; "
       "12|logout|ann||||; 20|import||||seen|1767571200000; 20|import||gold||set|8.0; 23|forget|||||"},
      {"type, player, group_name, market, points FROM group_events",
       "join|ann|guild||; influence||guild|port|3.0"},
      {"event, rule, quota FROM quota_changes", "24|ration|9.0"},
      {"* FROM quota_periods WHERE sold > 0",
       "ration|2026-01-05T00:00:00.000Z|2026-01-06T00:00:00.000Z|port|ale||4.0|5.0"},
      {"type, who, item, family, market, rule, side, value FROM admin_actions WHERE event > 6",
       "pin|gm|sword||||buy|900.0; pin|gm|sword||||sell|450.0; unpin|gm|sword|||||; freeze|gm||drinks||||; "
       "thaw|gm||drinks||||; "
       "reset_counters|gm|||town|thirst||; reset_marks|gm||||||; confirm_leap|gm||||||6000"},
      {"time, family, currency, market, side, open, high, low, close, trades, units, gold, refunded_units,"
       " refunded_gold FROM candles WHERE item = 'potion'",
       "2026-01-05T00:00:00.000Z|drinks|gold|town|buy|150.0|400.0|150.0|400.0|2|3|700.0|0|0.0; "
       "2026-01-05T01:00:00.000Z|drinks|gold|town|buy|||||0|0|0.0|1|400.0"},
      {"id, name FROM players", "1|ann; 2|bob; 3|"},
      {"name FROM names WHERE kind = 'market' ORDER BY id", "town; port"},
      {"* FROM item_terms WHERE item = 'sword'", "sword|1||gems|1000.0|500.0"},
      {"last_event, clock, config_event, base_event, rolled_event FROM state", "24|1767664800000|1|0|24"},
      {"event, back FROM event_rows WHERE player = 1 AND part = 0", "2|0; 7|2; 8|1; 10|2; 12|2"},
      {"parent, event, complete FROM checkpoints", "0|24|1"},
      {"count(*) FROM pragma_table_list WHERE type = 'table' AND NOT strict AND name NOT LIKE 'sqlite%'",
       "0"},
      {"* FROM pragma_application_id, pragma_user_version, pragma_journal_mode", "1685414753|2|wal"}};
  for (const auto& answer : answers) CHECK(sql(path, std::string("SELECT ") + answer.first) == answer.second);
  CHECK(sql(path, "SELECT toml FROM configs") == plain_economy);
}

TEST_CASE_FIXTURE(Story, "the schema's page names every table and view, and its queries find rows") {
  const std::string page = schema_page();
  std::istringstream names(sql(path, "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')"));
  for (std::string name; std::getline(names >> std::ws, name, ';');) {
    CHECK_MESSAGE(page.find('`' + name + '`') != std::string::npos, name);
  }
  const std::string fence = "```sql\n";
  int queries = 0;
  for (auto at = page.find(fence); at != std::string::npos; at = page.find(fence, at), ++queries) {
    at += fence.size();
    const std::string query = page.substr(at, page.find("```", at) - at);
    CHECK_MESSAGE(!sql(path, query).empty(), query);
  }
  CHECK(queries > 0);
}

TEST_CASE_FIXTURE(Place, "names that look like SQL stay text, and so do paths that look like URIs") {
  path = scratch.path("a&b#c%20 é.db");
  const std::string name = "Robert'); DROP TABLE players;-- \"é\"";
  Owner owner(path, plain_economy);
  owner.run({.type = model::EventType::mission, .player = name, .mission = "007"});
  owner.close();
  CHECK(sql(path, "SELECT player, mission FROM missions") == name + "|007");
  CHECK(events_of(path, {.player = name}).size() == 1);
}

TEST_CASE_FIXTURE(Story, "migrations run once, and all or none") {
  std::vector<const char*> scripts(store::migrations().begin(), store::migrations().end());
  const auto migrate = [&] {
    store::Connection db(path, store::Access::write);
    store::migrate(db, scripts);
  };
  const auto version = [&] { return static_cast<std::size_t>(sql_number(path, "PRAGMA user_version")); };
  scripts.insert(scripts.end(), {"CREATE TABLE later (x)", "INSERT INTO missing VALUES (1)"});
  CHECK_THROWS_AS(migrate(), store::Failure);
  CHECK(version() == scripts.size() - 2);
  scripts.back() = "INSERT INTO later VALUES (1)";
  migrate();
  migrate();
  CHECK(version() == scripts.size());
  CHECK(sql(path, "SELECT count(*) FROM later; SELECT count(*) FROM trades") == "1; 6");
}

}  // namespace
}  // namespace ducat::test
