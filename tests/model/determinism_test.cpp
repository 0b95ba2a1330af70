// These numbers must be the same with every compiler and CPU, and in every release: a database that is
// reopened after an upgrade must go on at the same prices.
#include <bit>

#include "generate/generate.hpp"
#include "shop.hpp"

namespace ducat::model::test {

TEST_CASE("a random rule's path is pinned") {
  Shop shop = with_rule("type='random', factor=2, seed=2026");
  std::string path;
  for (int period = 0; period < 24; ++period) {
    const double before = shop.explain(Side::buy, "potion").after_rules;
    shop.wait(day);
    path += shop.explain(Side::buy, "potion").after_rules > before ? '+' : '-';
  }
  CHECK(path == "+---++----+-+--+-++-----");
}

TEST_CASE("totals and unrounded prices are pinned to the last bit") {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto mix = [&](std::uint64_t word) { hash = (std::rotl(hash, 23) ^ word) * 0x100000001b3; };
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const Story story = random_story(seed, {}, 100);
    Shop shop(story.config);
    for (const Command& event : story.events) {
      const Outcome outcome = shop.run(event);
      mix(static_cast<std::uint64_t>(outcome.code));
      mix(static_cast<std::uint64_t>(outcome.total));
    }
    for (const ItemId item : shop.engine.items()) {
      const auto why = shop.engine.explain(Side::buy, item, shop.asker("ann"));
      if (why) mix(std::bit_cast<std::uint64_t>(why->after_guard));
    }
  }
  CHECK(hash == 17128266508738564515U);
}

}  // namespace ducat::model::test
