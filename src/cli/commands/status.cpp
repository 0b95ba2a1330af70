#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/event_view.hpp"
#include "format/time_text.hpp"
#include "runtime/admin.hpp"

namespace ducat::cli {
namespace {

/// Each fact, as both people and scripts get it.
struct StatusReport {
  Table table{{"", ""}};
  Json json = Json::object();
};

Json add_cluster(StatusReport& report, const ClusterStatus& cluster) {
  if (cluster.realm.empty()) return {};
  report.table.add(
      {"cluster", model::text("realm ", cluster.realm, ", as ", cluster.node, ", at message ",
                              cluster.position, ", at most ", cluster.staleness.count(), " ms stale")});
  report.table.add({"hash", model::text(cluster.hash, " at message ", cluster.hash_position)});
  Json nodes = Json::array();
  for (const NodeStatus& node : cluster.nodes) {
    Json json = Json::object().set("name", node.name).set("lag", node.lag);
    nodes.push(
        json.set("silence_ms", node.silence.count()).set("online", node.online).set("agrees", node.agrees));
    report.table.add({"node", model::text(node.name, ": ", counted(node.lag, "message"), " behind, heard ",
                                          node.silence.count(), " ms ago, ", grouped(node.online), " online",
                                          node.agrees ? "" : ", its hash differs")});
  }
  Json json = Json::object().set("realm", cluster.realm).set("node", cluster.node);
  json.set("position", cluster.position).set("staleness_ms", cluster.staleness.count());
  return json.set("hash", cluster.hash).set("hash_position", cluster.hash_position).set("nodes", nodes);
}

std::string rough_span(model::Span span) {
  const bool in_days = span >= model::day;
  return decimal(static_cast<double>(span) / static_cast<double>(in_days ? model::day : model::minute)) +
         (in_days ? " days" : " minutes");
}

void add_owner(StatusReport& report, const runtime::OwnerReport& owner) {
  const Status& status = owner.status;
  report.json.set("running", owner.running);
  if (!owner.answered) {
    report.json.set("server", Json());
    report.table.add({"server", owner.hangs ? "running, but it does not answer: it may be stopped or stuck"
                                : owner.running ? "running, but its admin channel is off or closed to you"
                                                : "not running"});
    return;
  }
  Json server = Json::object().set("available", status.available).set("problem", Json::name(status.problem));
  server.set("clock", format::write_instant(model::to_time(status.now))).set("last_event", status.last_event);
  server.set("durable_event", status.durable_event).set("queue_depth", status.queue_depth);
  server.set("commit_lag_ms", status.commit_lag.count()).set("held_leap_ms", status.held_leap.count());
  server.set("clock_behind_ms", status.clock_behind.count());
  report.table.add(
      {"server", status.available ? "running" : "running, but trades are unavailable: " + status.problem});
  report.table.add(
      {"queue", model::text(counted(status.queue_depth, "row"), " waiting for the disk, the oldest for ",
                            status.commit_lag.count(), " ms")});
  report.json.set("server", server.set("cluster", add_cluster(report, status.cluster)));
  if (const model::Span held = status.held_leap.count(); held > 0)
    report.table.add(
        {"held leap", "the clock is held back by " + rough_span(held) + ": see `ducat confirm-leap`"});
  if (const model::Span behind = status.clock_behind.count(); behind > 0)
    report.table.add({"behind", "the host's clock is " + rough_span(behind) + " behind the economy's"});
}

void add_facts(StatusReport& report, const store::Facts& facts) {
  Json& json = report.json;
  json.set("clock", format::write_instant(facts.clock)).set("events", facts.events);
  json.set("first_event", facts.first_event).set("last_event", facts.last_event);
  json.set("checkpoint_event", facts.checkpoint_event).set("config_event", facts.config_event);
  json.set("config_file", facts.config_file).set("schema_version", facts.schema_version);
  json.set("file_bytes", facts.file_bytes).set("wal_bytes", facts.wal_bytes);
  report.table.add({"clock", shown_time(facts.clock) + " UTC"});
  report.table.add({"journal", model::text(counted(facts.events, "event"), " since ",
                                           shown_time(facts.first_at), ", the latest #", facts.last_event)});
  const double megabytes = static_cast<double>(facts.file_bytes + facts.wal_bytes) / 1e6;
  report.table.add({"file", model::text(decimal(megabytes, 1), " MB, schema ", facts.schema_version)});
  report.table.add({"economy", model::text(facts.config_file, ", since event #", facts.config_event)});
}

void add_state(StatusReport& report, const model::Engine& engine) {
  const auto config = engine.config();
  const model::Summary summary = engine.summary();
  report.json.set("items", config->items.size()).set("rules", config->rules.size());
  report.json.set("markets", config->markets.size())
      .set("players", summary.players)
      .set("online", summary.online);
  report.table.add({"", counted(std::ssize(config->items), "item") + ", " +
                            counted(std::ssize(config->rules), "rule") + ", " +
                            counted(std::ssize(config->markets), "market")});
  report.table.add({"players", grouped(summary.players) + " known, " + grouped(summary.online) + " online"});
  Json segments = Json::object();
  for (const auto& [name, count] : engine.segment_counts()) {
    segments.set(name, count);
    if (name != "all") report.table.add({"", grouped(count) + " in " + name});
  }
  report.json.set("segments", segments);
}

void add_governors(StatusReport& report, const std::vector<GovernorStatus>& governors) {
  Json list = Json::array();
  for (const GovernorStatus& each : governors) {
    Json json = Json::object().set("rule", each.rule).set("state", to_string(each.state));
    json.set("watching", each.watching).set("multiplier", each.multiplier).set("step", each.step);
    list.push(json.set("measure", each.measure).set("target", each.target).set("reason", each.reason));
    report.table.add({"governor", model::text(each.rule, ": ", each.reason)});
  }
  report.json.set("governors", list);
}

void add_controls(StatusReport& report, const std::vector<model::Control>& controls, bool several_markets) {
  constexpr std::size_t most_shown = 20;
  Json list = Json::array();
  for (std::size_t index = 0; index < controls.size(); ++index) {
    const auto& [type, target, pin] = controls[index];
    Json json = Json::object().set("type", model::name_of(type)).set("item", Json::name(target.item));
    json.set("family", Json::name(target.family)).set("market", Json::name(target.market));
    list.push(json.set("buy", pin.buy).set("sell", pin.sell));
    if (index >= most_shown) continue;
    report.table.add({model::name_of(type),
                      target_text({target.item, target.family, several_markets ? target.market : ""}) +
                          (pin.buy ? ", buy " + decimal(*pin.buy) : "") +
                          (pin.sell ? ", sell " + decimal(*pin.sell) : "")});
  }
  if (controls.size() > most_shown) {
    report.table.add({"", model::text("and ", controls.size() - most_shown, " more, which --json lists")});
  }
  report.json.set("controls", list);
}

Exit run_status(const Arguments& arguments) {
  const runtime::OwnerReport owner = runtime::ask_owner(arguments.text("--db"));
  bool well = owner.answered ? owner.status.available &&
                                   (owner.status.held_leap + owner.status.clock_behind).count() == 0
                             : !owner.hangs;
  StatusReport report;
  add_owner(report, owner);
  try {
    store::Reader reader = open_database(arguments);
    add_facts(report, must(reader.facts()));
    const model::Engine engine = must(reader.engine());
    add_state(report, engine);
    add_governors(report, engine.governors());
    std::vector<model::Control> controls = engine.controls();
    if (const std::string market = stored_market(reader, arguments); !market.empty()) {
      std::erase_if(controls, [&](const auto& each) {
        return !each.target.market.empty() && each.target.market != market;
      });
    }
    add_controls(report, controls, engine.markets().size() > 1);
  } catch (const Failure& failure) {
    // When the disk is the trouble, the server's own account of it matters most.
    if (!owner.answered) throw;
    well = false;
    report.json.set("error", failure.error()).set("message", failure.what());
    report.table.add({"file", failure.what()});
  }
  arguments.json() ? print_json(Json::object().set("ok", well).merge(report.json)) : report.table.print();
  return well ? Exit::fine : Exit::failed;
}

}  // namespace

CommandSpec status_command() {
  return {.summary = "Say whether a server runs and is well, and what the database holds",
          .section = Section::inspect,
          .order = 0,
          .details =
              "Exits with 1 if the server does not answer, refuses trades as unavailable, or has a clock "
              "that leapt or is behind.",
          .examples = {"ducat status --db game.db", "ducat status --db game.db --json"},
          .parameters = {database_option(),
                         option("--market", "NAME", "Only the pins and freezes that hold there")},
          .run = run_status};
}

}  // namespace ducat::cli
