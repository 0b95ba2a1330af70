#include "lab/audit/desk.hpp"

#include <cmath>

namespace ducat::lab::audit {
namespace {

/// With totals below 2^53, it also keeps every sum within 64 bits.
constexpr std::int64_t most_orders = 1000;
constexpr std::int64_t most_flat_orders = 24;  // of one player, for one errand
constexpr std::int64_t work_of_a_copy = 8;
constexpr std::int64_t walked_units_a_call = 8;

}  // namespace

std::string describe_span(model::Span span) {
  const auto in = [&](model::Span unit, const char* name) {
    const double count = std::round(10 * static_cast<double>(span) / static_cast<double>(unit)) / 10;
    return model::text(count, ' ', name, count == 1 ? "" : "s");
  };
  if (span == 0) return "no time";
  if (span >= model::day) return in(model::day, "day");
  if (span >= model::hour) return in(model::hour, "hour");
  if (span >= model::minute) return in(model::minute, "minute");
  return span >= model::second ? in(model::second, "second") : in(1, "millisecond");
}

Desk::Desk(const Scene& scene, Keep keep)
    : scene_(scene),
      keep_(keep),
      trial_{.completed = true, .work = work_of_a_copy, .after = scene.engine.clone()} {}

void Desk::advance(model::Time time) {
  if (time > model::limits::latest) refuse();
  if (time <= now() || !trial_.completed) return;
  trial_.after.advance(time);
  ++trial_.work;
}

void Desk::wait_until(model::Time time) {
  if (keep_ == Keep::witness && time > now()) {
    tell(trial_.loop.story.empty() ? "begin " : "wait ", describe_span(time - now()),
         trial_.loop.story.empty() ? " after the economy's start" : "");
  }
  advance(time);
}

void Desk::record(model::Command command, Money total) {
  command.at = now();
  trial_.loop.witness.push_back({std::move(command), total, std::move(note_)});
  note_.clear();
}

void Desk::note_last_line() {
  if (keep_ == Keep::witness) note_ += (note_.empty() ? "" : "; ") + trial_.loop.story.back();
}

void Desk::run(const Commands& commands, const std::string& player) {
  for (model::Command command : commands) {
    if (!trial_.completed) return;
    if (!player.empty()) command.player = player;
    trial_.completed = static_cast<bool>(trial_.after.run(command));
    trial_.work += 2;
    if (keep_ == Keep::witness) record(std::move(command), 0);
  }
}

void Desk::pay(const std::string& currency, Money coins) {
  Account& account = accounts_[currency];
  account.profit -= coins;
  account.stake = std::max(account.stake, -account.profit);
  if (currency == scene_.deal.currency) trial_.turnover += static_cast<double>(std::abs(coins));
}

void Desk::book(Side side, const std::string& currency, Money coins) {
  (side == Side::sell ? accounts_[currency].takings : accounts_[currency].outlay) += coins;
}

void Desk::borrow(const std::string& name, std::int64_t units, double price) {
  trial_.exposure += static_cast<double>(units) * price;
  if (keep_ == Keep::witness) trial_.loop.needs[name] += units;
}

/// One walked order, or as many flat ones as it takes.
Money Desk::order(const Errand& errand, const std::string& player, std::int64_t units) {
  model::Engine& engine = trial_.after;
  const model::Asker asker =
      errand.parcel.asker(engine, engine.intern(model::Kind::player, player).value(),
                          modifier_for(scene_.config->settings, errand.side, errand.haggles));
  Money total = 0;
  for (std::int64_t count = 1; units > 0 && trial_.completed; ++count) {
    model::OrderLine line{
        .item = engine.items()[errand.parcel.item], .quantity = units, .listing = asker.listing};
    if (errand.flat) {
      line.quantity = std::min(units, engine.offer_price(errand.side, line.item, asker).quantity);
      trial_.work += scene_.walks_units ? 20 + 4 * line.quantity : 20;
    }
    trial_.work +=
        1 + (scene_.walks_units ? std::min(units, model::limits::walked_quantity) / walked_units_a_call : 0);
    const Result<Receipt> receipt = engine.trade({.side = errand.side,
                                                  .player = asker.player,
                                                  .market = asker.market,
                                                  .lines = {&line, 1},
                                                  .terms = {.modifier = asker.modifier, .flat = errand.flat},
                                                  .vendor = asker.vendor});
    if (!receipt || ++orders_ > most_orders || count > most_flat_orders) {
      refuse();
      break;
    }
    units -= line.quantity;
    total += receipt->total;
    pay(currency_of(errand.parcel), errand.side == Side::buy ? receipt->total : -receipt->total);
    if (keep_ == Keep::numbers) continue;
    record({.type = errand.side == Side::buy ? model::EventType::buy : model::EventType::sell,
            .player = player,
            .market = scene_.config->markets[errand.parcel.market].name,
            .vendor = std::string(errand.parcel.vendor_name()),
            .side = errand.side,
            .lines = {{.item = scene_.config->items[errand.parcel.item].name,
                       .quantity = static_cast<double>(line.quantity),
                       .listing = std::string(errand.parcel.listing_name)}},
            .terms = {.modifier = asker.modifier, .flat = errand.flat, .limit = receipt->total}},
           receipt->total);
  }
  return total;
}

void Desk::visit(const Errand& errand, std::span<const std::string> players, std::int64_t bundles,
                 Tally& tally) {
  const std::int64_t crew = std::min(std::ssize(players), bundles);
  if (crew == 0) return;
  first_trade_ = first_trade_.value_or(now());
  const std::int64_t orders_before = orders_;
  for (std::int64_t member = 0; member < crew; ++member) {
    tally.total += order(errand, players[static_cast<std::size_t>(member)],
                         (bundles + member) / crew * errand.parcel.bundle(errand.side));
  }
  tally.orders += orders_ - orders_before;
  tally.crew = std::max(tally.crew, crew);
  ++tally.visits;
}

void Desk::tell_of(const Errand& errand, const std::string& first_player, const Tally& tally,
                   model::Span rest) {
  const std::string& market = scene_.config->markets[errand.parcel.market].name;
  const double modifier = modifier_for(scene_.config->settings, errand.side, errand.haggles);
  std::string besides;
  for (const auto& [name, units] : errand.parcel.terms().cost) {
    if (errand.side == Side::buy) besides += model::text(" and ", units * errand.bundles(), ' ', name);
  }
  if (errand.parcel.vendor != nullptr) besides += " at " + errand.parcel.vendor->name;
  if (!errand.parcel.listing_name.empty()) besides += model::text(" (", errand.parcel.listing_name, ')');
  tell(tally.crew == 1 ? first_player : model::text(tally.crew, " players"), ' ', model::name_of(errand.side),
       tally.crew == 1 ? "s " : " ", errand.bundles() * errand.parcel.bundle(errand.side), ' ',
       scene_.config->items[errand.parcel.item].name, " for ", coins(tally.total, currency_of(errand.parcel)),
       besides, market == "main" ? "" : " in " + market,
       modifier == 1 ? "" : model::text(", with modifier ", modifier),
       errand.flat ? model::text(", in ", tally.orders, tally.orders == 1 ? " flat order" : " flat orders")
                   : "",
       tally.visits > 1 ? model::text(", over ", tally.visits, " visits ", describe_span(rest), " apart")
                        : "");
}

std::vector<Money> Desk::trade(std::span<const Errand> errands, std::span<const std::string> players,
                               std::int64_t visits, model::Span rest) {
  std::int64_t most_bundles = 0;
  for (const Errand& errand : errands) most_bundles = std::max(most_bundles, errand.bundles());
  visits = std::min(visits, most_bundles);
  std::vector<Tally> tallies(errands.size());
  for (std::int64_t done = 0; done < visits && trial_.completed; ++done) {
    if (done > 0) advance(now() + rest);
    for (std::size_t i = 0; i < errands.size(); ++i)
      visit(errands[i], players, (errands[i].bundles() + visits - 1 - done) / visits, tallies[i]);
  }
  std::vector<Money> totals;
  for (std::size_t i = 0; i < errands.size(); ++i) {
    if (keep_ == Keep::witness) tell_of(errands[i], players[0], tallies[i], rest);
    totals.push_back(tallies[i].total);
  }
  return totals;
}

Trial Desk::finish() {
  for (const auto& [currency, account] : accounts_) {
    if (currency == scene_.deal.currency) {
      trial_.takings = account.takings;
      trial_.outlay = account.outlay;
      trial_.loop.profit = account.profit;
      trial_.loop.stake = account.stake;
      continue;
    }
    if (account.outlay > 0)
      trial_.other_ratio = std::min(
          trial_.other_ratio, static_cast<double>(account.takings) / static_cast<double>(account.outlay));
    trial_.loop.other_profits[currency] = account.profit;
    trial_.loop.other_stakes[currency] = account.stake;
  }
  trial_.exposure += static_cast<double>(trial_.loop.stake);
  trial_.loop.duration = now() - first_trade_.value_or(now());
  trial_.loop.currency = scene_.deal.currency;
  return std::move(trial_);
}

}  // namespace ducat::lab::audit
