#include "lab/simulate/session.hpp"

#include <cmath>

namespace ducat::lab::simulate {
namespace {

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
        town_(Chance::index_by(role_.markets.size(), chance_.fraction())),
        asker_{actor.id, role_.markets[town_], role_.kind->modifier} {}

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
    for (Stack& stack : actor_.bag) sell(stack);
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
      move_coins(currency, income - upkeep);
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

  /// Trades as many of `units` as the shop and the limit allow. Returns the units and the coins.
  template <class Limit>
  std::pair<std::int64_t, double> trade_up_to(Side side, GoodId id, std::int64_t units,
                                              const Limit& limit_for) {
    Deal deal{side, asker_, good(id).item, std::min(units, model::limits::quantity)};
    std::optional<Money> total = host_.trade(deal, limit_for(deal.units));
    if (!total) {
      std::int64_t fine = 0;
      for (std::int64_t refused = deal.units; refused - fine > 1;) {
        deal.units = fine == 0 ? 1 : (fine + refused) / 2;
        (host_.quote(deal, limit_for(deal.units)) ? fine : refused) = deal.units;
      }
      deal.units = fine;
      if (fine > 0) total = host_.trade(deal);
      if (!total) return {0, 0};
    }
    const auto coins = static_cast<double>(*total);
    move_coins(good(id).currency, side == Side::buy ? -coins : coins);
    stage_.observer.traded(deal.item, asker_.market, side, static_cast<double>(deal.units), coins);
    return {deal.units, coins};
  }

  void sell(Stack& stack) {
    const Good& sold = good(stack.good);
    if (stack.count == 0 || sold.def == nullptr || !sold.def->sell_price) return;
    const double least = role_.kind->sell_above * *sold.def->sell_price;
    const auto [units, coins] = trade_up_to(Side::sell, stack.good, stack.count, [&](std::int64_t count) {
      return as_limit(least * static_cast<double>(count));
    });
    stack.count -= units;
    count_earned(sold.currency, coins);
  }

  /// None if the shop refuses.
  std::optional<double> worth(Side side, GoodId id, std::int64_t units) const {
    if (units == 0) return 0;
    const auto total =
        good(id).def != nullptr ? host_.quote({side, asker_, good(id).item, units}) : std::nullopt;
    return total ? std::optional(static_cast<double>(*total)) : std::nullopt;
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
      const std::int64_t missing = input.count - stack_of(input.good).count;
      if (missing <= 0) continue;
      const auto [units, coins] = trade_up_to(Side::buy, input.good, missing, [&](std::int64_t /*count*/) {
        return as_limit(actor_.wallet[currency] - recipe.cost);
      });
      pocket(input.good, units);
      count_earned(currency, -coins);
      if (units < missing) return false;  // one ingredient raised the price of the next
    }
    for (const Stack& input : recipe.inputs) stack_of(input.good).count -= input.count;
    move_coins(currency, -recipe.cost);
    count_earned(currency, -recipe.cost);
    takings_.coins[currency].crafting += recipe.cost;
    for (const Stack& output : recipe.outputs) {
      pocket(output.good, output.count);
      sell(stack_of(output.good));
    }
    return true;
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
    const double fair = want.fair_price.value_or(*wanted.def->price);
    const Price price = host_.engine().price(Side::buy, wanted.item, asker_);
    double average = want.per_hour * hours_ * (weather_.wants.empty() ? 1 : weather_.wants[id]);
    if (price.total > 0 && fair > 0) {
      average *=
          model::math::exp(-want.elasticity * model::math::log(static_cast<double>(price.total) / fair));
    }
    const std::int64_t units = std::min(Chance::round_by(average, rounding), room);
    if (units == 0) return;

    const double ceiling = std::isinf(want.max_ratio) ? want.max_ratio : want.max_ratio * fair;
    const auto limit_for = [&](std::int64_t count) {
      return as_limit(std::min(actor_.wallet[wanted.currency], ceiling * static_cast<double>(count)));
    };
    const std::int64_t got =
        price && price.total <= limit_for(1) ? trade_up_to(Side::buy, id, units, limit_for).first : 0;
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
