#include <algorithm>
#include <cmath>
#include <span>

#include "cli/changes/steering.hpp"
#include "cli/inputs/database_input.hpp"
#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/unknown_names.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "format/economy_file.hpp"

namespace ducat::cli {
namespace {

Json changed_price_json(Price price) { return price ? Json(price.total) : Json(); }

std::string changed_price_text(Price price) {
  if (price) return grouped(price.total);
  return price.code == Code::not_traded || price.code == Code::unknown_item ? "-" : to_string(price.code);
}

Json change_json(const ConfigChange& change) {
  Json prices = Json::array();
  for (const PriceChange& each : change.prices) {
    Json json = Json::object()
                    .set("item", each.item)
                    .set("market", each.market)
                    .set("vendor", Json::name(each.vendor))
                    .set("listing", Json::name(each.listing))
                    .set("side", model::name_of(each.side));
    prices.push(
        json.set("before", changed_price_json(each.before)).set("after", changed_price_json(each.after)));
  }
  return Json::object().set("differences", change.differences).set("prices", prices);
}

double price_ratio(const PriceChange& change) {
  if (!change.before || !change.after || change.before.total == 0) return model::infinity;
  return static_cast<double>(change.after.total) / static_cast<double>(change.before.total);
}

void print_change(ConfigChange change, std::size_t limit) {
  const auto print_rest = [&](std::size_t count) {
    if (count > limit)
      print_line("  and ", grouped(static_cast<std::int64_t>(count - limit)), " more; --limit shows them");
  };
  if (!change.differences.empty()) print_line("Differences:");
  for (const std::string& line :
       std::span(change.differences).first(std::min(limit, change.differences.size()))) {
    print_line("  ", line);
  }
  print_rest(change.differences.size());
  if (change.prices.empty()) return print_line("No price moves for a stranger.");
  std::stable_sort(change.prices.begin(), change.prices.end(),
                   [](const PriceChange& a, const PriceChange& b) {
                     return std::abs(std::log(price_ratio(a))) > std::abs(std::log(price_ratio(b)));
                   });
  print_line("A stranger's prices, the largest change first:");
  Table table({"item", "listing", "vendor", "market", "side", ">before", ">after", ">change"});
  for (const PriceChange& each : std::span(change.prices).first(std::min(limit, change.prices.size()))) {
    const double ratio = price_ratio(each);
    table.add({each.item, each.listing, each.vendor, each.market == "main" ? "" : each.market,
               model::name_of(each.side), changed_price_text(each.before), changed_price_text(each.after),
               std::isfinite(ratio) ? percent_change(ratio) : ""});
  }
  table.print("  ");
  print_rest(change.prices.size());
}

/// For the rows that its host supplied. A database that cannot be read is left for the change to report.
std::shared_ptr<const model::Config> config_in_force(const Arguments& arguments) {
  Result<store::Reader> reader = store::Reader::open(arguments.text("--db"));
  if (!reader) return nullptr;
  const auto config = reader->config();
  return config ? *config : nullptr;
}

Exit run_apply(const Arguments& arguments) {
  const auto limit = static_cast<std::size_t>(arguments.integer("--limit", 1).value_or(30));
  const bool dry_run = arguments.has("--dry-run");
  const std::string market = arguments.text("--market");
  if (!market.empty() && !dry_run) fail_usage("--market narrows only a --dry-run: a file is applied whole");
  const bool revert = arguments.has("--revert");
  if (revert == arguments.has("ECONOMY")) fail_usage("name an economy file or say --revert, but not both");
  const model::Command command{
      .type = model::EventType::config,
      .config = revert ? must(open_database(arguments).previous_config())
                       : load_economy(arguments.text("ECONOMY"), config_in_force(arguments).get())};
  if (!command.config)
    fail(Code::bad_argument, arguments.text("--db"), " has no earlier economy to go back to");
  const std::string path = (revert ? "the earlier " : "") + command.config->source.file_name;
  for (const format::Diagnostic& hazard : format::find_hazards(*command.config))
    print_note(format::to_string(hazard));
  if (!market.empty() && model::find_named(command.config->markets, market) == nullptr)
    fail_unknown_market(*command.config, market);
  runtime::AdminReply reply = send_change(arguments, command, dry_run);
  if (!market.empty())
    std::erase_if(reply.change.prices, [&](const PriceChange& each) { return each.market != market; });
  if (arguments.json()) {
    print_json(reply_json(reply).set("dry_run", dry_run).merge(change_json(reply.change)));
  } else if (reply.change.differences.empty() && reply.receipt.event == 0) {
    print_line(path, " means the same as the economy in force. Nothing changed.");
  } else {
    print_change(reply.change, limit);
    dry_run ? print_line("This was a dry run. Nothing changed.") : print_reply(reply, "Applied " + path);
  }
  return Exit::fine;
}

}  // namespace

CommandSpec apply_command() {
  return {.summary = "Switch to a changed economy file",
          .section = Section::steer,
          .order = 1,
          .details =
              "Rules that keep their name, type and scope keep their counters. A bad file is rejected whole.",
          .examples = {"ducat apply economy.toml --db game.db --dry-run",
                       "ducat apply economy.toml --db game.db --why 'cheaper potions'",
                       "ducat apply --revert --db game.db"},
          .parameters = steering_parameters(
              {positional("ECONOMY", "The changed file"),
               flag("--revert", "Go back to the economy before the one in force"),
               flag("--dry-run", "Only show the differences and their effect on prices"),
               option("--market", "NAME", "In a dry run, only the prices of this market"),
               option("--limit", "N", "The most rows of each list to show (default: 30)")}),
          .run = run_apply};
}

}  // namespace ducat::cli
