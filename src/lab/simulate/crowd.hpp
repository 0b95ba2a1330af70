// Who is playing: arrivals, quitting and shocks, and the books on their money.
#pragma once

#include "lab/simulate/session.hpp"

namespace ducat::lab::simulate {

class Crowd {
 public:
  Crowd(const Scenario& scenario, Stage& stage, Chronicle& chronicle, std::uint64_t seed);

  /// Call at midnight. Fails past `max_players`.
  Result<void> begin_day(std::int64_t day);
  /// Indexes of those who have not quit.
  const std::vector<std::size_t>& active() const { return active_; }
  const Actor& actor(std::size_t index) const { return actors_[index]; }
  bool plays_today(std::size_t index) const;
  model::Span session_length(std::size_t index) const;
  /// Logs the player in and plays their session.
  void play(std::size_t index);
  /// Call as each step ends.
  void close_books(std::size_t step);

 private:
  enum Purpose : std::uint8_t { arriving, character, quitting, attending, playing, trading };

  void read_weather();
  void strike(const Shock& shock);
  /// Removes each active player for whom `leaves` is true.
  void thin_out(const std::function<bool(std::size_t)>& leaves);
  void admit(std::size_t role, std::int64_t count, bool established);
  void join_group(const Actor& actor);
  void report_segments();
  void set_signals();
  void average_wallets();
  void trade_with_others(std::size_t index, double hours);
  void book(Topic topic, const char* source, std::size_t currency, double coins);

  const Scenario& scenario_;
  Stage& stage_;
  Chronicle& chronicle_;
  std::uint64_t seed_;
  std::int64_t day_ = 0;
  std::size_t step_ = 0;
  std::vector<Actor> actors_;
  std::vector<std::size_t> active_;
  std::size_t first_arrival_today_ = 0;
  std::vector<Weather> weather_;  ///< by role, as is the next
  std::vector<Takings> takings_;
  std::vector<double> average_wallet_;  ///< by currency, at dawn
  Amounts signals_;                     ///< as last told
};

}  // namespace ducat::lab::simulate
