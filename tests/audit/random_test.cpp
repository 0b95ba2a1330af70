// Seeded economies, with planted loops and against players who trade at random.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>

#include "audit/economy.hpp"
#include "model/base/text.hpp"

using namespace ducat;
using lab::audit::Verdict;
using model::text;

namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  int below(int count) { return static_cast<int>(bits_() % static_cast<unsigned>(count)); }
  double between(double low, double high) { return low + (high - low) * below(1001) / 1000; }
  /// Each order of magnitude is as likely as the next.
  std::int64_t size(double most) { return std::llround(std::pow(most, between(0, 1))); }
  const char* one_of(const std::vector<const char*>& words) {
    return words[static_cast<std::size_t>(below(static_cast<int>(words.size())))];
  }

 private:
  std::mt19937_64 bits_;
};

/// Its parts are evaluated in order, as a function's arguments are not.
struct Line {
  template <class... Parts>
  Line(const Parts&... parts) : words(text(parts...)) {}
  std::string words;
};

std::string random_rule(Dice& dice) {
  const char* scope = dice.one_of({"; scope = 'item'", "; scope = 'family'", "; scope = 'all'"});
  const double step = std::pow(10, dice.between(-3, -1.3));
  const std::int64_t count = 1 + dice.size(500);
  switch (dice.below(8)) {
    case 0:
      return Line{"'quota'; factor = ",
                  1 + step,
                  "; quota = ",
                  count,
                  scope,
                  dice.one_of({"", "; mode = 'reset'", "; mode = 'smooth'"})}
          .words;
    case 1:
      return Line{"'stock'; factor = ", 1 - step, "; target = ", count, scope, "; restock = ", dice.below(20)}
          .words;
    case 2:
      return Line{"'fixed'; factor = ", dice.between(0.5, 1.5),
                  "; from = 2026-01-07T00:00:00Z; until = 2026-01-09T00:00:00Z"}
          .words;
    case 3: return Line{"'player'; stat = 'level'; side = 'both'; slope = ", dice.between(-0.01, 0.01)}.words;
    case 4: return Line{"'random'; factor = ", 1 + 4 * step, "; seed = ", count}.words;
    default:
      return Line{"'demand'; per_buy = ",
                  1 + step,
                  "; per_sell = ",
                  1 - step * dice.between(0.3, 1.2),
                  scope,
                  dice.one_of({"", "; half_life = '1d'", "; half_life = '2h'"})}
          .words;
  }
}

constexpr int item_count = 4;

std::string random_economy(Dice& dice, const std::string& item_keys) {
  std::string tables = test::forgetful;
  for (int item = 0; item < item_count; ++item) {
    const std::int64_t price = dice.size(5000);
    tables += Line{"[items.i",
                   item,
                   "]; price = ",
                   price,
                   "; sell_price = ",
                   static_cast<double>(price) * dice.between(0.2, 0.7),
                   "; family = 'f",
                   item % 2,
                   "'",
                   item_keys,
                   "\n"}
                  .words;
  }
  for (int number = dice.below(3); number >= 0; --number) {
    tables += Line{"[rules.r",
                   number,
                   "]; families = ['f0', 'f1']; type = ",
                   random_rule(dice),
                   "; min = ",
                   dice.between(0.4, 1),
                   "; max = ",
                   dice.between(1, 2.5),
                   "\n"}
                  .words;
  }
  return tables;
}

/// A loop in `mark` that pays by a margin which the parameters fix.
std::string planted_loop(Dice& dice, int kind) {
  const double ratio = dice.between(0.3, 0.8);
  const double margin = dice.between(1.05, 1.5);
  const double price = 200.0 + dice.below(5000);
  const std::string mark =
      text("[items.mark]; family = 'p'; price = ", price, "; sell_price = ", price * ratio, "\n");
  const std::string plant = mark + "[rules.plant]; families = ['p']; type = ";
  const std::string chaff = "[items.chaff]; family = 'p'; price = 1\n";
  switch (kind) {
    case 0:
      return chaff + plant +
             text("'demand'; scope = 'family'; per_buy = 1.02; per_sell = 0.995; max = ",
                  margin * margin / ratio);
    case 1:
      return chaff + plant +
             text("'quota'; scope = 'family'; quota = ", dice.size(900),
                  "; factor = 1.01; min = 1; max = ", margin / ratio);
    case 2:
      return plant + text("'fixed'; from = 2026-06-01T00:00:00Z; until = 2026-06-01T00:10:00Z; factor = ",
                          ratio / margin);
    case 3: return plant + text("'player'; stat = 'haggling'; factor = 0.99; min = ", ratio / margin);
    case 4: return plant + text("'standing'; awards = [", 100 * (1 - ratio / margin), ", 1]; slope = -0.01");
    // From here on the cheap units come a few a day, and the pump costs more than one day's gain.
    case 5:
      return plant + text("'quota'; mode = 'reset'; quota = ", 3 + dice.below(10),
                          "; factor = 1.05; min = 1; max = ", margin / ratio);
    case 6:
      return plant +
             text("'demand'; per_buy = 1.02; per_sell = 1; half_life = '1d'; max = ", 1.3 * margin / ratio);
    case 7:
      return plant +
             text("'demand'; per_buy = 1; per_sell = 0.98; half_life = '1d'; min = ", ratio / (1.3 * margin));
    case 8:
      return text("[items.chaff]; family = 'p'; sell_price = false; price = ", price / 50, "\n") + plant +
             text("'quota'; scope = 'family'; mode = 'reset'; quota = 200; factor = 1.05; min = 1; max = ",
                  margin / ratio,
                  "\n[rules.ration]; items = ['mark']; type = 'limit'; units = 5; period = '1d'");
    default:
      return mark + chaff +
             text("[recipes.make]; inputs = { chaff = 3 }; outputs = { mark = 1 }; cost = ",
                  std::floor(price * ratio / margin) - 3);
  }
}

/// Buys or sells an item, waits, perhaps pushes with another, and trades both back.
bool gains_by_chance(const model::Engine& fresh, const std::string& item, Dice& dice) {
  model::Engine engine = fresh.clone();
  bool refused = false;
  const auto trade = [&](const char* player, bool buying, const std::string& name,
                         std::int64_t units) -> Money {
    const auto receipt = engine.run({.type = buying ? model::EventType::buy : model::EventType::sell,
                                     .player = player,
                                     .lines = {{name, static_cast<double>(units)}}});
    refused = refused || !receipt;
    return !receipt ? 0 : buying ? -receipt->total : receipt->total;
  };
  for (const char* player : {"one", "two"}) {
    CHECK(engine.run(
        {.type = model::EventType::stats, .player = player, .stats = {{"level", 1.0 * dice.below(100)}}}));
  }
  const bool buy_first = dice.below(3) > 0;
  const std::int64_t units = dice.size(3000);
  engine.advance(engine.now() + dice.below(2) * dice.size(200) * model::hour);
  Money gain = trade("one", buy_first, item, units);
  engine.advance(engine.now() + (1 + dice.size(200)) * model::hour);
  const std::string other = text('i', dice.below(item_count));
  const std::int64_t push = other == item ? 0 : dice.size(3000);
  Money pushing = push > 0 ? trade("two", buy_first, other, push) : 0;
  gain += trade("two", !buy_first, item, units);
  if (push > 0) pushing += trade("two", !buy_first, other, push);
  return !refused && gain + std::min<Money>(pushing, 0) > 0;
}

/// Trades a little on each of many visits, then a lot, waits out the guard, and trades it all back.
bool gains_over_visits(const model::Engine& fresh, const std::string& item, Dice& dice) {
  model::Engine engine = fresh.clone();
  const bool buy_first = dice.below(2) > 0;
  Money gain = 0;
  const auto trade = [&](bool buying, std::int64_t units, model::Span wait) {
    engine.advance(engine.now() + wait);
    const auto receipt = engine.run({.type = buying ? model::EventType::buy : model::EventType::sell,
                                     .player = "one",
                                     .lines = {{item, static_cast<double>(units)}}});
    if (receipt) gain += buying ? -receipt->total : receipt->total;
    return static_cast<bool>(receipt);
  };
  const std::int64_t visits = dice.size(40);
  const std::int64_t each = dice.size(300);
  const std::int64_t last = dice.size(1000);
  const model::Span rest = dice.size(8) * model::day;
  for (std::int64_t visit = 0; visit <= visits; ++visit) {
    if (!trade(buy_first, visit < visits ? each : last, rest)) return false;
  }
  return trade(!buy_first, visits * each + last, 2 * model::hour) && gain > 0;
}

/// Five markets with their own prices and goods, some of them shut, rationed or out of stock.
std::string random_markets(Dice& dice) {
  std::string tables =
      Line{"[economy]; resale_scope = 'market'; modifier_range = ", dice.one_of({"[1, 1]", "[0.9, 1.1]"}),
           "\n"}
          .words;
  for (int item = 0; item < 2; ++item) {
    const std::int64_t price = 10 * dice.size(100);
    tables += Line{"[items.i",
                   item,
                   "]; price = ",
                   price,
                   "; sell_price = ",
                   static_cast<double>(price) * dice.between(0.3, 0.8),
                   "\n"}
                  .words;
  }
  for (int market = 0; market < 5; ++market) {
    const std::string in_market = text("]; markets = ['m", market, "']; type = ");
    tables += Line{"[markets.m", market, dice.one_of({"]", "]", "]", "]; items = ['i0']"}), "\n"}.words;
    tables += Line{"[rules.price",
                   market,
                   in_market,
                   "'fixed'; factor = ",
                   dice.between(0.6, 1.6),
                   "; side = 'both'",
                   dice.one_of({"", "", "", "; from = 2026-01-07T00:00:00Z; until = 2026-01-09T00:00:00Z"}),
                   "\n"}
                  .words;
    tables +=
        Line{"[rules.more", market, in_market,
             dice.one_of(
                 {"'limit'; units = 0", "'limit'; units = 0; side = 'sell'",
                  "'limit'; units = 3; side = 'both'", "'limit'; units = 0; until = 2026-01-08T00:00:00Z",
                  "'stock'; target = 20; initial = 0; restock = 5", "'stock'; target = 20; capacity = 20",
                  "'demand'; per_buy = 1.01; per_sell = 0.99; min = 0.8; max = 1.2", "'fixed'; factor = 1"}),
             "\n"}
            .words;
  }
  return tables;
}

/// Tries every pair of markets, on every pair of the first days, with a few quantities.
bool some_haul_pays(const model::Engine& fresh, const std::string& item) {
  const model::Config& config = *fresh.config();
  for (const model::MarketDef& from : config.markets) {
    for (int first_day = 0; first_day < 5; ++first_day) {
      for (const double units : {1.0, 3.0, 20.0}) {
        model::Engine engine = fresh.clone();
        model::Command order{.type = model::EventType::buy,
                             .at = fresh.now() + first_day * model::day,
                             .player = "one",
                             .market = from.name,
                             .lines = {{item, units}},
                             .terms = {config.settings.min_modifier}};
        const Result<Receipt> bought = engine.run(order);
        order.type = model::EventType::quote;
        order.side = Side::sell;
        order.terms.modifier = config.settings.max_modifier;
        for (int day = first_day; bought && day < 5; ++day) {
          order.at = fresh.now() + day * model::day;
          for (const model::MarketDef& to : config.markets) {
            order.market = to.name;
            if (const Result<Receipt> sold = engine.run(order); sold && sold->total > bought->total)
              return true;
          }
        }
      }
    }
  }
  return false;
}

/// For each ordered pair of currencies, perhaps a recipe from a good of one to a good of the other.
struct Exchanges {
  static constexpr std::size_t count = 4;

  explicit Exchanges(Dice& dice) {
    std::array<double, count> worth{};
    for (double& each : worth) each = static_cast<double>(dice.size(30));
    for (std::size_t from = 0; from < count; ++from) {
      for (std::size_t to = 0; to < count; ++to) {
        if (from == to || dice.below(2) == 0) continue;
        const double price = 50.0 + dice.below(200);
        const double pays = std::round(price * worth[from] / worth[to] * dice.between(0.6, 1.3));
        rates[from][to] = pays / price;
        tables +=
            text("[items.in", from, to, "]; price = ", price, "; sell_price = false; currency = 'c", from,
                 "'\n[items.out", from, to, "]; sell_price = ", pays, "; currency = 'c", to, "'\n[recipes.r",
                 from, to, "]; inputs = { in", from, to, " = 1 }; outputs = { out", from, to, " = 1 }\n");
      }
    }
  }

  /// What a coin becomes on the best way round.
  double best_round() const {
    std::array<std::size_t, count> order{0, 1, 2, 3};
    double best = 0;
    do {
      double coins = 1;
      for (std::size_t last = 1; last < count; ++last) {
        coins *= rates[order[last - 1]][order[last]];
        best = std::max(best, coins * rates[order[last]][order[0]]);
      }
    } while (std::next_permutation(order.begin(), order.end()));
    return best;
  }

  std::string tables = "[economy]; modifier_range = [1, 1]\n";
  std::array<std::array<double, count>, count> rates{};
};

std::uint64_t seed_count(std::uint64_t usual) {
  const char* asked = std::getenv("DUCAT_AUDIT_SEEDS");
  return asked == nullptr ? usual : std::stoull(asked);
}

}  // namespace

TEST_CASE("planted loops are found, and nothing else is" * doctest::test_suite("searches") *
          doctest::skip()) {
  for (std::uint64_t seed = 0; seed < seed_count(100); ++seed) {
    Dice dice(seed);
    const std::string safe = random_economy(dice, "; par_ratio = 0.75");
    const std::string tables = safe + planted_loop(dice, static_cast<int>(seed % 10)) + "\n";
    INFO(tables);
    const lab::audit::Findings findings = test::audited(tables);
    CHECK(test::verdict_on(findings, "mark").verdict == Verdict::exploitable);
    for (std::size_t item = 0; item < item_count; ++item)
      CHECK(findings.items[item].verdict == Verdict::proven_safe);
  }
}

TEST_CASE("whatever random trading gains on, the audit calls exploitable" * doctest::test_suite("searches") *
          doctest::skip()) {
  std::map<Verdict, int> verdicts;
  int lucky = 0;
  for (std::uint64_t seed = 0; seed < seed_count(25); ++seed) {
    Dice dice(seed);
    const std::string tables = random_economy(dice, "");
    INFO(tables);
    const model::Engine fresh = test::started(tables);
    for (const lab::audit::ItemVerdict& item : test::audited(tables).items) {
      ++verdicts[item.verdict];
      bool gained = false;
      for (int attempt = 0; attempt < 150 && !gained; ++attempt)
        gained = gains_by_chance(fresh, item.item, dice);
      for (int attempt = 0; attempt < 150 && !gained; ++attempt)
        gained = gains_over_visits(fresh, item.item, dice);
      lucky += gained ? 1 : 0;
      CHECK_MESSAGE((!gained || item.verdict == Verdict::exploitable), item.item);
    }
  }
  MESSAGE("random trading gained on ", lucky, " items; the audit on ", verdicts[Verdict::exploitable],
          ", with ", verdicts[Verdict::no_loop_found], " unproven and ", verdicts[Verdict::proven_safe],
          " proven");
  CHECK(lucky >= 5);
  CHECK(verdicts.size() == 3);
}

TEST_CASE("whatever haul a brute-force search gains on, the audit lists" * doctest::test_suite("searches") *
          doctest::skip()) {
  int paying = 0;
  int items = 0;
  for (std::uint64_t seed = 0; seed < seed_count(40); ++seed) {
    Dice dice(seed);
    const std::string tables = random_markets(dice);
    INFO(tables);
    const lab::audit::Findings findings = test::audited(tables);
    CHECK(findings.exploits.empty());
    for (const lab::audit::ItemVerdict& item : findings.items) {
      ++items;
      if (!some_haul_pays(test::started(tables), item.item)) continue;
      ++paying;
      const auto sells_it = [&](const lab::audit::Exploit& haul) {
        return std::ranges::count(haul.items, item.item) > 0;
      };
      CHECK_MESSAGE(std::ranges::any_of(findings.hauls, sells_it), item.item);
    }
  }
  MESSAGE("a haul paid for ", paying, " of ", items, " items");
  CHECK(paying >= 10);
}

TEST_CASE("the audit finds a loop through currencies if one gains, and else proves that none does" *
          doctest::test_suite("searches") * doctest::skip()) {
  std::map<bool, int> economies;
  for (std::uint64_t seed = 0; seed < seed_count(60); ++seed) {
    Dice dice(seed);
    const Exchanges exchanges(dice);
    const double best = exchanges.best_round();
    if (best > 1 && best < 1.005) continue;  // such a gain may need more crafts than the audit tries
    INFO(exchanges.tables, "the best round makes ", best);
    const lab::audit::Findings findings = test::audited(exchanges.tables);
    ++economies[best > 1];
    CHECK(findings.exploits.empty() == (best <= 1));
    if (best > 1) test::check_fixes_close_all(exchanges.tables, findings);
    for (const lab::audit::ItemVerdict& item : findings.items)
      CHECK((best > 1 || item.verdict == Verdict::proven_safe));
  }
  MESSAGE(economies[true], " economies had a loop, and ", economies[false], " none");
  CHECK(economies[true] >= 10);
  CHECK(economies[false] >= 10);
}
