#include <map>

#include "cli/inputs/database_input.hpp"
#include "cli/output/chart.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

std::vector<store::Candle> read_candles(store::Reader& reader, const store::CandleFilter& filter) {
  std::vector<store::Candle> candles;
  must(reader.candles(filter, [&](const std::vector<store::Candle>& page) {
    candles.insert(candles.end(), page.begin(), page.end());
    return true;
  }));
  return candles;
}

/// The finest that fits these hourly candles on one screen.
model::Span fitting_interval(const std::vector<store::Candle>& hours) {
  const model::Span span = hours.empty() ? 0 : hours.back().starts - hours.front().starts;
  for (const model::Span interval : {model::hour, 6 * model::hour, model::day, 7 * model::day}) {
    if (span / interval < 31) return interval;
  }
  return 28 * model::day;
}

Json candle_json(const store::Candle& candle) {
  const auto price = [&](double value) { return candle.trades == 0 ? Json() : Json(value); };
  Json json = Json::object().set("starts", format::write_instant(candle.starts)).set("market", candle.market);
  json.set("side", model::name_of(candle.side))
      .set("open", price(candle.open))
      .set("high", price(candle.high));
  json.set("low", price(candle.low)).set("close", price(candle.close)).set("trades", candle.trades);
  json.set("units", candle.units).set("gold", candle.gold).set("refunded_units", candle.refunded_units);
  if (!candle.currency.empty()) json.set("currency", candle.currency);
  return json.set("refunded_gold", candle.refunded_gold);
}

void print_candles(const std::vector<store::Candle>& series, model::Span interval) {
  std::vector<ChartPoint> closes;
  Table table({"from (UTC)", ">open", ">high", ">low", ">close", ">trades", ">units", ">gold", ">refunded"});
  for (const store::Candle& candle : series) {
    const auto price = [&](double value) { return candle.trades == 0 ? "-" : fixed_decimal(value); };
    if (candle.trades > 0) closes.push_back({candle.starts, candle.close});
    table.add({shown_time(candle.starts).substr(0, interval % model::day == 0 ? 10 : 16), price(candle.open),
               price(candle.high), price(candle.low), price(candle.close), grouped(candle.trades),
               grouped(candle.units), decimal(candle.gold, 0),
               candle.refunded_units == 0 ? "" : decimal(candle.refunded_gold, 0)});
  }
  print_chart(closes, interval);
  table.print("  ");
}

void print_history(const store::CandleFilter& filter, const std::vector<store::Candle>& candles) {
  std::map<std::tuple<std::string, std::string, Side>, std::vector<store::Candle>> all_series;
  for (const store::Candle& candle : candles)
    all_series[{candle.market, candle.currency, candle.side}].push_back(candle);
  if (all_series.empty()) print_line("There are no such trades of ", filter.item, '.');
  for (const auto& [key, series] : all_series) {
    if (key != all_series.begin()->first) print_line();
    const auto& [market, currency, side] = key;
    print_line(filter.item, side == Side::buy ? ", bought" : ", sold", " by players",
               market == "main" ? "" : " in " + market, currency.empty() ? "" : " for " + currency,
               ": unit prices every ", format::write_duration(filter.interval));
    print_candles(series, filter.interval);
  }
}

Exit run_history(const Arguments& arguments) {
  const auto interval = interval_asked(arguments);
  store::Reader reader = open_database(arguments);
  store::CandleFilter filter{.item = stored_item(reader, arguments.text("ITEM")),
                             .market = stored_market(reader, arguments),
                             .side = side_asked(arguments),
                             .period = period_asked(arguments, must(reader.facts()).clock)};
  filter.interval = interval ? *interval : fitting_interval(read_candles(reader, filter));
  const std::vector<store::Candle> candles = read_candles(reader, filter);
  if (!arguments.json()) {
    print_history(filter, candles);
    return Exit::fine;
  }
  Json list = Json::array();
  for (const store::Candle& candle : candles) list.push(candle_json(candle));
  print_json(
      Json::object().set("item", filter.item).set("interval_ms", filter.interval).set("candles", list));
  return Exit::fine;
}

}  // namespace

CommandSpec history_command() {
  return {.summary = "Chart the prices at which an item was traded",
          .section = Section::inspect,
          .order = 4,
          .examples = {"ducat history --db game.db health_potion",
                       "ducat history --db game.db elixir --side buy --since 2d --interval 1h"},
          .parameters = {positional("ITEM", "By name or id").required(), database_option(),
                         side_option("both"), option("--market", "NAME", "Only this market (default: each)"),
                         since_option(), until_option(),
                         option("--interval", "DURATION",
                                "Of each row, in whole hours (default: to fit a screen)")},
          .run = run_history};
}

}  // namespace ducat::cli
