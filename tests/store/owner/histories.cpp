#include "store/owner/histories.hpp"

#include <array>

#include "model/base/text.hpp"

namespace ducat::test {

using model::EventType;

const char* const plain_economy = R"(
[economy]
start = 2026-01-05T00:00:00Z
resale_window = "0s"
[items]
potion = { family = "drinks", price = 100 }
ale = { family = "drinks", price = 10 }
sword = { price = 1000, currency = "gems" }
[markets.town]
[markets.port]
[segments]
crowd = { reported = true }
[rules]
thirst = { type = "demand", items = ["potion"], per_buy = 2, side = "buy" }
ration = { type = "quota", items = ["ale"], factor = 1, quota = 5, counts = "sell" }
)";

Story::Story() {
  Owner owner(path, plain_economy);
  const Reason reason{"gm", "a test"};
  // Events 2 to 5 come to 100 + 200; 400 and 3 x 10; and 4 x floor(5 x 1.5 x 0.5).
  owner.play(R"(
{"type":"login","player":"ann","at":"2026-01-05T00:00:01.5Z"}
{"type":"buy","player":"ann","item":"potion","quantity":2,"at":"2026-01-05T00:10:00Z"}
{"type":"buy","player":"bob","lines":[{"item":"potion"},{"item":"ale","quantity":3}],"id":"o1","limit":500}
{"type":"sell","player":"ann","item":"ale","quantity":4,"quality":0.5,"modifier":1.5,"flat":true,"market":"port","at":"2026-01-05T01:05:00Z"}
)");
  owner.run({.type = EventType::refund, .id = "o1", .reason = reason});
  // 7 to 12
  owner.play(R"(
{"type":"mission","player":"ann","mission":"dragon"}
{"type":"stats","player":"ann","set":{"gold":5},"add":{"level":2}}
{"type":"population","segment":"crowd","count":7}
{"type":"join","player":"ann","group":"guild"}
{"type":"influence","group":"guild","points":3,"market":"port"}
{"type":"logout","player":"ann"}
)");
  // 13 to 20
  owner.run({.type = EventType::pin, .item = "sword", .pin = {900, 450}, .reason = reason});
  owner.run({.type = EventType::unpin, .item = "sword", .reason = reason});
  owner.run({.type = EventType::freeze, .family = "drinks", .reason = reason});
  owner.run({.type = EventType::thaw, .family = "drinks", .reason = reason});
  owner.run({.type = EventType::reset_counters, .market = "town", .rule = "thirst", .reason = reason});
  owner.run({.type = EventType::reset_marks, .reason = reason});
  owner.run({.type = EventType::confirm_leap, .value = 6000, .reason = reason});
  owner.run({.type = EventType::import, .player = "cy", .stats = {{"gold", 8}}, .last_seen = opening});
  // 21 to 24
  owner.play(R"(
{"type":"buy","player":"bob","item":"sword","bound":true,"paid":950,"at":"2026-01-06T02:00:00Z"}
{"type":"buy","player":"cy","item":"ale"}
{"type":"forget","player":"cy"}
{"type":"quota","rule":"ration","quota":9}
)");
  owner.close();
}

std::string busy_economy(const std::string& settings) {
  return "[economy]\nstart = 2026-01-05T00:00:00Z\n" + settings + R"(
[items]
i0 = { family = "a", price = 100 }
i1 = { family = "a", price = 7 }
i2 = { family = "b", price = 2500 }
i3 = { family = "b", price = 40 }
i4 = { price = 12.5 }
[markets.town]
[markets.port]
[segments]
active = { active_within = "3h" }
rich = { at_least = { gold = 50 } }
[rules]
demand = { type = "demand", per_buy = 1.01, per_sell = 0.99, half_life = "6h", min = 0.5, max = 4 }
habit = { type = "demand", per_player = true, scope = "family", per_buy = 1.02, half_life = "2h", max = 2 }
ration = { type = "quota", factor = 1.01, quota = 2, per_players = 5, segment = "active", min = 0.5, max = 2 }
shelf = { type = "stock", items = ["i3"], target = 30, restock = 10, period = "4h", factor = 0.99 }
dragon = { type = "mission", mission = "m0", half_life = "1d", factor = 1.001 }
wealth = { type = "population", measure = "share", segment = "rich", slope = 0.2 }
guilds = { type = "standing", awards = [8, 4], slope = -0.01 }
)";
}

model::Command Crowd::next() {
  constexpr std::array others{EventType::login, EventType::logout,    EventType::mission, EventType::stats,
                              EventType::join,  EventType::influence, EventType::refund,  EventType::forget};
  model::Command command;
  command.type = below(3) == 0   ? others.at(below(others.size()))
                 : below(3) == 0 ? EventType::sell
                                 : EventType::buy;
  command.side = command.type == EventType::sell ? Side::sell : Side::buy;
  if (command.type == EventType::refund) {
    command.id = model::text("order", ids_ - below(3));
    if (below(2) == 0) command.units = 1;
    return command;
  }
  if (command.type != EventType::influence) command.player = model::text("p", below(30));
  switch (command.type) {
    case EventType::buy:
    case EventType::sell:
      for (int lines = below(4) == 0 ? 3 : 1; lines > 0; --lines) {
        command.lines.push_back({model::text('i', below(5)), 1.0 + below(4), below(8) == 0 ? 0.7 : 1});
      }
      if (below(4) == 0) command.id = model::text("order", ++ids_);
      if (below(4) == 0) command.market = "port";
      break;
    case EventType::mission: command.mission = model::text('m', below(2)); break;
    case EventType::stats: command.stats = {{"gold", 1.0 * below(100)}, {"level", 1, true}}; break;
    case EventType::influence: command.value = below(9) - 3; [[fallthrough]];
    case EventType::join: command.group = model::text('g', below(3)); break;
    default: break;
  }
  return command;
}

void Crowd::visit(model::Engine& engine, int events, model::Span pause) {
  for (; events > 0; --events) {
    model::Command command = next();
    command.at = engine.now() + below(static_cast<int>(pause) + 1);
    const Result<Receipt> result = engine.run(command);
    if (result.code() != Code::limit_reached && result.code() != Code::unknown_order) must(result);
  }
}

}  // namespace ducat::test
