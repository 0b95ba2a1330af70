#include "cli/output/print.hpp"
#include "cli/output/progress.hpp"
#include "cli/output/row_writer.hpp"
#include "cli/views/event_view.hpp"
#include "format/time_text.hpp"

namespace ducat::cli {
namespace {

struct Export {
  store::Reader reader;
  store::EventFilter filter;
  bool csv = true;

  /// The last `of_vendors` columns are only for an economy that has any.
  RowWriter writer(std::vector<std::string> columns, std::size_t of_vendors) {
    if (must(reader.config())->vendors.empty()) columns.resize(columns.size() - of_vendors);
    return {std::move(columns), csv};
  }
};

void each_exported_event(Export& job, const std::function<void(const store::Event&)>& print) {
  const store::Facts facts = must(job.reader.facts());
  Progress progress("Exporting");
  const bool alone_on_screen = !output_is_terminal();
  must(job.reader.events(job.filter, [&](const std::vector<store::Event>& page) {
    for (const store::Event& event : page) print(event);
    if (alone_on_screen && !page.empty()) {
      progress.show(static_cast<double>(page.back().number - facts.first_event) /
                    static_cast<double>(facts.events));
    }
    stop_if_interrupted("the export is not whole");
    return true;
  }));
}

void export_trades(Export& job) {
  using Type = model::EventType;
  if (job.filter.types.empty()) job.filter.types = {Type::buy, Type::sell, Type::refund, Type::buy_back};
  const RowWriter out = job.writer({"event", "at", "type", "player", "market", "item", "side", "quantity",
                                    "quality", "modifier", "total", "id", "currency", "vendor"},
                                   2);
  each_exported_event(job, [&](const store::Event& event) {
    const model::Command& order = event.command;
    const std::string at = format::write_instant(order.at.value_or(0));
    for (const store::EventLine& line : event.lines) {
      if (!event.total || (!job.filter.item.empty() && line.item != job.filter.item)) continue;
      out.print({event.number, at, model::name_of(order.type), order.player, line.market, line.item,
                 model::name_of(line.side), line.quantity, line.quality, order.terms.modifier, line.total,
                 order.id, line.currency, order.vendor});
    }
  });
}

void export_events(Export& job) {
  if (!job.csv)
    return each_exported_event(job, [](const store::Event& event) { print_json(event_json(event)); });
  const RowWriter out({"event", "at", "type", "player", "market", "details", "total", "who", "why"}, true);
  each_exported_event(job, [&](const store::Event& event) {
    const model::Command& command = event.command;
    const std::optional<Money> total = command.coins != 0 ? command.coins : event.total;
    out.print({event.number, format::write_instant(command.at.value_or(0)), model::name_of(command.type),
               command.player, command.market, event_details(command), total ? Cell(*total) : Cell(""),
               command.reason.who, command.reason.why});
  });
}

void export_candles(Export& job, model::Span interval) {
  const RowWriter out =
      job.writer({"starts", "item", "market", "side", "open", "high", "low", "close", "trades", "units",
                  "gold", "refunded_units", "refunded_gold", "other_currency"},
                 1);
  const store::CandleFilter filter{job.filter.item, job.filter.market, std::nullopt, job.filter.period,
                                   interval};
  must(job.reader.candles(filter, [&](const std::vector<store::Candle>& page) {
    for (const store::Candle& each : page) {
      const auto price = [&](double value) { return each.trades == 0 ? Cell("") : Cell(value); };
      out.print({format::write_instant(each.starts), each.item, each.market, model::name_of(each.side),
                 price(each.open), price(each.high), price(each.low), price(each.close), each.trades,
                 each.units, each.gold, each.refunded_units, each.refunded_gold, each.currency});
    }
    stop_if_interrupted("the export is not whole");
    return true;
  }));
}

void export_quotas(Export& job) {
  const RowWriter out({"rule", "starts", "ends", "market", "item", "family", "sold", "quota"}, job.csv);
  const auto matches = [](const std::string& wanted, const std::string& name) {
    return wanted.empty() || wanted == name;
  };
  must(job.reader.quota_periods("", job.filter.period, [&](const std::vector<store::QuotaPeriod>& page) {
    for (const store::QuotaPeriod& each : page) {
      if (!matches(job.filter.market, each.market) || !matches(job.filter.item, each.item)) continue;
      out.print({each.rule, format::write_instant(each.starts), format::write_instant(each.ends), each.market,
                 each.item, each.family, each.sold, each.quota});
    }
    stop_if_interrupted("the export is not whole");
    return true;
  }));
}

void export_flows(Export& job) {
  const RowWriter out({"starts", "source", "currency", "faucets", "sinks", "reports"}, job.csv);
  for (const store::SourceFlow& each : must(job.reader.source_flows(job.filter.period))) {
    out.print({format::write_instant(each.starts), each.source, each.currency, each.faucets, each.sinks,
               each.reports});
    stop_if_interrupted("the export is not whole");
  }
}

Exit run_export(const Arguments& arguments) {
  const std::string what = arguments.choice("WHAT", {"trades", "events", "candles", "quotas", "flows"});
  const bool csv = arguments.choice("--format", {"csv", "jsonl"}) == "csv";
  if (csv && arguments.has("--format") && arguments.json())
    fail_usage("give --format csv or --json, not both");
  if (what != "trades" && what != "events" &&
      (arguments.has("--player") || arguments.has("--type") || arguments.has("--vendor"))) {
    fail_usage("--player, --type and --vendor are only for trades and events");
  }
  if (what == "flows" && (arguments.has("--item") || arguments.has("--market")))
    fail_usage("flows have no --item or --market");
  if (what != "candles" && arguments.has("--interval")) fail_usage("--interval is only for candles");
  const model::Span interval = interval_asked(arguments).value_or(model::hour);
  Export job{open_database(arguments), {}, csv && !arguments.json()};
  job.filter = event_filter_asked(job.reader, arguments);
  job.filter.period = period_asked(arguments, must(job.reader.facts()).clock);
  catch_interrupts();
  if (what == "trades") export_trades(job);
  if (what == "events") export_events(job);
  if (what == "candles") export_candles(job, interval);
  if (what == "quotas") export_quotas(job);
  if (what == "flows") export_flows(job);
  return Exit::fine;
}

}  // namespace

CommandSpec export_command() {
  std::vector<Parameter> parameters = event_filter_options();
  parameters.insert(parameters.begin(),
                    {positional("WHAT", "trades (the default), events, candles, quotas or flows"),
                     database_option(), option("--format", "csv|jsonl", "Default: csv")});
  parameters.insert(parameters.end(),
                    {since_option(), until_option(),
                     option("--interval", "DURATION", "Of each candle, in whole hours (default: 1h)")});
  return {.summary = "Print trades, events, candles, quota periods or flows as CSV or JSON Lines",
          .section = Section::inspect,
          .order = 10,
          .examples = {"ducat export --db game.db --since 7d > trades.csv",
                       "ducat export events --db game.db --format jsonl > events.jsonl",
                       "ducat export candles --db game.db --item elixir --interval 1d"},
          .parameters = parameters,
          .run = run_export};
}

}  // namespace ducat::cli
