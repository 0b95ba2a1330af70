#include "format/event_json.hpp"
#include "model/base/text.hpp"
#include "store/owner/histories.hpp"
#include "store/owner/sql.hpp"
#include "store/read/timeline.hpp"

namespace ducat::test {
namespace {

using model::EventType;

std::string numbers_of(const std::vector<store::Event>& events) {
  std::string numbers;
  for (const store::Event& event : events) numbers += model::text(numbers.empty() ? "" : "; ", event.number);
  return numbers;
}

std::string candles_of(const std::string& path, const store::CandleFilter& filter) {
  std::string lines;
  must(reader_of(path).candles(filter, [&](const std::vector<store::Candle>& page) {
    for (const store::Candle& c : page) {
      lines += model::text((c.starts - opening) / model::hour, ' ', c.item, ' ', c.open, ' ', c.close, ' ',
                           c.units, ' ', c.refunded_units, ';');
    }
    return true;
  }));
  return lines;
}

/// Runs the journal as commands, from where it starts.
void check_journal_runs_again(const std::string& path) {
  store::Reader reader = reader_of(path);
  model::Engine engine = must(reader.starting_engine());
  must(reader.journal(engine.last_event(), [&](const std::vector<store::Event>& page) {
    for (const store::Event& event : page) {
      const Receipt receipt = must(engine.run(event.command));
      CHECK(receipt.event == event.number);
      CHECK(receipt.total == event.total.value_or(0));
    }
    return true;
  }));
  CHECK(engine.last_event() == must(reader.facts()).last_event);
}

TEST_CASE_FIXTURE(Story, "the journal gives back commands that lead to the same results") {
  check_journal_runs_again(path);
  const std::string pruned = scratch.path("pruned.db");
  Owner owner(pruned, busy_economy("retention = '1d'"));
  Crowd crowd(5);
  for (int round = 0; round < 20; ++round) {
    crowd.visit(owner.engine, 50);
    owner.keep_up();
  }
  REQUIRE(must(reader_of(pruned).facts()).first_event > 1);
  check_journal_runs_again(pruned);
  CHECK(reader_of(pruned).journal(0, [](const auto&) { return true; }).code() == Code::bad_database);
}

TEST_CASE_FIXTURE(Place, "a pin of a family comes back as pins that hold the same prices") {
  Owner owner(path, plain_economy);
  owner.play(R"({"type":"buy","player":"ann","item":"potion"})");
  owner.run({.type = EventType::pin, .family = "drinks"});
  owner.commit();
  model::Engine engine;
  must(reader_of(path).journal(0, [&](const std::vector<store::Event>& page) {
    for (const store::Event& event : page) must(engine.run(event.command));
    return true;
  }));
  for (const char* market : {"town", "port"}) {
    const Receipt quote = must(engine.run({.market = market, .lines = {{"potion", 3}}}));
    CHECK(quote.total == (market == std::string("town") ? 600 : 300));
  }
}

TEST_CASE_FIXTURE(Place, "an event comes back as it was stated") {
  Owner owner(path, plain_economy);
  for (
      const char* line :
      {R"({"type":"sell","player":"ann","market":"port","item":"ale","quality":0.1,"modifier":1.5,"flat":true,"id":"a","limit":0})",
       R"({"type":"buy","player":"bob","market":"town","lines":[{"item":"ale"},{"item":"potion","quantity":2}],"paid":77,"bound":true})",
       R"({"type":"buy","player":"bob","market":"town","item":"ale","quantity":5,"id":"b"})",
       R"({"type":"refund","id":"b","quantity":1})", R"({"type":"refund","id":"b","quantity":3})",
       R"({"type":"stats","player":"ann","set":{"gold":-9e18},"add":{"level":0.1}})",
       R"({"type":"join","player":"ann","group":"guild"})", R"({"type":"join","player":"ann","group":null})",
       R"({"type":"quota","rule":"ration","quota":2.5,"who":"gm","why":"drought"})"}) {
    model::Command command = must(format::parse_operator_event(line));
    command.at = opening;
    const EventNumber number = owner.run(command).event;
    owner.commit();
    if (command.type == EventType::refund)
      std::tie(command.player, command.market) = std::pair("bob", "town");
    CHECK(format::write_event(must(reader_of(path).event(number)).value().command) ==
          format::write_event(command));
  }
}

TEST_CASE_FIXTURE(Story, "events are filtered") {
  const auto found = [&](const store::EventFilter& filter) { return numbers_of(events_of(path, filter)); };
  CHECK(found({.types = {EventType::sell, EventType::login}}) == "2; 5");
  CHECK(found({.player = "bob"}) == "4; 6; 21");
  CHECK(found({.item = "ale", .market = "town"}) == "4; 6; 22");
  CHECK(found({.period = {opening + 1500, opening + 65 * model::minute}}) == "2; 3; 4");
  CHECK(found({.first = 3, .last = 9, .newest_first = true, .limit = 2}) == "9; 8");
  CHECK(found({.player = "cy"}).empty());
}

TEST_CASE_FIXTURE(Place, "in a long journal, chains and candles find what a scan finds") {
  Owner owner(path, busy_economy());
  Crowd crowd(9);
  crowd.visit(owner.engine, 300);
  const std::array<model::OrderLine, 1> lines{{{owner.engine.find(model::Kind::item, "i4")}}};
  const model::Order order{
      .side = Side::sell, .player = must(owner.engine.intern(model::Kind::player, "bot")), .lines = lines};
  while (owner.engine.last_event() < store::short_scan_events) must(owner.engine.trade(order));
  owner.keep_up();
  must(owner.store->finish());
  crowd.visit(owner.engine, 100);
  owner.commit();
  const auto scanned = [&](const std::string& condition) {
    return sql(path, model::text("SELECT event FROM trades WHERE ", condition,
                                 " UNION SELECT event FROM other_events WHERE ", condition));
  };
  CHECK(numbers_of(events_of(path, {.item = "i2"})) == scanned("item = 'i2'"));
  CHECK(numbers_of(events_of(path, {.player = "p7"})) == scanned("player = 'p7'"));
}

TEST_CASE_FIXTURE(Story, "candles take in trades that the owner has not rolled up") {
  CHECK(candles_of(path, {.item = "potion"}) == "0 potion 150 400 3 0;1 potion 0 0 0 1;");
  CHECK(candles_of(path, {.item = "potion", .interval = model::day}) == "0 potion 150 400 3 1;");
  CHECK(candles_of(path, {.side = Side::sell}) == "1 ale 3 3 4 0;");
  Owner owner(path);
  owner.play(R"({"type":"buy","player":"ann","item":"ale","quantity":2,"modifier":2})");
  owner.commit();
  CHECK(candles_of(path, {.item = "ale", .period = {opening + model::day}}) == "26 ale 10 20 3 0;");
  CHECK(reader_of(path).candles({.interval = model::minute}, {}).code() == Code::bad_argument);
}

TEST_CASE_FIXTURE(Story, "reports are net of refunds, and keep currencies apart") {
  store::Reader reader = reader_of(path);
  std::string lines;
  for (const store::Flow& f : must(reader.flow({}))) {
    lines += model::text((f.day - opening) / model::day, ' ', f.family, ' ', f.currency, ' ', f.sunk, ' ',
                         f.paid_out, ' ', f.traded, ' ', f.traded_at_base, ';');
  }
  CHECK(lines == "0 drinks gold 300 12 742 350;1  gems 950 0 950 1000;1 drinks gold 10 0 10 10;");
  lines.clear();
  for (const store::Volume& v : must(reader.top_volume({})))
    lines += model::text(v.item, ' ', v.bought, ' ', v.sold, ';');
  CHECK(lines == "sword 1 0;potion 2 0;ale 1 4;");
  lines.clear();
  for (const store::PlayerTotals& t : must(reader.top_players({}))) {
    lines += model::text(t.player, ' ', t.currency, ' ', t.net(), ';');
  }
  CHECK(lines == "bob gold 0;forgotten:3 gold -10;ann gold -288;bob gems -950;");
  CHECK(must(reader.top_movers({.count = 1})).at(0).item == "potion");

  const model::PlayerId ann = must(reader.find_player("ann"));
  const auto history =
      must(reader.player_history(ann, must(reader.engine()).player(ann).value().last_event, 3));
  CHECK(numbers_of(history.latest) == "12; 10; 8");
  CHECK(history.totals.at(0).spent == 300);
  CHECK(history.totals.at(0).earned == 12);

  double sold = 0;
  must(reader.quota_periods("ration", {}, [&](const std::vector<store::QuotaPeriod>& page) {
    for (const store::QuotaPeriod& period : page) sold += period.sold;
    return true;
  }));
  CHECK(sold == 4);
}

}  // namespace
}  // namespace ducat::test
