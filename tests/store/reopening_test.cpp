#include "model/base/text.hpp"
#include "store/owner/histories.hpp"
#include "store/owner/sql.hpp"

namespace ducat::test {
namespace {

using model::EventType;
using store::CheckpointNeed;

TEST_CASE("reopening at any point gives the state of a run that never stopped") {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    CAPTURE(seed);
    const Place place;
    Crowd crowd(seed);
    Crowd same_crowd(seed);
    Crowd dice(seed + 100);
    model::Engine unbroken;
    must(unbroken.configure(config_of(busy_economy()), 0));
    for (int life = 0; life < 8; ++life) {
      CAPTURE(life);
      Owner owner(place.path, busy_economy());
      REQUIRE(owner.engine.digest() == unbroken.digest());
      const auto visit = [&](int events) {
        crowd.visit(owner.engine, events);
        same_crowd.visit(unbroken, events);
      };
      for (int step = 0; step < 3; ++step) {
        visit(dice.below(40));
        owner.checkpoint(dice.below(5) == 0, 10, [&] { visit(2); });
      }
      if (dice.below(4) == 0) {
        const auto changed = config_of(busy_economy(model::text("sell_ratio = 0.", 3 + life % 3)));
        for (model::Engine* engine : {&owner.engine, &unbroken})
          must(engine->configure(changed, engine->now()));
      }
      visit(dice.below(40));
      model::CheckpointPart unfinished;
      owner.engine.begin_checkpoint(false);
      owner.commit(dice.below(2) == 0 && owner.engine.continue_checkpoint(unfinished, 2) ? &unfinished
                                                                                         : nullptr);
      if (dice.below(3) == 0) owner.close();
      CHECK(must(reader_of(place.path).engine(store::Reader::PlayerNames::load)).digest() ==
            unbroken.digest());
    }
    CHECK(problems_of(place.path).empty());
  }
}

TEST_CASE_FIXTURE(Place, "the clock and the server's own file are stored without any event") {
  {
    Owner owner(path, plain_economy);
    owner.commit();
    CHECK(!must(owner.store->own_file({})));
    must(owner.store->set_own_file({"old.toml", "old"}));
    must(owner.store->set_own_file({"new.toml", "007"}));
    owner.engine.advance(opening + 1234);
    owner.commit();
  }
  const Owner owner(path);
  CHECK(owner.engine.now() == opening + 1234);
  CHECK(must(owner.store->own_file({}))->toml == "007");
}

const char* const calm_gems = "economy.start = 2026-01-05T00:00:00Z\nitems.gem.price = 100\n";
const std::string rising_gems = calm_gems + std::string("rules.d = { type = 'demand', per_buy = 2 }");

Money gem_price(const model::Engine& engine) {
  return engine.price(Side::buy, engine.find(model::Kind::item, "gem"), {}).total;
}

TEST_CASE("a change of file drops a dormant rule only once the 30 days have settled") {
  for (const bool has_settled : {false, true}) {
    const Place place;
    const model::Time later = opening + 40 * model::day;
    Owner owner(place.path, rising_gems);
    owner.run({.type = EventType::buy, .player = "ann", .lines = {{"gem"}}});
    must(owner.engine.configure(config_of(calm_gems), opening));
    owner.engine.settle(has_settled ? later : opening);
    must(owner.engine.configure(config_of(calm_gems + std::string("# edited")), later));
    must(owner.engine.configure(config_of(rising_gems), later));
    owner.commit();
    CHECK(gem_price(owner.engine) == (has_settled ? 100 : 200));
    CHECK(gem_price(must(reader_of(place.path).engine())) == gem_price(owner.engine));
  }
}

TEST_CASE("a journal that is run again drops the state that a config event of format 1 dropped") {
  for (const bool is_format_1 : {false, true}) {
    const Place place;
    Owner owner(place.path, rising_gems);
    owner.run({.type = EventType::buy, .player = "ann", .lines = {{"gem"}}});
    must(owner.engine.configure(config_of(calm_gems), opening));
    must(owner.engine.configure(config_of(rising_gems), opening));
    owner.close();
    if (is_format_1) sql(place.path, "UPDATE configs SET at = NULL, settled = NULL");
    store::Reader reader = reader_of(place.path);
    model::Engine engine = must(reader.starting_engine());
    must(reader.journal(0, [&](const std::vector<store::Event>& page) {
      for (const store::Event& event : page) must(engine.run(event.command));
      return true;
    }));
    CHECK(gem_price(engine) == (is_format_1 ? 100 : 200));
  }
}

TEST_CASE_FIXTURE(Place, "a cart of the most lines keeps to its own event") {
  Owner owner(path, plain_economy);
  const model::Command cart{
      .type = EventType::buy, .player = "ann", .lines = {model::limits::lines, {"ale"}}};
  owner.run(cart);
  owner.run(cart);
  owner.commit();
  CHECK(sql(path, "SELECT event, max(line), sum(total) FROM trades GROUP BY 1") ==
        "2|2047|20480; 3|2047|20480");
  CHECK(problems_of(path).empty());
}

TEST_CASE_FIXTURE(Place, "a checkpoint writes only what changed") {
  Owner owner(path, busy_economy());
  const auto enrich = [&](int players) {
    for (int player = 0; player < players; ++player) {
      owner.run({.type = EventType::stats, .player = model::text(player), .stats = {{"gold", 1, true}}});
    }
    owner.checkpoint(false);
    return sql_number(path, "SELECT bytes FROM checkpoints ORDER BY id DESC LIMIT 1");
  };
  const std::int64_t all = enrich(3000);
  CHECK(enrich(30) < all / 50);
  CHECK(sql(path, "SELECT id, parent FROM checkpoints") == "1|0; 2|1");
}

TEST_CASE_FIXTURE(Place, "one commit can hold all the parts of a checkpoint") {
  Owner owner(path, busy_economy());
  Crowd(6).visit(owner.engine, 100);
  owner.engine.begin_checkpoint(true);
  std::vector<model::CheckpointPart> parts;
  for (model::CheckpointPart part; owner.engine.continue_checkpoint(part, 5);) parts.push_back(part);
  model::Batch batch;
  owner.engine.take_batch(batch);
  must(owner.store->commit(batch, parts));
  CHECK(sql(path, "SELECT parts > 3, complete FROM checkpoints") == "1|1");
  CHECK(problems_of(path).empty());
}

TEST_CASE_FIXTURE(Place, "checkpoints fall due by rows, by time and on closing") {
  Owner owner(path, plain_economy);
  const auto need = [&](bool closing = false) {
    owner.commit();
    return owner.store->checkpoint_need(closing);
  };
  const auto buy_lines = [&](int thousands) {
    for (; thousands > 0; --thousands)
      owner.run({.type = EventType::buy, .player = "ann", .lines = {1000, {"ale"}}});
  };
  CHECK(need() == CheckpointNeed::full);
  owner.keep_up();
  CHECK(need(true) == CheckpointNeed::none);
  buy_lines(49);
  CHECK(need() == CheckpointNeed::none);
  CHECK(need(true) == CheckpointNeed::changes);
  buy_lines(1);
  CHECK(need() == CheckpointNeed::changes);
  owner.keep_up();
  owner.engine.advance(opening + model::hour);
  CHECK(need() == CheckpointNeed::none);
  buy_lines(1);
  CHECK(need() == CheckpointNeed::changes);
}

TEST_CASE_FIXTURE(Place, "the chain of checkpoints that reopening reads does not grow with the journal") {
  Owner owner(path, busy_economy());
  Crowd crowd(1);
  for (int round = 0; round < 300; ++round) {
    crowd.visit(owner.engine, 2, model::hour);
    owner.keep_up();
  }
  CHECK(sql_number(path, "SELECT max(id) FROM checkpoints") > 280);
  CHECK(sql_number(path, "SELECT count(*) FROM checkpoints") <= 130);
  CHECK(sql(path, "SELECT count(*) FROM checkpoint_parts") ==
        sql(path, "SELECT sum(parts) FROM checkpoints"));
}

TEST_CASE_FIXTURE(Story, "reopening reads no event from before the checkpoint") {
  const std::uint64_t digest = Owner(path).engine.digest();
  sql(path, "DELETE FROM trade_rows; DELETE FROM event_rows");
  CHECK(Owner(path).engine.digest() == digest);
}

TEST_CASE_FIXTURE(Story, "a damaged checkpoint is passed over, and replaced") {
  const std::uint64_t digest = Owner(path).engine.digest();
  sql(path, "UPDATE checkpoint_parts SET bytes = zeroblob(length(bytes))");
  Owner owner(path);
  CHECK(owner.engine.digest() == digest);
  CHECK(problems_of(path) == "checkpoint 1 is damaged\n");
  owner.close();
  CHECK(problems_of(path).empty());
}

TEST_CASE_FIXTURE(Story, "a load is stored whole or not at all") {
  for (const bool ended : {false, true}) {
    {
      Owner owner(path);
      must(owner.store->begin_load());
      for (const char* player : {"dee", "eve"}) {
        owner.run({.type = EventType::login, .player = player});
        owner.keep_up(true);
      }
      CHECK(must(reader_of(path).facts()).last_event == 24);
      if (ended) must(owner.store->end_load());
    }
    CHECK(Owner(path).engine.last_event() == (ended ? 26 : 24));
    CHECK(problems_of(path).empty());
  }
}

TEST_CASE_FIXTURE(Story, "a batch that leaves a gap is refused, and the store goes on") {
  Owner owner(path);
  std::array<model::Batch, 2> batches;
  for (model::Batch& batch : batches) {
    owner.play(R"({"type":"buy","player":"ann","item":"ale"})");
    owner.engine.take_batch(batch);
  }
  CHECK(owner.store->commit(batches[1]).code() == Code::internal);
  for (const model::Batch& batch : batches) must(owner.store->commit(batch));
  CHECK(problems_of(path).empty());
}

}  // namespace
}  // namespace ducat::test
