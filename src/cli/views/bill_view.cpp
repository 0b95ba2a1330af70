#include "cli/views/bill_view.hpp"

#include "cli/output/print.hpp"

namespace ducat::cli {

Json bill_json(const Bill& bill) {
  Json json = Json::object();
  if (bill.lines.size() > 1)
    json.set("lines", std::vector(bill.lines.begin(), bill.lines.end()))
        .set("totals", amounts_json(bill.totals));
  if (!bill.costs.empty()) json.set("costs", amounts_json(bill.costs));
  return json;
}

std::string bill_text(const Bill& bill) {
  std::string text;
  const auto add = [&text](const Amount& each) {
    text += model::text(text.empty() ? "" : " + ", grouped(each.amount), ' ', each.name);
  };
  for (const Amount& total : bill.totals) add(total);
  for (const Amount& cost : bill.costs) add(cost);
  return text;
}

std::string bill_summary(const Bill& bill) {
  return bill.totals.size() == 1 && bill.costs.empty() ? grouped(bill.totals[0].amount) : bill_text(bill);
}

}  // namespace ducat::cli
