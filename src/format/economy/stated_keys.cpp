#include "format/economy/stated_keys.hpp"

#include <algorithm>
#include <set>

#include "format/spelling.hpp"
#include "format/time_text.hpp"
#include "format/value.hpp"
#include "model/base/hash.hpp"
#include "model/rules/description.hpp"

namespace ducat::format {
namespace {

std::string said(bool flag) { return flag ? "true" : "false"; }
std::string said(double number) { return write_number(number); }
std::string said(std::int64_t number) { return std::to_string(number); }
std::string said(const std::string& name) { return name.empty() ? "none" : '\'' + name + '\''; }
std::string said(std::string_view word) { return std::string(word); }

template <class Value>
std::string said(const std::optional<Value>& value) {
  return value ? said(*value) : "none";
}

template <class Value>
std::string said(const std::map<std::string, Value>& table) {
  std::string text;
  for (const auto& [name, value] : table)
    text += model::text(text.empty() ? "" : ", ", name, " = ", said(value));
  return '{' + text + '}';
}

template <class List>
std::string said_list(const List& list) {
  std::string text;
  for (const auto& element : list) text += (text.empty() ? "" : ", ") + said(element);
  return '[' + text + ']';
}

/// Their order means nothing.
std::string said_names(const std::vector<std::string>& names) {
  return said_list(std::set<std::string>(names.begin(), names.end()));
}

std::string said(const model::Response& response) {
  if (response.shape == model::Response::Shape::none) return "none";
  return model::text(spelling::of(spelling::shape, response.shape), ' ', said(response.amount));
}
std::string said_span(std::optional<model::Span> span) { return span ? write_duration(*span) : "none"; }
std::string said_period(std::optional<model::Period> period) {
  return period ? write_period(*period) : "none";
}
std::string said_time(std::optional<model::Time> time) { return time ? write_instant(*time) : "none"; }
std::string said_bound(double bound, double absent) { return bound == absent ? "none" : said(bound); }

StatedKeys with_selector(const model::Selector& selector, StatedKeys keys,
                         std::array<std::string_view, 4> names = {"items", "families", "tags", "except"}) {
  keys.insert(keys.end(), {{names[0], selector.everything ? "all" : said_names(selector.items)},
                           {names[1], said_names(selector.families)},
                           {names[2], said_names(selector.tags)},
                           {names[3], said_names(selector.except)}});
  return keys;
}

/// Shows the keys that a type asks for, except those that `shared` has.
class RuleKeyShower final : public model::RuleKeys {
 public:
  explicit RuleKeyShower(const StatedKeys& shared) : shared_(shared) {}

  void flag(Key key, bool& field) override { show(key, said(field)); }
  bool number(Key key, std::optional<double>& field, Numbers /*allowed*/) override {
    if (key.name == "target") return show("governor's target", said(field));  // a stock has one too
    return show(key, said_bound(field.value_or(model::infinity), model::infinity));
  }
  bool numbers(Key key, std::vector<double>& field) override { return show(key, said_list(field)); }
  bool whole(Key key, std::optional<std::int64_t>& field, std::int64_t /*low*/,
             std::int64_t /*high*/) override {
    return show(key, said(field));
  }
  bool duration(Key key, std::optional<model::Span>& field) override { return show(key, said_span(field)); }
  bool period(Key key, std::optional<model::Period>& field) override { return show(key, said_period(field)); }
  void name(Key key, std::string& field, std::size_t /*max_bytes*/) override { show(key, said(field)); }
  void segment(Key key, std::string& field, bool /*needs_players*/) override { show(key, said(field)); }
  bool one_of(Key key, std::size_t& place, std::span<const std::string_view> words) override {
    return show(key, said(words[place]));
  }

  StatedKeys shown;

 private:
  bool show(Key key, std::string value) {
    const auto same = [&](const auto& each) { return each.first == key.name; };
    if (std::none_of(shared_.begin(), shared_.end(), same)) shown.emplace_back(key.name, std::move(value));
    return true;
  }

  const StatedKeys& shared_;
};

}  // namespace

StatedKeys stated_keys(const model::Settings& settings) {
  model::Hash offsets;
  for (const model::TimeZone::Change& change : settings.zone.changes) offsets.add(change.at, change.offset);
  return {{"start", said_time(settings.start)},
          {"period_anchor", said_time(settings.period_anchor)},
          {"flat_slippage", said(settings.flat_slippage)},
          {"modifier_range", said_list(std::array{settings.min_modifier, settings.max_modifier})},
          {"quality_range", said_list(std::array{settings.min_quality, settings.max_quality})},
          {"max_total", said(settings.max_total)},
          {"id_lifetime", said_span(settings.id_lifetime)},
          {"offer_lifetime", said_span(settings.offer_lifetime)},
          {"max_leap", said_span(settings.max_leap)},
          {"retention", said_span(settings.retention)},
          {"payout_alert", said(settings.payout_alert)},
          {"outlier_alert", said(settings.outlier_alert)},
          {"gap_alert", said(settings.gap_alert)},
          {"wallets", said(settings.wallets)},
          {"wallet_segment", said(settings.wallet_segment)},
          {"timezone", said(settings.timezone)},
          {"zone data", model::text(offsets.value() % 1'000'000)}};
}

StatedKeys stated_keys(const model::ItemDef& item) {
  return {{"price", said(item.price)},
          {"for_sale", said(item.for_sale)},
          {"sell_price", said(item.sell_price)},
          {"min_price", said_bound(item.min_price, 0)},
          {"max_price", said_bound(item.max_price, model::infinity)},
          {"min_sell_price", said_bound(item.min_sell_price, 0)},
          {"max_sell_price", said_bound(item.max_sell_price, model::infinity)},
          {"family", said(item.family)},
          {"tags", said_names(item.tags)},
          {"id", said(item.id)},
          {"currency", said(item.currency)},
          {"resale_window",
           item.resale_window == model::forever ? said(spelling::forever) : said_span(item.resale_window)},
          {"resale_scope",
           said(spelling::of(spelling::resale_scope, item.resale_scope.value_or(model::ResaleScope::world)))},
          {"par_ratio", said(item.par_ratio)}};
}

StatedKeys stated_keys(const model::ItemDefaults& defaults) {
  StatedKeys keys = stated_keys(defaults.item);
  keys.insert(keys.end(), {{"sell_ratio", said(defaults.sell_ratio)},
                           {"min_ratio", said(defaults.min_ratio)},
                           {"max_ratio", said_bound(defaults.max_ratio, model::infinity)}});
  return keys;
}

StatedKeys stated_keys(const model::SegmentDef& segment) {
  return {{"below", said(segment.below)},
          {"at_least", said(segment.at_least)},
          {"online", said(segment.online)},
          {"active_within", said_span(segment.active_within)},
          {"reported", said(segment.reported)}};
}

StatedKeys stated_keys(const model::RuleDef& rule) {
  const model::RuleDef usual;
  const auto word = [](const auto& names, auto value) { return said(spelling::of(names, value)); };
  const model::Response& response = rule.response;
  StatedKeys keys{{"type", model::name_of(rule.type)},
                  {"markets", rule.markets.empty() ? "all" : said_names(rule.markets)},
                  {"vendors", rule.vendors.empty() ? "all" : said_names(rule.vendors)},
                  {"side", word(spelling::sides, rule.side)},
                  {"min", said_bound(rule.min, usual.min)},
                  {"max", said_bound(rule.max, usual.max)},
                  {"from", said_time(rule.from)},
                  {"until", said_time(rule.until)},
                  {"every", said_period(rule.every)},
                  {"for_segment", said(rule.for_segment)},
                  {"scope", word(spelling::scope, rule.scope)},
                  {"per_player", said(rule.per_player)},
                  {"global", said(rule.global)},
                  {"per_value", said(rule.per_value)},
                  {"period", said_period(rule.period)},
                  {"half_life", said_span(rule.half_life)},
                  {"factor", said(rule.factor)},
                  {"response", said(response)},
                  {"pivot", said(response.pivot)},
                  {"per", said(response.per)}};
  const auto own_keys_at = std::ssize(keys);
  keys.insert(keys.end(), {{"segment", said(rule.segment)},
                           {"among", said(rule.among)},
                           {"stat", said(rule.stat)},
                           {"per_stat", said(rule.per_stat)},
                           {"growth", said_period(rule.growth)}});
  // The other types' keys too, at their defaults, so that any two rules line up.
  RuleKeyShower own(keys);
  for (std::size_t place = 0; place < model::rule_type_names.size(); ++place) {
    const auto type = static_cast<model::RuleType>(place);
    model::RuleDef copy = type == rule.type ? rule : model::RuleDef{.type = type};
    model::visit_keys(own, copy);
  }
  keys.insert(keys.begin() + own_keys_at, own.shown.begin(), own.shown.end());
  return with_selector(rule.covers, std::move(keys));
}

StatedKeys stated_keys(const model::MarketDef& market) {
  return with_selector(market.trades, {{"influence_per_coin", said(market.influence_per_coin)}});
}

StatedKeys stated_keys(const model::VendorDef& vendor) {
  StatedKeys keys = with_selector(*vendor.buys,
                                  {{"market", said(vendor.market)},
                                   {"markup", said(vendor.markup)},
                                   {"gate", said(vendor.gate)},
                                   {"resells", said_span(vendor.resells)}},
                                  {"buys items", "buys families", "buys tags", "buys except"});
  return with_selector(*vendor.sells, std::move(keys),
                       {"sells items", "sells families", "sells tags", "sells except"});
}

StatedKeys stated_keys(const model::ListingDef& listing) {
  const model::ListingTerms& terms = listing.terms();
  const model::ListingTerms& usual = model::ListingTerms::defaults();
  const auto price = [&](Side side) {
    const double stated = listing.prices[model::index_of(side)];
    return stated >= 0 ? said(stated) : stated == model::ListingDef::not_traded ? "false" : "none";
  };
  return {{"price", price(Side::buy)},
          {"sell_price", price(Side::sell)},
          {"currency", said(terms.currency)},
          {"bundle", said(terms.bundle)},
          {"cost", said(terms.cost)},
          {"stock", said(terms.stock)},
          {"restock", terms.restock_every ? said(terms.restock) : "none"},
          {"restock_every", said_span(terms.restock_every)},
          {"response", said(terms.response)},
          {"pivot", terms.response.shape != usual.response.shape ? said(terms.response.pivot) : "none"},
          {"per", said(terms.response.per)},
          {"min", said_bound(terms.min, usual.min)},
          {"max", said_bound(terms.max, usual.max)},
          {"for_segment", said(terms.for_segment)},
          {"from", said_time(terms.from)},
          {"until", said_time(terms.until)},
          {"every", said_period(terms.every)},
          {"gate", said(terms.gate)},
          {"chance", said(terms.chance)}};
}

StatedKeys stated_keys(const model::Selector& selector) { return with_selector(selector, {}); }

StatedKeys stated_keys(const model::PlaceDef& /*place*/) { return {}; }

StatedKeys stated_keys(const model::RecipeDef& recipe) {
  return {{"inputs", said(recipe.inputs)}, {"outputs", said(recipe.outputs)}, {"cost", said(recipe.cost)}};
}

StatedKeys stated_keys(const model::DieDef& die) {
  return {{"faces", said_list(die.faces)}, {"weights", said_list(die.weights)}};
}

StatedKeys stated_keys(const model::LootDef& loot) {
  return {{"roll", said(loot.roll)}, {"at_least", said(loot.at_least)}, {"at_most", said(loot.at_most)}};
}

}  // namespace ducat::format
