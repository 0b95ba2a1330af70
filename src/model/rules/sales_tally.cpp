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
  if (!open_addresses_.empty())
    ended_.push_back({open_period_, quota_.quota(), std::exchange(open_addresses_, {})});
  open_period_ = period;
}

void SalesTally::first_in_period(CounterAddress address, Cell cell, std::vector<QuotaPeriodRow>& rows) {
  if (const Ended* const ended = find_ended(cell.stamp)) rows.push_back(row(*ended, address, cell.value));
  open_addresses_.push_back(address);
}

void SalesTally::relist(CounterAddress address, Cell cell) {
  if (cell.stamp == open_period_) open_addresses_.push_back(address);
  if (Ended* const ended = find_ended(cell.stamp)) ended->addresses.push_back(address);
}

bool SalesTally::report(std::size_t& budget, const std::function<Cell(CounterAddress)>& cell_of,
                        std::vector<QuotaPeriodRow>& rows) {
  for (; !ended_.empty(); ended_.pop_front()) {
    Ended& ended = ended_.front();
    for (; !ended.addresses.empty(); ended.addresses.pop_front(), --budget) {
      if (budget == 0) return true;
      const Cell cell = cell_of(ended.addresses.front());
      if (cell.stamp == ended.period) rows.push_back(row(ended, ended.addresses.front(), cell.value));
    }
  }
  return false;
}

SalesTally::Ended* SalesTally::find_ended(std::int64_t period) {
  const auto found = std::partition_point(ended_.begin(), ended_.end(),
                                          [period](const Ended& each) { return each.period < period; });
  return found != ended_.end() && found->period == period ? &*found : nullptr;
}

QuotaPeriodRow SalesTally::row(const Ended& ended, CounterAddress address, double sold) const {
  const Periods periods = periods_of(*def().period);
  const Time ends = periods.start_of(periods.index(identity().since) + ended.period);
  return {.rule = identity().name,
          .starts = periods.start_of(periods.index(ends) - 1),
          .ends = ends,
          .market = address.market,
          .item = address.scope == Scope::item ? address.index : 0,
          .family = address.scope == Scope::family ? address.index : 0,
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
