#include "lab/simulate/session.hpp"

#include <cmath>

namespace ducat::lab::simulate {
namespace {

/// That a player tries for one good.
constexpr std::size_t most_vendors = 8;

Money as_limit(double coins) {
  return static_cast<Money>(std::min(coins, static_cast<double>(model::limits::total)));
}

class Session {
 public:
  Session(Stage& stage, Actor& actor, const Weather& weather, double hours, Chance chance, Takings& takings)
      : stage_(stage),
        host_(stage.host),
        actor_(actor),
        role_(stage.cast.roles[actor.role]),
        weather_(weather),
        hours_(hours),
        chance_(chance),
        takings_(takings),
        whim_(chance_.fraction()),
        town_(Chance::index_by(role_.markets.size(), whim_)),
        asker_{actor.id, host_.engine().markets()[role_.markets[town_]], role_.kind->modifier} {}

  void play() {
    takings_.hours += hours_;
    earn();
    make_progress();
    for (const Role::Hunt& hunt : role_.hunts) loot(hunt);
    report();
    for (const Role::Craft& recipe : role_.crafts) {
      std::int64_t batches = chance_.rounded(recipe.per_hour * hours_);
      while (batches-- > 0 && craft(recipe)) {
      }
    }
    for (Stack& stack : actor_.bag) sell(stack, false);
    std::erase_if(actor_.bag, [](const Stack& stack) { return stack.count == 0; });
    for (const Role::Desire& desire : role_.desires) shop(desire);
    report();
  }

 private:
  const Good& good(GoodId id) const { return stage_.cast.goods[id]; }

  /// Sends what has changed, as a host that keeps its wallets up to date would.
  void report() {
    if (wallet_changed_) stage_wallets(stage_, actor_);
    wallet_changed_ = false;
    host_.send_stats(actor_.id);
  }

  void move_coins(std::size_t currency, double coins) {
    actor_.wallet[currency] += coins;
    wallet_changed_ = wallet_changed_ || coins != 0;
  }

  /// The same outside the shops, where the economy sees only what it is told.
  void flow(const char* source, std::size_t currency, double coins) {
    move_coins(currency, coins);
    host_.report_flow(source, coins, stage_.cast.currencies[currency].name, actor_.id);
  }

  void count_earned(std::size_t currency, double coins) {
    takings_.coins[currency].earned += coins;
    if (coins != 0) host_.stage_stat(stage_.cast.currencies[currency].earned_stat, model::Action::add, coins);
  }

  void earn() {
    for (std::size_t currency = 0; currency < actor_.wallet.size(); ++currency) {
      const auto income = static_cast<double>(
          chance_.rounded(role_.income[currency] * weather_.income * actor_.skill * hours_));
      const double upkeep = std::min(static_cast<double>(chance_.rounded(role_.upkeep[currency] * hours_)),
                                     actor_.wallet[currency] + income);
      flow("income", currency, income);
      flow("upkeep", currency, -upkeep);
      count_earned(currency, income);
      takings_.coins[currency].income += income;
      takings_.coins[currency].upkeep += upkeep;
    }
  }

  void make_progress() {
    for (const Rate& stat : role_.stats_per_hour)
      host_.stage_stat(stat.id, model::Action::add, stat.amount * hours_);
    for (const Rate& mission : role_.missions) {
      const std::int64_t times = chance_.rounded(mission.amount * weather_.missions * hours_);
      if (times == 0) continue;
      for (std::int64_t i = 0; i < times; ++i) {
        host_.tell({.type = model::EventType::mission, .player = actor_.id, .subject = mission.id});
      }
      stage_.observer.completed(std::string(host_.engine().name(model::Kind::mission, mission.id)),
                                static_cast<double>(times));
    }
    if (role_.kind->influence != 0) {
      host_.tell({.type = model::EventType::influence,
                  .market = asker_.market,
                  .subject = role_.group,
                  .value = role_.kind->influence * hours_});
    }
  }

  Stack& stack_of(GoodId id) {
    for (Stack& stack : actor_.bag) {
      if (stack.good == id) return stack;
    }
    return actor_.bag.emplace_back(Stack{id, 0});
  }

  void pocket(GoodId id, std::int64_t count) {
    if (count <= 0 || !good(id).worth_keeping) return;
    Stack& stack = stack_of(id);
    stack.count += std::min(count, model::limits::total - stack.count);
  }

  void loot(const Role::Hunt& hunt) {
    for (std::int64_t rolls = chance_.rounded(hunt.per_hour * weather_.loot * actor_.skill * hours_);
         rolls > 0; --rolls) {
      if (!hunt.table.draw(chance_, stage_.yield)) continue;
      for (std::size_t symbol = 0; symbol < hunt.goods.size(); ++symbol)
        pocket(hunt.goods[symbol], stage_.yield[symbol]);
    }
  }

  /// Goes round the town's vendors that have the good until `serves` holds, or to the market if none has it.
  template <class Serves>
  void go_round(Side side, GoodId id, const Serves& serves) const {
    const std::size_t market = role_.markets[town_];
    const std::span<const Counter> counters = stage_.cast.vendors_with(id, side, market);
    const model::ItemDef* const def = good(id).def;
    if (counters.empty()) {
      if (def != nullptr && def->base(side))
        serves(Counter{.outlet = {id, market}, .currency = good(id).currency, .base = *def->base(side)});
      return;
    }
    const std::uint64_t first = Chance(static_cast<std::uint64_t>(whim_ * 0x1p53), id)() % counters.size();
    for (std::size_t tried = 0; tried < std::min(counters.size(), most_vendors); ++tried) {
      if (serves(counters[(first + tried) % counters.size()])) return;
    }
  }

  /// In the good's own currency, and for nothing besides.
  static bool is_plain(const Counter& counter, Side side) {
    return counter.outlet.terms().currency.empty() && !counter.outlet.is_barter(side);
  }

  Deal deal_at(const Counter& counter, Side side, std::int64_t bundles) const {
    const std::int64_t bundle = counter.outlet.bundle(side);
    Deal deal{side, asker_, good(counter.outlet.item).item,
              std::min(bundles, model::limits::quantity / bundle) * bundle};
    deal.asker.vendor = counter.vendor;
    deal.asker.listing = counter.listing;
    return deal;
  }

  static std::int64_t bundles_for(const Counter& counter, Side side, std::int64_t units) {
    return (units + counter.outlet.bundle(side) - 1) / counter.outlet.bundle(side);
  }

  /// The most bundles below `refused` that the shop and the limit allow. The limit is for so many units.
  template <class Limit>
  std::int64_t most_allowed(const Counter& counter, Side side, std::int64_t refused,
                            const Limit& limit_for) const {
    std::int64_t fine = 0;
    while (refused - fine > 1) {
      const std::int64_t bundles = fine == 0 ? 1 : (fine + refused) / 2;
      const Deal deal = deal_at(counter, side, bundles);
      (host_.quote(deal, limit_for(deal.units)) ? fine : refused) = bundles;
    }
    return fine;
  }

  /// Trades as many of `bundles` as the shop and the limit allow. Returns the units and the coins.
  template <class Limit>
  std::pair<std::int64_t, double> trade_up_to(const Counter& counter, Side side, std::int64_t bundles,
                                              const Limit& limit_for) {
    Deal deal = deal_at(counter, side, bundles);
    std::optional<Money> total = host_.trade(deal, limit_for(deal.units));
    if (!total) {
      deal = deal_at(counter, side,
                     most_allowed(counter, side, deal.units / counter.outlet.bundle(side), limit_for));
      if (deal.units > 0) total = host_.trade(deal);
      if (!total) return {0, 0};
    }
    const auto coins = static_cast<double>(*total);
    move_coins(counter.currency, side == Side::buy ? -coins : coins);
    stage_.observer.traded(deal.item, asker_.market, side, stage_.cast.currencies[counter.currency].name,
                           static_cast<double>(deal.units), coins);
    return {deal.units, coins};
  }

  void sell(Stack& stack, bool plainly) {
    if (stack.count == 0) return;
    go_round(Side::sell, stack.good, [&](const Counter& counter) {
      if (plainly && !is_plain(counter, Side::sell)) return false;
      const double least = role_.kind->sell_above * counter.base;
      const auto [units, coins] = trade_up_to(counter, Side::sell, stack.count, [&](std::int64_t count) {
        return as_limit(least * static_cast<double>(count));
      });
      stack.count -= units;
      count_earned(counter.currency, coins);
      return stack.count == 0;
    });
  }

  /// At the first plain counter that takes the order. None if all refuse.
  std::optional<double> worth(Side side, GoodId id, std::int64_t units) const {
    if (units == 0) return 0;
    std::optional<Money> total;
    go_round(side, id, [&](const Counter& counter) {
      if (is_plain(counter, side) && units <= model::limits::quantity)
        total = host_.quote(deal_at(counter, side, bundles_for(counter, side, units)));
      return total.has_value();
    });
    return total ? std::optional(static_cast<double>(*total)) : std::nullopt;
  }

  /// Buys what the bag lacks of the stack, as far as it can with that many coins kept back. Returns what it
  /// spent.
  double fetch(const Stack& needed, double kept_back) {
    double spent = 0;
    go_round(Side::buy, needed.good, [&](const Counter& counter) {
      const std::int64_t missing = needed.count - stack_of(needed.good).count;
      if (missing <= 0 || !is_plain(counter, Side::buy)) return missing <= 0;
      const auto [units, coins] = trade_up_to(
          counter, Side::buy, bundles_for(counter, Side::buy, missing), [&](std::int64_t /*count*/) {
            return as_limit(std::max(actor_.wallet[counter.currency] - kept_back, 0.0));
          });
      pocket(needed.good, units);
      spent += coins;
      return units >= missing;
    });
    return spent;
  }

  /// Makes one batch and sells it, if that pays at least as well as selling the ingredients.
  bool craft(const Role::Craft& recipe) {
    const std::size_t currency = recipe.currency;
    double outlay = recipe.cost;
    double gain = 0;
    for (const Stack& input : recipe.inputs) {
      const std::int64_t held = std::min(stack_of(input.good).count, input.count);
      const std::optional<double> rest = worth(Side::buy, input.good, input.count - held);
      if (!rest) return false;
      outlay += *rest;
      gain -= worth(Side::sell, input.good, held).value_or(0);
    }
    for (const Stack& output : recipe.outputs)
      gain += worth(Side::sell, output.good, output.count).value_or(0);
    if (gain < outlay || outlay > actor_.wallet[currency]) return false;

    for (const Stack& input : recipe.inputs) {
      count_earned(currency, -fetch(input, recipe.cost));
      if (stack_of(input.good).count < input.count)
        return false;  // one ingredient raised the price of the next
    }
    for (const Stack& input : recipe.inputs) stack_of(input.good).count -= input.count;
    flow("crafting", currency, -recipe.cost);
    count_earned(currency, -recipe.cost);
    takings_.coins[currency].crafting += recipe.cost;
    for (const Stack& output : recipe.outputs) {
      pocket(output.good, output.count);
      sell(stack_of(output.good), true);
    }
    return true;
  }

  /// How many bundles' `cost` the wallet could pay, with the goods that are in the bag or on sale.
  std::int64_t costs_met(const Counter& counter, std::int64_t bundles) {
    for (const auto& [currency, coins] : counter.coins_asked)
      bundles = std::min(bundles, as_limit(actor_.wallet[currency] / coins));
    for (const Stack& asked : counter.goods_asked) {
      const std::int64_t held = stack_of(asked.good).count;
      const std::optional<double> price = worth(Side::buy, asked.good, asked.count);
      const std::int64_t more =
          price ? as_limit(actor_.wallet[good(asked.good).currency] / std::max(*price, 1.0)) : 0;
      bundles = std::min(bundles, held / asked.count + more);
    }
    return bundles;
  }

  /// Returns the units that it got, with any `cost` paid.
  template <class Limit>
  std::int64_t buy(const Counter& counter, std::int64_t bundles, const Limit& limit_for) {
    if (counter.outlet.is_barter(Side::buy)) {
      bundles = std::min(bundles, model::limits::quantity / counter.outlet.bundle(Side::buy));
      bundles = most_allowed(counter, Side::buy, costs_met(counter, bundles) + 1, limit_for);
      for (const Stack& asked : counter.goods_asked) {
        fetch({asked.good, as_limit(static_cast<double>(asked.count) * static_cast<double>(bundles))}, 0);
        bundles = std::min(bundles, stack_of(asked.good).count / asked.count);
      }
      bundles = costs_met(counter, bundles);
      if (bundles == 0) return 0;
    }
    const std::int64_t units = trade_up_to(counter, Side::buy, bundles, limit_for).first;
    bundles = units / counter.outlet.bundle(Side::buy);
    for (const Stack& asked : counter.goods_asked) stack_of(asked.good).count -= asked.count * bundles;
    for (const auto& [currency, coins] : counter.coins_asked) {
      move_coins(currency, -coins * static_cast<double>(bundles));  // the engine has counted them
      stage_.observer.paid_cost(good(counter.outlet.item).item, stage_.cast.currencies[currency].name,
                                coins * static_cast<double>(bundles));
    }
    return units;
  }

  /// What the wallet has for the price of so many units, once their `cost` is paid.
  double spendable(const Counter& counter, std::int64_t units) const {
    const std::int64_t bundles = units / counter.outlet.bundle(Side::buy);
    double coins = actor_.wallet[counter.currency];
    for (const auto& [currency, asked] : counter.coins_asked)
      coins -= currency == counter.currency ? asked * static_cast<double>(bundles) : 0;
    return std::max(coins, 0.0);
  }

  Price bundle_price(const Counter& counter) const {
    const Deal deal = deal_at(counter, Side::buy, 1);
    return host_.engine().price(Side::buy, deal.item, deal.asker, deal.units);
  }

  void shop(const Role::Desire& desire) {
    // Both are drawn whatever the prices, so that later wants keep their luck.
    const double which = chance_.fraction();
    const double rounding = chance_.fraction();
    const Want& want = *desire.want;
    const std::vector<GoodId>& on_sale = desire.on_sale[town_];
    const std::int64_t room = want.most ? *want.most - actor_.bought[desire.tally] : model::limits::quantity;
    if (on_sale.empty() || room <= 0) return;

    const GoodId id = on_sale[Chance::index_by(on_sale.size(), which)];
    const Good& wanted = good(id);
    // The first that the player could buy from. If there is none, the want goes unmet at the first of all.
    std::optional<Counter> chosen;
    Price price;
    go_round(Side::buy, id, [&](const Counter& each) {
      const Price asked = bundle_price(each);
      const bool serves =
          asked && static_cast<double>(asked.total) <= spendable(each, each.outlet.bundle(Side::buy)) &&
          costs_met(each, 1) > 0;
      if (serves || !chosen) {
        chosen = each;
        price = asked;
      }
      return serves;
    });
    if (!chosen) return;
    const Counter& counter = *chosen;
    if (actor_.wallet[counter.currency] < want.rich_at) return;
    const std::int64_t bundle = counter.outlet.bundle(Side::buy);
    const double fair = is_plain(counter, Side::buy)
                            ? want.fair_price.value_or(wanted.def->price.value_or(counter.base))
                            : counter.base;
    double average = want.per_hour * hours_ * (weather_.wants.empty() ? 1 : weather_.wants[id]);
    if (price.total > 0 && fair > 0) {
      average *= model::math::exp(-want.elasticity * model::math::log(static_cast<double>(price.total) /
                                                                      (fair * static_cast<double>(bundle))));
    }
    const std::int64_t bundles =
        std::min(Chance::round_by(average / static_cast<double>(bundle), rounding), room / bundle);
    const std::int64_t units = bundles * bundle;
    if (units == 0) return;

    const double ceiling = std::isinf(want.max_ratio) ? want.max_ratio : want.max_ratio * fair;
    const auto limit_for = [&](std::int64_t count) {
      return as_limit(std::min(spendable(counter, count), ceiling * static_cast<double>(count)));
    };
    const std::int64_t got = price && price.total <= limit_for(bundle) ? buy(counter, bundles, limit_for) : 0;
    takings_.wanted += static_cast<double>(units);
    takings_.unmet += static_cast<double>(units - got);
    actor_.bought[desire.tally] += got;
    if (got > 0) host_.stage_stat(wanted.owned_stat, model::Action::add, static_cast<double>(got));
  }

  Stage& stage_;
  Host& host_;
  Actor& actor_;
  const Role& role_;
  const Weather& weather_;
  double hours_;
  Chance chance_;
  Takings& takings_;
  double whim_;       ///< decides the town, and which vendors come first
  std::size_t town_;  ///< among the role's markets
  model::Asker asker_;
  bool wallet_changed_ = false;
};

}  // namespace

void play_session(Stage& stage, Actor& actor, const Weather& weather, double hours, Chance chance,
                  Takings& takings) {
  Session(stage, actor, weather, hours, chance, takings).play();
}

void stage_wallets(Stage& stage, const Actor& actor) {
  for (std::size_t currency = 0; currency < actor.wallet.size(); ++currency) {
    stage.host.stage_stat(stage.cast.currencies[currency].wallet_stat, model::Action::set,
                          std::min(actor.wallet[currency], model::limits::stat));
  }
}

}  // namespace ducat::lab::simulate
