#include "model/state/flow_ledger.hpp"

#include <utility>

namespace ducat::model {

std::size_t FlowLedger::number_of(std::string_view currency) {
  const auto place = static_cast<std::size_t>(std::ranges::find(currencies_, currency) - currencies_.begin());
  if (place == currencies_.size()) currencies_.emplace_back(currency);
  return place;
}

FlowLedger::Entry& FlowLedger::entry_at(Place at) {
  auto& currencies =
      !hours_.empty() && hours_.rbegin()->first == at.hour ? hours_.rbegin()->second : hours_[at.hour];
  if (currencies.size() <= at.currency) currencies.resize(at.currency + 1);
  std::vector<Entry>& sources = currencies[at.currency];
  if (sources.size() <= at.source) sources.resize(at.source + 1);
  return sources[at.source];
}

bool FlowLedger::add(Time now, std::size_t currency, Id source, Money amount) {
  const Place at{hour_number(now), currency, source};
  Entry& entry = entry_at(at);
  Money& sum = amount > 0 ? entry.faucets : entry.sinks;
  if (std::abs(amount) > limits::hourly_flow - sum) return false;
  if (!entry.changed) changed_.push_back(at);
  sum += std::abs(amount);
  ++entry.reports;
  entry.changed = true;
  return true;
}

void FlowLedger::take_rows(std::vector<FlowRow>& rows) {
  for (const Place at : changed_) {
    Entry& entry = entry_at(at);
    rows.push_back({at.hour, at.source, currencies_[at.currency], entry.faucets, entry.sinks, entry.reports});
    entry.changed = false;
  }
  changed_.clear();
}

void FlowLedger::restore(const FlowRow& row) {
  entry_at({row.hour, number_of(row.currency), row.source}) = {row.faucets, row.sinks, row.reports};
}

void FlowLedger::drop_old(Time now, bool is_stored) {
  std::int64_t first = hour_number(now) - 24;
  if (hours_.empty() || hours_.begin()->first >= first) return;
  if (!is_stored) std::erase_if(changed_, [first](Place at) { return at.hour < first; });
  if (!changed_.empty()) first = std::min(first, changed_.front().hour);
  hours_.erase(hours_.begin(), hours_.lower_bound(first));
}

}  // namespace ducat::model
