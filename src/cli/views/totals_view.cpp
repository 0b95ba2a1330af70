#include "cli/views/totals_view.hpp"

#include "cli/output/print.hpp"
#include "cli/output/table.hpp"

namespace ducat::cli {

Json totals_json(const std::vector<store::PlayerTotals>& all_totals) {
  Json list = Json::array();
  for (const store::PlayerTotals& totals : all_totals) {
    Json json = Json::object().set("player", totals.player).set("currency", totals.currency);
    json.set("buys", totals.buys).set("sells", totals.sells).set("spent", totals.spent);
    list.push(json.set("earned", totals.earned).set("net", totals.net()));
  }
  return list;
}

void print_totals(const std::vector<store::PlayerTotals>& all_totals) {
  Table table({"player", ">buys", ">sells", ">spent", ">earned", ">net", "currency"});
  for (const store::PlayerTotals& totals : all_totals) {
    table.add({totals.player, grouped(totals.buys), grouped(totals.sells), decimal(totals.spent, 0),
               decimal(totals.earned, 0), decimal(totals.net(), 0), totals.currency});
  }
  table.print("  ");
}

}  // namespace ducat::cli
