#include "cli/inputs/shop.hpp"
#include "cli/inputs/unknown_names.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "cli/views/wares_view.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

struct ShopRow {
  const model::ItemDef* item = nullptr;
  std::string_view market;
  std::array<Price, 2> prices;  ///< by side
};

std::vector<model::ItemId> items_asked(const Shop& shop, const std::string& family) {
  const model::Engine& engine = shop.engine();
  if (!family.empty() && engine.find(model::Kind::family, family) == 0) {
    fail_unknown_family(*engine.config(), family);
  }
  std::vector<model::ItemId> items;
  for (const std::string& name : shop.words()) items.push_back(shop.item(name));
  if (items.empty()) items.assign(engine.items().begin(), engine.items().end());
  if (!family.empty())
    std::erase_if(items, [&](model::ItemId id) { return engine.item(id)->family != family; });
  return items;
}

std::vector<ShopRow> shop_rows(const Shop& shop, const Arguments& arguments) {
  const model::Engine& engine = shop.engine();
  model::Asker asker = shop.asker();
  const auto markets = arguments.has("--all-markets") ? engine.markets() : std::span(&shop.asker().market, 1);
  std::vector<ShopRow> rows;
  for (const model::ItemId item : items_asked(shop, arguments.text("--family"))) {
    for (const model::MarketId market : markets) {
      asker.market = market;
      ShopRow row{engine.item(item), engine.name(model::Kind::market, market)};
      engine.price_both(item, asker, row.prices[0], row.prices[1]);
      if (row.prices[0].code == Code::bad_modifier) {
        fail(Code::bad_modifier, "--modifier is outside the economy's modifier_range");
      }
      const bool traded = row.prices[0].code != Code::not_traded || row.prices[1].code != Code::not_traded;
      if (traded || !shop.words().empty()) rows.push_back(row);
    }
  }
  return rows;
}

Json shop_row_json(const ShopRow& row) {
  const model::ItemDef& item = *row.item;
  Json json = Json::object().set("item", item.name).set("family", Json::name(item.family));
  json.set("market", row.market).set("currency", item.currency);
  for (const Side side : {Side::buy, Side::sell}) {
    const Price price = row.prices.at(model::index_of(side));
    const std::string key = model::name_of(side);
    json.set(key, price ? Json(price.total) : Json()).set("base_" + key, item.base(side));
    if (!price) json.set(key + "_error", to_string(price.code));
  }
  return json;
}

void print_shop(const std::vector<ShopRow>& rows, bool several_markets) {
  Table table({"item", "family", "market", ">buy", ">vs base", ">sell", ">vs base", "currency"});
  for (const ShopRow& row : rows) {
    std::vector<std::string> cells{row.item->name, row.item->family,
                                   std::string(several_markets ? row.market : "")};
    for (const Side side : {Side::buy, Side::sell}) {
      const Price price = row.prices.at(model::index_of(side));
      const double base = row.item->base(side).value_or(0);
      const auto total = static_cast<double>(price.total);
      const bool moved = price && base > 0 && std::abs(total - base) >= 1;  // less is only rounding
      cells.push_back(price                            ? grouped(price.total)
                      : price.code == Code::not_traded ? "-"
                                                       : to_string(price.code));
      cells.push_back(moved ? percent_change(total / base) : "");
    }
    cells.push_back(row.item->currency);
    table.add(std::move(cells));
  }
  table.print();
}

Exit show_window(const Shop& shop, const Arguments& arguments) {
  const model::Engine& engine = shop.engine();
  if (engine.price(Side::buy, 0, shop.asker()).code == Code::bad_modifier)
    fail(Code::bad_modifier, "--modifier is outside the economy's modifier_range");
  if (shop.asker().base_price)
    fail_usage("--base-price is for `ducat quote` and `ducat explain`, not for a vendor's list");
  std::vector<Ware> wares(engine.wares(shop.asker(), {}));
  engine.wares(shop.asker(), wares);
  std::vector<model::ItemId> asked = items_asked(shop, arguments.text("--family"));
  std::ranges::sort(asked);
  std::erase_if(wares, [&](const Ware& ware) {
    return !std::ranges::binary_search(asked, ware.item.bits) ||
           (shop.asker().listing != 0 && ware.listing.bits != shop.asker().listing);
  });
  if (arguments.json()) {
    Json json = Json::object()
                    .set("at", format::write_instant(engine.now()))
                    .set("vendor", arguments.text("--vendor"));
    print_json(json.set("market", shop.market_name()).set("wares", wares_json(engine, wares)));
  } else {
    print_line("Wares ", shop.circumstances(), ':');
    print_wares(engine, wares);
  }
  return Exit::fine;
}

Exit run_prices(const Arguments& arguments) {
  const bool all_markets = arguments.has("--all-markets");
  if (all_markets && arguments.has("--market")) fail_usage("give --market or --all-markets, not both");
  if (all_markets && arguments.has("--vendor")) fail_usage("give --vendor or --all-markets, not both");
  const Shop shop(arguments);
  if (shop.asker().vendor != 0) return show_window(shop, arguments);
  const std::vector<ShopRow> rows = shop_rows(shop, arguments);
  if (arguments.json()) {
    Json list = Json::array();
    for (const ShopRow& row : rows) list.push(shop_row_json(row));
    print_json(Json::object().set("at", format::write_instant(shop.engine().now())).set("prices", list));
  } else {
    print_line("Prices of one unit ", shop.circumstances(!all_markets), ':');
    print_shop(rows, all_markets);
  }
  return Exit::fine;
}

}  // namespace

CommandSpec prices_command() {
  return {
      .summary = "List what the shop charges and pays",
      .section = Section::inspect,
      .order = 1,
      .examples = {"ducat prices economy.toml", "ducat prices --db game.db --family potions --player alice",
                   "ducat prices --db game.db grain --all-markets",
                   "ducat prices --db game.db --vendor bertha"},
      .parameters = shop_parameters(
          "Only these items, by name or id",
          {option("--family", "NAME", "Only this family"), flag("--all-markets", "A row for each market")}),
      .run = run_prices};
}

}  // namespace ducat::cli
