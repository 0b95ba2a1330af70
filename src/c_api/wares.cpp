// A vendor's window.
#include "c_api/values.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

// A window has any length, comes in one piece and may not allocate. So C++'s wares are put in the caller's
// array, and are then turned into C's from the last to the first, each over those that are done with.
static_assert(sizeof(Ware) <= first_size<ducat_ware> && alignof(Ware) <= alignof(ducat_ware));
static_assert(std::is_trivially_copyable_v<Ware>);

ducat_ware_side flatten_side(const WareSide& side) {
  return {.price = side.price.total,
          .base_price = side.base_price,
          .currency = side.currency,
          .limited = side.left.has_value(),
          .left = side.left.value_or(0),
          .more_at_ms = to_ms(side.more_at.value_or(Instant())),
          .change = side.change,
          .code = to_code(side.price.code)};
}

ducat_ware flatten_ware(const Ware& ware) {
  return {.item = {ware.item.bits},
          .listing = {ware.listing.bits},
          .buy = flatten_side(ware.buy),
          .sell = flatten_side(ware.sell),
          .bundle = ware.bundle,
          .costs = ware.costs,
          .cost_count = ware.cost_count};
}

}  // namespace

ducat_code ducat_wares(ducat_economy economy, ducat_player player, ducat_vendor vendor, ducat_ware* list,
                       size_t capacity, const ducat_terms* terms, size_t* count) {
  return with_economy(economy, [&](Economy& open) {
    required(count, "count");
    const Structs rows(list, "list", capacity);
    auto* const wares = reinterpret_cast<Ware*>(list);
    Result<size_t> found =
        open.wares(Player{player.bits}, Vendor{vendor.bits}, wares, capacity, to_terms(terms));
    const size_t filled = found ? std::min(*found, capacity) : 0;
    for (size_t at = filled; at-- > 0;) rows.write(flatten_ware(wares[at]), at);
    if (filled == 0 && capacity > 0) rows.write({});  // puts `size` back
    return report(std::move(found), [&](size_t all) { *count = all; });
  });
}

ducat_code ducat_ware_cost(ducat_economy economy, const ducat_ware* ware, size_t index, ducat_cost* cost) {
  return with_economy(economy, [&](Economy&) -> ducat_code {
    const ducat_ware row = Structs(ware, "ware").read();
    const Structs out(cost, "cost");
    if (index >= row.cost_count)
      wrong_argument("index is ", index, ", and the ware has ", row.cost_count, " costs");
    const Cost& found = static_cast<const Cost*>(required(row.costs, "the ware's costs"))[index];
    out.write({.name = found.name, .amount = found.amount, .is_item = found.is_item});
    return DUCAT_OK;
  });
}
