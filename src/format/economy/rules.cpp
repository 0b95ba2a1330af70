#include <algorithm>

#include "format/economy/sections.hpp"
#include "format/spelling.hpp"
#include "format/time_text.hpp"
#include "model/rules/description.hpp"

namespace ducat::format {
namespace {

class RuleKeyReader final : public model::RuleKeys {
 public:
  RuleKeyReader(Table& table, const Goods& goods, const model::Config& config, std::size_t longest_item_name)
      : table_(table), goods_(goods), config_(config), longest_item_name_(longest_item_name) {}

  void flag(Key key, bool& field) override { assign(field, at(key).flag()); }
  bool number(Key key, std::optional<double>& field, Numbers allowed) override {
    return take(field, at(key).number({allowed.low, allowed.high, allowed.above_low}));
  }
  bool numbers(Key key, std::vector<double>& field) override {
    const Field list = at(key);
    for (const Field& each : list.list()) field.push_back(each.number().value_or(0));
    return list.is(Value::Type::list);
  }
  bool whole(Key key, std::optional<std::int64_t>& field, std::int64_t low, std::int64_t high) override {
    return take(field, at(key).whole(low, high));
  }
  bool duration(Key key, std::optional<model::Span>& field) override {
    return take(field, at(key).duration());
  }
  bool period(Key key, std::optional<model::Period>& field) override {
    return take(field, at(key).period(config_.settings.zone));
  }
  model::Period one_day() override { return parse_period("1d", config_.settings.zone).value_or(model::day); }
  void name(Key key, std::string& field, std::size_t max_bytes) override {
    assign(field, at(key).name(max_bytes));
  }
  void segment(Key key, std::string& field, bool needs_players) override {
    field = read_segment_name(at(key), config_, needs_players, field.c_str());
  }
  void item(Key key, std::string& field) override { assign(field, goods_.items.read(at(key))); }
  bool one_of(Key key, std::size_t& place, std::span<const std::string_view> words) override {
    return take(place, at(key).one_of(words));
  }

  void response(model::Response& chosen, bool needed) override { read_response(table_, chosen, needed); }

  bool has(std::string_view key) override { return static_cast<bool>(table_[key]); }
  void error(std::string_view key, const std::string& message) override { about(key).error(message); }
  void warn(std::string_view key, const std::string& message) override { about(key).warn(message); }
  std::size_t longest_item_name() override { return longest_item_name_; }

 private:
  Field at(Key key) { return key.needed ? table_.need(key.name) : table_[key.name]; }
  Field about(std::string_view key) { return key.empty() ? table_.self() : table_[key]; }
  template <class Target, class Read>
  static bool take(Target& field, std::optional<Read> read) {
    assign(field, read);
    return read.has_value();
  }

  Table& table_;
  const Goods& goods_;
  const model::Config& config_;
  std::size_t longest_item_name_;
};

void read_rule_bounds(Table& table, model::RuleDef& rule) {
  if (!read_bounds(table, rule.min, rule.max) || !model::traits_of(rule).starts_at_one) return;
  const char* const why = ": this rule's multiplier starts at 1, so min and max must enclose 1";
  if (rule.min > 1) table["min"].error("is ", rule.min, why);
  if (rule.max < 1) table["max"].error("is ", rule.max, why);
}

/// Adds the rules to each item's count. False, with an error, if that takes one past the limit.
bool count_counters(const model::Config& config, const std::vector<const model::RuleDef*>& rules,
                    std::vector<std::uint8_t>& counts, Report& report) {
  for (const model::RuleDef* rule : rules) {
    for (const std::size_t item : config.items_in(rule->covers)) {
      if (++counts[item] <= model::limits::counters_per_item) continue;
      report.error(rule->origin.line, "with the rule ", in_quotes(rule->name), ", more than the limit of ",
                   model::limits::counters_per_item, " counter rules cover ",
                   in_quotes(config.items[item].name), " in one market");
      return false;
    }
  }
  return true;
}

void check_counters_per_item(const model::Config& config, Report& report) {
  std::vector<const model::RuleDef*> common;
  std::unordered_map<std::string_view, std::vector<const model::RuleDef*>> local;
  for (const model::RuleDef& rule : config.rules) {
    if (!rule.is_counter() || !rule.vendors.empty()) continue;  // the engine counts those for each vendor
    if (rule.markets.empty()) common.push_back(&rule);
    for (const std::string& market : rule.markets) {
      auto& here = local[market];
      if (here.empty() || here.back() != &rule) here.push_back(&rule);
    }
  }
  if (config.items.empty()) return;
  std::vector<std::uint8_t> everywhere(config.items.size());
  if (!count_counters(config, common, everywhere, report)) return;
  const std::size_t most = *std::max_element(everywhere.begin(), everywhere.end());
  for (const model::MarketDef& market : config.markets) {
    if (most + local[market.name].size() <= model::limits::counters_per_item) continue;
    std::vector<std::uint8_t> here = everywhere;
    if (!count_counters(config, local[market.name], here, report)) return;
  }
}

}  // namespace

void read_response(Table& table, model::Response& chosen, bool needed) {
  using Shape = model::Response::Shape;
  for (const Shape shape : {Shape::factor, Shape::slope, Shape::elasticity, Shape::add}) {
    const Field amount = table[spelling::of(spelling::shape, shape)];
    if (!amount) continue;
    if (chosen.shape != Shape::none) {
      amount.error("does not go with '", spelling::of(spelling::shape, chosen.shape),
                   "': a rule has one response");
      continue;
    }
    chosen.shape = shape;
    assign(chosen.amount, amount.number(shape == Shape::factor ? above_zero : Range{}));
  }
  assign(chosen.pivot, table["pivot"].number());
  assign(chosen.per, table["per"].number(above_zero));

  const char* const responses = "needs one of 'factor', 'slope', 'elasticity' and 'add'";
  if (chosen.shape == Shape::none && needed) {
    table.self().error(responses);
  } else if (chosen.shape == Shape::none) {
    for (const char* key : {"pivot", "per"}) table[key].error(responses);
  } else if (chosen.shape == Shape::elasticity) {
    if (chosen.pivot <= 0) table["elasticity"].error("needs a 'pivot' above 0");
    table["per"].warn("has no effect with 'elasticity'");
  }
}

bool read_bounds(Table& table, double& min, double& max) {
  const double least = min;
  const double most = max;
  min = std::clamp(table["min"].number(zero_or_more).value_or(least), least, most);
  max = std::clamp(table["max"].number({0, model::infinity, true}).value_or(most), least, most);
  if (min > max) table["min"].error("is ", min, ", above max ", max);
  return min <= max;
}

KnownNames find_gates(const Field& rules) {
  KnownNames gates("gate");
  for (const Value& rule : rules.peek()) {
    const auto is_gate = [](const Value& key) {
      return key.key == "type" && key.text == name_of(model::RuleType::gate);
    };
    if (std::ranges::any_of(rule.children, is_gate)) gates.add(rule.key);
  }
  return gates;
}

void read_rules(const Field& rules, const Goods& goods, const KnownNames& vendors, model::Config& config) {
  config.item_index.build(config.items);
  std::size_t longest_item_name = 0;
  for (const model::ItemDef& item : config.items)
    longest_item_name = std::max(longest_item_name, item.name.size());
  const KnownNames markets("market", config.markets);
  read_definitions(rules, model::limits::rules, config.rules, [&](Table& table, model::RuleDef& rule) {
    if (const std::optional<std::size_t> type = table.need("type").one_of(model::rule_type_names)) {
      rule.type = static_cast<model::RuleType>(*type);
      table.describe_as(model::name_of(rule.type), "rule");
      RuleKeyReader keys(table, goods, config, longest_item_name);
      model::visit_keys(keys, rule);
    } else {
      table.ignore_other_keys();
    }
    rule.covers = goods.read_selector(table);
    rule.markets = markets.read_list(table["markets"]);
    if (table["markets"].is(Value::Type::list) && table["markets"].list().empty()) {
      table["markets"].error("is empty; leave it out to mean every market");
    }
    rule.vendors = vendors.read_list(table["vendors"]);
    if (table["vendors"].is(Value::Type::list) && rule.vendors.empty())
      table["vendors"].error("is empty; leave it out to mean every vendor");
    rule.for_segment = read_segment_name(table["for_segment"], config, true, "");
    const bool for_some = rule.per_player || !rule.for_segment.empty();
    rule.side =
        table["side"].choice(spelling::sides, for_some ? model::Sides::buy : model::traits_of(rule).side);
    read_rule_bounds(table, rule);
    read_dates(table, config.settings.zone, rule);
  });
  check_counters_per_item(config, rules.report());
}

}  // namespace ducat::format
