#include "lab/simulate/host.hpp"

#include <algorithm>
#include <cmath>

#include "model/spec/event_rows.hpp"

namespace ducat::lab::simulate {
namespace {

model::Order order_of(const Deal& deal, const model::OrderLine& line, std::optional<Money> limit) {
  return {.side = deal.side,
          .player = deal.asker.player,
          .market = deal.asker.market,
          .lines = {&line, 1},
          .terms = {.modifier = deal.asker.modifier, .limit = limit},
          .vendor = deal.asker.vendor};
}

}  // namespace

model::Id Host::name(model::Kind kind, std::string_view name) {
  const Result<model::Id> id = engine_.intern(kind, name);
  if (id) return *id;
  if (!failure_) failure_ = id.error();
  return 0;
}

model::Command Host::command_for(model::EventType type, model::PlayerId player,
                                 model::MarketId market) const {
  model::Command command{type, engine_.now()};
  command.player = engine_.name(model::Kind::player, player);
  if (engine_.markets().size() > 1) command.market = engine_.name(model::Kind::market, market);
  return command;
}

void Host::record(std::span<model::EventRow> rows) {
  if (const Result<Receipt> receipt = engine_.record(rows); !receipt && !failure_) failure_ = receipt.error();
  if (!events_) return;
  model::Command command = model::command_of(
      rows, [&](model::Kind kind, model::Id id) { return std::string(engine_.name(kind, id)); });
  command.at = engine_.now();
  if (engine_.markets().size() == 1) command.market.clear();
  events_(command);
}

void Host::tell(model::EventRow row) { record({&row, 1}); }

void Host::report_flow(std::string_view source, double coins, const std::string& currency,
                       model::PlayerId player) {
  if (coins == 0 || std::abs(coins) > static_cast<double>(model::limits::total)) return;
  const auto amount = static_cast<Money>(coins);
  // The ledger refuses a currency that is only ever a `cost`. As with a refused order, the game goes on.
  if (!engine_.flow(name(model::Kind::source, source), amount, currency, player) || !events_) return;
  model::Command command = command_for(model::EventType::flow, player, 0);
  command.source = source;
  command.currency = currency;
  command.coins = amount;
  events_(command);
}

void Host::stage_stat(model::StatId stat, model::Action action, double value) {
  if (stat == 0) return;
  // An event names each stat once for `set` and once for `add`.
  for (model::EventRow& row : stats_) {
    if (row.subject != stat || row.action != action) continue;
    row.value = action == model::Action::add ? row.value + value : value;
    return;
  }
  // `set` comes first, as it does in a file.
  const auto place = action == model::Action::set ? stats_.begin() : stats_.end();
  stats_.insert(place, {.type = model::EventType::stats, .action = action, .subject = stat, .value = value});
}

void Host::send_stats(model::PlayerId player) {
  if (stats_.empty()) return;
  for (model::EventRow& row : stats_) row.player = player;
  record(stats_);
  stats_.clear();
}

void Host::introduce(model::PlayerId player, bool established) {
  const model::Action action = established ? model::Action::seen : model::Action::none;
  stats_.insert(stats_.begin(), {.action = action, .amount = established ? engine_.now() : 0});
  for (model::EventRow& row : stats_) row.type = model::EventType::import;
  send_stats(player);
}

std::optional<Money> Host::quote(const Deal& deal, std::optional<Money> limit) const {
  const model::OrderLine line{.item = deal.item, .quantity = deal.units, .listing = deal.asker.listing};
  const Result<Quote> quoted = engine_.quote(order_of(deal, line, limit));
  return quoted ? std::optional(quoted->total) : std::nullopt;
}

std::optional<Money> Host::trade(const Deal& deal, std::optional<Money> limit) {
  const model::OrderLine line{.item = deal.item, .quantity = deal.units, .listing = deal.asker.listing};
  const Result<Receipt> receipt = engine_.trade(order_of(deal, line, limit));
  if (!receipt) return std::nullopt;
  if (events_) {
    const auto type = deal.side == Side::buy ? model::EventType::buy : model::EventType::sell;
    model::Command command = command_for(type, deal.asker.player, deal.asker.market);
    command.side = deal.side;
    command.lines = {
        {std::string(engine_.name(model::Kind::item, deal.item)), static_cast<double>(deal.units)}};
    command.vendor = engine_.name(model::Kind::vendor, deal.asker.vendor);
    command.lines[0].listing = engine_.name(model::Kind::listing, deal.asker.listing);
    command.terms.modifier = deal.asker.modifier;
    events_(command);
  }
  return receipt->total;
}

}  // namespace ducat::lab::simulate
