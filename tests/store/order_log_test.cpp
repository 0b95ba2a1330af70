// The orders with ids, which checkpoints share.
#include "model/base/text.hpp"
#include "store/owner/histories.hpp"
#include "store/owner/sql.hpp"

namespace ducat::test {
namespace {

constexpr std::int64_t chunk_bytes = 256 << 10;

model::Command order_of(const std::string& item, const std::string& id) {
  return {.type = model::EventType::buy, .player = "ann", .lines = {{item}}, .id = id};
}

/// Potions for 100, 200 and 400, each in a checkpoint of its own.
struct Chain : Place {
  Chain() {
    Owner owner(path, plain_economy);
    for (const char* id : {"a", "b", "c"}) {
      owner.run(order_of("potion", id));
      owner.checkpoint(false);
    }
    digest = owner.engine.digest();
  }

  std::uint64_t digest = 0;
};

TEST_CASE_FIXTURE(Chain, "an order is stored once, and is retried and refunded after reopening") {
  {
    Owner owner(path);
    CHECK(owner.engine.digest() == digest);
    owner.checkpoint(true);
    CHECK(sql(path, "SELECT count(*), count(DISTINCT log) FROM order_log") == "3|1");
    CHECK(owner.run(order_of("potion", "a")).duplicate);
    CHECK(must(owner.engine.refund("b", {})).total == 200);
    owner.close();
  }
  Owner owner(path);
  CHECK(must(owner.engine.refund("b", {})).duplicate);
  CHECK(must(owner.engine.refund("a", {})).total == 100);
  CHECK(must(owner.engine.receipt("c")).total == 400);
  CHECK(problems_of(path).empty());
}

TEST_CASE_FIXTURE(Chain, "a damaged row of the order log is passed over, reported and replaced") {
  SUBCASE("the first") { sql(path, "UPDATE order_log SET bytes = zeroblob(length(bytes)) WHERE rowid = 1"); }
  SUBCASE("a missing one") { sql(path, "DELETE FROM order_log WHERE rowid = 2"); }
  SUBCASE("the last") { sql(path, "UPDATE order_log SET checksum = 0 WHERE rowid = 3"); }
  CHECK(problems_of(path).find("checkpoint 3 is damaged") != std::string::npos);
  Owner owner(path);
  CHECK(owner.engine.digest() == digest);
  owner.close();
  CHECK(problems_of(path).empty());
  CHECK(sql(path, "SELECT count(*) FROM checkpoints; SELECT count(*) FROM order_log") == "1; 1");
  CHECK(Owner(path).engine.digest() == digest);
}

TEST_CASE_FIXTURE(Chain, "a reader that skips the order log follows a refund of an order in it") {
  Owner owner(path);
  must(owner.engine.refund("a", {}));
  owner.commit();
  SUBCASE("whole") {}
  SUBCASE("damaged") { sql(path, "UPDATE order_log SET checksum = 0"); }
  const model::Engine read = must(reader_of(path).engine());
  CHECK(read.price(Side::buy, read.find(model::Kind::item, "potion"), {}).total == 400);
  CHECK(read.summary().order_ids == 3);
}

TEST_CASE_FIXTURE(Place, "an order log of many chunks is reopened, and deleted once its ids have expired") {
  constexpr int orders = 12'000;
  std::string economy = "economy.start = 2026-01-05T00:00:00Z\nitems.ale.price = 10\n";
  model::Command cart{.type = model::EventType::buy, .player = "ann", .id = "cart"};
  for (std::size_t line = 0; line < model::limits::lines; ++line) {
    economy += model::text("items.i", line, " = { price = 1, family = 'f' }\n");
    cart.lines.push_back({model::text('i', line)});
  }
  for (int rule = 0; rule < 16; ++rule)  // a move that meets a bound takes nine bytes
    economy += model::text("rules.r", rule,
                           " = { type = 'demand', families = ['f'], per_buy = 1.01, max = 1.001 }\n");
  std::optional<Owner> owner(std::in_place, path, economy);
  const auto reopen = [&] {
    const std::uint64_t digest = owner->engine.digest();
    owner->close();
    owner.emplace(path);
    CHECK(owner->engine.digest() == digest);
    CHECK(problems_of(path).empty());
  };
  for (int order = 0; order < orders; ++order) {
    owner->run(order_of("ale", model::text(order)));
    if (order == 100) owner->run(cart);
    if (order % 5000 == 100) reopen();
  }
  reopen();
  REQUIRE(sql_number(path, "SELECT max(length(bytes)) FROM order_log") > chunk_bytes);
  REQUIRE(sql_number(path, "SELECT max(ends) FROM order_log") > 3 * chunk_bytes);
  CHECK(owner->engine.summary().order_ids == orders + 1);
  CHECK(owner->run(order_of("ale", model::text(orders - 1))).duplicate);
  CHECK(must(owner->engine.refund("cart", {})).total == std::ssize(cart.lines));

  owner->engine.advance(opening + 3 * model::day);
  reopen();
  CHECK(owner->engine.summary().order_ids == 0);
  owner->checkpoint(true);
  reopen();
  CHECK(sql(path, "SELECT count(*) FROM order_log") == "0");
  CHECK(!owner->run(order_of("ale", "0")).duplicate);
  reopen();
  CHECK(owner->run(order_of("ale", "0")).duplicate);
}

}  // namespace
}  // namespace ducat::test
