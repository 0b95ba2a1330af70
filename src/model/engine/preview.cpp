// Showing beforehand what a configuration would do to prices.
#include <algorithm>

#include "model/engine/draft.hpp"
#include "model/engine/kernel.hpp"

namespace ducat::model {
namespace {

/// An item in a market, or a vendor's listing of it.
struct Outlet {
  MarketId market;
  ItemId item;
  VendorId vendor = 0;
  Id listing = 0;
};

/// Of a unit or bundle.
Price strangers_price(const State& state, const CompiledConfig& compiled, Side side, Outlet at) {
  SeqlockRead read(state, &compiled);
  PriceInputs inputs;
  Lots lots(opposite(side));
  LinePath path;
  read_inputs(read, side, at.item,
              {.market = at.vendor != 0 ? 0 : at.market,
               .modifier = math::clamp(1, compiled.min_modifier, compiled.max_modifier),
               .vendor = at.vendor,
               .listing = at.listing},
              inputs, lots, WholeLine{compiled, path, nullptr, false});
  if (inputs.refusal != Code::ok) return {inputs.refusal};
  return inputs.price(sum_of(inputs, lots, path, inputs.bundle), inputs.bundle);
}

void copy_lots(const Draft& draft, GuardPlace at) {
  const CompiledConfig& old = *draft.old;
  CompiledConfig& next = *draft.next;
  const ItemId item = TaggedItem::item(at.item);
  next.guard.clear({0, at.item});
  const bool pools = old.lot_terms(item).value_or(LotTerms{}).guard.scope == ResaleScope::market &&
                     !next.item(item)->allows_hauls();
  for (const MarketId market : pools ? old.guard.markets() : std::vector<MarketId>{0, at.market}) {
    next.guard.copy_from(old.guard, {market, at.item});
    carry_lots(draft, {market, at.item});
  }
}

/// Gives a draft that has no tables its own copy of all that one listing reads.
void copy_listing(const Draft& draft, Outlet at) {
  const CompiledConfig& old = *draft.old;
  CompiledConfig& next = *draft.next;
  if (next.item(at.item) == nullptr || next.market(at.market) == nullptr) return;
  for (const CounterRef& ref : next.counters_of(at.market, at.item)) {
    const RuleSet::Counter* const was = old.rules.by_lineage(ref.rule->identity().lineage);
    if (was == nullptr || ref.per_player) continue;
    const CounterAddress address =
        ref.address({0, nullptr, at.item, next.family_of(at.item), at.market, Side::buy});
    if (const std::optional<Cell> cell =
            converted(*was->rule, *ref.rule, old.cell_at(CompiledConfig::place_of(*was, address))))
      next.counters->change({address.market, ref.column, address.index}).set(*cell);
  }
  copy_lots(draft, {at.market, at.item});
  if (at.vendor == 0) return;
  const VendorRow* const row =
      next.vendors->find(next.vendors->view(at.vendor), Side::buy, at.item, at.listing);
  if (const Id currency = row != nullptr ? next.vendors->class_of(*row).currency : 0)
    copy_lots(draft, {at.market, TaggedItem::of(at.item, currency)});
  if (const VendorRow* const was =
          old.vendors->find(old.vendors->view(at.vendor), Side::buy, at.item, at.listing))
    carry_stock(draft, at.vendor, was->stock_key());
}

/// Those of either config, the next one's first.
std::vector<Outlet> listed_places(const CompiledConfig& old, const CompiledConfig& next) {
  std::vector<ItemId> items = next.items;
  std::copy_if(old.items.begin(), old.items.end(), std::back_inserter(items),
               [&](Id id) { return next.item(id) == nullptr; });
  std::vector<MarketId> markets = next.markets;
  std::copy_if(old.markets.begin(), old.markets.end(), std::back_inserter(markets),
               [&](Id id) { return next.market(id) == nullptr; });
  std::vector<Outlet> places;
  for (const MarketId market : markets) {
    for (const ItemId item : items) {
      const auto lists = [&](const CompiledConfig& compiled) {
        const auto& wares = compiled.view(market).wares;
        return wares[0].listings.find(item) != ListingRows::none ||
               wares[1].listings.find(item) != ListingRows::none;
      };
      if (lists(next) || lists(old)) places.push_back({market, item});
    }
  }
  for (const CompiledConfig* const compiled : {&next, &old}) {
    for (const VendorId id : compiled->vendor_ids) {
      compiled->vendors->each_row(id, [&](const VendorRow& row) {
        const Id name = compiled->vendors->class_of(row).name;
        const auto is_same = [&](const VendorRow& each) { return next.vendors->class_of(each).name == name; };
        if (compiled == &next ||
            Vendors::find_if(next.vendors->view(id), row.listing.item, is_same) == nullptr)
          places.push_back({compiled->resolve(0, id), row.listing.item, id, name});
      });
    }
  }
  return places;
}

}  // namespace

Result<std::vector<PriceChange>> Engine::preview(std::shared_ptr<const Config> config, const Turn& turn) {
  constexpr std::size_t places_per_turn = 512;
  CheckpointCycle untracked;
  DraftTerms change{{.config = std::move(config)}};
  Result<Draft> draft = make_draft([this]() -> State& { return *state_; }, change, turn, &untracked);
  if (!draft) return draft.error();
  CompiledConfig& next = *draft->next;
  const std::vector<Outlet> places = listed_places(*draft->old, next);
  std::vector<PriceChange> changes;
  EventNumber carried = 0;
  bool is_current = true;
  for (std::size_t first = 0; is_current && first < places.size(); first += places_per_turn) {
    std::vector<PriceChange> found;  // so that `changes` does not grow within a turn
    const Result<void> done = turn([&]() -> Result<void> {
      const State& state = *state_;
      if (!(is_current = draft->is_current(state))) return {};
      if (carried != state.last_event && !next.census.copy_counts(draft->old->census) && carried == 0) {
        for (PlayerId id = 1; id < state.players.end(); ++id) {
          const PlayerRecord& player = state.players.view(id);
          if (player.known) next.census.count_player(player, next.census.segments_of(player, draft->now), 1);
        }
      }
      if (std::exchange(carried, state.last_event) != state.last_event) {
        state_->player_prices.forget_index();
        carry_rules(*draft);
        state_->player_prices.forget_index();
      }
      for (const Outlet at :
           std::span(places).subspan(first, std::min(places_per_turn, places.size() - first))) {
        copy_listing(*draft, at);
        for (const Side side : {Side::buy, Side::sell}) {
          const Price before = strangers_price(state, *draft->old, side, at);
          const Price after = strangers_price(state, next, side, at);
          if (before == after || (!before && !after)) continue;
          found.push_back({std::string(next.names[Kind::item].name(at.item)),
                           std::string(next.names[Kind::market].name(at.market)), side, before, after,
                           std::string(next.names[Kind::vendor].name(at.vendor)),
                           std::string(next.names[Kind::listing].name(at.listing))});
        }
      }
      return {};
    });
    if (!done) return done.error();
    std::move(found.begin(), found.end(), std::back_inserter(changes));
  }
  return is_current ? std::move(changes) : preview(change.row.config, turn);
}

}  // namespace ducat::model
