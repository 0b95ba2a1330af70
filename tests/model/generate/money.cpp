// Random economies whose rules follow the game's money, and histories of what hosts report.
#include "../shop.hpp"
#include "generate.hpp"
#include "model/base/text.hpp"

namespace ducat::model::test {
namespace {

std::shared_ptr<const Config> random_money_economy(std::uint64_t seed) {
  Dice dice(seed);
  const auto measure = [&] {
    return dice.pick({"'mean', stat = 'gold', segment = 'active'", "'median', stat = 'gold'",
                      "'flow', segment = 'active'", "'flow', source = 'quests'", "'price', item = 'rope'",
                      "'index'", "'number', signal = 'war'"});
  };
  std::string rules =
      text("door = { type = 'gate', opens_at = 120, closes_at = 90, measure = ", measure(), " }\n");
  rules += text(
      "steady = { type = 'governor', target = 100, period = '6h', min_players = 2, min = 0.5, max = 2, side "
      "= '",
      dice.pick({"buy", "both"}), "', measure = ");
  rules += text(measure(), " }\n");
  rules += text("follow = { type = 'signal', slope = 0.001, min = 0.2, max = 9, measure = ", measure());
  rules += dice.percent(25) ? ", growth = '5h' }\n" : " }\n";
  rules +=
      "[markets.port]\n[markets.keep]\n[segments.active]\nactive_within = '9h'\n"
      "[vendors.v]\ngate = 'door'\nlistings = [{ item = 'rope' }]\n";
  return config_from(plain(rules));
}

}  // namespace

Story random_money_story(std::uint64_t seed, const Flavor& flavor, std::size_t length) {
  Story story{random_money_economy(seed)};
  Dice dice(seed + 1);
  const auto next = [&]() -> Command {
    const std::int64_t roll = dice.below(flavor.operators ? 100 : 98);
    const std::string who = text(dice.below(30));
    const std::string other = dice.percent(50) ? "" : text(dice.below(30));
    const std::string id = dice.percent(25) ? text("id", dice.below(40)) : "";
    const Money coins = 1 + dice.below(400);
    if (roll < 45)
      return order(roll < 35 ? Side::buy : Side::sell, who, "rope").at(roll < 5 ? "v" : "").id(id);
    if (roll < 60) return flow(dice.pick({"quests", "mail"}), coins * 20 - 1000, other, id);
    if (roll < 80)
      return player_trade(roll < 77 ? "rope" : "potion", dice.pick({1.0, 3.0}), coins, who, other);
    if (roll < 92) return set_stat(who, "gold", static_cast<double>(coins));
    if (roll < 95) return set_signal("war", static_cast<double>(coins), dice.pick({"", "", "keep"}));
    if (roll < 97) return refund(id.empty() ? "id1" : id);
    if (roll < 98) return forget(who);
    return {.type = EventType::config,
            .config = random_money_economy(seed + static_cast<std::uint64_t>(dice.below(2)))};
  };
  for (Time now = monday; story.events.size() < length;
       now += dice.percent(1) ? 30 * hour : dice.below(20 * minute))
    story.events.emplace_back(next()).at = now;
  return story;
}

}  // namespace ducat::model::test
