#include "runtime/money_metrics.hpp"

#include "runtime/money_gap.hpp"

namespace ducat::runtime {
namespace {

/// A family with a sample for each row that has the field.
template <class Row, class Labels, class Field>
void add_rows(MetricsPage& page, const std::vector<Row>& rows, const Labels& labels, std::string_view name,
              Field field, std::string_view help) {
  page.family(name, help);
  for (const Row& row : rows) {
    if (const std::optional<double> value = row.*field) page.sample(labels(row), *value);
  }
}

}  // namespace

MoneyMetrics::MoneyMetrics(const model::Engine& engine)
    : index_(engine.basket_index()), governors_(engine.governors()) {
  engine.each_flow_total([this](const model::SourceFlow& flow) {
    if (flow.is_income)
      totals_.push_back({std::string(flow.name), std::string(flow.currency), flow.faucets, flow.sinks});
  });
  for (const model::BalanceRow& row : engine.balances())
    balances_.push_back({row, gap_of_last_day(engine, row.currency)});
}

void MoneyMetrics::add_to(MetricsPage& page) const {
  const auto currency = [](const auto& row) { return MetricsPage::label("currency", row.currency); };
  const auto source = [&](const Total& row) {
    return MetricsPage::label("source", row.source, currency(row));
  };
  add_rows(page, totals_, source, "faucets_total", &Total::faucets, "Money that came to players.");
  add_rows(page, totals_, source, "sinks_total", &Total::sinks, "Money that left players.");

  add_rows(page, balances_, currency, "money_supply", &Balance::supply, "The sum of the reported wallets.");
  add_rows(page, balances_, currency, "unexplained_gap", &Balance::gap,
           "What wallets gained in the last day, less the known flows.");
  add_rows(page, balances_, currency, "wealth_mean", &Balance::mean, "The mean wallet.");
  add_rows(page, balances_, currency, "wealth_gini", &Balance::gini, "0 if wallets are equal, up to 1.");
  page.family("wealth", "The wallet at a percentile.");
  for (const Balance& row : balances_) {
    for (const auto& [percentile, coins] :
         {std::pair("10", row.p10), {"50", row.median}, {"90", row.p90}, {"99", row.p99}})
      page.sample(MetricsPage::label("percentile", percentile, currency(row)), coins);
  }
  if (index_) page.single("price_index", *index_, "The basket's prices between players.");

  using Governor = GovernorStatus;
  const auto rule = [](const Governor& row) { return MetricsPage::label("rule", row.rule); };
  add_rows(page, governors_, rule, "governor_multiplier", &Governor::multiplier,
           "What it does to prices, or would.");
  add_rows(page, governors_, rule, "governor_measure", &Governor::measure,
           "What it saw at its period's end.");
  add_rows(page, governors_, rule, "governor_target", &Governor::target, "Where it steers the measure.");
  add_rows(page, governors_, rule, "governor_watching", &Governor::watching, "1 if it changes no price.");
  page.family("governor_state", "1 for the state that it is in.");
  for (const Governor& row : governors_) {
    using enum GovernorState;
    for (const GovernorState state : {no_data, steering, at_bound, needs_sinks})
      page.sample(MetricsPage::label("state", to_string(state), rule(row)), state == row.state ? 1 : 0);
  }
}

}  // namespace ducat::runtime
