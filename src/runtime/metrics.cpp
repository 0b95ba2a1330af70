// How an economy is doing, as a Status and in Prometheus text format.
#include "runtime/core.hpp"
#include "runtime/metrics_page.hpp"
#include "runtime/money_metrics.hpp"

namespace ducat::runtime {
namespace {

double in_seconds(Steady::duration time) { return std::chrono::duration<double>(time).count(); }
double in_seconds(Duration time) { return std::chrono::duration<double>(time).count(); }

void add_status(MetricsPage& page, const Status& status) {
  page.single("available", status.available ? 1 : 0, "1 unless trades are refused as unavailable.");
  page.single("clock_seconds", in_seconds(status.now.time_since_epoch()), "The economy's clock, since 1970.");
  page.single("held_leap_seconds", in_seconds(status.held_leap), "How far the clock is held back.");
  page.single("clock_behind_seconds", in_seconds(status.clock_behind),
              "How far the host's clock is behind the economy's.");
  page.single("last_event", status.last_event, "The latest accepted event.");
  page.single("durable_event", status.durable_event, "The latest event on disk.");
  page.single("queue_depth", status.queue_depth, "Rows that wait for the disk.");
  page.single("commit_lag_seconds", in_seconds(status.commit_lag),
              "How long the oldest of those rows has waited.");
  page.single("checkpoints_total", status.checkpoints, "Checkpoints finished.");
  page.single("players", status.players, "Known players.");
  page.single("players_online", status.online, "Players who are logged in.");
  page.single("player_counters", status.player_counters, "Per-player counters in memory.");
  if (status.cluster.realm.empty()) return;
  page.single("cluster_position", status.cluster.position, "The latest message applied from the stream.");
  page.single("cluster_staleness_seconds", in_seconds(status.cluster.staleness),
              "How old this node's prices may be.");
  page.family("cluster_lag_messages", "gauge", "What each node had yet to apply at its latest message.");
  for (const NodeStatus& node : status.cluster.nodes)
    page.sample(MetricsPage::label("node", node.name), node.lag);
}

void add_activity(MetricsPage& page, const model::Activity& activity) {
  page.single("orders_total", activity.orders, "Accepted orders.");
  page.single("guard_interventions_total", activity.guarded_lines,
              "Traded lines whose price the resale guard changed.");
  page.family("gold_in_total", "counter", "Money that shops took from players.");
  for (const auto& flow : activity.flows)
    page.sample(MetricsPage::label("currency", flow.currency), flow.taken);
  page.family("gold_out_total", "counter", "Money that shops paid to players.");
  for (const auto& flow : activity.flows)
    page.sample(MetricsPage::label("currency", flow.currency), flow.paid);
}

}  // namespace

Status Core::status_of(const model::Engine& engine) const {
  const model::Summary summary = engine.summary();
  Status status{.now = model::to_instant(engine.now()),
                .last_event = engine.last_event(),
                .durable_event = engine.last_event(),
                .players = summary.players,
                .online = summary.online,
                .player_counters = summary.player_counters,
                .queue_depth = static_cast<std::int64_t>(engine.pending_rows()),
                .held_leap = Duration(leap_.held()),
                .clock_behind = Duration(leap_.behind())};
  if (recorder_) recorder_->durability().describe(status);
  if (cluster_) cluster_->describe(status);
  return status;
}

Result<Status> Core::status() noexcept {
  return inspect([&](const model::Engine& engine) -> Result<Status> { return status_of(engine); });
}

Result<std::string> Core::metrics() noexcept {
  struct Reading {
    Status status;
    model::Activity activity;
    TickTimes ticks;
    std::size_t offers;
    MoneyMetrics money;
  };
  const Result<Reading> reading = inspect([&](model::Engine& engine) -> Result<Reading> {
    return Reading{status_of(engine), engine.activity(), ticks_, offers_.size(), MoneyMetrics(engine)};
  });
  return guarded([&]() -> Result<std::string> {
    if (!reading) return reading.error();
    MetricsPage page;
    add_status(page, reading->status);
    add_activity(page, reading->activity);
    reading->money.add_to(page);
    page.family("alerts_total", "Alerts raised.");
    for (const AlertKind kind : alert_kinds)
      page.sample(MetricsPage::label("kind", to_string(kind)), reporter_.alerts().count(kind));
    page.single("offers", reading->offers, "Offers that are held.");
    page.family("tick_seconds", "summary", "Time spent in ticks.");
    page.sample("_sum", in_seconds(reading->ticks.total));
    page.sample("_count", reading->ticks.count);
    page.single("longest_tick_seconds", in_seconds(reading->ticks.longest),
                "The longest tick since opening.");
    page.family("refusals_total", "counter", "Refused trades and other events. Quotes are not counted.");
    for (std::size_t code = 1; code < refusals_.size(); ++code) {
      page.sample(MetricsPage::label("code", to_string(static_cast<Code>(code))), refusals_[code].load());
    }
    return std::move(page).finish();
  });
}

}  // namespace ducat::runtime
