// What a journal tells of players' money and time: their trades, their logins, and the wallets that the host
// reports as stats. A change of a wallet that no trade explains is money from, or to, the rest of the game.
#pragma once

#include "lab/backtest/rerun.hpp"
#include "lab/outlets/outlets.hpp"

namespace ducat::lab::backtest {

class Purses {
 public:
  /// `{currency}` in `wallet_stat` stands for each currency's name.
  Purses(simulate::Chronicle& chronicle, const Rerun& rerun, std::string wallet_stat);

  void follow_config();
  /// After the engine has had the event.
  void see(const store::Event& event, const Outcome& outcome);
  /// Forgets the hours and earnings so far.
  void open_books();
  /// Records the money supply, and each segment's earnings and asking prices.
  void close_books(std::size_t step, const Outlets& outlets);

 private:
  struct Purse {
    std::optional<double> reported;
    double traded_since = 0;  ///< net, since it was reported
    double earned = 0;        ///< in this step
  };
  struct Holder {
    model::PlayerId id = 0;
    std::optional<model::Time> online_since;
    model::Span played = 0;  ///< in this step
    std::map<std::string, Purse> purses;
  };

  Holder& holder_named(const std::string& name);
  void take_over_known_players();
  void see_stats(const store::Event& event);
  void see_trade(const store::Event& event, const Outcome& outcome);
  void forget(const store::Event& event);
  void settle_hours(Holder& holder) const;
  void book(const store::Event& event, const simulate::Key& key, double coins);

  simulate::Chronicle& chronicle_;
  const Rerun& rerun_;
  const model::Engine& engine_;
  std::string wallet_stat_;
  std::map<std::string, std::string> wallets_;  ///< the currency of each wallet stat
  std::map<std::string, double> supply_;        ///< of those that have been reported
  std::map<std::string, double> repricing_;     ///< what another economy would have left in all wallets
  std::map<std::string, Holder> holders_;
};

}  // namespace ducat::lab::backtest
