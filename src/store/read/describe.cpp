#include "store/read/describe.hpp"

#include <algorithm>

#include "model/spec/event_rows.hpp"
#include "store/configs.hpp"
#include "store/journal_rows.hpp"

namespace ducat::store {
namespace {

using model::Kind;

Money total_of(const std::vector<EventLine>& lines) {
  Money total = 0;
  for (const EventLine& line : lines) total += line.currency == lines.front().currency ? line.total : 0;
  return total;
}

Event order_event(Source& source, const model::Batch& batch, std::span<const model::TradeRow> rows) {
  const model::TradeRow& first = rows.front();
  Event event{first.event};
  model::Command& command = event.command;
  command.type = first.side == Side::buy ? model::EventType::buy : model::EventType::sell;
  command.side = first.side;
  command.at = first.at;
  command.player = source.name(Kind::player, first.player);
  command.market = source.name(Kind::market, first.market);
  const model::TradeDetails& details = batch.details_of(first);
  command.vendor = source.name(Kind::vendor, details.vendor);
  for (const model::TradeRow& row : rows) {
    const std::string item = source.name(Kind::item, row.item);
    const model::TradeDetails& more = batch.details_of(row);
    command.lines.push_back({item, static_cast<double>(row.quantity), more.quality,
                             source.name(Kind::listing, more.listing), more.base_price});
    event.lines.push_back({item, command.market, row.side, row.quantity, more.quality, row.total, row.mark,
                           source.currency(row.item, more.currency, row.event)});
  }
  command.terms = details.terms;
  command.id = batch.id_of(details);
  event.total = total_of(event.lines);
  if (command.terms.paid) command.terms.paid = event.total;
  event.offered = std::exchange(command.terms.offered, false);
  return event;
}

EventLine line_of(Source& source, const model::EventRow& row) {
  return {source.name(Kind::item, row.item), source.name(Kind::market, row.market),
          row.action == model::Action::sell ? Side::sell : Side::buy};
}

void describe_refund(Source& source, std::span<const model::EventRow> rows, Event& event) {
  for (const model::EventRow& row : rows) {
    EventLine& line = event.lines.emplace_back(line_of(source, row));
    line.quantity = static_cast<std::int64_t>(row.value);
    line.total = row.amount;
    line.currency = source.currency(row.item, row.currency, row.event);
  }
  event.command.item.clear();
  event.command.listing.clear();
  event.total = total_of(event.lines);
}

void describe_pin(Source& source, std::span<const model::EventRow> rows, Event& event) {
  for (const model::EventRow& row : rows) {
    if (row.item == 0) continue;
    EventLine& line = event.lines.emplace_back(line_of(source, row));
    line.price = row.value;
    if (line.item != event.command.item) event.command.item.clear();
    if (line.market != event.command.market) event.command.market.clear();
  }
  if (event.command.item.empty()) return;
  const std::vector<Event> pins = split_pin(event);
  if (pins.size() == 1) event.command.pin = pins.front().command.pin;
}

Event other_event(Source& source, std::span<const model::EventRow> rows) {
  const model::EventRow& first = rows.front();
  Event event{first.event,
              model::command_of(rows, [&](Kind kind, model::Id id) { return source.name(kind, id); })};
  event.command.at = first.at;
  if (model::is_reversal(first.type)) describe_refund(source, rows, event);
  if (first.type == model::EventType::pin) describe_pin(source, rows, event);
  if (first.type == model::EventType::config) {
    event.command.config =
        std::make_shared<model::Config>(model::Config{read_config_source(source.db(), first.event)});
    event.command.keeps_dormant = keeps_dormant(source.db(), first.event);
  }
  return event;
}

template <class Row>
std::span<const Row> rows_of_event(const std::vector<Row>& rows, EventNumber event) {
  const auto first =
      std::partition_point(rows.begin(), rows.end(), [event](const Row& row) { return row.event < event; });
  return {first, std::find_if(first, rows.end(), [event](const Row& row) { return row.event != event; })};
}

}  // namespace

std::vector<Event> describe_events(Source& source, std::span<const EventNumber> numbers) {
  std::vector<Event> events;
  events.reserve(numbers.size());
  model::Batch batch;
  while (!numbers.empty()) {
    std::size_t length = 1;  // neighbours are read together
    while (length < numbers.size() && std::abs(numbers[length] - numbers[length - 1]) == 1) ++length;
    batch.clear();
    read_rows(source.db(), std::min(numbers[0], numbers[length - 1]),
              std::max(numbers[0], numbers[length - 1]), batch);
    for (const EventNumber number : numbers.first(length)) {
      const auto trades = rows_of_event(batch.trades, number);
      const auto others = rows_of_event(batch.events, number);
      if (!trades.empty()) events.push_back(order_event(source, batch, trades));
      if (!others.empty()) events.push_back(other_event(source, others));
    }
    numbers = numbers.subspan(length);
  }
  return events;
}

std::vector<Event> split_pin(const Event& pin) {
  std::vector<Event> pins;
  for (const EventLine& line : pin.lines) {
    if (pins.empty() || pins.back().command.item != line.item || pins.back().command.market != line.market) {
      model::Command& command = pins.emplace_back(Event{pin.number, pin.command}).command;
      command.item = line.item;
      command.market = line.market;
      command.family.clear();
    }
    Pin& prices = pins.back().command.pin;
    (line.side == Side::buy ? prices.buy : prices.sell) = line.price;
    pins.back().lines.push_back(line);
  }
  return pins;
}

}  // namespace ducat::store
