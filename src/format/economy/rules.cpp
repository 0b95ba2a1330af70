#include <algorithm>

#include "format/economy/sections.hpp"
#include "format/spelling.hpp"

namespace ducat::format {
namespace {

void read_rule_dates(Table& table, model::RuleDef& rule) {
  rule.from = table["from"].instant();
  rule.until = table["until"].instant();
  rule.every = table["every"].duration();
  if (rule.from && rule.until && *rule.until <= *rule.from) table["until"].error("must be later than 'from'");
  if (!table["from"] || !table["until"]) table["every"].error("needs both 'from' and 'until'");
  if (rule.every && rule.from && rule.until && *rule.every < *rule.until - *rule.from) {
    table["every"].warn("is shorter than the time from 'from' to 'until', so the rule never pauses");
  }
}

void read_rule_bounds(Table& table, model::RuleDef& rule) {
  const double least = rule.min;
  const double most = rule.max;
  rule.min = std::clamp(table["min"].number(zero_or_more).value_or(least), least, most);
  rule.max = std::clamp(table["max"].number({0, model::infinity, true}).value_or(most), least, most);
  if (rule.min > rule.max) return table["min"].error("is ", rule.min, ", above max ", rule.max);

  const bool starts_at_one = rule.type == model::RuleType::demand || rule.type == model::RuleType::random ||
                             (rule.type == model::RuleType::quota && rule.mode != model::QuotaMode::reset);
  if (!starts_at_one) return;
  const char* const why = ": this rule's multiplier starts at 1, so min and max must enclose 1";
  if (rule.min > 1) table["min"].error("is ", rule.min, why);
  if (rule.max < 1) table["max"].error("is ", rule.max, why);
}

model::Sides default_sides(const model::RuleDef& rule) {
  using model::RuleType;
  const std::array personal{RuleType::player, RuleType::ladder, RuleType::limit, RuleType::fixed,
                            RuleType::standing};
  const bool buy_only = rule.per_player || !rule.for_segment.empty() ||
                        std::find(personal.begin(), personal.end(), rule.type) != personal.end();
  return buy_only ? model::Sides::buy : model::Sides::both;
}

/// Adds the rule to each item's count. False, with an error, if that takes one past the limit.
bool count_counters(const model::Config& config, const model::RuleDef& rule, const std::vector<bool>& covered,
                    std::vector<std::uint8_t>& counts, Report& report) {
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (!covered[i] || ++counts[i] <= model::limits::counters_per_item) continue;
    report.error(rule.origin.line, "with the rule ", in_quotes(rule.name), ", more than the limit of ",
                 model::limits::counters_per_item, " counter rules cover ", in_quotes(config.items[i].name),
                 " in one market");
    return false;
  }
  return true;
}

void check_counters_per_item(const model::Config& config, Report& report) {
  const auto counters = std::count_if(config.rules.begin(), config.rules.end(),
                                      [](const model::RuleDef& rule) { return rule.is_counter(); });
  if (static_cast<std::size_t>(counters) <= model::limits::counters_per_item) return;

  std::vector<std::uint8_t> everywhere(config.items.size());
  std::vector<std::pair<const model::RuleDef*, std::vector<bool>>> local;
  for (const model::RuleDef& rule : config.rules) {
    if (!rule.is_counter()) continue;
    std::vector<bool> covered = model::select_items(config, rule.covers);
    if (!rule.markets.empty()) {
      local.emplace_back(&rule, std::move(covered));
    } else if (!count_counters(config, rule, covered, everywhere, report)) {
      return;
    }
  }
  for (const model::MarketDef& market : config.markets) {
    std::vector<std::uint8_t> here = everywhere;
    for (const auto& [rule, covered] : local) {
      if (std::find(rule->markets.begin(), rule->markets.end(), market.name) == rule->markets.end()) continue;
      if (!count_counters(config, *rule, covered, here, report)) return;
    }
  }
}

}  // namespace

void read_rules(const Field& rules, const Goods& goods, model::Config& config) {
  const auto& types = spelling::names_up_to<model::RuleType::standing>();
  const KnownNames markets("market", config.markets);
  read_definitions(rules, model::limits::rules, config.rules, [&](Table& table, model::RuleDef& rule) {
    if (const std::optional<std::size_t> type = table.need("type").one_of(types)) {
      rule.type = static_cast<model::RuleType>(*type);
      table.describe_as(types[*type], "rule");
      read_rule_type(table, config, rule);
    } else {
      table.ignore_other_keys();
    }
    rule.covers = goods.read_selector(table);
    rule.markets = markets.read_list(table["markets"]);
    if (table["markets"].is(Value::Type::list) && table["markets"].list().empty()) {
      table["markets"].error("is empty; leave it out to mean every market");
    }
    rule.for_segment = read_segment_name(table["for_segment"], config, true, "");
    rule.side = table["side"].choice(spelling::sides, default_sides(rule));
    read_rule_bounds(table, rule);
    read_rule_dates(table, rule);
  });
  check_counters_per_item(config, rules.report());
}

}  // namespace ducat::format
