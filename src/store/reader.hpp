// Reading a database, with or without a running owner. Nothing here changes it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/engine/engine.hpp"
#include "store/cluster_rows.hpp"
#include "store/records.hpp"

namespace ducat::store {

class Source;

/// With the latest names. A forgotten player is called "forgotten:ID".
struct StoredAlert {
  model::Time at = 0;
  std::string kind;
  std::string subject;
  std::string message;
};

/// Each call sees what is durable when it starts, and holds no snapshot once it returns. One thread uses a
/// Reader at a time.
class Reader {
 public:
  /// It is enough to be allowed to read the file. A missing, foreign, truncated or newer one is refused.
  static Result<Reader> open(const std::string& path);
  Reader(Reader&&) noexcept;
  Reader& operator=(Reader&&) noexcept;
  ~Reader();

  Result<Facts> facts();
  Result<ClusterRows> cluster_rows();

  enum class PlayerNames : std::uint8_t { skip, load };
  /// The economy at the stored clock. Without players' names, use `find_player` and the calls that take ids.
  Result<model::Engine> engine(PlayerNames names = PlayerNames::skip);
  /// The configuration in force, which costs less than an engine.
  Result<std::shared_ptr<const model::Config>> config();
  /// The one before it, or null.
  Result<std::shared_ptr<const model::Config>> previous_config();
  /// 0 if the player is unknown or forgotten.
  Result<model::PlayerId> find_player(std::string_view name);
  /// Empty if the player is unknown or forgotten.
  Result<std::string> player_name(model::PlayerId player);

  /// Returns the latest event that was stored when it started: to follow the journal, ask again from the
  /// next.
  Result<EventNumber> events(const EventFilter& filter, const PageSink<Event>& sink);
  /// None if there is no such event, or it has been pruned.
  Result<std::optional<Event>> event(EventNumber number);
  /// `last_event` is the player's, from Engine::player.
  Result<PlayerHistory> player_history(model::PlayerId player, EventNumber last_event, std::size_t latest);

  /// The state that the journal starts from, with all names. It has no configuration unless events have been
  /// pruned: the journal's first event is then the first `config`.
  Result<model::Engine> starting_engine();
  /// Every event after `after`, the starting engine's last, ready for Engine::run: configs are parsed, and a
  /// pin comes once for each item and market. Names are as the config of the time has them, or the latest.
  enum class Naming : std::uint8_t { of_the_time, latest };
  Result<void> journal(EventNumber after, const PageSink<Event>& sink, Naming naming = Naming::of_the_time);
  /// The same two for Engine::restore, which is many times faster but knows only the stored economy. The
  /// batches have the orders' costs. The sink may change them, and returns whether to go on.
  Result<model::Engine> base_engine();
  Result<void> batches(EventNumber after, const std::function<bool(model::Batch&)>& sink);

  /// Oldest first. An interval without trades has no candle.
  Result<void> candles(const CandleFilter& filter, const PageSink<Candle>& sink);
  /// Those that end within the period, oldest first. An empty rule means all.
  Result<void> quota_periods(const std::string& rule, const Period& period,
                             const PageSink<QuotaPeriod>& sink);
  /// By day, then family and currency. An empty market means all.
  Result<std::vector<Flow>> flow(const Period& period, const std::string& market = {});
  /// By currency, what shops paid less what they took, with the costs that `flow` lacks.
  Result<std::map<std::string, double>> shops_net(const Period& period);
  /// These two take in each hour that the period touches, oldest first. The hour of the stored clock has its
  /// balance so far.
  Result<std::vector<SourceFlow>> source_flows(const Period& period);
  Result<std::vector<Balance>> balances(const Period& period);
  /// One candle each for the whole period, the largest ratio between open and close first.
  Result<std::vector<Candle>> top_movers(const Ranking& ranking);
  /// The most gold on both sides first.
  Result<std::vector<Volume>> top_volume(const Ranking& ranking);
  /// The most net gold from shops first.
  Result<std::vector<PlayerTotals>> top_players(const Ranking& ranking);

  /// Oldest first. An empty kind means all.
  Result<std::vector<StoredAlert>> alerts(const Period& period, const std::string& kind = {});

  /// Writes a checked and synced copy, and returns its facts. It refuses to replace a file. If `progress`
  /// throws, nothing is left behind.
  Result<Facts> backup(const std::string& destination, const Progress& progress = {});
  /// Checks the file, and that the journal leads to the state that reopening gives. Damage is a verification,
  /// not a failure.
  Result<Verification> verify(const Progress& progress = {});

 private:
  explicit Reader(std::unique_ptr<Source> source);

  std::unique_ptr<Source> source_;
};

/// Whether a process owns the database now. It takes no lock, so it never keeps an owner from starting.
bool has_owner(const std::string& path);

}  // namespace ducat::store
