// The guard's guarantee: a search for trades that end with the same goods and more money.
#include <algorithm>
#include <map>

#include "generate/generate.hpp"
#include "model/base/text.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// Players who pool their goods and money. They may start with goods, and so may sell first.
class Ring {
 public:
  /// Adds what it does to `events`.
  Ring(Shop& shop, std::vector<Command>& events, std::uint64_t seed, bool roams)
      : shop_(shop), events_(events), dice_(seed), roams_(roams) {}

  /// Opens a few positions and closes them all. None if the shop would not let them close.
  std::optional<Money> try_loop() {
    const Config& config = *shop_.engine.config();
    market_ = dice_.pick(config.markets).name;
    time_left_ = roams_ ? 30 * day : hour;
    if (dice_.percent(50)) collect_offers();
    std::vector<std::pair<Side, NamedLine>> open;
    for (std::int64_t legs = 1 + dice_.below(3); legs > 0; --legs) {
      const Side side = dice_.percent(70) ? Side::buy : Side::sell;
      const NamedLine line{dice_.pick(config.items).name, dice_.pick({1.0, 4.0, 30.0, 200.0}),
                           dice_.pick({1.0, 1.0, 0.3, 2.5})};
      if (trade(side, line)) open.emplace_back(opposite(side), line);
    }
    if (open.empty()) return {};
    if (dice_.percent(50)) std::reverse(open.begin(), open.end());
    for (auto& [side, line] : open) {
      const double part = dice_.percent(50) ? std::floor(line.quantity / 2) : 0;
      if (part > 0 && trade(side, {line.item, part, line.quality})) line.quantity -= part;
      if (!trade(side, line) && !trade(side, line)) return {};
    }
    return profit_;
  }

  Money turnover() const { return turnover_; }

 private:
  Outcome send(Command event) {
    const Span wait = dice_.percent(40) ? dice_.below(time_left_ + 1) : 0;
    time_left_ -= wait;
    event.at = shop_.engine.now() + wait;
    events_.push_back(event);
    return shop_.run(event);
  }

  /// Holds every price at its best, to be taken after other trades have moved it.
  void collect_offers() {
    const Engine& engine = shop_.engine;
    const Settings& settings = engine.config()->settings;
    Asker asker{engine.find(Kind::player, dice_.pick(story_players)), engine.find(Kind::market, market_)};
    for (const Side side : {Side::buy, Side::sell}) {
      asker.modifier = side == Side::buy ? settings.min_modifier : settings.max_modifier;
      for (const ItemId item : engine.items()) {
        if (const OfferPrice held = engine.offer_price(side, item, asker); held.price)
          offers_[{side, item}] = held.unit;
      }
    }
  }

  Outcome take_offer(const Command& order) {
    const NamedLine& line = order.lines.front();
    const ItemId item = shop_.item(line.item);
    const auto offer = offers_.find({order.side, item});
    if (offer == offers_.end()) return {Code::not_traded};
    events_.push_back(order);
    events_.back().id = text("offered at ", offer->second);
    return shop_.take(order.side, order.player,
                      {item, static_cast<std::int64_t>(line.quantity), line.quality, offer->second},
                      shop_.engine.find(Kind::market, market_));
  }

  bool trade(Side side, const NamedLine& line) {
    const Config& config = *shop_.engine.config();
    const std::string& player = dice_.pick(story_players);
    if (dice_.percent(20)) send(set_stat(player, "gold", dice_.pick({0.0, 5000.0})));
    if (dice_.percent(10)) send(complete(player, "mine"));
    Ask ask = order(side, player, line.item, line.quantity).quality(line.quality);
    ask = ask.in(roams_ ? dice_.pick(config.markets).name : market_);
    if (dice_.percent(25)) ask = ask.flat();
    if (dice_.percent(30)) {
      ask = ask.modifier(side == Side::buy ? config.settings.min_modifier : config.settings.max_modifier);
    }
    const Outcome outcome = offers_.empty() || dice_.percent(60) ? send(ask) : take_offer(ask);
    profit_ += side == Side::buy ? -outcome.total : outcome.total;
    turnover_ = std::max(turnover_, outcome.total);
    return outcome.ok();
  }

  Shop& shop_;
  std::vector<Command>& events_;
  Dice dice_;
  bool roams_;
  std::string market_;
  Span time_left_ = 0;
  Money profit_ = 0;
  Money turnover_ = 0;
  std::map<std::pair<Side, ItemId>, double> offers_;
};

struct Search {
  int closed = 0;
  int gainful = 0;
  std::string witness;
};

Search search_for_loops(Flavor::Guard guard, bool roams) {
  Search search;
  for_seeds(100, [&](std::uint64_t seed) {
    Story story = random_story(seed, {.guard = guard, .extreme = seed % 7 == 0}, 20);
    Shop shop(story.config);
    for (const Command& event : story.events) shop.run(event);
    for (std::uint64_t attempt = 0; attempt < 15; ++attempt) {
      Ring ring(shop, story.events, seed * 100 + attempt, roams);
      const std::optional<Money> profit = ring.try_loop();
      search.closed += profit ? 1 : 0;
      if (profit.value_or(0) <= ring.turnover() / 1'000'000'000'000) continue;
      if (search.gainful++ == 0) search.witness = story.files(story.events.size());
    }
  });
  return search;
}

}  // namespace

TEST_CASE("no ring of players gains within one window in one market") {
  const Search search = search_for_loops(Flavor::Guard::window, false);
  CHECK_MESSAGE(search.gainful == 0, search.witness);
  CHECK(search.closed > 500);
}

TEST_CASE("with par, no ring gains over any time or markets") {
  const Search search = search_for_loops(Flavor::Guard::par, true);
  CHECK_MESSAGE(search.gainful == 0, search.witness);
  CHECK(search.closed > 500);
}

TEST_CASE("the same search finds loops without the guard, and slow ones without par") {
  CHECK(search_for_loops(Flavor::Guard::off, false).gainful > 50);
  CHECK(search_for_loops(Flavor::Guard::window, true).gainful > 50);
}

}  // namespace ducat::model::test
