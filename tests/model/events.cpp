#include "events.hpp"

#include <ostream>

namespace ducat::model::test {

std::ostream& operator<<(std::ostream& out, const Outcome& outcome) {
  if (!outcome.ok()) return out << to_string(outcome.code) << " (" << outcome.message << ')';
  return out << outcome.total << (outcome.duplicate ? " (duplicate)" : "");
}

Ask Ask::quality(double value) const {
  Ask changed = *this;
  changed.command.lines.back().quality = value;
  return changed;
}

Ask Ask::listing(const std::string& name) const {
  Ask changed = *this;
  changed.command.lines.back().listing = name;
  return changed;
}

Ask Ask::base_price(double price) const {
  Ask changed = *this;
  changed.command.lines.back().base_price = price;
  return changed;
}

Ask Ask::line_limit(Money total) const {
  Ask changed = *this;
  changed.command.lines.back().limit = total;
  return changed;
}

Ask Ask::plus(const std::string& item, double quantity) const {
  Ask changed = *this;
  changed.command.lines.push_back({item, quantity});
  return changed;
}

Ask order(Side side, const std::string& player, const std::string& item, double quantity) {
  const EventType type = side == Side::buy ? EventType::buy : EventType::sell;
  return Ask{{.type = type, .player = player, .side = side}}.plus(item, quantity);
}

Ask buy(const std::string& player, const std::string& item, double quantity) {
  return order(Side::buy, player, item, quantity);
}

Ask sell(const std::string& player, const std::string& item, double quantity) {
  return order(Side::sell, player, item, quantity);
}

Command refund(const std::string& id, std::optional<std::int64_t> units) {
  return {.type = EventType::refund, .id = id, .units = units};
}

Command buy_back(const std::string& id, std::optional<std::int64_t> units) {
  return {.type = EventType::buy_back, .id = id, .units = units};
}
Command set_stock(const std::string& vendor, const std::string& item, double units) {
  return {.type = EventType::stock, .vendor = vendor, .value = units, .item = item};
}
Command set_account(const std::string& player, const std::string& account) {
  return {.type = EventType::account, .player = player, .account = account};
}
Command rename_player(const std::string& player, const std::string& name) {
  return {.type = EventType::rename, .player = player, .new_name = name};
}
Command login(const std::string& player) { return {.type = EventType::login, .player = player}; }
Command logout(const std::string& player) { return {.type = EventType::logout, .player = player}; }
Command forget(const std::string& player) { return {.type = EventType::forget, .player = player}; }

Command complete(const std::string& player, const std::string& mission) {
  return {.type = EventType::mission, .player = player, .mission = mission};
}

Command set_stat(const std::string& player, const std::string& stat, double value) {
  return {.type = EventType::stats, .player = player, .stats = {{stat, value, false}}};
}

Command add_stat(const std::string& player, const std::string& stat, double value) {
  return {.type = EventType::stats, .player = player, .stats = {{stat, value, true}}};
}

Command import_player(const std::string& player, const NamedStat& stat, std::optional<Time> last_seen) {
  return {.type = EventType::import, .player = player, .stats = {stat}, .last_seen = last_seen};
}

Command report(const std::string& segment, double count) {
  return {.type = EventType::population, .segment = segment, .value = count};
}

Command set_quota(const std::string& rule, double quota) {
  return {.type = EventType::quota, .rule = rule, .value = quota};
}

Command join(const std::string& player, const std::string& group) {
  return {.type = EventType::join, .player = player, .group = group};
}

Command influence(const std::string& group, double points, const std::string& market) {
  return {.type = EventType::influence, .market = market, .group = group, .value = points};
}

Command flow(const std::string& source, Money amount, const std::string& player, const std::string& id) {
  Command made{.type = EventType::flow, .player = player, .source = source, .coins = amount};
  made.id = id;
  return made;
}

Command player_trade(const std::string& item, double quantity, Money total, const std::string& buyer,
                     const std::string& seller) {
  Command made{
      .type = EventType::player_trade, .player = buyer, .seller = seller, .coins = total, .value = quantity};
  made.item = item;
  return made;
}

Command set_signal(const std::string& name, double value, const std::string& market) {
  return {.type = EventType::signal, .market = market, .signal = name, .value = value};
}

Command control(EventType type, const Target& target, Pin pin) {
  return {.type = type, .market = target.market, .item = target.item, .family = target.family, .pin = pin};
}

}  // namespace ducat::model::test
