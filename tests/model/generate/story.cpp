#include <cstdlib>
#include <sstream>

#include "format/event_json.hpp"
#include "generate/generate.hpp"
#include "shop.hpp"

namespace ducat::model::test {

const std::vector<std::string> story_players{"ann", "bob", "cyd", "dee", "42"};

namespace {

class StoryTeller {
 public:
  StoryTeller(std::uint64_t seed, const Flavor& flavor, std::shared_ptr<const Config> config)
      : seed_(seed),
        dice_(seed * 7919),
        flavor_(flavor),
        config_(std::move(config)),
        now_(*config_->settings.start) {}

  Command next() {
    const Time before = now_;
    pass_time();
    // The reference keeps ids for ever, so its stories reuse only those that the engine must still know.
    if (!flavor_.operators) {
      std::erase_if(with_ids_, [&](const Command& sent) { return now_ - *sent.at > day; });
    }
    Command command = any_event();
    command.at = now_ == before && dice_.percent(4) ? now_ - hour : now_;
    return command;
  }

 private:
  void pass_time() {
    const std::int64_t roll = dice_.below(100);
    if (roll < 50) return;
    if (roll < 78) {
      now_ += dice_.below(40 * minute);
    } else if (roll < 90) {
      now_ += dice_.pick({hour, 5 * hour, 90 * minute});
    } else if (roll < 98) {
      const Span length = dice_.pick({hour, 6 * hour, day});  // to a period's end, or just short of it
      now_ += length - (now_ - config_->settings.period_anchor % day) % length - dice_.below(2);
    } else {
      now_ += dice_.below(flavor_.extreme ? 400 * day : 5 * day);
    }
  }

  std::string player() { return dice_.pick(story_players); }
  std::string group() { return dice_.pick({"red", "blue", "green", "grey"}); }
  std::string market() { return dice_.percent(30) ? "" : dice_.pick(config_->markets).name; }

  NamedLine line() {
    const ItemDef& item = dice_.pick(config_->items);
    NamedLine made{item.id.empty() || dice_.percent(50) ? item.name : item.id};
    made.quantity = static_cast<double>(1 + dice_.below(dice_.pick({1, 1, 5, 5, 30, 30, 250})));
    if (flavor_.extreme && dice_.percent(20)) made.quantity = dice_.pick({1e4, 1e6});
    if (dice_.percent(15)) made.quality = dice_.pick({0.35, 2.0, 1.1});
    if (flavor_.extreme && dice_.percent(10)) made.quality = dice_.pick({1e-300, 1e300});
    if (dice_.percent(1)) made.item = "moon";
    if (dice_.percent(2)) made.quantity = dice_.pick({0.0, -3.0, 1.5, 1'000'001.0});
    return made;
  }

  Command trade() {
    const Side side = dice_.percent(60) ? Side::buy : Side::sell;
    Command made{.type = side == Side::buy ? EventType::buy : EventType::sell, .side = side};
    made.player = player();
    made.market = dice_.percent(1) ? "atlantis" : market();
    for (int count = dice_.pick({1, 1, 1, 1, 2, 4}); count > 0; --count) made.lines.push_back(line());
    if (dice_.percent(25)) made.terms.modifier = dice_.pick({0.75, 1.25, 0.9, 0.5, 2.0});
    made.terms.flat = dice_.percent(15);
    made.terms.bound = side == Side::buy && dice_.percent(6);
    if (made.terms.bound) made.terms.modifier = dice_.pick({0.0, 0.1, 1.0, flavor_.extreme ? 1e300 : 30.0});
    if (dice_.percent(8)) made.terms.limit = dice_.below(20'000);
    if (dice_.percent(25)) {
      made.type = EventType::quote;
      if (dice_.percent(30)) made.player.clear();
      return made;
    }
    if (dice_.percent(6)) made.terms.paid = dice_.below(5000);
    if (dice_.percent(40)) {
      made.id = "order" + std::to_string(++orders_);
      made.at = now_;
      with_ids_.push_back(made);
    }
    return made;
  }

  Command retry_or_refund() {
    if (with_ids_.empty()) return refund("lost");
    Command sent = dice_.pick(with_ids_);
    if (dice_.percent(25)) {
      if (dice_.percent(40)) sent.lines.back().quantity += 1;
      return sent;
    }
    // How a `paid` total is shared among units is the engine's own affair.
    if (dice_.percent(50) || (sent.terms.paid && !flavor_.operators)) return refund(sent.id);
    return refund(sent.id, 1 + dice_.below(dice_.pick({2, 8, 40})));
  }

  Command stats() {
    Command made{.type = dice_.percent(15) ? EventType::import : EventType::stats, .player = player()};
    const std::string name = dice_.pick({"gold", "gold", "level", "hours_played", "owns.herb", "owns.sword"});
    double value = dice_.pick({0.0, 1.0, 2.5, 10.0, 30.0, name == "gold" ? 1200.0 : 11.75});
    if (flavor_.extreme && name != "hours_played") value *= dice_.pick({1.0, 7e15, -7e15, 1e-300});
    made.stats.push_back({name, value, made.type == EventType::stats && dice_.percent(40)});
    if (made.type == EventType::import) {
      made.stats.push_back({"missions.mine", dice_.pick({0.0, 1.0, 3.0})});
      if (dice_.percent(70)) made.last_seen = now_ - dice_.below(2 * day);
    }
    return made;
  }

  Command new_quota() {
    const RuleDef& rule = dice_.pick(config_->rules);
    const double value = dice_.pick({0.0, 3.0, 25.0, flavor_.extreme ? 1e15 : 60.0});
    return rule.type == RuleType::quota ? set_quota(rule.name, value) : report("crowd", value);
  }

  Command operator_event() {
    if (dice_.percent(30)) {
      const auto numbers = static_cast<std::uint64_t>(dice_.below(1'000'000));
      config_ = config_from(random_economy(dice_.percent(75) ? seed_ : numbers, numbers, flavor_));
      return {.type = EventType::config, .config = config_};
    }
    Target target{.market = dice_.percent(60) ? "" : market()};
    if (dice_.percent(60)) {
      target.item = dice_.pick(config_->items).name;
    } else if (dice_.percent(50)) {
      target.family = "potions";
    }
    Command made = control(dice_.pick({EventType::pin, EventType::unpin, EventType::freeze, EventType::thaw,
                                       EventType::thaw, EventType::reset_counters, EventType::reset_marks}),
                           target);
    if (made.type == EventType::pin && dice_.percent(60)) made.pin.buy = 120.5;
    if (made.type == EventType::pin && dice_.percent(40)) made.pin.sell = 80;
    if (made.type == EventType::reset_counters && dice_.percent(40))
      made.rule = dice_.pick(config_->rules).name;
    if (made.type == EventType::reset_counters && dice_.percent(25)) made.player = player();
    return made;
  }

  Command any_event() {
    if (flavor_.operators && dice_.percent(8)) return operator_event();
    const std::int64_t roll = dice_.below(100);
    const std::string who = player();
    const std::string guild = group();
    const std::string where = market();
    if (roll < 54) return trade();
    if (roll < 63) return retry_or_refund();
    if (roll < 71) return stats();
    if (roll < 76) return login(who);
    if (roll < 80) return logout(who);
    if (roll < 85) return complete(who, dice_.pick({"mine", "raid"}));
    if (roll < 89) return join(who, dice_.percent(15) ? "" : guild);
    if (roll < 95) return influence(guild, dice_.pick({1.0, 1.0, 2.0, -1.0, 500.0}), where);
    return roll < 99 ? new_quota() : forget(who);
  }

  std::uint64_t seed_;
  Dice dice_;
  Flavor flavor_;
  std::shared_ptr<const Config> config_;
  Time now_;
  int orders_ = 0;
  std::vector<Command> with_ids_;
};

}  // namespace

std::string Story::files(std::size_t event_count) const {
  std::string text = "--- economy.toml\n" + config->source.toml + "--- events.jsonl\n";
  for (std::size_t i = 0; i < event_count; ++i) text += format::write_event(events[i]) + '\n';
  return text;
}

Story random_story(std::uint64_t seed, const Flavor& flavor, std::size_t length) {
  if (flavor.money) return random_money_story(seed, flavor, 3 * length);
  if (flavor.vendors) return random_vendor_story(seed, flavor, length);
  Story story{config_from(random_economy(seed, seed, flavor))};
  StoryTeller teller(seed, flavor, story.config);
  while (story.events.size() < length) story.events.push_back(teller.next());
  return story;
}

void for_seeds(std::uint64_t count, const std::function<void(std::uint64_t)>& test) {
  std::uint64_t first = 1;
  std::uint64_t last = count;
  if (const char* range = std::getenv("DUCAT_TEST_SEEDS")) {
    std::istringstream words(range);
    char dash = 0;
    REQUIRE_MESSAGE(static_cast<bool>(words >> first >> dash >> last), "DUCAT_TEST_SEEDS must be FIRST-LAST");
  }
  for (std::uint64_t seed = first; seed <= last; ++seed) {
    CAPTURE(seed);
    test(seed);
  }
}

}  // namespace ducat::model::test
