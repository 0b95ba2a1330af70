#include "shop.hpp"

#include "format/economy_file.hpp"
#include "format/event_json.hpp"
#include "model/base/text.hpp"

namespace ducat::model::test {
namespace {

Outcome outcome_of(const Result<Receipt>& receipt) {
  if (!receipt) return {.code = receipt.code(), .message = receipt.error().message()};
  return {Code::ok, receipt->total, receipt->duplicate};
}

}  // namespace

std::shared_ptr<const Config> config_from(const std::string& toml) {
  auto config = format::parse_economy({"economy.toml", toml, ""}).result();
  if (!config) FAIL(std::string(config.error().message()), "\n", toml);
  return *config;
}

std::string plain(const std::string& rules, const std::string& settings) {
  return "[economy]\nresale_window = '0s'\n" + settings + R"(
    [items]
    potion = { price = 1000, family = "potions" }
    elixir = { price = 2000, family = "potions" }
    rope = { price = 500, tags = ["tools"], id = 77 }
    [rules]
  )" + rules;
}

std::map<std::string, Ware> Shop::wares(const std::string& vendor, const std::string& player) const {
  const Asker who{.player = engine.find(Kind::player, player), .vendor = engine.find(Kind::vendor, vendor)};
  std::vector<Ware> list(engine.wares(who, {}));
  engine.wares(who, list);
  std::map<std::string, Ware> named;
  for (const Ware& ware : list) {
    named[text(engine.name(Kind::item, static_cast<Id>(ware.item.bits)), ware.listing ? "/" : "",
               engine.name(Kind::listing, static_cast<Id>(ware.listing.bits)))] = ware;
  }
  return named;
}

std::string Shop::bill(const Command& command) {
  const Result<Receipt> receipt = engine.run(command);
  if (!receipt) return receipt.error().message();
  std::string words;
  for (const Amount& each : receipt->bill.totals) words += text(' ', each.name, ':', each.amount);
  for (const Amount& each : receipt->bill.costs) words += text(' ', each.name, ':', each.amount);
  return words.substr(1);
}

Shop with_rule(const std::string& keys, const std::string& more) {
  return Shop(plain("r = { " + keys + " }\n" + more));
}

Shop::Shop(const std::shared_ptr<const Config>& config, Engine::Mode mode) : engine(mode) {
  REQUIRE(engine.configure(config, config->settings.start.value_or(monday)).code() == Code::ok);
}

Outcome Shop::run(const Command& command) { return outcome_of(engine.run(command)); }

Outcome Shop::take(Side side, const std::string& player, const OrderLine& line, MarketId market) {
  const PlayerId id = engine.intern(Kind::player, player).value();
  return outcome_of(engine.trade({.side = side,
                                  .player = id,
                                  .market = market,
                                  .lines = {&line, 1},
                                  .terms = {.flat = true, .offered = true}}));
}

Explanation Shop::explain(Side side, const std::string& name, const std::string& player) const {
  return engine.explain(side, item(name), asker(player)).value();
}

void Shop::given(const std::vector<Command>& commands) {
  for (const Command& command : commands) {
    INFO(format::write_event(command));
    REQUIRE(run(command) == Code::ok);
  }
}

void Shop::reconfigure(const std::string& toml) {
  REQUIRE(engine.configure(config_from(toml), engine.now()).code() == Code::ok);
}

Outcome Shop::price(const std::string& item, const std::string& player, const std::string& market) {
  return run(buy(player, item).in(market).quoted());
}

Outcome Shop::payout(const std::string& item, const std::string& player, const std::string& market) {
  return run(sell(player, item).in(market).quoted());
}

}  // namespace ducat::model::test
