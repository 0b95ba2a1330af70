#include "lab/simulate/cast.hpp"

#include <set>

namespace ducat::lab::simulate {
namespace {

class Casting {
 public:
  Casting(const Scenario& scenario, Host& host)
      : scenario_(scenario), host_(host), economy_(*host.engine().config()) {
    const std::vector<std::string> stats = stats_read_by(economy_);
    read_.insert(stats.begin(), stats.end());
  }

  Result<Cast> make() {
    for (const std::string& name : currencies_in_play()) {
      // Written events carry wallets even if no rule reads them, for reports on the database that they make.
      cast_.currencies.push_back(
          {name, stat_if_read(scenario_.wallet_stat, "{currency}", name, host_.writes_events()),
           stat_if_read(scenario_.earned_stat, "{currency}", name, false)});
    }
    for (const model::ItemDef& item : economy_.items) add_item(item);
    if (!economy_.vendors.empty()) add_vendors();
    for (const PlayerKind& kind : scenario_.kinds) {
      Role& role = cast_.roles.emplace_back(role_for(kind));
      for (const auto& [name, per_hour] : kind.loot) {
        Result<odds::LootTable> table =
            odds::make_loot_table(economy_, *model::find_named(economy_.loot, name));
        if (!table) return table.error();
        Role::Hunt& hunt = role.hunts.emplace_back(Role::Hunt{std::move(*table), {}, per_hour});
        for (const std::string& symbol : hunt.table.symbols) hunt.goods.push_back(good_named(symbol));
      }
    }
    cast_.tallies = tallies_.size();
    return std::move(cast_);
  }

 private:
  /// A game may have hundreds of tokens. One that is only ever a `cost` needs a wallet only if players get
  /// any.
  std::vector<std::string> currencies_in_play() const {
    const std::vector<std::string> priced = currencies_of(economy_, false);
    std::vector<std::string> names = currencies_of(economy_);
    std::erase_if(names, [&](const std::string& name) {
      const auto gets = [&](const PlayerKind& kind) {
        return kind.wallet.contains(name) || kind.income.contains(name);
      };
      const auto grants = [&](const Shock& shock) { return shock.grant.contains(name); };
      return std::ranges::count(priced, name) == 0 && std::ranges::none_of(scenario_.kinds, gets) &&
             std::ranges::none_of(scenario_.shocks, grants);
    });
    return names;
  }

  std::optional<std::size_t> currency_named(const std::string& name) const {
    const Currency* const currency = model::find_named(cast_.currencies, name);
    if (currency == nullptr) return std::nullopt;
    return static_cast<std::size_t>(currency - cast_.currencies.data());
  }

  Counter counter_for(const Outlet& outlet, Side side) {
    const model::ItemDef& def = economy_.items[outlet.item];
    const model::Asker asker = outlet.asker(host_.engine());
    Counter counter{outlet, asker.vendor, asker.listing, currency_named(outlet.currency(def)).value_or(0),
                    outlet.base(def, side)};
    if (!outlet.is_barter(side)) return counter;
    for (const auto& [name, units] : outlet.terms().cost) {
      const bool is_item = good_ids_.contains(name) && cast_.goods[good_ids_.at(name)].def != nullptr;
      if (const auto currency = currency_named(name); currency && !is_item) {
        counter.coins_asked.emplace_back(*currency, static_cast<double>(units));
      } else {
        counter.goods_asked.push_back({good_named(name), units});
        cast_.goods[counter.goods_asked.back().good].worth_keeping = true;
      }
    }
    return counter;
  }

  void add_vendors() {
    const Outlets outlets(economy_);
    cast_.vendors_counters.resize(economy_.items.size());
    for (GoodId good = 0; good < economy_.items.size(); ++good) {
      for (const Side side : {Side::buy, Side::sell}) {
        for (const Outlet& outlet : outlets.at_vendors(good, side)) {
          if (outlet.is_second_hand(side)) continue;
          cast_.vendors_counters[good][model::index_of(side)].push_back(counter_for(outlet, side));
          if (side == Side::sell) cast_.goods[good].worth_keeping = true;
        }
      }
    }
  }

  /// Stats that nothing reads would only slow the run.
  model::StatId stat_if_read(const std::string& pattern, const char* placeholder, const std::string& name,
                             bool anyway) {
    const std::string stat = stat_named(pattern, placeholder, name);
    return anyway || read_.contains(pattern) || read_.contains(stat) ? host_.name(model::Kind::stat, stat)
                                                                     : 0;
  }

  void add_item(const model::ItemDef& item) {
    good_ids_[item.name] = cast_.goods.size();
    cast_.goods.push_back(
        {host_.engine().items()[cast_.goods.size()], &item, currency_named(item.currency).value_or(0),
         stat_if_read(scenario_.owned_stat, "{item}", item.name, false), item.sell_price.has_value()});
  }

  GoodId good_named(const std::string& name) {
    const auto [entry, is_new] = good_ids_.try_emplace(name, cast_.goods.size());
    if (is_new) cast_.goods.emplace_back();
    return entry->second;
  }

  std::vector<Rate> rates(model::Kind kind, const Amounts& amounts) {
    std::vector<Rate> found;
    for (const auto& [name, amount] : amounts) found.push_back({host_.name(kind, name), amount});
    return found;
  }

  Role::Craft craft_for(const model::RecipeDef& recipe, double per_hour) {
    Role::Craft craft{.cost = static_cast<double>(recipe.cost), .per_hour = per_hour};
    for (const auto& [name, count] : recipe.inputs) {
      craft.inputs.push_back({good_named(name), count});
      cast_.goods[craft.inputs.back().good].worth_keeping = true;
    }
    for (const auto& [name, count] : recipe.outputs) craft.outputs.push_back({good_named(name), count});
    for (const auto* stacks : {&craft.inputs, &craft.outputs}) {
      for (const Stack& stack : *stacks)
        craft.currency = std::max(craft.currency, cast_.goods[stack.good].currency);
    }
    return craft;
  }

  Role::Desire desire_for(const Want& want, const Role& role, const std::vector<std::vector<bool>>& traded) {
    Role::Desire desire{&want, {}, tallies_.try_emplace(want.name, tallies_.size()).first->second};
    const std::vector<bool> wanted = model::select_items(economy_, want.goods);
    for (std::size_t town = 0; town < traded.size(); ++town) {
      std::vector<GoodId>& goods = desire.on_sale.emplace_back();
      for (GoodId good = 0; good < wanted.size(); ++good) {
        const bool in_market = traded[town][good] && economy_.items[good].base(Side::buy);
        if (wanted[good] && (in_market || !cast_.vendors_with(good, Side::buy, role.markets[town]).empty()))
          goods.push_back(good);
      }
    }
    return desire;
  }

  Role role_for(const PlayerKind& kind) {
    Role role{&kind,
              cast_.by_currency(kind.wallet),
              cast_.by_currency(kind.income),
              cast_.by_currency(kind.upkeep),
              rates(model::Kind::stat, kind.stats),
              rates(model::Kind::stat, kind.stats_per_hour),
              rates(model::Kind::mission, kind.missions)};
    std::vector<std::vector<bool>> traded;
    for (const model::MarketDef& market : economy_.markets) {
      if (!kind.markets.empty() && std::count(kind.markets.begin(), kind.markets.end(), market.name) == 0)
        continue;
      role.markets.push_back(static_cast<std::size_t>(&market - economy_.markets.data()));
      traded.push_back(model::select_items(economy_, market.trades));
    }
    for (const auto& [name, per_hour] : kind.crafts) {
      role.crafts.push_back(craft_for(*model::find_named(economy_.recipes, name), per_hour));
    }
    for (const Want& want : kind.wants) role.desires.push_back(desire_for(want, role, traded));
    for (const Dealing& dealing : kind.trades)
      role.bargains.push_back({&dealing, economy_.items_in(dealing.goods)});
    if (!kind.group.empty()) role.group = host_.name(model::Kind::group, kind.group);
    if (const PlayerKind* const next = model::find_named(scenario_.kinds, kind.becomes)) {
      role.next_role = static_cast<std::size_t>(next - scenario_.kinds.data());
    }
    return role;
  }

  const Scenario& scenario_;
  Host& host_;
  const model::Config& economy_;
  std::set<std::string> read_;
  std::map<std::string, GoodId> good_ids_;
  std::map<std::string, std::size_t> tallies_;
  Cast cast_;
};

}  // namespace

std::vector<double> Cast::by_currency(const Amounts& amounts) const {
  std::vector<double> coins;
  for (const Currency& currency : currencies) {
    const auto found = amounts.find(currency.name);
    coins.push_back(found != amounts.end() ? found->second : 0);
  }
  return coins;
}

std::span<const Counter> Cast::vendors_with(GoodId good, Side side, std::size_t market) const {
  if (good >= vendors_counters.size()) return {};
  const std::vector<Counter>& all = vendors_counters[good][model::index_of(side)];
  const auto market_of = [](const Counter& each) { return each.outlet.market; };
  return {std::ranges::lower_bound(all, market, {}, market_of),
          std::ranges::upper_bound(all, market, {}, market_of)};
}

Result<Cast> make_cast(const Scenario& scenario, Host& host) { return Casting(scenario, host).make(); }

}  // namespace ducat::lab::simulate
