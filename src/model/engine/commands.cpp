// Commands, which name things, turned into the orders and rows that the engine takes.
#include <cmath>

#include "model/base/text.hpp"
#include "model/engine/changes.hpp"
#include "model/engine/events.hpp"
#include "model/engine/money.hpp"
#include "model/engine/orders.hpp"
#include "model/engine/stat_changes.hpp"
#include "model/spec/event_rows.hpp"

namespace ducat::model {
namespace {

/// Hosts make up these names as they go. The economy's file has all the others.
bool is_made_up(Kind kind) {
  return kind == Kind::mission || kind == Kind::group || kind == Kind::stat || kind == Kind::account ||
         kind == Kind::source || kind == Kind::signal;
}

Error no_such(Code code, Kind kind, std::string_view name) {
  return failure(code, "the economy has no ", name_of(kind), " named ", name);
}

/// Refers to the command and to `lines`.
Order order_of(const CompiledConfig& compiled, const Command& command, std::vector<OrderLine>& lines) {
  for (const NamedLine& line : command.lines) {
    const bool whole = std::abs(line.quantity) < 1e15 && line.quantity == std::floor(line.quantity);
    lines.push_back({compiled.find(Kind::item, line.item),
                     whole ? static_cast<std::int64_t>(line.quantity) : 0, line.quality, -1,
                     compiled.find(Kind::listing, line.listing), line.base_price, line.limit});
  }
  return {.side = command.type == EventType::quote ? command.side
                  : command.type == EventType::buy ? Side::buy
                                                   : Side::sell,
          .market = compiled.find(Kind::market, command.market),
          .lines = lines,
          .terms = command.terms,
          .id = command.id,
          // Even one that has left the file, since a retry must still get its receipt.
          .vendor = compiled.names[Kind::vendor].find(command.vendor)};
}

Result<Receipt> run_order(Engine& engine, State& state, const Command& command) {
  std::vector<OrderLine> lines;
  Order order = order_of(state.compiled(), command, lines);
  const auto named = [&](const Error& error) {
    for (std::size_t i = 0; i < lines.size() && error.code() == Code::unknown_item; ++i) {
      if (lines[i].item == 0) return no_such(Code::unknown_item, Kind::item, command.lines[i].item);
    }
    return error;
  };
  for (const NamedLine& line : command.lines) {
    if (!line.listing.empty() && engine.find(Kind::listing, line.listing) == 0)
      return no_such(Code::not_traded, Kind::listing, line.listing);
  }
  NameTable& players = state.names[Kind::player];
  if (command.type == EventType::quote) {
    order.player = players.find(command.player);
    const Result<Bill> bill = engine.bill(order);
    return bill ? Result<Receipt>(Receipt{bill->totals[0].amount, 0, false, *bill}) : named(bill.error());
  }
  order.player = players.intern(command.player);
  Result<Receipt> receipt = engine.trade(order);
  return receipt ? std::move(receipt) : named(receipt.error());
}

Result<Receipt> rename_player(Engine& engine, State& state, const Command& command) {
  NameTable& players = state.names[Kind::player];
  const PlayerId namesake = players.find(command.new_name);
  if (command.player == command.new_name) return Receipt{};
  if (state.players.view(namesake).known)
    return failure(Code::bad_argument, "another player is named ", command.new_name);
  const PlayerId player = players.intern(command.player);
  players.erase(namesake);
  players.erase(player);
  players.restore(player, command.new_name);
  if (state.journaling() && state.players.view(player).known)
    state.pending.names.push_back({Kind::player, player, command.new_name});
  EventRow row{.type = EventType::rename, .player = player, .reason = share_reason(command.reason)};
  return engine.record({&row, 1});
}

std::vector<EventRow> rows_for(State& state, const Command& command, PlayerId player) {
  const CompiledConfig& compiled = state.compiled();
  std::vector<EventRow> rows = rows_of(command, [&](Kind kind, const std::string& name) -> Id {
    if (&name == &command.seller) return name.empty() ? 0 : state.names[kind].intern(name);
    if (kind == Kind::player) return player;
    if (!is_made_up(kind)) return compiled.find(kind, name);
    return name.empty() ? 0 : state.names[kind].intern(name);
  });
  if (command.type != EventType::pin) return rows;
  const EventRow& target = rows.front();
  std::vector<EventRow> prices;
  for (const ItemId item : items_within(compiled, {target.item, target.family, 0}))
    add_pin_rows(state, item, command, target.market, prices);
  return prices;
}

/// A pin sets one price for all vendors, so it cannot hold several where they are.
Result<void> check_one_price(const CompiledConfig& compiled, const Command& command) {
  const Reach reach{compiled.find(Kind::item, command.item), compiled.find(Kind::family, command.family),
                    compiled.find(Kind::market, command.market)};
  for (const VendorDef& vendor : compiled.config->vendors) {
    if (reach.market != 0 && vendor.market != command.market) continue;
    for (const ListingDef& listing : vendor.listings) {
      const ItemId item = compiled.find(Kind::item, listing.item);
      if ((reach.item != 0 && item != reach.item) ||
          (reach.family != 0 && compiled.family_of(item) != reach.family) ||
          !listing.terms().currency.empty())
        continue;
      for (const Side side : {Side::buy, Side::sell}) {
        if (!listing.base(side) || (side == Side::buy && !listing.terms().cost.empty())) continue;
        const double price = *listing.base(side) * (side == Side::buy ? vendor.markup : 1);
        const double common = compiled.item(item)->base(side).value_or(
            compiled.ranges.listed(item)[index_of(side)].value_or(price));
        if (std::abs(price - common) <= 1e-9 * common) continue;
        return failure(Code::bad_argument, vendor.name, " has a price of its own for ", listing.item,
                       ", and a pin sets one for all vendors; give that price, or freeze the item");
      }
    }
  }
  return {};
}

Result<void> check_target(const CompiledConfig& compiled, const Command& command) {
  const auto missing = [&compiled](Kind kind, const std::string& name) {
    return !name.empty() && compiled.find(kind, name) == 0;
  };
  if (missing(Kind::market, command.market))
    return no_such(Code::unknown_market, Kind::market, command.market);
  if (missing(Kind::item, command.item)) return no_such(Code::unknown_item, Kind::item, command.item);
  if (missing(Kind::family, command.family)) return no_such(Code::unknown_item, Kind::family, command.family);
  if (missing(Kind::rule, command.rule)) return no_such(Code::bad_argument, Kind::rule, command.rule);
  if (!command.item.empty() && !command.family.empty())
    return failure(Code::bad_argument, "name an item or a family, not both");
  for (const std::optional<double>& price : {command.pin.buy, command.pin.sell}) {
    if (Result<void> checked = check_pinned_price(price.value_or(0)); !checked) return checked;
  }
  if (command.type == EventType::pin && !command.pin.buy && !command.pin.sell)
    return check_one_price(compiled, command);
  if (command.pin.sell.value_or(0) <= command.pin.buy.value_or(infinity)) return {};
  return failure(Code::bad_argument, "a shop that pays ", *command.pin.sell, " and charges ",
                 *command.pin.buy, " prints money");
}

Result<void> check_stats(const Command& command) {
  if (command.stats.size() > 2 * limits::stats_per_player) {
    return failure(Code::bad_argument, "a player may have at most ", limits::stats_per_player, " stats");
  }
  for (const NamedStat& stat : command.stats) {
    if (Result<void> checked = check_name(Kind::stat, stat.name); !checked) return checked;
    if (Result<void> checked = check_stat_value(stat.name, stat.value); !checked) return checked;
  }
  return {};
}

}  // namespace

Result<void> Engine::check(const Command& command) const {
  if (command.at && (*command.at < limits::earliest || *command.at > limits::latest)) {
    return failure(Code::bad_argument, "the time must lie within the years 1 to 9999");
  }
  if (Result<void> checked = check_reason(command.reason); !checked) return checked;
  if (command.type == EventType::config) {
    return command.config ? Result<void>() : failure(Code::bad_argument, "a config event needs an economy");
  }
  const bool names_players = command.type == EventType::flow || command.type == EventType::player_trade;
  if (names_players && !command.seller.empty()) {
    if (Result<void> checked = check_name(Kind::player, command.seller); !checked) return checked;
  }
  if (is_about_player(command.type) || (names_players && !command.player.empty())) {
    if (Result<void> checked = check_name(Kind::player, command.player); !checked) return checked;
  }
  const CompiledConfig& compiled = state_->compiled();
  if (is_targeted(command.type)) return check_target(compiled, command);
  if (std::vector<OrderLine> lines; has_lines(command.type))
    return check_arguments(order_of(compiled, command, lines));
  for (const EventKey& key : spec_of(command.type).keys()) {
    if (key.form != Form::name || !is_made_up(key.kind)) continue;
    const std::string& given = command.*name_field(key.kind).text;
    if (given.empty() && key.need != Need::required) continue;
    if (Result<void> checked = check_name(key.kind, given); !checked) return checked;
    if (Result<void> checked = check_room(*state_, key.kind, given); !checked) return checked;
  }
  if (Result<void> checked = check_values(compiled, command); !checked) return checked;
  return subject_kind(command.type) == Kind::stat ? check_stats(command) : Result<void>();
}

Result<Receipt> Engine::run(const Command& command) {
  State& state = *state_;
  if (command.at && state.published.get() != nullptr && *command.at <= limits::latest) advance(*command.at);
  if (Result<void> checked = check(command); !checked) return checked.error();
  if (command.type == EventType::config) {
    if (Result<void> done =
            configure(command.config, command.at.value_or(now()), command.reason, command.keeps_dormant);
        !done)
      return done.error();
    return Receipt{0, last_event()};
  }
  if (command.type == EventType::refund) return refund(command.id, command.units, command.reason);
  if (command.type == EventType::buy_back)
    return buy_back(command.id, command.units, command.terms.wallet, command.reason);
  if (command.type == EventType::rename) return rename_player(*this, state, command);
  if (!command.market.empty() && find(Kind::market, command.market) == 0) {
    return no_such(Code::unknown_market, Kind::market, command.market);
  }
  if (!command.vendor.empty() && state.names[Kind::vendor].find(command.vendor) == 0)
    return no_such(Code::unknown_vendor, Kind::vendor, command.vendor);
  if (has_lines(command.type)) return run_order(*this, state, command);
  if (!command.listing.empty() && find(Kind::listing, command.listing) == 0)
    return no_such(Code::not_traded, Kind::listing, command.listing);

  NameTable& players = state.names[Kind::player];
  PlayerId player = players.find(command.player);
  if (player == 0 && (command.type == EventType::logout || command.type == EventType::forget))
    return Receipt{};
  if (player == 0 && !command.player.empty() && !is_targeted(command.type))
    player = players.intern(command.player);
  if (command.type == EventType::flow)
    return flow(state.names[Kind::source].intern(command.source), command.coins, command.currency, player,
                command.id);
  if (command.type == EventType::reset_counters && !command.player.empty() &&
      !state.players.view(player).known) {
    return failure(Code::bad_argument, "no player is named ", command.player);
  }
  std::vector<EventRow> rows = rows_for(state, command, player);
  if (rows.empty())
    return failure(Code::not_traded, "the shop does not trade that there, so there is no price to pin");
  rows.front().reason = share_reason(command.reason);
  return record(rows);
}

}  // namespace ducat::model
