#include "cli/views/balance_view.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cli/base/failure.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

std::vector<store::SourceFlow> summed_sources(const std::vector<store::Flow>& shops,
                                              const std::map<std::string, double>& shops_net,
                                              std::vector<store::SourceFlow> flows) {
  for (const auto& [currency, net] : shops_net) {
    const auto traded = std::ranges::find(shops, currency, &store::Flow::currency);
    const double paid_out = traded != shops.end() ? traded->paid_out : 0;
    flows.push_back({0, std::string(model::shops_source), currency, paid_out, paid_out - net});
  }
  std::map<std::tuple<std::string, bool, bool, std::string>, store::SourceFlow> sums;
  for (const store::SourceFlow& flow : flows) {
    const auto [entry, is_new] = sums.try_emplace(
        {flow.currency, !flow.is_income, flow.source != model::shops_source, flow.source}, flow);
    if (is_new) continue;
    entry->second.faucets += flow.faucets;
    entry->second.sinks += flow.sinks;
  }
  flows.clear();
  for (auto& sum : sums) flows.push_back(std::move(sum.second));
  return flows;
}

/// The latest of each day or of all, with the gaps added up.
std::vector<store::Balance> summed_balances(const std::vector<store::Balance>& hours, bool keep_day) {
  std::map<std::pair<std::int64_t, std::string>, store::Balance> sums;
  for (const store::Balance& hour : hours) {
    store::Balance& sum = sums[{keep_day ? model::floor_divide(hour.hour, 24) : 0, hour.currency}];
    const std::optional<double> earlier = std::exchange(sum, hour).gap;
    if (earlier) sum.gap = *earlier + hour.gap.value_or(0);
  }
  std::vector<store::Balance> rows;
  rows.reserve(sums.size());
  for (auto& sum : sums) rows.push_back(std::move(sum.second));
  return rows;
}

std::string balance_day(const store::Balance& balance) {
  return format::write_instant(balance.hour * model::hour).substr(0, 10);
}

Json balances_json(const std::vector<store::Balance>& balances, bool with_day) {
  Json list = Json::array();
  for (const store::Balance& each : balances) {
    const auto spread = [&](double figure) { return each.players > 0 ? Json(figure) : Json(); };
    Json json = Json::object();
    if (with_day) json.set("day", balance_day(each));
    json.set("currency", each.currency).set("supply", each.supply).set("gap", each.gap);
    json.set("players", each.players).set("mean", spread(each.mean)).set("p10", spread(each.p10));
    json.set("median", spread(each.median)).set("p90", spread(each.p90)).set("p99", spread(each.p99));
    list.push(json.set("gini", spread(each.gini)).set("price_index", each.index));
  }
  return list;
}

void add_balance(Table& table, const std::string& day, const store::Balance& each) {
  const auto spread = [&](double figure) { return each.players > 0 ? decimal(figure, 0) : ""; };
  table.add({day, decimal(each.supply, 0), each.gap ? decimal(*each.gap, 0) : "", each.currency,
             grouped(each.players), spread(each.mean), spread(each.p10), spread(each.median),
             spread(each.p90), spread(each.p99), each.players > 0 ? fixed_decimal(each.gini) : "",
             each.index ? fixed_decimal(*each.index) : ""});
}

void print_sources(const std::vector<store::SourceFlow>& sources) {
  Table table({"source", ">faucets", ">sinks", ">net", "currency"});
  const auto add = [&](const std::string& name, const store::SourceFlow& flow) {
    table.add({name, decimal(flow.faucets, 0), decimal(flow.sinks, 0), decimal(flow.faucets - flow.sinks, 0),
               flow.currency});
  };
  std::map<std::string, store::SourceFlow> totals;
  for (const store::SourceFlow& flow : sources) {
    if (!flow.is_income) continue;
    add(flow.source, flow);
    store::SourceFlow& total = totals[flow.currency];
    total = {0, "", flow.currency, total.faucets + flow.faucets, total.sinks + flow.sinks};
  }
  for (const auto& total : totals) add("total", total.second);
  for (const store::SourceFlow& flow : sources) {
    if (!flow.is_income) add('(' + flow.source + ')', flow);
  }
  print_line();
  table.print();
}

}  // namespace

BalanceView::BalanceView(store::Reader& reader, const store::Period& period,
                         const std::vector<store::Flow>& shops, bool by_day)
    : sources(summed_sources(shops, must(reader.shops_net(period)), must(reader.source_flows(period)))) {
  std::vector<store::Balance> hours = must(reader.balances(period));
  std::set<std::string> reported;
  for (const store::Balance& hour : hours) {
    if (hour.supply != 0 || hour.gap || hour.index) reported.insert(hour.currency);
  }
  std::erase_if(hours, [&](const store::Balance& hour) { return !reported.contains(hour.currency); });
  if (by_day) days = summed_balances(hours, true);
  totals = summed_balances(hours, false);
}

Json BalanceView::json() const {
  Json list = Json::array();
  for (const store::SourceFlow& flow : sources) {
    Json json = Json::object().set("source", flow.source).set("currency", flow.currency);
    json.set("faucets", flow.faucets).set("sinks", flow.sinks).set("net", flow.faucets - flow.sinks);
    list.push(json.set("is_income", flow.is_income));
  }
  Json json = Json::object().set("sources", list).set("balance", balances_json(days, true));
  return json.set("balance_totals", balances_json(totals, false));
}

void BalanceView::print() const {
  if (std::ranges::any_of(sources, [](const auto& flow) { return flow.source != model::shops_source; }))
    print_sources(sources);
  if (totals.empty()) return;
  Table table({days.empty() ? "" : "day (UTC)", ">supply", ">unexplained", "currency", ">wallets", ">mean",
               ">p10", ">median", ">p90", ">p99", ">gini", ">players' index"});
  for (const store::Balance& day : days) add_balance(table, balance_day(day), day);
  for (const store::Balance& total : totals) add_balance(table, "overall", total);
  print_line();
  table.print();
}

}  // namespace ducat::cli
