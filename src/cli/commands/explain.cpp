#include "cli/inputs/shop.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/bill_view.hpp"
#include "cli/views/event_view.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

struct Explained {
  Explanation steps;
  std::optional<store::Event> trade;  ///< behind the lot that holds the price
};

bool has_units(const Explanation& steps) {
  return steps.guard_units > 0 && steps.guard_units < model::infinity;
}

Json rule_json(const RuleEffect& rule) {
  Json json = Json::object().set("rule", rule.rule).set("type", rule.type).set("acts", rule.acts);
  json.set("signal", rule.signal).set("multiplier", rule.multiplier).set("addition", rule.addition);
  return json.set("at_bound", rule.at_bound).set("reason", rule.reason);
}

Json explained_json(const Explained& explained) {
  const Explanation& steps = explained.steps;
  Json rules = Json::array();
  for (const RuleEffect& rule : steps.rules) rules.push(rule_json(rule));
  Json json =
      Json::object().set("base", steps.base).set("rules", rules).set("after_rules", steps.after_rules);
  json.set("bound", to_string(steps.bound)).set("after_bounds", steps.after_bounds);
  json.set("modifier", steps.modifier).set("guard", to_string(steps.guard));
  json.set("guard_event", steps.guard_event == 0 ? Json() : Json(steps.guard_event));
  json.set("guard_units", has_units(steps) ? Json(steps.guard_units) : Json());
  json.set("guard_trade", explained.trade ? event_json(*explained.trade) : Json());
  json.set("after_guard", steps.after_guard).set("quality", steps.quality).set("total", steps.total);
  if (!steps.vendor.empty())
    json.set("currency", steps.currency).set("bundle", steps.bundle).set("costs", amounts_json(steps.costs));
  return json.set("refusal", steps.refusal == Code::ok ? Json() : Json(to_string(steps.refusal)));
}

std::string times(double multiplier) { return "× " + decimal(multiplier, 4); }

std::string effect_text(const RuleEffect& rule) {
  if (!rule.acts) return "";
  if (rule.addition == 0) return times(rule.multiplier);
  return (rule.addition < 0 ? "- " : "+ ") + decimal(std::abs(rule.addition));
}

std::string guard_reason(const Explanation& steps) {
  const bool buying = steps.side == Side::buy;
  if (steps.guard == Hold::pin) return "pinned by an operator";
  if (steps.guard == Hold::par)
    return buying ? "the shop never charges less than par" : "the shop never pays more than par";
  return model::text(
      buying ? "shops recently paid this much" : "shops charged this little",
      has_units(steps) ? model::text(", for a lot with ", decimal(steps.guard_units), " left") : "");
}

void print_lot(const Explained& explained) {
  if (!explained.trade) {
    return print_line("  The lot was left by event ", explained.steps.guard_event,
                      ", which is no longer stored.");
  }
  const model::Command& trade = explained.trade->command;
  const std::string modifier =
      trade.terms.modifier == 1 ? "" : model::text(", with a modifier of ", trade.terms.modifier);
  print_line("  The lot was left by event ", explained.trade->number, " at ",
             shown_time(trade.at.value_or(0)), ": ", trade.player,
             trade.type == model::EventType::buy ? " bought " : " sold ", event_details(*explained.trade),
             modifier, '.');
}

void print_explained(const Explained& explained) {
  const Explanation& steps = explained.steps;
  print_line();
  Bill bill{.costs = steps.costs};
  bill.totals.push_back({steps.currency, steps.total});
  print_line("To ", model::name_of(steps.side), steps.bundle > 1 ? " " + grouped(steps.bundle) : "", ": ",
             bill_text(bill));
  Table table({"", ">", ""});
  table.add({"base price", decimal(steps.base)});
  for (const RuleEffect& rule : steps.rules) {
    table.add({rule.rule, effect_text(rule), rule.reason + (rule.at_bound ? " (at the rule's bound)" : "")});
  }
  if (!steps.rules.empty()) table.add({"after the rules", decimal(steps.after_rules)});
  if (steps.bound != Hold::none) {
    const bool least = steps.bound == Hold::min_price;
    table.add({"bounds", decimal(steps.after_bounds),
               least ? "held at the item's minimum" : "held at the item's maximum"});
  }
  if (steps.modifier != 1) table.add({"modifier", times(steps.modifier)});
  if (steps.guard != Hold::none) {
    table.add(
        {steps.guard == Hold::pin ? "pin" : "resale guard", decimal(steps.after_guard), guard_reason(steps)});
  }
  if (steps.quality != 1) table.add({"quality", times(steps.quality)});
  const double rounding = static_cast<double>(steps.total) -
                          steps.after_guard * steps.quality * static_cast<double>(steps.bundle);
  if (steps.bundle > 1)
    table.add({"bundle", times(static_cast<double>(steps.bundle)),
               "each unit is priced as if those before it had been bought"});
  table.add({"price", grouped(steps.total),
             std::abs(rounding) < 0.005 ? ""
             : rounding > 0             ? "rounded up"
                                        : "rounded down"});
  table.print("  ");
  if (steps.guard == Hold::resale_window) print_lot(explained);
  if (steps.refusal != Code::ok) print_line("  An order would be refused as ", to_string(steps.refusal), '.');
}

/// Unless a side is asked for, each side on which the item is traded.
std::vector<Explained> explain_sides(Shop& shop, model::ItemId item, std::optional<Side> only) {
  std::vector<Explained> sides;
  for (const Side side : {Side::buy, Side::sell}) {
    if (only && side != *only) continue;
    auto steps = shop.engine().explain(side, item, shop.asker());
    const bool last_chance = only || (side == Side::sell && sides.empty());
    if (steps.code() == Code::not_traded && !last_chance) continue;
    Explained& added = sides.emplace_back(Explained{must(std::move(steps))});
    if (added.steps.guard == Hold::resale_window) added.trade = shop.event(added.steps.guard_event);
  }
  return sides;
}

Exit run_explain(const Arguments& arguments) {
  std::optional<Side> only = side_asked(arguments);
  if (arguments.has("--bound") && only == Side::sell) fail_usage("--bound is only for buying");
  if (arguments.has("--bound")) only = Side::buy;
  Shop shop(arguments);
  if (shop.words().size() != 1) fail_usage("name one item");
  const std::vector<Explained> sides = explain_sides(shop, shop.item(shop.words().front()), only);
  const Explanation& first = sides.front().steps;
  if (arguments.json()) {
    Json json = Json::object().set("at", format::write_instant(shop.engine().now())).set("item", first.item);
    json.set("vendor", Json::name(first.vendor)).set("market", first.market).set("currency", first.currency);
    for (const Explained& side : sides) json.set(model::name_of(side.steps.side), explained_json(side));
    print_json(json);
  } else {
    print_line("One ", first.item, ' ', shop.circumstances());
    for (const Explained& side : sides) print_explained(side);
  }
  return Exit::fine;
}

}  // namespace

CommandSpec explain_command() {
  return {.summary = "Show how an item's price comes about, rule by rule",
          .section = Section::inspect,
          .order = 3,
          .examples = {"ducat explain economy.toml health_potion",
                       "ducat explain --db game.db elixir --player alice --side sell"},
          .parameters = shop_parameters("One item, by name or id", {side_option("both")}),
          .run = run_explain};
}

}  // namespace ducat::cli
