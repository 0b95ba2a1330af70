#include <unordered_map>

#include "lab/report/historian.hpp"
#include "lab/report/history.hpp"

namespace ducat::lab::report {
namespace {

void tell_order(Historian& historian, const model::Engine& engine, model::PlayerId player,
                const store::Event& event, const backtest::Outcome& outcome) {
  const double sign = model::is_reversal(event.command.type) ? -1 : 1;
  for (std::size_t i = 0; i < event.lines.size(); ++i) {
    const store::EventLine& named = event.lines[i];
    const JournalLine line{player,
                           engine.find(model::Kind::item, named.item),
                           engine.find(model::Kind::market, named.market),
                           named.side,
                           sign * static_cast<double>(named.quantity),
                           sign * static_cast<double>(named.total),
                           outcome.code == Code::ok ? std::optional(sign * outcome.lines[i]) : std::nullopt};
    historian.see_line(line, named.currency);
    if (i == 0) historian.see_costs(line, outcome.costs);
  }
}

}  // namespace

Result<simulate::Chronicle> repriced_history(store::Reader& reader, const backtest::Premise& premise,
                                             const std::string& wallet_stat,
                                             const simulate::KeepGoing& keep_going) {
  Result<backtest::Rerun> rerun = backtest::Rerun::open(reader, premise);
  if (!rerun) return rerun.error();
  const model::Engine& engine = rerun->engine();
  Historian historian(engine, rerun->period(), wallet_stat);
  // The engine has dropped a name by the time that its `forget` is seen.
  std::unordered_map<std::string, model::PlayerId> players;
  for (model::PlayerId id = 1, left = static_cast<model::PlayerId>(engine.summary().players); left > 0;
       ++id) {
    if (!engine.player(id)) continue;
    players.emplace(engine.name(model::Kind::player, id), id);
    --left;
  }
  const auto tell = [&](const store::Event& event, const backtest::Outcome& outcome) {
    const model::Command& command = event.command;
    model::PlayerId& player = players[command.player];
    if (player == 0) player = engine.find(model::Kind::player, command.player);
    if (event.total) return tell_order(historian, engine, player, event, outcome);
    for (const model::NamedStat& stat : command.stats)
      historian.purses().see_stat(player, stat.name, stat.value, stat.add);
    historian.purses().see_presence(player, command.type);
    if (outcome.left_out || outcome.code != Code::ok) return;
    if (command.type == model::EventType::mission) historian.see_mission(command.mission);
    if (backtest::is_admin(command.type)) historian.see_change(event);
  };
  const backtest::Listener listener{.pauses = historian.pauses(),
                                    .on_pause = [&](std::size_t index) { historian.pause(index); },
                                    .after = tell};
  if (const Result<void> ran = rerun->run(listener, keep_going); !ran) return ran.error();
  const auto flows = reader.source_flows(rerun->period());
  if (!flows) return flows.error();
  return historian.finish(*flows);
}

}  // namespace ducat::lab::report
