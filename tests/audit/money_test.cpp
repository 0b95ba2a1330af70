// Loops that open only when the game's money, or one of the host's numbers, has moved.
#include <doctest/doctest.h>

#include "audit/economy.hpp"
#include "model/base/text.hpp"

namespace ducat::test {
namespace {

const std::string cutting = R"([economy]; modifier_range = [1, 1]
[items.gem]; price = 1000
[items.ore]; price = 100
[items.fish]; price = 5
[recipes.cut]; inputs = { ore = 6 }; outputs = { gem = 1 }
)";

}  // namespace

TEST_CASE("a rule that can make the inputs cheap is a loop, whatever it measures") {
  for (const std::string measure : {"'median'; stat = 'gold'", "'flow'", "'price'; item = 'fish'", "'index'",
                                    "'number'; signal = 'war'"}) {
    for (const char* const rule :
         {"type = 'signal'; elasticity = 1; pivot = 100", "type = 'governor'; target = 100"}) {
      const auto with_least = [&](const char* least) {
        return model::text(cutting, "[rules.r]; items = ['ore']; side = 'buy'; max = 2; measure = ", measure,
                           "; ", rule, "; min = ", least, "\n");
      };
      INFO(with_least("0.5"));
      CHECK(verdict_on(audited(with_least("0.5")), "gem").verdict == lab::audit::Verdict::exploitable);
      CHECK(audited(with_least("0.9")).exploits.empty());
    }
  }
}

TEST_CASE("a gated vendor is opened for a loop") {
  const std::string tables =
      cutting +
      R"([rules.rich]; type = 'gate'; measure = 'mean'; stat = 'gold'; opens_at = 900; closes_at = 500
[vendors.v]; gate = 'rich'; listings = [{ item = 'ore', price = 10, sell_price = false }]
)";
  CHECK(verdict_on(audited(tables), "gem").verdict == lab::audit::Verdict::exploitable);
}

}  // namespace ducat::test
