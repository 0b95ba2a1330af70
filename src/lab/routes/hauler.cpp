#include "lab/routes/hauler.hpp"

#include <algorithm>

#include "model/base/text.hpp"

namespace ducat::lab::routes {
namespace {

/// The engine remembers refunded orders, so the scratch copy is replaced after this many.
constexpr std::int64_t orders_per_copy = 50'000;

std::vector<bool> linked_items(const model::Config& config) {
  std::vector<bool> linked(config.items.size());
  for (const model::RuleDef& rule : config.rules) {
    if (!rule.global && rule.spill == 0) continue;
    const std::vector<bool> covered = model::select_items(config, rule.covers);
    for (std::size_t item = 0; item < linked.size(); ++item) linked[item] = linked[item] || covered[item];
  }
  return linked;
}

double plainest_modifier(const model::Settings& settings) {
  return std::clamp(1.0, settings.min_modifier, settings.max_modifier);
}

}  // namespace

Hauler::Hauler(const model::Engine& engine)
    : engine_(engine),
      modifier_(plainest_modifier(engine.config()->settings)),
      linked_(linked_items(*engine.config())) {}

void Hauler::start_afresh() {
  scratch_ = engine_.clone();
  std::string name = "hauler";
  while (scratch_.find(model::Kind::player, name) != 0) name = model::text("hauler ", ++orders_);
  player_ = scratch_.intern(model::Kind::player, name).value();
  orders_ = 0;
}

Peak Hauler::best_load(std::size_t item, Place from, Place to) {
  if (player_ == 0 || orders_ >= orders_per_copy) start_afresh();
  return find_peak([&](std::int64_t quantity) { return attempt(item, from, to, quantity); });
}

void Hauler::unit_prices(std::size_t item, Place market, double& buy, double& sell) const {
  Price charged;
  Price paid;
  engine_.price_both(engine_.items()[item], {.market = engine_.markets()[market], .modifier = modifier_},
                     charged, paid);
  buy = charged ? static_cast<double>(charged.total) : model::infinity;
  sell = paid ? static_cast<double>(paid.total) : -model::infinity;
}

Outcome Hauler::attempt(std::size_t item, Place from, Place to, std::int64_t quantity) {
  const model::OrderLine line{engine_.items()[item], quantity};
  model::Order buy{.market = engine_.markets()[from], .lines = {&line, 1}, .terms = {.modifier = modifier_}};
  const Result<Quote> paid = engine_.quote(buy);
  if (!paid) return {paid.code()};

  // The first purchase is always made, since it also adds the hauler to the population.
  std::string id;
  if (linked_[item] || orders_ == 0) {
    do {
      id = model::text("haul ", ++orders_);
    } while (scratch_.knows_order(id));
    buy.player = player_;
    buy.id = id;
    buy.terms.bound = true;  // A refund would leave the guard's lots behind, and a bound order makes none.
    buy.terms.paid = paid->total;
    if (const Result<Receipt> bought = scratch_.trade(buy); !bought) return {bought.code()};
  }
  const Result<Quote> received = scratch_.quote({.side = Side::sell,
                                                 .player = player_,
                                                 .market = engine_.markets()[to],
                                                 .lines = {&line, 1},
                                                 .terms = {.modifier = modifier_}});
  if (!id.empty()) scratch_.refund(id, std::nullopt).value();
  if (!received) return {received.code()};
  return {Code::ok, paid->total, received->total};
}

}  // namespace ducat::lab::routes
