// Orders, walked unit by unit, and their refunds.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "format/event_json.hpp"
#include "reference/reference.hpp"

namespace ducat::model::test {
namespace {

long double round_against_player(Side side, long double amount) {
  const long double whole = std::round(amount);
  if (std::abs(amount - whole) <= std::min(amount * 1e-12L, 0.01L)) return whole;
  return side == Side::buy ? std::ceil(amount) : std::floor(amount);
}

}  // namespace

const ItemDef* Reference::item_named(const std::string& name) const {
  for (const ItemDef& item : config_->items) {
    if (item.name == name || item.id == name) return &item;
  }
  return nullptr;
}

Command Reference::resolved(Command order) const {
  order.at.reset();
  if (is_trade(order)) order.side = order.type == EventType::buy ? Side::buy : Side::sell;
  if (order.market.empty()) order.market = config_->markets.front().name;
  for (NamedLine& line : order.lines) {
    if (const ItemDef* item = item_named(line.item)) line.item = item->name;
  }
  return order;
}

Code Reference::check_line(const Command& order, const NamedLine& line) const {
  const ItemDef* item = item_named(line.item);
  if (item == nullptr) return Code::unknown_item;
  if (!item->base(order.side) || !covers(find_named(config_->markets, order.market)->trades, *item)) {
    return Code::not_traded;
  }
  double most = 1'000'000;
  for (const RuleDef& def : config_->rules) {
    const bool shaped = def.response.shape > Response::Shape::factor;
    const bool walked = def.type == RuleType::ladder || (def.type == RuleType::stock && shaped);
    if (walked && applies(def, *item, order.market)) most = 10'000;
  }
  const bool whole = line.quantity == std::floor(line.quantity);
  return whole && line.quantity >= 1 && line.quantity <= most ? Code::ok : Code::bad_quantity;
}

Code Reference::check_order(const Command& order) const {
  const Settings& settings = config_->settings;
  const bool in_range =
      order.terms.modifier >= settings.min_modifier && order.terms.modifier <= settings.max_modifier;
  if (order.terms.bound ? order.terms.modifier < 0 : !in_range) return Code::bad_modifier;
  for (const NamedLine& line : order.lines) {
    if (const Code code = check_line(order, line); code != Code::ok) return code;
  }
  for (const NamedLine& line : order.lines) {
    if (item_named(line.item)->currency != item_named(order.lines.front().item)->currency) {
      return Code::mixed_currency;
    }
  }
  return Code::ok;
}

Reference::WalkedLine Reference::walk(const Command& order, const NamedLine& line, Counters& counters,
                                      Ledgers& ledgers) const {
  const ItemDef& item = *item_named(line.item);
  const bool buying = order.side == Side::buy;
  WalkedLine walked{.item = &item, .quality = line.quality, .touches = touches_of(order, item)};

  Effect steady;
  for (const Rule& rule : rules_) {
    const RuleDef& def = *rule.def;
    if (def.is_counter() || !applies(def, item, order.market) || !includes(def.side, order.side)) continue;
    const Effect effect = acts(def, person(order.player)) ? steady_effect(rule, order, item) : Effect{};
    steady = {steady.multiplier * effect.multiplier, steady.addition + effect.addition};
  }

  std::vector<Effect> effects(static_cast<std::size_t>(line.quantity), steady);
  for (Touch& touch : walked.touches) {
    const Rule& rule = rules_[std::get<0>(touch.key)];
    const RuleDef& def = *rule.def;
    Counter& counter = counters.try_emplace(touch.key, rule.untouched).first->second;
    const bool acting = touch.local && acts(def, person(order.player));
    for (Effect& unit : effects) {
      const Effect effect =
          acting && includes(def.side, order.side) ? counter_effect(rule, counter) : Effect{};
      unit = {unit.multiplier * effect.multiplier, unit.addition + effect.addition};
      const Real moved = touch.moved.emplace_back(count_unit(rule, counter, order.side, item, touch.share));
      if (acting && def.type == RuleType::stock && moved == 0) walked.over_limit = true;
      if (acting && def.type == RuleType::limit && moved != 0 && counter.units > def.units) {
        walked.over_limit = true;
      }
    }
  }

  for (const Effect& effect : effects) {
    // Two rules at their least, 1e-300, multiply to what no double can tell from 0.
    const Real multiplier = effect.multiplier < std::numeric_limits<double>::min() ? 0 : effect.multiplier;
    Real price = *item.base(order.side) * multiplier + effect.addition;
    price = buying ? std::clamp<Real>(price, item.min_price, item.max_price)
                   : std::clamp<Real>(price, item.min_sell_price, item.max_sell_price);
    price *= order.terms.modifier;
    if (item.par_ratio && item.price && !order.terms.bound) {
      const Real par = static_cast<Real>(*item.price) * *item.par_ratio;
      price = buying ? std::max(price, par) : std::min(price, par);
    }
    walked.units.push_back(price);
  }
  if (!order.terms.bound) hold(order, walked, ledgers);
  return walked;
}

bool Reference::slips(const Command& order, const WalkedLine& line) const {
  const Real flat = line.units.front() * line.units.size();
  const Real walked = std::accumulate(line.units.begin(), line.units.end(), Real{0});
  const Real loss = order.side == Side::buy ? walked - flat : flat - walked;
  return loss > flat * (config_->settings.flat_slippage + 1e-9L);
}

Reference::Real Reference::cost_of_first(const Sale& sale, std::int64_t units) {
  const Command& order = sale.order;
  Real total = 0;
  for (const WalkedLine& line : sale.lines) {
    const std::int64_t count = std::min<std::int64_t>(units, std::ssize(line.units));
    if (count == 0) break;
    units -= count;
    const Real sum =
        std::accumulate(line.units.begin(), line.units.begin() + (order.terms.flat ? 1 : count), Real{0});
    const Real least = order.side == Side::buy && *line.item->price > 0 && order.terms.modifier > 0 ? 1 : 0;
    total += std::max(round_against_player(order.side, sum * line.quality), least) *
             (order.terms.flat ? count : 1);
  }
  return total;
}

Code Reference::check_sale(const Sale& sale, Real total) const {
  const Command& order = sale.order;
  for (const WalkedLine& line : sale.lines) {
    if (line.over_limit) return Code::limit_reached;
  }
  for (const WalkedLine& line : sale.lines) {
    if (order.terms.flat && (line.passes_lot || slips(order, line))) return Code::too_many;
  }
  if (total > config_->settings.max_total) return Code::too_large;
  const bool worse = order.terms.limit &&
                     (order.side == Side::buy ? total > *order.terms.limit : total < *order.terms.limit);
  return worse ? Code::price_changed : Code::ok;
}

void Reference::commit(Sale& sale) {
  const Command& order = sale.order;
  for (const WalkedLine& line : sale.lines) {
    if (!order.terms.bound && line.item->resale_window > 0) leave_lots(order, line);
  }
  Person& who = people_[order.player];
  who.last_active = now_;
  const Real rate = find_named(config_->markets, order.market)->influence_per_coin;
  if (order.side == Side::buy && rate > 0) sale.group = who.group;
  if (!sale.group.empty() && sale.total > 0) add_influence(sale.group, order.market, rate * sale.total);
  if (!order.id.empty()) sales_[order.id] = sale;
}

Outcome Reference::trade(const Command& command) {
  Sale sale{.order = resolved(command), .at = now_};
  const Command& order = sale.order;
  if (find_named(config_->markets, order.market) == nullptr) return {Code::unknown_market};
  if (const auto first = sales_.find(order.id); first != sales_.end()) {
    if (format::write_event(first->second.order) != format::write_event(order)) return {Code::id_conflict};
    return {Code::ok, first->second.total, true};
  }
  if (const Code code = check_order(order); code != Code::ok) return {code};

  Counters counters = counters_;
  Ledgers ledgers = ledgers_;
  for (const NamedLine& line : order.lines) sale.lines.push_back(walk(order, line, counters, ledgers));
  const Real total = order.terms.paid ? *order.terms.paid : cost_of_first(sale, never);
  if (const Code code = order.terms.paid ? Code::ok : check_sale(sale, total); code != Code::ok)
    return {code};
  sale.total = static_cast<Money>(total);
  if (is_trade(order)) {
    counters_ = counters;
    ledgers_ = ledgers;
    commit(sale);
  }
  return {Code::ok, sale.total};
}

void Reference::take_back(const Sale& sale, const Touch& touch, Real moved) {
  const RuleDef& def = *rules_[std::get<0>(touch.key)].def;
  Counter& counter = counters_.at(touch.key);
  if (def.half_life) moved *= std::exp2(static_cast<Real>(sale.at - now_) / *def.half_life);
  if (def.type == RuleType::demand || def.type == RuleType::stock || def.mode == QuotaMode::smooth) {
    counter.level = held_level(def, counter.level - moved);
  } else if (!def.period || period_at(sale.at, def.period->length) == period_at(now_, def.period->length)) {
    counter.units -= moved;
  }
}

Outcome Reference::undo(const Command& command) {
  if (!sales_.contains(command.id)) return {Code::unknown_order};
  Sale& sale = sales_.at(command.id);
  std::int64_t all = 0;
  for (const WalkedLine& line : sale.lines) all += std::ssize(line.units);
  const std::int64_t units = command.units.value_or(all);
  if (units < 1 || units > all) return {Code::bad_quantity};
  if (units <= sale.refunded_units) return {Code::ok, sale.latest_refund, true};

  std::int64_t line_start = all;
  for (auto line = sale.lines.rbegin(); line != sale.lines.rend(); ++line) {
    const std::int64_t count = std::ssize(line->units);
    line_start -= count;
    const std::int64_t first = std::clamp<std::int64_t>(all - units - line_start, 0, count);
    const std::int64_t last = std::clamp<std::int64_t>(all - sale.refunded_units - line_start, 0, count);
    for (const Touch& touch : line->touches) {
      take_back(sale, touch,
                std::accumulate(touch.moved.begin() + first, touch.moved.begin() + last, Real{0}));
    }
  }
  sale.latest_refund = sale.total - static_cast<Money>(cost_of_first(sale, all - units)) - sale.refunded;
  sale.refunded += sale.latest_refund;
  sale.refunded_units = units;
  if (!sale.group.empty() && sale.latest_refund > 0) {
    const Real rate = find_named(config_->markets, sale.order.market)->influence_per_coin;
    add_influence(sale.group, sale.order.market, -rate * sale.latest_refund);
  }
  return {Code::ok, sale.latest_refund};
}

}  // namespace ducat::model::test
