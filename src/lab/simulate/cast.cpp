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
    for (const std::string& name : currencies_of(economy_)) {
      // Written events carry wallets even if no rule reads them, for reports on the database that they make.
      cast_.currencies.push_back(
          {name, stat_if_read(scenario_.wallet_stat, "{currency}", name, host_.writes_events()),
           stat_if_read(scenario_.earned_stat, "{currency}", name, false)});
    }
    for (const model::ItemDef& item : economy_.items) add_item(item);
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
  /// Stats that nothing reads would only slow the run.
  model::StatId stat_if_read(const std::string& pattern, const char* placeholder, const std::string& name,
                             bool anyway) {
    const std::string stat = stat_named(pattern, placeholder, name);
    return anyway || read_.contains(pattern) || read_.contains(stat) ? host_.name(model::Kind::stat, stat)
                                                                     : 0;
  }

  void add_item(const model::ItemDef& item) {
    const Currency* const currency = model::find_named(cast_.currencies, item.currency);
    good_ids_[item.name] = cast_.goods.size();
    cast_.goods.push_back({host_.engine().items()[cast_.goods.size()], &item,
                           static_cast<std::size_t>(currency - cast_.currencies.data()),
                           stat_if_read(scenario_.owned_stat, "{item}", item.name, false),
                           item.sell_price.has_value()});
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

  Role::Desire desire_for(const Want& want, const std::vector<std::vector<bool>>& traded) {
    Role::Desire desire{&want, {}, tallies_.try_emplace(want.name, tallies_.size()).first->second};
    const std::vector<bool> wanted = model::select_items(economy_, want.goods);
    for (const std::vector<bool>& here : traded) {
      std::vector<GoodId>& goods = desire.on_sale.emplace_back();
      for (GoodId good = 0; good < wanted.size(); ++good) {
        if (wanted[good] && here[good] && economy_.items[good].base(Side::buy)) goods.push_back(good);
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
      role.markets.push_back(host_.engine().find(model::Kind::market, market.name));
      traded.push_back(model::select_items(economy_, market.trades));
    }
    for (const auto& [name, per_hour] : kind.crafts) {
      role.crafts.push_back(craft_for(*model::find_named(economy_.recipes, name), per_hour));
    }
    for (const Want& want : kind.wants) role.desires.push_back(desire_for(want, traded));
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

Result<Cast> make_cast(const Scenario& scenario, Host& host) { return Casting(scenario, host).make(); }

}  // namespace ducat::lab::simulate
