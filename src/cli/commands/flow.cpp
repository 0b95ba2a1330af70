#include <map>

#include "cli/inputs/database_input.hpp"
#include "cli/inputs/unknown_names.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/balance_view.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

/// Adds rows up over whichever of day and family is not kept. Currencies are never added together.
std::vector<store::Flow> summed_flows(const std::vector<store::Flow>& flows, bool keep_day,
                                      bool keep_family) {
  std::map<std::tuple<model::Time, std::string, std::string>, store::Flow> sums;
  for (const store::Flow& flow : flows) {
    const store::Flow key{keep_day ? flow.day : 0, keep_family ? flow.family : "", flow.currency};
    store::Flow& sum = sums.try_emplace({key.day, key.family, key.currency}, key).first->second;
    sum.sunk += flow.sunk;
    sum.paid_out += flow.paid_out;
    sum.traded += flow.traded;
    sum.traded_at_base += flow.traded_at_base;
  }
  std::vector<store::Flow> rows;
  rows.reserve(sums.size());
  for (const auto& sum : sums) rows.push_back(sum.second);
  return rows;
}

std::string flow_day(const store::Flow& flow) { return format::write_instant(flow.day).substr(0, 10); }

Json flows_json(const std::vector<store::Flow>& flows, bool with_day, bool with_family) {
  Json list = Json::array();
  for (const store::Flow& flow : flows) {
    Json json = Json::object();
    if (with_day) json.set("day", flow_day(flow));
    if (with_family) json.set("family", Json::name(flow.family));
    json.set("currency", flow.currency).set("sunk", flow.sunk).set("paid_out", flow.paid_out);
    list.push(json.set("net_sunk", flow.sunk - flow.paid_out).set("price_index", flow.price_index()));
  }
  return list;
}

void add_flow(Table& table, const std::string& day, const std::string& family, const store::Flow& flow) {
  const auto index = flow.price_index();
  table.add({day, family, decimal(flow.sunk, 0), decimal(flow.paid_out, 0),
             decimal(flow.sunk - flow.paid_out, 0), flow.currency, index ? fixed_decimal(*index) : ""});
}

void refuse_unknown_family(const model::Config& config, const std::string& family) {
  for (const model::ItemDef& item : config.items) {
    if (item.family == family) return;
  }
  fail_unknown_family(config, family);
}

Exit run_flow(const Arguments& arguments) {
  const std::string by = arguments.choice("--by", {"day", "family", "both"});
  const bool by_day = by != "family";
  const bool by_family = by != "day";
  store::Reader reader = open_database(arguments);
  const store::Period period = period_asked(arguments, must(reader.facts()).clock);
  const std::string market = stored_market(reader, arguments);
  auto flows = must(reader.flow(period, market));
  const std::string family = arguments.text("--family");
  if (!family.empty()) std::erase_if(flows, [&](const store::Flow& flow) { return flow.family != family; });
  if (!family.empty() && flows.empty()) refuse_unknown_family(*must(reader.config()), family);
  const auto rows = summed_flows(flows, by_day, by_family);
  const auto totals = summed_flows(flows, false, false);
  // Wallets and other sources belong to no family or market.
  std::optional<BalanceView> balance;
  if (family.empty() && market.empty()) balance.emplace(reader, period, totals, by_day);
  if (arguments.json()) {
    Json json = Json::object().set("flow", flows_json(rows, by_day, by_family));
    json.set("totals", flows_json(totals, false, false));
    if (balance) json.merge(balance->json());
    print_json(json);
    return Exit::fine;
  }
  if (rows.empty()) {
    print_line("There are no such trades.");
  } else {
    Table table({"day (UTC)", "family", ">sunk", ">paid out", ">net sunk", "currency", ">price index"});
    for (const store::Flow& row : rows) {
      add_flow(table, by_day ? flow_day(row) : "", by_family && row.family.empty() ? "(none)" : row.family,
               row);
    }
    for (const store::Flow& total : totals)
      add_flow(table, by_day ? "total" : "", by_day ? "" : "total", total);
    table.print();
  }
  if (balance) balance->print();
  return Exit::fine;
}

}  // namespace

CommandSpec flow_command() {
  return {.summary = "Show where money comes from and goes, the supply, and what is unexplained",
          .section = Section::inspect,
          .order = 9,
          .details =
              "Sunk is what players paid to shops. The price index is 100 where trades were at base prices. "
              "With --family or --market, only the shops are shown.",
          .examples = {"ducat flow --db game.db --since 2w", "ducat flow --db game.db --by family",
                       "ducat flow --db game.db --family potions --market port"},
          .parameters = {database_option(), option("--by", "day|family|both", "What a row is (default: day)"),
                         option("--family", "NAME", "Only this family"),
                         option("--market", "NAME", "Only this market"), since_option(), until_option()},
          .run = run_flow};
}

}  // namespace ducat::cli
