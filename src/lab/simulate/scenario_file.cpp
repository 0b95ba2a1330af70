#include <set>

#include "format/economy/names.hpp"
#include "format/limits.hpp"
#include "format/text_file.hpp"
#include "lab/outlets/outlets.hpp"
#include "lab/simulate/scenario.hpp"

namespace ducat::lab::simulate {
namespace {

using format::assign;
using format::Field;
using format::KnownNames;
using format::Range;
using format::Table;

constexpr double most_coins = 1e15;
/// Each roll, mission and batch is played one by one.
constexpr Range steps_an_hour{0, 10'000};
constexpr Range multiplier{0, 1000};
constexpr Range zero_to_one{0, 1};

std::optional<std::int64_t> whole_days(const Field& field, model::Span least) {
  const std::optional<model::Span> span = field.duration(least);
  if (!span) return std::nullopt;
  if (*span % model::day == 0 && *span / model::day <= max_days) return *span / model::day;
  field.error("must be a whole number of days, at most ", max_days);
  return std::nullopt;
}

Amounts read_amounts(const Field& field, Range range, const KnownNames* names = nullptr) {
  Amounts amounts;
  for (const Field& entry : field.entries()) {
    // Dotted keys, such as `missions.mine = 2`, arrive as tables.
    if (names == nullptr && entry.is(format::Value::Type::table)) {
      for (const auto& [name, amount] : read_amounts(entry, range))
        amounts[entry.key() + '.' + name] = amount;
      continue;
    }
    const std::optional<double> amount = entry.number(range);
    if ((names == nullptr || names->resolve(entry.key(), entry)) && amount) amounts[entry.key()] = *amount;
  }
  return amounts;
}

class ScenarioReader {
 public:
  ScenarioReader(const model::Config& economy, format::Report& report)
      : economy_(economy),
        outlets_(economy),
        goods_(economy.items, report, report, true),
        currency_list_(currencies_of(economy)) {
    for (const std::string& name : currency_list_) currencies_.add(name);
    for (const model::SegmentDef& segment : economy.segments) {
      if (segment.reported) reported_.add(segment.name);
    }
  }

  void read(Table& file) {
    file["scenario"].table([&](Table& table) {
      assign(scenario.days, whole_days(table["length"], 1));
      assign(scenario.wallet_stat, table["wallet_stat"].name());
      assign(scenario.earned_stat, table["earned_stat"].name());
      assign(scenario.owned_stat, table["owned_stat"].name());
      const bool ambiguous =
          currency_list_.size() > 1 && scenario.wallet_stat.find("{currency}") == std::string::npos;
      if (ambiguous) table["wallet_stat"].error("needs {currency} in it, since the economy has several");
    });
    const Field players = file.need("players");
    for (const Field& entry : players.entries()) {
      kinds_.add(entry.key());
      kind_tables_.push_back(entry);
    }
    for (const Field& entry : kind_tables_)
      entry.table([&](Table& table) { scenario.kinds.push_back(read_kind(table)); });
    file["shocks"].each_table([&](Table& table) { scenario.shocks.push_back(read_shock(table)); });
    if (players.report().errors() == 0) check_headcount(players);
  }

  Scenario scenario;

 private:
  /// A plain number is in the currency of most items.
  Amounts read_coins(const Field& field, bool whole) const {
    Amounts coins;
    if (field.is(format::Value::Type::table)) {
      coins = read_amounts(field, {0, most_coins}, &currencies_);
    } else if (const std::optional<double> amount = field.number({0, most_coins})) {
      coins[currency_list_.front()] = *amount;
    }
    for (const auto& [currency, amount] : coins) {
      if (whole && amount != static_cast<double>(static_cast<Money>(amount)))
        field.error("must be whole coins");
    }
    return coins;
  }

  Want read_want(Table& table) const {
    Want want{table.name(), goods_.read_selector(table)};
    assign(want.per_hour, table.need("per_hour").number({0, model::limits::quantity}));
    assign(want.elasticity, table["elasticity"].number({0, 20}));
    want.fair_price = table["fair_price"].number(format::above_zero);
    assign(want.max_ratio, table["max_ratio"].number(format::above_zero));
    want.most = table["most"].whole(1, model::limits::total);
    assign(want.rich_at, table["rich_at"].number({0, most_coins}));
    const std::vector<bool> wanted = model::select_items(economy_, want.goods);
    bool on_sale = false;
    for (std::size_t i = 0; i < wanted.size(); ++i)
      on_sale =
          on_sale ||
          (wanted[i] && (economy_.items[i].base(Side::buy) || !outlets_.at_vendors(i, Side::buy).empty()));
    if (!on_sale && table.self().report().errors() == 0)
      table.self().error("names nothing that the shop sells");
    return want;
  }

  Dealing read_dealing(Table& table) const {
    Dealing dealing{goods_.read_selector(table)};
    assign(dealing.per_hour, table.need("per_hour").number(steps_an_hour));
    assign(dealing.wallet_share, table.need("wallet_share").number({0, 1, true}));
    if (economy_.items_in(dealing.goods).empty() && table.self().report().errors() == 0)
      table.self().error("names no item");
    return dealing;
  }

  void read_habits(Table& table, PlayerKind& kind) const {
    assign(kind.count, table["count"].whole(0, max_players));
    assign(kind.arrivals, table["arrivals"].number({0, max_players}));
    kind.stay = table["stay"].duration(model::day);
    assign(kind.days_per_week, table["days_per_week"].number({0, 7}));
    assign(kind.session, table["session"].duration());
    if (kind.session > model::day) table["session"].error("must be at most 24h");
    assign(kind.variation, table["variation"].number(zero_to_one));
    assign(kind.becomes, kinds_.read(table["becomes"]));
    assign(kind.becomes_after,
           (table["becomes"] ? table.need("becomes_after") : table["becomes_after"]).duration());
    if (!table["becomes"]) table["becomes_after"].error("needs 'becomes'");
  }

  void check_recipes(const Field& field, const Amounts& crafts) const {
    for (const auto& craft : crafts) {
      const model::RecipeDef& recipe = *model::find_named(economy_.recipes, craft.first);
      std::set<std::string> currencies;
      for (const model::ItemDef& item : economy_.items) {
        if (recipe.inputs.contains(item.name) || recipe.outputs.contains(item.name))
          currencies.insert(item.currency);
      }
      if (currencies.size() > 1)
        field.error("names ", format::in_quotes(recipe.name),
                    ", whose items are in several currencies, so its profit is unknown");
    }
  }

  PlayerKind read_kind(Table& table) const {
    PlayerKind kind{table.name()};
    read_habits(table, kind);
    kind.wallet = read_coins(table["wallet"], true);
    kind.income = read_coins(table["income"], false);
    kind.upkeep = read_coins(table["upkeep"], false);
    kind.stats = read_amounts(table["stats"], {-most_coins, most_coins});
    kind.stats_per_hour = read_amounts(table["stats_per_hour"], {-1e12, 1e12});
    kind.missions = read_amounts(table["missions"], steps_an_hour);
    kind.loot = read_amounts(table["loot"], steps_an_hour, &loot_);
    kind.crafts = read_amounts(table["crafts"], steps_an_hour, &recipes_);
    check_recipes(table["crafts"], kind.crafts);
    assign(kind.sell_above, table["sell_above"].number(multiplier));
    table["wants"].each_table([&](Table& want) { kind.wants.push_back(read_want(want)); });
    table["trades"].each_table([&](Table& dealing) { kind.trades.push_back(read_dealing(dealing)); });

    kind.markets = markets_.read_list(table["markets"]);
    assign(kind.modifier,
           table["modifier"].number({economy_.settings.min_modifier, economy_.settings.max_modifier}));
    assign(kind.group, table["group"].name());
    assign(kind.influence, table["influence"].number({-1e9, 1e9}));
    if (!table["group"]) table["influence"].error("needs a 'group'");
    kind.segments = reported_.read_list(table["segments"]);
    return kind;
  }

  Shock read_shock(Table& table) const {
    Shock shock{table.name()};
    assign(shock.first_day, whole_days(table.need("after"), 0));
    if (shock.first_day >= scenario.days)
      table["after"].error("is not within the scenario's ", scenario.days, " days");
    shock.end_day = shock.first_day + whole_days(table["lasts"], 1).value_or(max_days);
    shock.players = kinds_.read_list(table["players"]);
    assign(shock.income, table["income"].number(multiplier));
    assign(shock.loot, table["loot"].number(multiplier));
    assign(shock.missions, table["missions"].number(multiplier));
    assign(shock.play, table["play"].number(multiplier));
    assign(shock.arrivals, table["arrivals"].number(multiplier));
    assign(shock.wants, table["wants"].number(multiplier));
    shock.goods = goods_.read_selector(table);
    if (shock.goods != model::Selector() && !table["wants"])
      table.self().error("names goods, which needs 'wants'");
    shock.signals = read_amounts(table["signals"], {-model::limits::stat, model::limits::stat});
    assign(shock.leave, table["leave"].number(zero_to_one));
    assign(shock.arrive, table["arrive"].whole(0, max_players));
    shock.grant = read_coins(table["grant"], true);
    return shock;
  }

  void check_headcount(const Field& players) const {
    double total = 0;
    for (const PlayerKind& kind : scenario.kinds) {
      total += static_cast<double>(kind.count) + kind.arrivals * static_cast<double>(scenario.days);
      for (const Shock& shock : scenario.shocks)
        total += shock.hits(kind) ? static_cast<double>(shock.arrive) : 0;
    }
    if (total == 0) players.error("has nobody: give some kind a 'count' or 'arrivals'");
    if (total > max_players) players.error("come to ", total, " in all, over the limit of ", max_players);
  }

  const model::Config& economy_;
  Outlets outlets_;
  format::Goods goods_;
  std::vector<std::string> currency_list_;
  std::vector<Field> kind_tables_;
  KnownNames currencies_{"currency"};
  KnownNames kinds_{"kind of player"};
  KnownNames reported_{"reported segment"};
  KnownNames loot_{"loot table", economy_.loot};
  KnownNames recipes_{"recipe", economy_.recipes};
  KnownNames markets_{"market", economy_.markets};
};

}  // namespace

Result<Scenario> read_scenario(const std::string& path, const model::Config& economy) {
  const Result<std::string> toml = format::read_file(path, format::input_limits::toml_bytes);
  if (!toml) return toml.error();
  format::Report report(path);
  ScenarioReader reader(economy, report);
  format::read_toml(*toml, report, [&](Table& file) { reader.read(file); });
  if (const Result<void> read = report.result(Code::bad_config); !read) return read.error();
  return std::move(reader.scenario);
}

}  // namespace ducat::lab::simulate
