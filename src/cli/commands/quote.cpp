#include <cmath>

#include "cli/inputs/shop.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/views/bill_view.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

std::vector<model::OrderLine> cart_asked(const Shop& shop) {
  const std::vector<std::string>& words = shop.words();
  if (words.empty()) fail_usage("name an item");
  std::vector<model::OrderLine> lines;
  for (std::size_t index = 0; index < words.size(); index += 2) {
    const model::ItemId item = shop.item(words[index]);
    const std::string given = index + 1 < words.size() ? words[index + 1] : "1";
    const auto quantity = parse_real(given);
    if (!quantity || *quantity != std::trunc(*quantity) || std::abs(*quantity) > model::limits::count) {
      fail_usage("the quantity after ", words[index], " must be a whole number, not '", given, "'");
    }
    lines.push_back({item, static_cast<std::int64_t>(*quantity), shop.asker().quality, -1,
                     shop.asker().listing, shop.asker().base_price});
  }
  if (lines.size() > model::limits::lines) fail_usage("a cart has at most ", model::limits::lines, " lines");
  return lines;
}

Exit run_quote(const Arguments& arguments) {
  const Side side = side_asked(arguments).value_or(Side::buy);
  if (side == Side::sell && arguments.has("--bound")) fail_usage("--bound is only for buying");
  const Shop shop(arguments);
  const model::Engine& engine = shop.engine();
  const std::vector<model::OrderLine> lines = cart_asked(shop);
  const Bill bill = must(engine.bill({.side = side,
                                      .player = shop.asker().player,
                                      .market = shop.asker().market,
                                      .lines = lines,
                                      .terms = {.modifier = shop.asker().modifier,
                                                .flat = arguments.has("--flat"),
                                                .bound = shop.asker().bound},
                                      .vendor = shop.asker().vendor}));
  if (arguments.json()) {
    Json json = Json::object()
                    .set("ok", true)
                    .set("total", bill.totals[0].amount)
                    .set("currency", bill.totals[0].name);
    json.merge(bill_json(bill));
    json.set("side", model::name_of(side)).set("market", shop.market_name());
    print_json(json.set("at", format::write_instant(engine.now())));
    return Exit::fine;
  }
  std::string goods;
  for (const model::OrderLine& line : lines) {
    goods +=
        model::text(goods.empty() ? "" : ", ", grouped(line.quantity), " × ", engine.item(line.item)->name);
  }
  print_line(bill_text(bill), " to ", model::name_of(side), ' ', goods, ", ", shop.circumstances());
  return Exit::fine;
}

}  // namespace

CommandSpec quote_command() {
  return {.summary = "Price an order without making it",
          .section = Section::inspect,
          .order = 2,
          .examples = {"ducat quote economy.toml health_potion 5",
                       "ducat quote --db game.db wolf_pelt 20 --side sell --player alice",
                       "ducat quote --db game.db health_potion 5 elixir 1 --market port --json"},
          .parameters =
              shop_parameters("An item and its quantity (default: 1); more pairs make a cart",
                              {side_option("buy"), flag("--flat", "Every unit costs what the first does")}),
          .run = run_quote};
}

}  // namespace ducat::cli
