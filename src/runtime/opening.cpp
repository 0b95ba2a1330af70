// Opening an economy: its file, its database and its threads.
#include "format/economy_file.hpp"
#include "format/time_text.hpp"
#include "runtime/channel/service.hpp"
#include "runtime/core.hpp"
#include "runtime/own_file.hpp"

namespace ducat::runtime {
namespace {

constexpr Duration chore_interval{50};

bool has_source(const Options& options) {
  const EconomySource& source = options.source;
  return !options.economy_file.empty() || !source.file.empty() || !source.text.empty() ||
         !source.items.csv().empty() || !source.listings.csv().empty();
}

Result<void> check_options(const Options& options) {
  const auto refuse = [](const char* cause) { return Error(Code::bad_argument, cause); };
  const auto is_sane = [](Duration time) { return time.count() > 0 && time.count() <= model::day; };
  if (!options.economy_file.empty() && !options.source.file.empty())
    return refuse("name the economy file once");
  if (!has_source(options) && options.database_file.empty()) {
    return refuse("name an economy file, a database or both");
  }
  if (!is_sane(options.tick_interval)) return refuse("tick_interval must be from 1 ms to a day");
  if (!is_sane(options.stall_timeout)) return refuse("stall_timeout must be from 1 ms to a day");
  if (options.queue_limit == 0) return refuse("queue_limit must be at least 1");
  if (options.ticking > Ticking::manual) return refuse("ticking is none of its values");
  if (options.log_level > LogLevel::off) return refuse("log_level is none of its values");
  const ClusterOptions& cluster = options.cluster;
  // An unset variable must not give a node an economy of its own.
  if (cluster.servers.empty() &&
      (cluster.realm != ClusterOptions().realm || !cluster.node.empty() ||
       !cluster.credentials_file.empty() || !cluster.ca_file.empty() || !cluster.certificate_file.empty())) {
    return refuse("the cluster has settings, but no servers");
  }
  return {};
}

}  // namespace

Result<std::shared_ptr<Core>> Core::open(Options options, Role role) {
  return guarded([&]() -> Result<std::shared_ptr<Core>> {
    if (const Result<void> checked = check_options(options); !checked) return checked.error();
    std::shared_ptr<Core> core(new Core(std::move(options), role), destroy);
    if (const Result<void> started = core->start(); !started) return started.error();
    return core;
  });
}

Result<void> Core::start() {
  // First, so that a bad file leaves no database behind.
  std::shared_ptr<const model::Config> file;
  if (has_source(options_)) {
    // Taken out, so that its rows are not kept twice.
    EconomySource source = std::exchange(options_.source, {});
    if (source.file.empty()) source.file = options_.economy_file;
    const format::ParsedEconomy parsed = format::read_economy(source);
    if (!parsed.config) return parsed.result().error();
    for (const auto& warning : parsed.diagnostics)
      reporter_.post(LogLevel::warning, format::to_string(warning));
    if (const auto hauls = format::find_held_hauls(*parsed.config))
      reporter_.post(LogLevel::warning, format::to_string(*hauls));
    file = parsed.config;
    options_.economy_file = file->source.file_name;
  }
  const Result<model::Time> now = read_clock();
  if (!now) return now.error();
  if (!options_.cluster.servers.empty()) return join_cluster(file);
  if (Result<void> loaded = load(); !loaded) return loaded;

  if (engine_.config()) {
    if (Result<void> resumed = resume(file, *now); !resumed) return resumed;
  } else {
    if (!file) return model::failure(Code::bad_database, options_.database_file, ": it holds no economy yet");
    engine_.set_secret(draw_secret());
    if (Result<void> configured = engine_.configure(file, *now); !configured) return configured;
    leap_ = LeapGuard(std::max(*now, engine_.now()), *now);
    std::vector<Alert> none;
    follow_clock(*now, none);
  }
  engine_.advance(leap_.goal());

  if (recorder_) {
    if (Result<void> stored = recorder_->store_now(); !stored) return stored;
    if (file) {
      Result<void> noted = recorder_->store().set_own_file(file->source);
      if (!noted) return noted;
    }
  }
  reporter_.post(LogLevel::info, model::text("opened at ", format::write_instant(engine_.now()),
                                             ", after event ", engine_.last_event()));
  if (recorder_) recorder_->start();
  start_threads();
  return {};
}

Result<void> Core::load() {
  if (options_.database_file.empty()) return {};
  auto store = store::Store::open(options_.database_file,
                                  {.create = !options_.economy_file.empty(), .vfs = options_.sqlite_vfs});
  if (!store) return store.error();
  const Result<store::ClusterRows> rows = (*store)->cluster_rows();
  if (!rows) return rows.error();
  if (!cluster_ && !rows->empty()) {
    return model::failure(Code::bad_database, options_.database_file,
                          ": it belongs to a cluster, so only a running node may change it");
  }
  engine_.settle((*store)->settled());
  if (Result<void> loaded = (*store)->load(engine_); !loaded) return loaded;
  const auto alerts = (*store)->latest_alerts(AlertLog::longest_quiet);
  if (!alerts) return alerts.error();
  reporter_.alerts().restore(*alerts);
  const auto on_stored = [this] {
    if (options_.on_durable) loop_.post([this] { report(); });
  };
  Recorder::Links links{engine_, leap_, lock_, reporter_, options_, on_stored};
  if (cluster_)
    links.take_cluster_rows = [this](store::ClusterRows& changed) { cluster_->take_rows(changed); };
  recorder_ = std::make_unique<Recorder>(std::move(*store), std::move(links));
  return {};
}

Result<void> Core::resume(const std::shared_ptr<const model::Config>& file, model::Time now) {
  const std::optional<model::ClockState> clock = recorder_->store().clock_state();
  leap_ = clock ? LeapGuard(*clock) : LeapGuard(engine_.now(), recorder_->store().settled());
  if (role_ == Role::caretaker) return {};
  if (file) {
    const auto own = recorder_->store().own_file(file->source);
    if (!own) return own.error();
    if (Result<void> followed = follow_own_file(engine_, file, *own, reporter_); !followed) return followed;
  }
  engine_.log_out_everyone();
  std::vector<Alert> alerts;
  follow_clock(now, alerts, true);
  for (Alert& alert : alerts) reporter_.post(std::move(alert));
  return {};
}

void Core::start_threads() {
  if (recorder_ && options_.admin_channel) {
    Result<std::unique_ptr<system::ChannelServer>> channel = serve_channel(*this, options_.database_file);
    if (channel) {
      channel_ = std::move(*channel);
    } else {
      reporter_.post(LogLevel::warning,
                     model::text("the ducat command cannot steer this economy while it runs: ",
                                 channel.error().message()));
    }
  }
  reporter_.deliver_posted();
  loop_.every(std::min(chore_interval, options_.stall_timeout), [this] { do_chores(); });
  if (options_.ticking == Ticking::own_thread) {
    loop_.every(options_.tick_interval, [this, failing = false]() mutable {
      const Result<void> ticked = tick();
      const bool failed = !ticked && ticked.code() != Code::closed;
      if (failed && !failing) reporter_.log(LogLevel::error, ticked.error().message());
      failing = failed;
    });
  }
  loop_.start();
}

}  // namespace ducat::runtime
