// The alerts that have been raised: it holds back repeats, counts the rest and keeps them for the store.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <tuple>

#include <ducat/options.hpp>

#include "model/engine/engine.hpp"

namespace ducat::runtime {

inline constexpr auto alert_kinds = [] {
  std::array<AlertKind, static_cast<std::size_t>(AlertKind::needs_sinks) + 1> kinds{};
  for (std::size_t index = 0; index < kinds.size(); ++index) kinds[index] = static_cast<AlertKind>(index);
  return kinds;
}();

/// An alert, unless it turns out to be a repeat.
struct Finding {
  Alert alert;
  model::Kind name_kind = model::Kind::player;
  model::Id name_id = 0;  ///< unless 0, the subject is this name, and the message starts with it
  std::string currency;   ///< tells findings about one name apart

  /// `words` follow the name. It needs the writer's lock.
  static Finding about(const model::Engine& engine, AlertKind kind, model::Kind name_kind, model::Id name_id,
                       const std::string& words, std::string_view currency = {});
};

/// Any thread may use it.
class AlertLog {
 public:
  static constexpr model::Span longest_quiet = 7 * model::day;

  /// False for a repeat, which is dropped.
  bool admit(const Finding& finding);
  /// Of earlier runs, so that they are not repeated.
  void restore(const std::vector<model::AlertRow>& rows);
  std::vector<model::AlertRow> take_unstored();
  /// In this run.
  std::int64_t count(AlertKind kind);

 private:
  using Key = std::tuple<std::string, std::string, model::Id, std::string>;

  static Key key_of(const model::AlertRow& row) { return {row.kind, row.name_kind, row.name_id, row.topic}; }

  std::mutex mutex_;
  std::map<Key, model::Time> latest_;
  std::deque<model::AlertRow> unstored_;
  std::array<std::int64_t, alert_kinds.size()> counts_{};
};

}  // namespace ducat::runtime
