#include "fault/trading.hpp"

#include <set>
#include <thread>

#include "model/base/text.hpp"

namespace ducat::test {
namespace {

std::string player_of(int ticket) { return model::text('p', ticket % 23); }
std::string item_of(int ticket) { return model::text('i', ticket % 3); }

}  // namespace

EventNumber Ledger::check(const std::string& path, EventNumber promised) const {
  // A reader must manage before any owner has been there.
  if (promised > 0) REQUIRE(must(reader_of(path).facts()).last_event >= promised);
  EventNumber last = 0;
  {
    model::Engine engine;
    must(must(store::Store::open(path, {}))->load(engine));
    last = engine.last_event();
  }
  REQUIRE(last >= promised);
  REQUIRE(problems_of(path) == "");
  std::set<std::string> ids;
  EventNumber next = must(reader_of(path).facts()).first_event;
  for (const store::Event& event : events_of(path)) {
    const model::Command& command = event.command;
    const Entry& entry = by_event.at(static_cast<std::size_t>(event.number));
    const bool as_receipted =
        entry.total == 0 ||
        (event.total == entry.total.load() && command.id == model::text(entry.ticket) &&
         command.player == player_of(entry.ticket) && event.lines.at(0).item == item_of(entry.ticket));
    const bool once = command.id.empty() || ids.insert(command.id).second;
    if (event.number != next++ || !as_receipted || !once) FAIL("event ", event.number, " is wrong");
  }
  REQUIRE((next == 0 || next == last + 1));
  return last;
}

Options options_for(const Place& place, Ledger& ledger, const std::string& settings) {
  Options options(place.scratch.write("economy.toml", busy_economy(settings)), place.path);
  options.ticking = Ticking::manual;
  options.clock = [] { return model::to_instant(opening); };
  options.log_level = LogLevel::off;
  options.on_durable = [&ledger](EventNumber event) { ledger.acknowledged = event; };
  return options;
}

Result<Receipt> trade(Economy& economy, Ledger& ledger) {
  const int ticket = ++ledger.tickets;
  const std::string id = model::text(ticket);
  const Player player = must(economy.player(player_of(ticket)));
  const Item item = must(economy.item(item_of(ticket)));
  Result<Receipt> receipt = ticket % 2 == 0 ? economy.buy(player, item, 1, Terms{}.with_id(id))
                                            : economy.sell(player, item, 1, Terms{}.with_id(id));
  if (!receipt) return receipt;
  Ledger::Entry& entry = ledger.by_event.at(static_cast<std::size_t>(receipt->event));
  entry.ticket = ticket;
  entry.total = receipt->total;
  ++ledger.receipts;
  return receipt;
}

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

}  // namespace ducat::test
