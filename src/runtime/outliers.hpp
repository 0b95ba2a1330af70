// Players and accounts that take far more from shops than their peers.
#pragma once

#include "runtime/alert_log.hpp"
#include "runtime/writer_lock.hpp"

namespace ducat::runtime {

/// It reads the journal's batches on the store's thread, so that trades and ticks do none of the work.
class Outliers {
 public:
  Outliers(const model::Engine& engine, WriterLock& lock) : engine_(engine), lock_(lock) {}

  /// It takes the writer's lock, in short turns.
  std::vector<Finding> follow(const model::Batch& batch);

 private:
  struct Taking {
    double sold = 0;
    double bought = 0;
  };
  /// One currency's.
  struct Tally {
    std::vector<Taking> players;  ///< by number, since the day began
    double earlier_peer = 0;      ///< what a leading seller sold on the day before
  };
  struct Seller {
    model::Kind kind;  ///< a player or an account
    model::Id id;
    Taking taking;
  };

  template <class Row>
  void count(const Row& row, model::Id currency, Side side, Money total);
  Tally* tally_of(model::ItemId item, model::Id currency);
  std::vector<Seller> sellers_of(const Tally& tally);
  /// Returns what a leading seller has sold, or 0 if they are too few.
  double judge(const std::string& currency, const Tally& tally, bool is_early,
               std::vector<Finding>& findings);

  const model::Engine& engine_;
  WriterLock& lock_;
  std::map<std::string, Tally> tallies_;
  std::vector<Tally*> by_item_;  ///< these two spare most rows the lock
  std::vector<Tally*> by_currency_;
  std::optional<model::Time> day_began_;  ///< with the first trade
  model::Time next_look_ = model::long_ago;
};

}  // namespace ducat::runtime
