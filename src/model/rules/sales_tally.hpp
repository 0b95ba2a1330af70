// Each period's sales against a quota, for the database.
#pragma once

#include <deque>
#include <functional>

#include "model/rules/quota.hpp"
#include "model/spec/journal.hpp"

namespace ducat::model {

/// A period's end only sets its list of counters aside. They are reported a few at a time afterwards, or
/// sooner if a trade is about to overwrite one.
class SalesTally final : public PeriodCount {
 public:
  SalesTally(const QuotaRule& quota, const World& world);

  /// Call before a trade moves the cell at that address.
  void moving(CounterAddress address, Cell cell, std::vector<QuotaPeriodRow>& rows) {
    if (cell.stamp != stamp_.get()) first_in_period(address, cell, rows);
  }
  /// Puts a restored or converted cell back on its period's list.
  void relist(CounterAddress address, Cell cell);
  /// Takes over the list of a tally whose cells it has adopted.
  void take_list(SalesTally& old) { open_addresses_ = std::move(old.open_addresses_); }
  /// Uses up `budget`. Returns whether more are waiting.
  bool report(std::size_t& budget, const std::function<Cell(CounterAddress)>& cell_of,
              std::vector<QuotaPeriodRow>& rows);

  bool watches_players() const override { return quota_.watches_players(); }
  void pass(Time until) override;
  void save(ByteWriter& out) const override;
  void load(ByteReader& in) override;

 private:
  struct Ended {
    std::int64_t period = 0;
    double quota = 0;
    std::deque<CounterAddress> addresses;
  };

  [[gnu::noinline]] void first_in_period(CounterAddress address, Cell cell,
                                         std::vector<QuotaPeriodRow>& rows);
  Ended* find_ended(std::int64_t period);
  QuotaPeriodRow row(const Ended& ended, CounterAddress address, double sold) const;

  const QuotaRule& quota_;
  std::int64_t open_period_ = 1;
  std::deque<CounterAddress> open_addresses_;
  std::deque<Ended> ended_;
};

}  // namespace ducat::model
