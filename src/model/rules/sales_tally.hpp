// Each period's sales against a quota, for the database.
#pragma once

#include <deque>
#include <functional>

#include "model/journal.hpp"
#include "model/rules/quota.hpp"

namespace ducat::model {

/// A period's end only sets its list of counters aside. They are reported a few at a time afterwards, or
/// sooner if a trade is about to overwrite one.
class SalesTally final : public PeriodCount {
 public:
  SalesTally(const QuotaRule& quota, const World& world);

  /// Call before a trade moves the cell at that spot.
  void moving(Spot spot, Cell cell, std::vector<QuotaPeriodRow>& rows) {
    if (cell.stamp != stamp_.get()) first_in_period(spot, cell, rows);
  }
  /// Puts a restored or converted cell back on its period's list.
  void relist(Spot spot, Cell cell);
  /// Uses up `budget`. Returns whether more are waiting.
  bool report(std::size_t& budget, const std::function<Cell(Spot)>& cell_of,
              std::vector<QuotaPeriodRow>& rows);

  bool watches_players() const override { return quota_.watches_players(); }
  void pass(Time until) override;
  void save(ByteWriter& out) const override;
  void load(ByteReader& in) override;

 private:
  struct Ended {
    std::int64_t period = 0;
    double quota = 0;
    std::deque<Spot> spots;
  };

  void first_in_period(Spot spot, Cell cell, std::vector<QuotaPeriodRow>& rows);
  Ended* find_ended(std::int64_t period);
  QuotaPeriodRow row(const Ended& ended, Spot spot, double sold) const;

  const QuotaRule& quota_;
  std::int64_t open_period_ = 1;
  std::deque<Spot> open_spots_;
  std::deque<Ended> ended_;
};

}  // namespace ducat::model
