#include <algorithm>

#include "format/economy/sections.hpp"
#include "format/spelling.hpp"

namespace ducat::format {
namespace {

class RuleTypeReader {
 public:
  RuleTypeReader(Table& table, const model::Config& config, model::RuleDef& rule)
      : table_(table), config_(config), rule_(rule) {}

  void read() {
    if (rule_.is_counter()) counter();
    switch (rule_.type) {
      case model::RuleType::demand: return demand();
      case model::RuleType::quota: return quota();
      case model::RuleType::stock: return stock();
      case model::RuleType::ladder: return ladder();
      case model::RuleType::limit: return limit();
      case model::RuleType::fixed: return factor();
      case model::RuleType::time: return factor_each_period();
      case model::RuleType::random: return random();
      case model::RuleType::mission: return mission();
      case model::RuleType::population: return population();
      case model::RuleType::player: return player();
      case model::RuleType::standing: return standing();
    }
  }

 private:
  using Shape = model::Response::Shape;

  static std::optional<std::int64_t> count(const Field& field) {
    return field.whole(0, static_cast<std::int64_t>(model::limits::count));
  }
  void factor() { assign(rule_.factor, table_.need("factor").number(above_zero)); }
  void period() { rule_.period = table_["period"].duration().value_or(model::day); }
  void scope() { rule_.scope = table_["scope"].choice(spelling::scope, rule_.scope); }

  void factor_each_period() {
    factor();
    period();
  }

  void counter() {
    scope();
    assign(rule_.per_player, table_["per_player"].flag());
    assign(rule_.global, table_["global"].flag());
  }

  void demand() {
    assign(rule_.per_buy, table_["per_buy"].number(above_zero));
    assign(rule_.per_sell, table_["per_sell"].number(above_zero));
    rule_.half_life = table_["half_life"].duration();
    rule_.per_value = table_["per_value"].number(above_zero);
    assign(rule_.spill, table_["spill"].number({0, 1}));
    assign(rule_.spill_half_cost, table_["spill_half_cost"].number({0, model::infinity, true}));
    if (!table_["spill"]) table_["spill_half_cost"].error("needs 'spill'");
    if (rule_.global && rule_.spill > 0)
      table_["spill"].error("does not go with 'global', which shares every trade");
  }

  void quota() {
    factor_each_period();
    assign(rule_.quota, table_.need("quota").number({0, model::limits::count}));
    rule_.mode = table_["mode"].choice(spelling::mode, rule_.mode);
    rule_.counts = table_["counts"].choice(spelling::side, rule_.counts);
    rule_.per_value = table_["per_value"].number(above_zero);
    rule_.per_players = table_["per_players"].number(above_zero);
    rule_.segment = read_segment_name(table_["segment"], config_, false);
    assign(rule_.relative, table_["relative"].flag());
    if (!table_["per_players"]) table_["segment"].warn("has no effect without 'per_players'");
  }

  void stock() {
    assign(rule_.target, count(table_.need("target")));
    rule_.initial = count(table_["initial"]).value_or(rule_.target);
    assign(rule_.restock, count(table_["restock"]));
    rule_.capacity = count(table_["capacity"]);
    if (rule_.capacity && rule_.target > *rule_.capacity)
      table_["target"].error("is above capacity ", *rule_.capacity);
    if (rule_.capacity && rule_.initial > *rule_.capacity)
      table_["initial"].error("is above capacity ", *rule_.capacity);
    period();
    rule_.response.pivot = static_cast<double>(rule_.target);
    response();
  }

  void ladder() {
    if (table_["per_player"].is_false())
      table_["per_player"].error("cannot be false: a ladder is always per player");
    rule_.per_player = true;
    const std::optional<std::size_t> curve = table_.need("curve").one_of(spelling::curve);
    rule_.curve = static_cast<model::Curve>(curve.value_or(0));
    rule_.factor = table_["factor"].number(above_zero).value_or(2);
    assign(rule_.total, table_["total"].flag());
    rule_.period = table_["period"].duration();
    if (rule_.curve != model::Curve::exponential) {
      if (curve) table_["factor"].warn("has no effect unless the curve is 'exponential'");
    } else if (rule_.total && rule_.factor < 1) {
      table_["factor"].error("must be at least 1 with 'total', or a larger set would be worth less");
    }
  }

  void limit() {
    assign(rule_.units, count(table_.need("units")));
    rule_.period = table_["period"].duration();
  }

  void random() {
    factor_each_period();
    scope();
    rule_.seed = table_["seed"].whole();
  }

  bool measure(const Field& field, std::initializer_list<model::Measure> allowed) {
    std::vector<std::string_view> names;
    for (const model::Measure each : allowed) names.push_back(spelling::of(spelling::measure, each));
    const std::optional<std::size_t> chosen = field.one_of(names);
    rule_.measure = allowed.begin()[chosen.value_or(0)];
    return chosen.has_value();
  }

  void mission() {
    using model::Measure;
    assign(rule_.mission, table_.need("mission").name());
    measure(table_["measure"], {Measure::completions, Measure::difference, Measure::ratio, Measure::percent});
    rule_.among = read_segment_name(table_["among"], config_, true);
    rule_.half_life = table_["half_life"].duration();
    const char* const idle_key = rule_.measure == Measure::completions ? "among" : "half_life";
    table_[idle_key].warn("has no effect on the measure '", spelling::of(spelling::measure, rule_.measure),
                          '\'');
    response();
  }

  void population() {
    using model::Measure;
    const bool measured = measure(table_.need("measure"), {Measure::count, Measure::share, Measure::ratio,
                                                           Measure::sum, Measure::mean});
    const bool of_stat = rule_.measure == Measure::sum || rule_.measure == Measure::mean;
    rule_.segment = read_segment_name(table_["segment"], config_, of_stat);
    rule_.among = read_segment_name(table_["among"], config_, true);
    rule_.growth = table_["growth"].duration();
    if (of_stat) stats();
    for (const char* key : {"stat", "per_stat"}) {
      const Field stat = table_[key];
      if (measured && !of_stat) stat.error("needs the measure 'sum' or 'mean'");
    }
    if ((rule_.stat + rule_.per_stat).find("{item}") != std::string::npos) {
      table_.self().error("cannot use {item} in a stat: only a 'player' rule can");
    }
    response();
  }

  void stats() {
    assign(rule_.stat, table_.need("stat").name(model::limits::stat_name_bytes));
    assign(rule_.per_stat, table_["per_stat"].name(model::limits::stat_name_bytes));
  }

  void player() {
    stats();
    check_filled_length(table_["stat"], rule_.stat);
    check_filled_length(table_["per_stat"], rule_.per_stat);
    response();
  }

  void check_filled_length(const Field& field, std::string_view stat) const {
    constexpr std::string_view placeholder = "{item}";
    if (stat.find(placeholder) == std::string_view::npos) return;
    std::size_t longest = 0;
    for (const model::ItemDef& item : config_.items) longest = std::max(longest, item.name.size());
    std::size_t length = stat.size();
    for (auto at = stat.find(placeholder); at != std::string_view::npos;
         at = stat.find(placeholder, at + 1)) {
      length = length - placeholder.size() + longest;
    }
    if (length <= model::limits::stat_name_bytes) return;
    field.error("is longer than the limit of ", model::limits::stat_name_bytes,
                " bytes with an item's name in it");
  }

  void standing() {
    const Field awards = table_.need("awards");
    for (const Field& award : awards.list()) rule_.awards.push_back(award.number().value_or(0));
    if (awards.is(Value::Type::list) && rule_.awards.empty()) awards.error("needs at least one award");
    rule_.order = table_["order"].choice(spelling::order, rule_.order);
    rule_.ties = table_["ties"].choice(spelling::ties, rule_.ties);
    response();
  }

  void response() {
    model::Response& chosen = rule_.response;
    for (const Shape shape : {Shape::factor, Shape::slope, Shape::elasticity, Shape::add}) {
      const Field amount = table_[spelling::of(spelling::shape, shape)];
      if (!amount) continue;
      if (chosen.shape != Shape::none) {
        amount.error("does not go with '", spelling::of(spelling::shape, chosen.shape),
                     "': a rule has one response");
        continue;
      }
      chosen.shape = shape;
      assign(chosen.amount, amount.number(shape == Shape::factor ? above_zero : Range{}));
    }
    assign(chosen.pivot, table_["pivot"].number());
    assign(chosen.per, table_["per"].number(above_zero));

    const char* const responses = "needs one of 'factor', 'slope', 'elasticity' and 'add'";
    if (chosen.shape == Shape::none && rule_.type != model::RuleType::stock) {
      table_.self().error(responses);
    } else if (chosen.shape == Shape::none) {
      for (const char* key : {"pivot", "per"}) table_[key].error(responses);
    } else if (chosen.shape == Shape::elasticity) {
      if (chosen.pivot <= 0) table_["elasticity"].error("needs a 'pivot' above 0");
      table_["per"].warn("has no effect with 'elasticity'");
    }
  }

  Table& table_;
  const model::Config& config_;
  model::RuleDef& rule_;
};

}  // namespace

void read_rule_type(Table& table, const model::Config& config, model::RuleDef& rule) {
  RuleTypeReader(table, config, rule).read();
}

}  // namespace ducat::format
