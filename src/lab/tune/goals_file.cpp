#include <cmath>

#include "format/economy/names.hpp"
#include "format/limits.hpp"
#include "format/text_file.hpp"
#include "lab/tune/tune.hpp"
#include "model/rules/description.hpp"

namespace ducat::lab::tune {
namespace {

using format::assign;
using format::Field;
using format::KnownNames;
using format::Table;

constexpr std::size_t max_dials = 32;

/// Anything larger was meant as a percentage. Sinks can outrun faucets for a while.
double largest_share(Measure measure) {
  if (measure == Measure::sink_share) return 4;
  return measure == Measure::time_at_bounds || measure == Measure::unmet_wants ? 1 : model::infinity;
}

/// Whether it can give a player another price than it gives a stranger.
bool is_personal(const model::RuleDef& rule) {
  const model::RuleTraits traits = model::traits_of(rule);
  return traits.prices && (traits.personal || rule.per_player || !rule.for_segment.empty());
}

class GoalsReader {
 public:
  GoalsReader(const model::Config& economy, const simulate::Scenario& scenario, format::Report& report)
      : economy_(economy),
        scenario_(scenario),
        report_(report),
        goods_(economy.items, report, report, true) {}

  void read(Table& file) {
    file.need("goals").each_table([&](Table& table) { goals.goals.push_back(read_goal(table)); });
    if (file["change"]) read_dials(file["change"], {});
    if (goals.goals.empty() && report_.errors() == 0) file["goals"].error("has no goal");
  }

  Goals goals;

 private:
  void read_bounds(Table& table, Goal& goal) const {
    const auto checked = [&](const char* key, std::optional<double> value) {
      if (value > largest_share(goal.measure))
        table[key].error("is too large: shares are fractions, so ", *value, "% is ", *value / 100);
      return value;
    };
    assign(goal.min, checked("min", table["min"].number()));
    assign(goal.max, checked("max", table["max"].number()));
    const std::optional<double> tolerance =
        checked("tolerance", table["tolerance"].number(format::above_zero));
    if (const std::optional<double> target = checked("target", table["target"].number())) {
      if (table["min"] || table["max"]) table["target"].error("cannot go with 'min' or 'max'");
      goal.min = *target - tolerance.value_or(0.05 * std::abs(*target));
      goal.max = *target + tolerance.value_or(0.05 * std::abs(*target));
    }
    if (!table["target"]) table["tolerance"].error("needs a 'target'");
    if (!table["target"] && !table["min"] && !table["max"])
      table.self().error("needs 'min', 'max' or 'target'");
    if (goal.min > goal.max) table["min"].error("is above 'max'");
  }

  void warn_of_personal_rules(Table& table, const Goal& goal) const {
    for (const model::RuleDef& rule : economy_.rules) {
      const bool here = goal.market.empty() || rule.markets.empty() ||
                        std::count(rule.markets.begin(), rule.markets.end(), goal.market) > 0;
      if (!here || !is_personal(rule) || !model::includes(rule.side, goal.side)) continue;
      const std::vector<bool> covered = model::select_items(economy_, rule.covers);
      for (std::size_t i = 0; i < covered.size(); ++i) {
        if (!covered[i] || !goal.items.contains(economy_.items[i].name)) continue;
        table["measure"].warn("sees only a stranger's price, but the rule ", format::in_quotes(rule.name),
                              " prices ", format::in_quotes(economy_.items[i].name),
                              " by the player; the measure 'paid' sees that");
        break;
      }
    }
  }

  void read_items(Table& table, Goal& goal) const {
    static constexpr std::array<std::string_view, 2> sides{"buy", "sell"};
    const std::size_t errors = report_.errors();
    const std::vector<bool> selected = model::select_items(economy_, goods_.read_selector(table));
    if (goal.measure != Measure::hours_to_afford) {
      goal.side = table["side"].choice(sides, Side::buy);
      assign(goal.market, KnownNames("market", economy_.markets).read(table["market"]));
    }
    std::set<std::string> currencies;
    const Outlets outlets(economy_);
    for (std::size_t i = 0; i < selected.size(); ++i) {
      if (!selected[i] || !outlets.is_priced(i, goal.side, economy_.items[i].currency)) continue;
      goal.items.insert(economy_.items[i].name);
      currencies.insert(goal.currency = economy_.items[i].currency);
    }
    if (report_.errors() > errors) return;
    if (goal.items.empty()) table.self().error("names nothing that players can ", model::name_of(goal.side));
    const bool in_coins = goal.measure == Measure::price || goal.measure == Measure::paid ||
                          goal.measure == Measure::hours_to_afford;
    if (in_coins && currencies.size() > 1) table.self().error("names items in several currencies");
  }

  Goal read_goal(Table& table) const {
    Goal goal{table.name()};
    const std::optional<std::size_t> measure = table.need("measure").one_of(measure_names);
    if (!measure) {
      table.ignore_other_keys();
      return goal;
    }
    goal.measure = static_cast<Measure>(*measure);
    table.describe_as(measure_names.at(*measure), "goal");
    read_bounds(table, goal);
    assign(goal.weight, table["weight"].number({0, 1e6, true}));
    assign(goal.window.after, table["after"].duration(0));
    assign(goal.window.until, table["until"].duration());
    if (goal.window.after >= scenario_.days * model::day)
      table["after"].error("is not within the scenario's ", scenario_.days, " days");
    if (goal.window.until <= goal.window.after) table["until"].error("must be later than 'after'");
    if (is_about_items(goal.measure)) read_items(table, goal);
    if (goal.measure == Measure::price || goal.measure == Measure::price_ratio)
      warn_of_personal_rules(table, goal);
    if (goal.measure == Measure::hours_to_afford || goal.measure >= Measure::wallet) {
      assign(goal.players, KnownNames("kind of player", scenario_.kinds).read(table.need("players")));
    }
    if (goal.measure == Measure::sink_share || goal.measure == Measure::wallet) {
      const std::vector<std::string> currencies = simulate::currencies_of(economy_);
      KnownNames known("currency");
      for (const std::string& currency : currencies) known.add(currency);
      goal.currency = known.read(table["currency"]).value_or(currencies.front());
    }
    return goal;
  }

  /// A key may be dotted, or one quoted string, or lie under headers.
  void read_dials(const Field& table, const KeyPath& above) {
    for (const Field& entry : table.entries(model::limits::stat_name_bytes)) {
      KeyPath path = above;
      path.push_back(entry.key());
      if (above.empty()) path = parse_key_path(entry.key()).value_or(path);
      if (entry.is(format::Value::Type::table)) {
        read_dials(entry, path);
      } else if (Dial dial{path};
                 read_range(entry, dial) && check_names(entry, dial.path) && check_values(entry, dial)) {
        warn_of_fixed_demand(entry, dial.path);
        goals.dials.push_back(std::move(dial));
      }
    }
  }

  static bool read_range(const Field& entry, Dial& dial) {
    const std::vector<Field> ends = entry.is(format::Value::Type::list) ? entry.list() : std::vector<Field>();
    if (ends.size() != 2) {
      entry.error("must be a range, such as [1.001, 1.05] or [\"6h\", \"7d\"]");
      return false;
    }
    dial.is_duration = ends[0].is(format::Value::Type::text);
    const auto read_end = [&](const Field& end) -> std::optional<double> {
      return dial.is_duration ? std::optional<double>(end.duration(0)) : end.number({-1e15, 1e15});
    };
    const std::optional<double> low = read_end(ends[0]);
    const std::optional<double> high = read_end(ends[1]);
    if (!low || !high) return false;
    dial.low = *low;
    dial.high = *high;
    if (*low >= *high) entry.error("must give its lower end first, and a higher one second");
    return *low < *high;
  }

  /// Without this, a misspelt item would be added to the economy.
  bool check_names(const Field& entry, KeyPath& path) const {
    if (path.size() == 2 && path[0] == "economy") return true;
    const std::map<std::string, KnownNames> sections{{"items", goods_.items},
                                                     {"rules", {"rule", economy_.rules}},
                                                     {"segments", {"segment", economy_.segments}},
                                                     {"recipes", {"recipe", economy_.recipes}},
                                                     {"vendors", {"vendor", economy_.vendors}}};
    const auto section = sections.find(path[0]);
    if (path.size() < 3 || section == sections.end()) {
      entry.error(
          "must be economy.KEY, or a key of one of the items, rules, segments, recipes or vendors, such as "
          "rules.NAME.KEY");
      return false;
    }
    const std::optional<std::string> name = section->second.resolve(path[1], entry);
    assign(path[1], name);
    return name.has_value();
  }

  bool check_values(const Field& entry, const Dial& dial) const {
    const auto same = [&](const Dial& other) { return other.path == dial.path; };
    if (std::any_of(goals.dials.begin(), goals.dials.end(), same)) {
      entry.error("is given twice");
      return false;
    }
    if (goals.dials.size() == max_dials) {
      entry.error("is past the limit of ", max_dials, " keys");
      return false;
    }
    std::string refusal;
    for (const double position : {0.0, 1.0, 0.5}) {
      const auto changed = with_values(economy_, {{dial.path, dial.literal_at(position)}});
      if (changed) return true;
      refusal = changed.error().message();
    }
    refusal = refusal.substr(0, refusal.find('\n'));
    const std::size_t cause = refusal.find("error: ");
    entry.error("gives an economy that is refused: ",
                cause == std::string::npos ? refusal : refusal.substr(cause + 7));
    return false;
  }

  void warn_of_fixed_demand(const Field& entry, const KeyPath& path) const {
    if (path[0] != "items" || path.back() != "price") return;
    const auto index =
        static_cast<std::size_t>(model::find_named(economy_.items, path[1]) - economy_.items.data());
    for (const simulate::PlayerKind& kind : scenario_.kinds) {
      for (const simulate::Want& want : kind.wants) {
        if (want.fair_price || want.elasticity == 0 || !model::select_items(economy_, want.goods)[index])
          continue;
        entry.warn("will not change how many are wanted: the want ", format::in_quotes(want.name), " of ",
                   format::in_quotes(kind.name), " has no fair_price, so it takes any base price as fair");
        return;
      }
    }
  }

  const model::Config& economy_;
  const simulate::Scenario& scenario_;
  format::Report& report_;
  format::Goods goods_;
};

}  // namespace

Result<Goals> read_goals(const std::string& path, const model::Config& economy,
                         const simulate::Scenario& scenario) {
  const Result<std::string> toml = format::read_file(path, format::input_limits::toml_bytes);
  if (!toml) return toml.error();
  format::Report report(path);
  GoalsReader reader(economy, scenario, report);
  format::read_toml(*toml, report, [&](Table& file) { reader.read(file); });
  if (const Result<void> read = report.result(Code::bad_config); !read) return read.error();
  reader.goals.warnings = report.diagnostics();
  return std::move(reader.goals);
}

}  // namespace ducat::lab::tune
