#include "store/money_rows.hpp"

#include <algorithm>
#include <tuple>

#include "store/schema.hpp"

namespace ducat::store {
namespace {

struct PlayerSums {
  model::PlayerFlow of;
  double faucets = 0;
  double sinks = 0;
};

std::vector<PlayerSums> sum_by_player(std::vector<model::PlayerFlow> flows) {
  const auto key = [](const model::PlayerFlow& flow) {
    return std::tuple(flow.day, flow.player, flow.currency);
  };
  std::ranges::sort(flows, {}, key);
  std::vector<PlayerSums> sums;
  for (const model::PlayerFlow& flow : flows) {
    if (sums.empty() || key(sums.back().of) != key(flow)) sums.push_back({flow});
    (flow.amount > 0 ? sums.back().faucets : sums.back().sinks) += static_cast<double>(std::abs(flow.amount));
  }
  return sums;
}

}  // namespace

void write_money(Connection& db, const model::Batch& batch) {
  db.insert({"INSERT OR REPLACE INTO flow_rows", 6}, batch.flows,
            [](Query& query, const model::FlowRow& row) {
              query.bind(row.hour, row.source, row.currency, row.faucets, row.sinks, row.reports);
            });
  db.insert(
      {"INSERT INTO player_flow_rows", 5,
       "ON CONFLICT DO UPDATE SET faucets = faucets + excluded.faucets, sinks = sinks + excluded.sinks"},
      sum_by_player(batch.player_flows), [](Query& query, const PlayerSums& row) {
        query.bind(row.of.day, row.of.player, std::string_view(row.of.currency), row.faucets, row.sinks);
      });
  db.insert({"INSERT OR REPLACE INTO balance_rows", 11}, batch.balances,
            [](Query& query, const model::BalanceRow& row) {
              query.bind(row.hour, row.currency, row.supply, row.players, row.mean, row.p10, row.median,
                         row.p90, row.p99, row.gini, row.index);
            });
}

void restore_flows(Connection& db, model::Time clock, model::Engine& engine) {
  if (!is_migrated(db)) return;
  const std::int64_t first = model::floor_divide(clock, model::hour) - model::hours_kept;
  for (Query row = db.query("SELECT hour, currency, supply FROM balance_rows WHERE hour >= ?", first);
       row.next();)
    engine.restore_supply(row.integer(0), row.bytes(1), row.real(2));
  for (Query row = db.query("SELECT * FROM flow_rows WHERE hour >= ?", first); row.next();) {
    engine.restore_flow({row.integer(0), row.integer<model::Id>(1), std::string(row.bytes(2)), row.integer(3),
                         row.integer(4), row.integer(5)});
  }
}

}  // namespace ducat::store
