// The guard's lots, unit by unit, as the manual has them.
#include <algorithm>
#include <cmath>

#include "reference/reference.hpp"

namespace ducat::model::test {
namespace {

bool is_near(long double one, long double other) { return std::abs(one - other) <= 1e-10L * other; }

/// For the player.
bool is_better(Side side, long double one, long double other) {
  return side == Side::buy ? one < other : one > other;
}

bool uses_lot(Side side, long double price, long double lot) {
  return (side == Side::sell || price > 0) && (is_better(side, price, lot) || is_near(price, lot));
}

}  // namespace

std::vector<Reference::Lot>& Reference::live_lots(Ledgers& ledgers, const Command& order, const ItemDef& item,
                                                  Side side) const {
  std::vector<Lot>& lots =
      ledgers[{item.name, item.resale_scope == ResaleScope::market ? order.market : "", side}];
  std::erase_if(lots, [this](const Lot& lot) { return lot.ends <= now_; });
  return lots;
}

Reference::Real Reference::hold_unit(std::vector<Lot>& lots, Side side, Real price, Real quality) {
  Real sum = 0;
  Real left = quality;
  while (left > 1e-10L * quality && !lots.empty() && uses_lot(side, price, lots[0].price)) {
    const Real part = std::min(left, lots[0].amount);
    sum += part * lots[0].price;
    left -= part;
    if ((lots[0].amount -= part) <= 1e-10L * quality) lots.erase(lots.begin());
  }
  return left == quality           ? price
         : left > 1e-10L * quality ? (sum + left * price) / quality
                                   : sum / (quality - left);
}

void Reference::hold(const Command& order, WalkedLine& line, Ledgers& ledgers) const {
  std::vector<Lot>& lots = live_lots(ledgers, order, *line.item, opposite(order.side));
  if (lots.empty()) return;
  if (!order.terms.flat) {
    for (Real& unit : line.units) unit = hold_unit(lots, order.side, unit, line.quality);
    return;
  }
  const Real ruled = line.units.front();
  const Real limit = lots[0].price;
  Real amount = 0;
  for (const Lot& lot : lots) amount += lot.price == limit ? lot.amount : 0;
  line.passes_lot = uses_lot(order.side, ruled, limit) && !is_near(ruled, limit) && line.units.size() > 1 &&
                    line.units.size() > amount / line.quality + 1e-9L;
  for (Real& unit : line.units) {
    const Real held = hold_unit(lots, order.side, ruled, line.quality);
    unit = &unit == line.units.data() ? held : ruled > 0 && is_better(order.side, unit, limit) ? limit : unit;
  }
}

void Reference::add_lot(std::vector<Lot>& lots, Side side, Lot lot) {
  if (side == Side::sell && lot.price == 0) return;
  for (Lot& old : lots) {
    if (!is_near(old.price, lot.price)) continue;
    old.price = lot.price = is_better(side, old.price, lot.price) ? old.price : lot.price;
    if (old.ends == lot.ends) old.amount += std::exchange(lot.amount, 0);
  }
  if (lot.amount > 0) lots.push_back(lot);
  std::stable_sort(lots.begin(), lots.end(),
                   [side](const Lot& a, const Lot& b) { return is_better(side, a.price, b.price); });
  if (lots.size() <= 6) return;
  auto kept = lots.end();
  auto merged = lots.end();
  Real least = std::numeric_limits<Real>::infinity();
  for (auto first = lots.begin(); first != lots.end(); ++first) {
    const auto next =
        std::find_if(first + 1, lots.end(), [&](const Lot& other) { return other.ends == first->ends; });
    if (next == lots.end()) continue;
    if (const Real loss = std::abs(next->price - first->price) * next->amount; loss < least * (1 - 1e-6L)) {
      least = loss;
      kept = first;
      merged = next;
    }
  }
  kept->amount += merged->amount;
  lots.erase(merged);
}

void Reference::leave_lots(const Command& order, const WalkedLine& line) {
  const Span window =
      order.side == Side::buy ? line.item->resale_window : std::min(line.item->resale_window, hour);
  const Time ends =
      window == forever ? never : config_->settings.period_anchor + (period_at(now_, window) + 2) * window;
  const std::vector<Real> units =
      order.terms.flat ? std::vector(line.units.size(), line.units[0]) : line.units;
  const auto [lowest, highest] = std::ranges::minmax(units);
  const Real width = std::max((highest - lowest) / 3.997L, 0.0301L * lowest);
  std::map<int, Lot> bands;
  for (const Real unit : units) {
    Lot& band =
        bands.try_emplace(unit == lowest ? 0 : static_cast<int>((unit - lowest) / width), Lot{unit, 0, ends})
            .first->second;
    if (is_better(order.side, unit, band.price)) band.price = unit;
    band.amount += line.quality;
  }
  for (const auto& [place, band] : bands)
    add_lot(live_lots(ledgers_, order, *line.item, order.side), order.side, band);
}

}  // namespace ducat::model::test
