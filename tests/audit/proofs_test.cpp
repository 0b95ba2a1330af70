#include <doctest/doctest.h>

#include "audit/economy.hpp"

using namespace ducat;

namespace {

void check_proof(const std::string& tables, const std::string& reason) {
  const lab::audit::ItemVerdict verdict = test::verdict_on(test::audited(test::forgetful + tables), "x");
  CHECK_MESSAGE(verdict.verdict == lab::audit::Verdict::proven_safe, tables);
  CHECK(verdict.reason == reason);
}

void check_no_proof(const std::string& tables) {
  CHECK_MESSAGE(test::verdict_on(test::audited(test::forgetful + tables), "x").verdict !=
                    lab::audit::Verdict::proven_safe,
                tables);
}

const std::string priced = "[items.x]; price = 100\n";
const std::string wild = "\n[rules.r]; type = 'demand'; per_buy = 1.5; per_sell = 0.9";

}  // namespace

TEST_CASE("a proof gives its reason") {
  check_proof("[items.x]; price = 100; sell_price = false" + wild, "no shop pays anything for it");
  check_proof("[items.x]; sell_price = 9" + wild, "no shop sells it, or all that it can be made from");
  check_proof("[items.x]; price = 100; par_ratio = 0.7" + wild,
              "par: no shop charges less than 70 or pays more");
  check_proof("[items.x]; price = 100; min_price = 80; max_price = 160" + wild,
              "no shop pays more than 80, and it costs at least 80");
  check_proof(priced + wild + "; min = 0.8; max = 1.5",
              "no shop pays more than 75, and it costs at least 80");
  check_proof(priced + "[rules.r]; type = 'standing'; awards = [30, 10]; slope = -0.01",
              "no shop pays more than 50, and it costs at least 70");
  check_proof(priced + "[rules.r]; type = 'stock'; target = 10; capacity = 30; add = -1",
              "no shop pays more than 60, and it costs at least 80");
  check_proof(priced + "[rules.r]; type = 'ladder'; curve = 'square'",
              "no shop pays more than 50, and it costs at least 100");
  check_proof(
      priced + "[items.y]; price = 20\n[recipes.r]; inputs = { y = 5 }; outputs = { x = 2 }; cost = 4",
      "no shop pays more than 50, and it costs at least 52 to buy or craft");
  check_proof(priced + "[items.y]\n[recipes.r]; inputs = { y = 1 }; outputs = { x = 9 }",
              "no shop pays more than 50, and it costs at least 100");
}

TEST_CASE("nothing is proven just past the line") {
  check_no_proof(priced + wild + "; min = 0.8; max = 1.61");
  check_no_proof(priced + "[rules.r]; type = 'ladder'; curve = 'exponential'; factor = 1.4; total = true");
  // A stat may be negative.
  check_no_proof(priced + "[rules.r]; type = 'player'; stat = 'gold'; add = 0.01");
  check_no_proof(
      "[items.x]; price = 100; par_ratio = 0.7\n[items.y]; price = 49\n"
      "[recipes.r]; inputs = { y = 1 }; outputs = { x = 1 }");
  check_no_proof("[items.x]; sell_price = 1\n[recipes.r]; inputs = { x = 1000 }; outputs = { x = 1001 }");
}

TEST_CASE("the default guard is a proof, and the audit says what it stands against") {
  using lab::audit::Guarded;
  const auto guarded = [](const std::string& tables) {
    const lab::audit::ItemVerdict verdict = test::verdict_on(test::audited(tables), "x");
    CHECK_MESSAGE(verdict.verdict == lab::audit::Verdict::proven_safe, tables);
    CHECK((verdict.guarded != Guarded::no) == verdict.reason.starts_with("the guard"));
    return verdict.guarded;
  };
  CHECK(guarded("[items.x]; price = 100; sell_price = 25") == Guarded::no);
  CHECK(guarded(priced) == Guarded::modifiers);
  CHECK(guarded(priced + wild) == Guarded::rules);
  // Goods that players have can be sold dear and bought back cheap, but only once.
  CHECK(guarded(priced + "[rules.r]; type = 'time'; factor = 0.99") == Guarded::rules);
  CHECK(guarded("[items.x]; price = 15; sell_price = 60") == Guarded::prices);
}
