#include "cli/views/wares_view.hpp"

#include <cmath>

#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/bill_view.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

template <class Tag>
std::string name_behind(const model::Engine& engine, model::Kind kind, Handle<Tag> handle) {
  return std::string(engine.name(kind, static_cast<model::Id>(handle.bits)));
}

Json side_json(const WareSide& side) {
  if (side.price.code == Code::not_traded) return {};
  Json json = Json::object().set("total", side.price.total).set("base_price", side.base_price);
  json.set("currency", side.currency).set("left", side.left).set("change", side.change);
  json.set("more_at", side.more_at ? Json(format::write_instant(model::to_time(*side.more_at))) : Json());
  return side.price ? json : json.set("error", to_string(side.price.code));
}

std::string price_text(const WareSide& side, std::span<const Cost> costs) {
  if (side.price.code == Code::not_traded) return "-";
  Bill bill;
  if (side.price.total > 0 || costs.empty()) bill.totals.push_back({side.currency, side.price.total});
  for (const Cost& cost : costs) bill.costs.push_back({cost.name, cost.amount});
  return bill_text(bill) + (side.price.code == Code::frozen ? ", frozen" : "");
}

std::string change_text(const WareSide& side) {
  return std::abs(side.change) >= 0.0005 ? percent_change(1 + side.change) : "";
}

}  // namespace

Json wares_json(const model::Engine& engine, std::span<const Ware> wares) {
  Json list = Json::array();
  for (const Ware& ware : wares) {
    Json json = Json::object().set("item", name_behind(engine, model::Kind::item, ware.item));
    json.set("listing", Json::name(name_behind(engine, model::Kind::listing, ware.listing)))
        .set("bundle", ware.bundle);
    json.set("costs", amounts_json(std::span(ware.costs, ware.cost_count)));
    list.push(json.set("buy", side_json(ware.buy)).set("sell", side_json(ware.sell)));
  }
  return list;
}

void print_wares(const model::Engine& engine, std::span<const Ware> wares) {
  Table table({"item", "listing", ">bundle", ">buy", ">in a day", ">left", "more at", ">sell", ">in a day",
               ">takes"});
  const auto left = [](const WareSide& side) { return side.left ? grouped(*side.left) : ""; };
  for (const Ware& ware : wares) {
    table.add({name_behind(engine, model::Kind::item, ware.item),
               name_behind(engine, model::Kind::listing, ware.listing),
               ware.bundle > 1 ? grouped(ware.bundle) : "",
               price_text(ware.buy, {ware.costs, ware.cost_count}), change_text(ware.buy), left(ware.buy),
               ware.buy.more_at ? shown_time(model::to_time(*ware.buy.more_at)) : "",
               price_text(ware.sell, {}), change_text(ware.sell), left(ware.sell)});
  }
  table.print();
}

}  // namespace ducat::cli
