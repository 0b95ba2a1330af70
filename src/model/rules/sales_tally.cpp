#include "model/rules/sales_tally.hpp"

#include <algorithm>

namespace ducat::model {
namespace {

// A rule's numbers are even, which leaves the odd ones for its tally.
RuleIdentity beside(RuleIdentity identity) {
  ++identity.lineage;
  ++identity.edition;
  return identity;
}

}  // namespace

SalesTally::SalesTally(const QuotaRule& quota, const World& world)
    : PeriodCount(quota.def(), world, beside(quota.identity()),
                  quota.def().counts == Side::buy ? Sides::buy : Sides::sell),
      quota_(quota) {
  is_tally_ = true;
}

void SalesTally::pass(Time until) {
  const std::int64_t period = period_stamp(until);
  if (period <= open_period_) return;
  if (!open_spots_.empty()) ended_.push_back({open_period_, quota_.quota(), std::exchange(open_spots_, {})});
  open_period_ = period;
}

[[gnu::noinline]] void SalesTally::first_in_period(Spot spot, Cell cell, std::vector<QuotaPeriodRow>& rows) {
  if (const Ended* const ended = find_ended(cell.stamp)) rows.push_back(row(*ended, spot, cell.value));
  open_spots_.push_back(spot);
}

void SalesTally::relist(Spot spot, Cell cell) {
  if (cell.stamp == open_period_) open_spots_.push_back(spot);
  if (Ended* const ended = find_ended(cell.stamp)) ended->spots.push_back(spot);
}

bool SalesTally::report(std::size_t& budget, const std::function<Cell(Spot)>& cell_of,
                        std::vector<QuotaPeriodRow>& rows) {
  for (; !ended_.empty(); ended_.pop_front()) {
    Ended& ended = ended_.front();
    for (; !ended.spots.empty(); ended.spots.pop_front(), --budget) {
      if (budget == 0) return true;
      const Cell cell = cell_of(ended.spots.front());
      if (cell.stamp == ended.period) rows.push_back(row(ended, ended.spots.front(), cell.value));
    }
  }
  return false;
}

SalesTally::Ended* SalesTally::find_ended(std::int64_t period) {
  const auto found = std::partition_point(ended_.begin(), ended_.end(),
                                          [period](const Ended& each) { return each.period < period; });
  return found != ended_.end() && found->period == period ? &*found : nullptr;
}

QuotaPeriodRow SalesTally::row(const Ended& ended, Spot spot, double sold) const {
  const Periods periods = periods_of(*def().period);
  const Time ends = periods.start_of(periods.index(identity().since) + ended.period);
  return {.rule = identity().name,
          .starts = ends - periods.length,
          .ends = ends,
          .market = spot.market,
          .item = spot.scope == Scope::item ? spot.index : 0,
          .family = spot.scope == Scope::family ? spot.index : 0,
          .sold = sold,
          .quota = ended.quota};
}

void SalesTally::save(ByteWriter& out) const {
  out.put(open_period_, ended_.size());
  for (const Ended& ended : ended_) out.put(ended.period, ended.quota);
}

void SalesTally::load(ByteReader& in) {
  in.get(open_period_);
  ended_.resize(in.count());
  for (Ended& ended : ended_) in.get(ended.period, ended.quota);
}

}  // namespace ducat::model
