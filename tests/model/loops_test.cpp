// The guard's guarantee: a search for trades that end with the same goods and more money.
#include <algorithm>
#include <map>

#include "generate/generate.hpp"
#include "model/base/text.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// What the players may do.
struct Licence {
  bool roams = true;         ///< between markets
  bool sells_first = false;  ///< goods that they had before
  Span time = 400 * day;
};

/// Players who pool their goods and money. They trade nothing but their loop.
class Ring {
 public:
  /// Adds what it does to `events`.
  Ring(Shop& shop, std::vector<Command>& events, std::uint64_t seed, Licence licence)
      : shop_(shop), events_(events), dice_(seed), licence_(licence), time_left_(licence.time) {}

  /// Opens positions and closes them, in any order. False if it traded nothing, or could not close them all.
  bool try_loop() {
    const Config& config = *shop_.engine.config();
    market_ = dice_.pick(config.markets).name;
    const Side opening = licence_.sells_first && dice_.percent(50) ? Side::sell : Side::buy;
    const std::string favourite = dice_.pick(config.items).name;
    std::vector<NamedLine> open;
    std::int64_t refusals = 0;
    for (std::int64_t legs = 1 + dice_.below(5); (legs > 0 || !open.empty()) && refusals < 6;) {
      meddle();
      if (legs > 0 && (open.empty() || dice_.percent(70))) {
        --legs;
        std::vector<NamedLine> lines(dice_.percent(20) ? 2 : 1);
        for (NamedLine& line : lines) {
          line = {dice_.percent(60) ? favourite : dice_.pick(shop_.engine.config()->items).name,
                  dice_.pick({1.0, 1.0, 4.0, 30.0, 200.0}), dice_.pick({1.0, 1.0, 0.01, 0.3, 2.5, 40.0})};
        }
        if (trade(opening, lines)) open.insert(open.end(), lines.begin(), lines.end());
      } else if (!close_some(opposite(opening), open)) {
        ++refusals;
      }
    }
    return open.empty() && !profits_.empty();
  }

  /// On any one item, and at any point for one that was bought first.
  bool has_gained(bool closed) const {
    const auto gains = [&](const auto& each) { return each.second > turnover_ / 1'000'000'000'000; };
    return licence_.sells_first ? closed && !got_free_goods_ && std::ranges::any_of(profits_, gains)
                                : has_ever_gained_;
  }

 private:
  bool close_some(Side side, std::vector<NamedLine>& open) {
    std::vector<NamedLine> left = open;
    std::vector<NamedLine> lines;
    do {
      const auto position = left.begin() + dice_.below(std::ssize(left));
      const double units =
          dice_.percent(60) ? position->quantity : std::ceil(position->quantity / dice_.pick({2, 50}));
      lines.push_back({position->item, units, position->quality});
      if ((position->quantity -= units) == 0) left.erase(position);
    } while (!left.empty() && dice_.percent(25));
    if (!trade(side, lines)) return false;
    open = left;
    return true;
  }

  Outcome send(Command event) {
    const Span wait = dice_.percent(40) ? dice_.below(time_left_ + 1) / dice_.pick({1, 100, 10'000}) : 0;
    time_left_ -= wait;
    event.at = std::min(shop_.engine.now() + wait, limits::latest);
    events_.push_back(event);
    return shop_.run(event);
  }

  void meddle() {
    const std::string& player = dice_.pick(story_players);
    if (dice_.percent(20)) send(set_stat(player, "gold", dice_.pick({0.0, 5000.0})));
    if (dice_.percent(10)) send(complete(player, "mine"));
    if (dice_.percent(15)) collect_offers();
    if (dice_.percent(2)) shop_.engine = shop_.engine.clone();  // as a restart would
    if (!dice_.percent(1)) return;
    auto edited = std::make_shared<Config>(*shop_.engine.config());
    if (!edited->rules.empty())
      edited->rules.erase(edited->rules.begin() + dice_.below(std::ssize(edited->rules)));
    std::reverse(edited->items.begin(), edited->items.end());
    REQUIRE(shop_.engine.configure(edited, shop_.engine.now()).code() == Code::ok);
  }

  /// Holds every price at its best, to be taken after other trades have moved it.
  void collect_offers() {
    const Engine& engine = shop_.engine;
    const Settings& settings = engine.config()->settings;
    Asker asker{engine.find(Kind::player, dice_.pick(story_players)), engine.find(Kind::market, market_)};
    asker.quality = dice_.pick({1.0, 2.5, 40.0});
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
    got_free_goods_ = got_free_goods_ || (order.side == Side::buy && offer->second == 0);
    events_.push_back(order);
    events_.back().id = text("offered at ", offer->second);
    return shop_.take(order.side, order.player,
                      {item, static_cast<std::int64_t>(line.quantity), line.quality, offer->second},
                      shop_.engine.find(Kind::market, market_));
  }

  bool trade(Side side, std::vector<NamedLine>& lines) {
    const Config& config = *shop_.engine.config();
    Command ask = order(side, dice_.pick(story_players), lines[0].item);
    ask.lines = lines;
    ask.market = licence_.roams ? dice_.pick(config.markets).name : market_;
    ask.terms.flat = dice_.percent(25);
    if (dice_.percent(40))
      ask.terms.modifier = side == Side::buy ? config.settings.min_modifier : config.settings.max_modifier;
    const bool takes_offer = lines.size() == 1 && !offers_.empty() && dice_.percent(40);
    const bool was_free = is_free(ask);
    const Outcome outcome = takes_offer ? take_offer(ask) : send(ask);
    if (!outcome.ok()) return false;
    got_free_goods_ = got_free_goods_ || was_free || is_free(ask);
    const Money gain = side == Side::buy ? -outcome.total : outcome.total;
    turnover_ = std::max(turnover_, outcome.total);
    // A cart's total is not told by item, so its items share one account from then on.
    for (const NamedLine& line : lines) join_accounts(lines[0].item, line.item);
    const Money profit = profits_[account_of(lines[0].item)] += gain;
    has_ever_gained_ = has_ever_gained_ || profit > turnover_ / 1'000'000'000'000;
    return true;
  }

  /// No lot raises a price of 0, so such goods can be sold and fetched again, once.
  bool is_free(const Command& order) const {
    const Asker asker{shop_.asker(order.player).player, shop_.engine.find(Kind::market, order.market),
                      order.terms.modifier};
    return order.side == Side::buy && std::ranges::any_of(order.lines, [&](const NamedLine& line) {
             const Result<Explanation> why = shop_.engine.explain(Side::buy, shop_.item(line.item), asker);
             return why && why->after_guard == 0;
           });
  }

  std::string account_of(const std::string& item) const {
    return joined_.contains(item) ? account_of(joined_.at(item)) : item;
  }
  void join_accounts(const std::string& one, const std::string& other) {
    const std::string kept = account_of(one);
    const std::string merged = account_of(other);
    if (kept == merged) return;
    profits_[kept] += std::exchange(profits_[merged], 0);
    joined_[merged] = kept;
  }

  Shop& shop_;
  std::vector<Command>& events_;
  Dice dice_;
  Licence licence_;
  Span time_left_;
  std::string market_;
  std::map<std::string, Money> profits_;
  std::map<std::string, std::string> joined_;
  Money turnover_ = 0;
  bool has_ever_gained_ = false;
  bool got_free_goods_ = false;
  std::map<std::pair<Side, ItemId>, double> offers_;
};

struct Search {
  int closed = 0;
  int gainful = 0;
  std::string witness;
};

/// Each ring starts from the state that a random history and the rings before it have left.
Search search_for_loops(Flavor::Guard guard, Licence licence) {
  Search search;
  for_seeds(100, [&](std::uint64_t seed) {
    Story story = random_story(seed, {.guard = guard, .extreme = seed % 7 == 0}, 20);
    Shop shop(story.config);
    for (const Command& event : story.events) shop.run(event);
    for (std::uint64_t attempt = 0; attempt < 15; ++attempt) {
      Ring ring(shop, story.events, seed * 100 + attempt, licence);
      const bool closed = ring.try_loop();
      search.closed += closed ? 1 : 0;
      if (ring.has_gained(closed) && search.gainful++ == 0)
        search.witness = text("seed ", seed, '\n', story.files(story.events.size()));
    }
  });
  return search;
}

void check_none_gains(Flavor::Guard guard, Licence licence) {
  const Search search = search_for_loops(guard, licence);
  MESSAGE(search.gainful, " gains, in ", search.closed, " closed loops and the unclosed ones");
  CHECK_MESSAGE(search.gainful == 0, search.witness);
  CHECK(search.closed > 500);
}

constexpr Licence at_home{.roams = false};
constexpr Licence for_an_hour{.sells_first = true, .time = hour};
constexpr Licence unlimited{.sells_first = true};

}  // namespace

TEST_CASE("by default, no ring gains by what it has bought, over any time or markets") {
  check_none_gains(Flavor::Guard::unstated, {});
}

TEST_CASE("by default, no ring gains within an hour by selling first") {
  check_none_gains(Flavor::Guard::unstated, for_an_hour);
}

TEST_CASE("with a ledger for each market, no ring gains in one") {
  check_none_gains(Flavor::Guard::by_market, at_home);
}

TEST_CASE("with par, no ring gains even by selling first") {
  check_none_gains(Flavor::Guard::par, unlimited);
}

TEST_CASE(
    "the same search finds gains without the guard, by hauls that are allowed, and by slowly selling first") {
  CHECK(search_for_loops(Flavor::Guard::off, {}).gainful > 50);
  CHECK(search_for_loops(Flavor::Guard::off, for_an_hour).gainful > 50);
  CHECK(search_for_loops(Flavor::Guard::by_market, {}).gainful > 20);
  CHECK(search_for_loops(Flavor::Guard::unstated, unlimited).gainful > 20);
}

}  // namespace ducat::model::test
