// Where the players act: it sends their events to an engine, and keeps their purse and the record.
#pragma once

#include "lab/audit/plan.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::audit {

struct Errand {
  Side side = Side::buy;
  Parcel parcel;  ///< with all its units; a buy is rounded up to whole bundles
  bool flat = false;
  bool haggles = false;

  std::int64_t bundles() const { return (parcel.units + parcel.bundle(side) - 1) / parcel.bundle(side); }
};

/// After a refusal nothing more happens, and the trial is not completed.
class Desk {
 public:
  Desk(const Scene& scene, Keep keep);

  model::Time now() const { return trial_.after.now(); }
  void wait_until(model::Time time);
  void run(const Commands& commands, const std::string& player = {});
  /// Shares the units out among the visits and the players. Returns each errand's total.
  std::vector<Money> trade(std::span<const Errand> errands, std::span<const std::string> players,
                           std::int64_t visits = 1, model::Span rest = 0);
  void pay(const std::string& currency, Money coins);
  /// Counts coins that have changed hands as the deal's own takings or outlay.
  void book(Side side, const std::string& currency, Money coins);
  const std::string& currency_of(const Parcel& parcel) const {
    return parcel.currency(scene_.config->items[parcel.item]);
  }
  /// For the story, which names only the currencies other than the deal's.
  std::string coins(Money count, const std::string& currency) const {
    return model::text(count, currency == scene_.deal.currency ? "" : ' ' + currency);
  }
  /// Goods that the players must have had from the start.
  void borrow(const std::string& name, std::int64_t units, double price);
  void refuse() { trial_.completed = false; }

  /// Adds a line to the story, if one is kept.
  template <class... Parts>
  void tell(const Parts&... parts) {
    if (keep_ == Keep::witness) trial_.loop.story.push_back(model::text(parts...));
  }
  /// Puts the story's last line on the next event, since no event shows it.
  void note_last_line();

  Trial finish();

 private:
  struct Account {
    Money takings = 0;
    Money outlay = 0;
    Money profit = 0;
    Money stake = 0;
  };
  /// What came of one errand.
  struct Tally {
    Money total = 0;
    std::int64_t orders = 0;
    std::int64_t crew = 0;
    std::int64_t visits = 0;
  };

  void advance(model::Time time);
  void visit(const Errand& errand, std::span<const std::string> players, std::int64_t bundles, Tally& tally);
  void tell_of(const Errand& errand, const std::string& first_player, const Tally& tally, model::Span rest);
  Money order(const Errand& errand, const std::string& player, std::int64_t units);
  void record(model::Command command, Money total);

  const Scene& scene_;
  Keep keep_;
  Trial trial_;
  std::map<std::string, Account> accounts_;  ///< by currency
  std::optional<model::Time> first_trade_;
  std::int64_t orders_ = 0;
  std::string note_;
};

}  // namespace ducat::lab::audit
