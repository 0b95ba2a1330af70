#include "model/state/flow_ledger.hpp"

#include <utility>

namespace ducat::model {
namespace {

/// The table grows to have it.
template <class Value>
Value& cell_of(std::vector<std::vector<Value>>& table, std::size_t currency, Id source) {
  if (table.size() <= currency) table.resize(currency + 1);
  std::vector<Value>& sources = table[currency];
  if (sources.size() <= source) sources.resize(source + 1);
  return sources[source];
}

template <class Table, class Visit>
void each_cell(const Table& table, const Visit& visit) {
  for (std::size_t currency = 0; currency < table.size(); ++currency) {
    for (Id source = 0; source < table[currency].size(); ++source)
      visit(currency, source, table[currency][source]);
  }
}

}  // namespace

std::size_t FlowLedger::number_of(std::string_view currency) {
  const auto place = static_cast<std::size_t>(std::ranges::find(currencies_, currency) - currencies_.begin());
  if (place == currencies_.size()) currencies_.emplace_back(currency);
  return place;
}

FlowLedger::Entry& FlowLedger::entry_at(Place at) {
  const bool is_latest = !hours_.empty() && hours_.rbegin()->first == at.hour;
  return cell_of(is_latest ? hours_.rbegin()->second : hours_[at.hour], at.currency, at.source);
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

void FlowLedger::each(std::int64_t first_hour, const Visitor& visit) const {
  for (auto kept = hours_.lower_bound(first_hour); kept != hours_.end(); ++kept) {
    each_cell(kept->second, [&](std::size_t currency, Id source, const Entry& entry) {
      if (entry.reports == 0) return;
      visit(kept->first, currencies_[currency], source,
            {static_cast<double>(entry.faucets), static_cast<double>(entry.sinks)});
    });
  }
}

void FlowLedger::add_to(Totals& totals, const Hour& entries) {
  each_cell(entries, [&totals](std::size_t currency, Id source, const Entry& entry) {
    if (entry.reports == 0) return;
    Sums& sums = cell_of(totals, currency, source);
    sums.faucets += static_cast<double>(entry.faucets);
    sums.sinks += static_cast<double>(entry.sinks);
  });
}

void FlowLedger::each_total(const Visitor& visit) const {
  Totals totals = outside_;
  for (const auto& kept : hours_) add_to(totals, kept.second);
  each_cell(totals, [&](std::size_t currency, Id source, Sums sums) {
    if (sums.faucets > 0 || sums.sinks > 0) visit(0, currencies_[currency], source, sums);
  });
}

void FlowLedger::set_supply(std::int64_t in_hour, std::string_view currency, double supply) {
  std::map<std::int64_t, double>& kept = supplies_[std::string(currency)];
  kept[in_hour] = supply;
  kept.erase(kept.begin(), kept.lower_bound(in_hour - hours_kept));
}

std::map<std::int64_t, double> FlowLedger::supplies(std::string_view currency) const {
  const auto found = supplies_.find(currency);
  return found != supplies_.end() ? found->second : std::map<std::int64_t, double>();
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
  Sums& sums = cell_of(outside_, number_of(row.currency), row.source);
  sums.faucets -= static_cast<double>(row.faucets);
  sums.sinks -= static_cast<double>(row.sinks);
}

void FlowLedger::drop_old(Time now, bool is_stored) {
  std::int64_t first = hour_number(now) - hours_kept;
  if (hours_.empty() || hours_.begin()->first >= first) return;
  if (!is_stored) std::erase_if(changed_, [first](Place at) { return at.hour < first; });
  if (!changed_.empty()) first = std::min(first, changed_.front().hour);
  for (; !hours_.empty() && hours_.begin()->first < first; hours_.erase(hours_.begin()))
    add_to(outside_, hours_.begin()->second);
}

}  // namespace ducat::model
