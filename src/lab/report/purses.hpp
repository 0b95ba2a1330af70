// What a journal tells of players' money and time: their trades, their logins, and the wallets that the host
// reports as stats. A change of a wallet that nothing explains is money from, or to, "elsewhere".
#pragma once

#include "lab/outlets/outlets.hpp"
#include "lab/simulate/chronicle.hpp"
#include "store/records.hpp"

namespace ducat::lab::report {

/// It is told of each event after the engine has had it.
class Purses {
 public:
  /// `{currency}` in `wallet_stat` stands for each currency's name. Empty: the economy's `wallets`.
  Purses(simulate::Chronicle& chronicle, const model::Engine& engine, std::string wallet_stat);

  void follow_config();
  void see_stat(model::PlayerId player, std::string_view stat, double value, bool add);
  /// Coins to the player: those that were paid, and those that this engine's economy pays.
  void see_trade(model::PlayerId player, const std::string& currency, Side side, double stored, double coins);
  /// A login, a logout or a forget. It ignores other types.
  void see_presence(model::PlayerId player, model::EventType type);
  /// Forgets the hours and earnings so far. Nothing goes into the chronicle before the first call.
  void open_books();
  /// Records the money supply, and each segment's earnings and asking prices.
  void close_books(std::size_t step, const Outlets& outlets);
  /// At the end: adds the flows that the host has reported, and takes them out of "elsewhere".
  void add_flows(const std::vector<store::SourceFlow>& flows);

 private:
  struct Currency {
    std::string name;
    std::optional<double> supply;  ///< once a wallet has been reported
    double repricing = 0;          ///< what another economy would have left in all wallets
  };
  struct Purse {
    bool is_used = false;
    std::optional<double> reported;
    double traded_since = 0;  ///< net, since it was reported
    double earned = 0;        ///< in this step
  };
  struct Holder {
    std::optional<model::Time> online_since;
    model::Span played = 0;     ///< in this step
    std::vector<Purse> purses;  ///< by place in `currencies_`
  };

  std::size_t place_of(const std::string& currency);
  Holder& holder_of(model::PlayerId player);
  Purse& purse_of(model::PlayerId player, std::size_t currency);
  void take_over_known_players();
  void settle_hours(Holder& holder) const;
  void book(const simulate::Key& key, double coins);

  simulate::Chronicle& chronicle_;
  const model::Engine& engine_;
  std::string wallet_stat_;
  bool is_open_ = false;
  std::vector<Currency> currencies_;
  std::map<std::string, std::size_t, std::less<>> wallets_;  ///< the currency of each wallet stat
  std::vector<Holder> holders_;                              ///< by id
};

}  // namespace ducat::lab::report
