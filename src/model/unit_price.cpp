// Prices of one line that need no order, and no message if they are refused.
#include <algorithm>

#include "model/orders.hpp"
#include "model/quick_price.hpp"

namespace ducat::model {
namespace {

[[gnu::noinline]] Price price_in_general(const State& state, Side side, ItemId item, const Asker& asker) {
  Sight sight;
  look(state, side, item, asker, sight);
  return price_of_first(sight, asker.quality);
}

template <Side side>
[[gnu::flatten, gnu::noinline]] Price unit_price(const State& state, ItemId item, const Asker& asker) {
  const Money total = state.book().plans.any_has_others() ? quick_total<side, true>(state, item, asker)
                                                          : quick_total<side, false>(state, item, asker);
  return total >= 0 ? Price{Code::ok, total} : price_in_general(state, side, item, asker);
}

}  // namespace

Price price_of_first(const Sight& sight, double quality) {
  if (!sight.book->allows_quality(quality)) return {Code::bad_argument};
  if (sight.refusal != Code::ok) return {sight.refusal};
  if (sight.frozen) return {Code::frozen};
  if (sight.first.room < 1) return {Code::limit_reached};
  const Money total =
      Billing{sight.subject.side, false, sight.finish.least_total(), quality}.total(sight.first_price(), 1);
  return total <= sight.book->max_total ? Price{Code::ok, total} : Price{Code::too_large};
}

Price Engine::price(Side side, ItemId item, const Asker& asker) const {
  return side == Side::buy ? unit_price<Side::buy>(*state_, item, asker)
                           : unit_price<Side::sell>(*state_, item, asker);
}

[[gnu::flatten]] Money Engine::walked_price(Side side, ItemId item, std::int64_t quantity,
                                            const Asker& asker) const noexcept {
  Sight sight;
  look(*state_, side, item, asker, sight);
  if (sight.refusal != Code::ok || sight.frozen || quantity < 2 || quantity > sight.plan->max_quantity ||
      sight.first.room < static_cast<double>(quantity) || !sight.book->allows_quality(asker.quality))
      [[unlikely]]
    return -1;
  const Money total = Billing{side, false, sight.finish.least_total(), asker.quality}.total(
      walked_sum(sight, quantity), quantity);
  return total <= sight.book->max_total ? total : -1;
}

bool Engine::has_only_plain_rules() const {
  return state_->published_book.get() != nullptr && !state_->book().plans.any_has_others();
}

void Engine::price_both(ItemId item, const Asker& asker, Price& buy, Price& sell) const {
  read_consistently(*state_, item, [&](const Book& /*book*/, Entry /*entry*/) {
    buy = unit_price<Side::buy>(*state_, item, asker);
    sell = unit_price<Side::sell>(*state_, item, asker);
  });
}

std::optional<double> Engine::exact_price(Side side, ItemId item, const Asker& asker) const {
  Sight sight;
  look(*state_, side, item, asker, sight);
  return price_of_first(sight, 1) ? std::optional(sight.first_price()) : std::nullopt;
}

Holding Engine::hold(Side side, ItemId item, const Asker& asker) const {
  Sight sight;
  look(*state_, side, item, asker, sight);
  const Price price = price_of_first(sight, asker.quality);
  if (!price) return {price};
  auto most = static_cast<std::int64_t>(
      math::at_most(sight.first.room, static_cast<double>(sight.plan->max_quantity)));
  if (price.total > 0) most = std::min(most, sight.book->max_total / price.total);
  return {price, sight.first_price(), most_flat(sight, most)};
}

}  // namespace ducat::model
