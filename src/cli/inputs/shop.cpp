#include "cli/inputs/shop.hpp"

#include <filesystem>

#include "cli/inputs/economy_input.hpp"
#include "cli/inputs/unknown_names.hpp"
#include "cli/output/print.hpp"
#include "system/files.hpp"

namespace ducat::cli {

std::vector<Parameter> shop_parameters(const std::string& item_help, const std::vector<Parameter>& own) {
  std::vector<Parameter> all{
      positional("ECONOMY", "An economy file, priced before any trade. Leave it out with --db."),
      positional("ITEM", item_help).repeated(), database_option().required(false)};
  all.insert(all.end(), own.begin(), own.end());
  all.insert(all.end(),
             {option("--player", "NAME", "Whose price (default: a stranger's)"),
              option("--market", "NAME", "Where (default: the first market)"),
              option("--vendor", "NAME", "At this vendor, in its market"),
              option("--listing", "NAME", "Under this name, where the vendor has an item on several terms"),
              option("--base-price", "X", "The goods' own base price, in place of the listed one"),
              option("--modifier", "X", "The order's modifier, such as 0.9 for a haggler"),
              option("--quality", "X", "The goods' quality, such as 0.5 for worn ones"),
              flag("--bound", "The goods can never be sold back, so the guard is skipped"),
              option("--at", "TIME", "Look ahead to this time, as if nothing happened until then")});
  return all;
}

Shop::Shop(const Arguments& arguments)
    : player_(arguments.text("--player")), words_(arguments.texts("ITEM")) {
  asker_.modifier = arguments.real("--modifier").value_or(1);
  asker_.quality = arguments.real("--quality").value_or(1);
  asker_.base_price = arguments.real("--base-price");
  asker_.bound = arguments.has("--bound");
  if (asker_.quality <= 0) fail_usage("--quality must be above 0");
  const auto at = arguments.instant("--at");
  load(arguments);
  if (at && *at < engine_.now()) {
    fail(Code::bad_argument, "--at is before the economy's clock, ", shown_time(engine_.now()),
         " UTC; `ducat history` shows past prices");
  }
  if (at) engine_.advance(*at);
  find_asker(arguments);
}

void Shop::load(const Arguments& arguments) {
  if (!arguments.has("--db")) {
    const std::string path = arguments.text("ECONOMY");
    if (std::error_code unknown;
        !path.ends_with(".toml") && !std::filesystem::exists(system::to_path(path), unknown)) {
      fail_usage("give --db FILE for live prices, or an economy file first for those before any trade");
    }
    engine_ = start_engine(load_economy(path));
    return;
  }
  reader_ = open_database(arguments);
  engine_ = must(reader_->engine());
  if (!arguments.has("ECONOMY")) return;
  const std::string first = arguments.text("ECONOMY");
  if (first.ends_with(".toml") && engine_.find(model::Kind::item, first) == 0) {
    fail_usage("give an economy file or --db, not both: the database holds its own copy");
  }
  words_.insert(words_.begin(), first);
}

void Shop::find_asker(const Arguments& arguments) {
  std::string market = arguments.text("--market");
  if (const std::string vendor = arguments.text("--vendor"); arguments.has("--vendor")) {
    const model::VendorDef* const def = model::find_named(engine_.config()->vendors, vendor);
    if (def == nullptr) fail_unknown_vendor(*engine_.config(), vendor);
    if (!market.empty() && market != def->market)
      fail(Code::unknown_vendor, vendor, " stands in ", def->market, ", not in ", market);
    market = def->market;
    asker_.vendor = engine_.find(model::Kind::vendor, vendor);
  }
  asker_.listing = engine_.find(model::Kind::listing, arguments.text("--listing"));
  if (asker_.listing == 0 && arguments.has("--listing"))
    fail(Code::not_traded, "there is no listing '", arguments.text("--listing"), "'");
  asker_.market = market.empty() ? engine_.markets().front() : engine_.find(model::Kind::market, market);
  if (asker_.market == 0) fail_unknown_market(*engine_.config(), market);
  if (player_.empty()) return;
  asker_.player = reader_ ? must(reader_->find_player(player_)) : 0;
  if (asker_.player == 0)
    print_note("ducat: the player '", player_, "' is not known, and gets a stranger's price");
}

model::ItemId Shop::item(const std::string& name) const {
  const model::ItemId id = engine_.find(model::Kind::item, name);
  if (id == 0) fail_unknown_item(*engine_.config(), name);
  return id;
}

std::string Shop::circumstances(bool with_market) const {
  const std::string where =
      with_market && engine_.markets().size() > 1 ? model::text(" in ", market_name()) : "";
  return model::text("for ", asker_.player == 0 ? "a stranger" : player_, asker_.vendor != 0 ? " at " : "",
                     engine_.name(model::Kind::vendor, asker_.vendor), where, " at ",
                     shown_time(engine_.now()), " UTC");
}

std::optional<store::Event> Shop::event(EventNumber number) {
  return reader_ ? must(reader_->event(number)) : std::nullopt;
}

}  // namespace ducat::cli
