#include "model/guard/lots.hpp"

#include <cmath>

namespace ducat::model {

double Lots::amount_at_limit() const {
  double amount = 0;
  for (const Lot& lot : all()) amount += lot.price == front().price ? lot.amount : 0;
  return amount;
}

void Lots::erase(std::size_t place) {
  for (--count_; place < count_; ++place) lots_[place] = lots_[place + 1];
}

void Lots::add(Lot lot) {
  bool has_mark = lot.amount == infinity;
  bool is_merged = false;
  for (Lot& old : std::span(lots_.data(), count_)) {
    has_mark |= old.amount == infinity;
    if (std::abs(old.price - lot.price) > lot_tolerance * lot.price) continue;
    old.price = lot.price = better_for(side_, old.price, lot.price);
    if (old.ends != lot.ends || std::exchange(is_merged, true)) continue;
    old.amount += lot.amount;
    old.event = lot.event;
  }
  if (!is_merged) {
    std::size_t place = count_++;
    for (; place > 0 && is_before(lot.price, lots_[place - 1].price); --place)
      lots_[place] = lots_[place - 1];
    lots_[place] = lot;
  }
  if (has_mark) drop_covered();
  if (count_ > capacity) merge_neighbours();
}

/// A lot of any amount makes those needless that are no stricter and last no longer.
void Lots::drop_covered() {
  for (std::size_t place = count_; place-- > 0;) {
    const Lot& lot = lots_[place];
    for (const Lot& other : all()) {
      if (&other == &lot || other.amount < infinity || other.ends < lot.ends ||
          is_before(lot.price, other.price))
        continue;
      erase(place);
      break;
    }
  }
}

/// Lots that end at different times stay apart, or a price could be handed on for ever.
void Lots::merge_neighbours() {
  std::size_t kept = capacity - 1;
  std::size_t merged = capacity;
  double least = -1;
  for (std::size_t first = 0; first < capacity; ++first) {
    std::size_t next = first + 1;
    while (next < count_ && lots_[next].ends != lots_[first].ends) ++next;
    if (next == count_) continue;
    const double loss = std::abs(lots_[next].price - lots_[first].price) * lots_[next].amount;
    if (least >= 0 && !(loss < least * (1 - 1e-6))) continue;
    least = loss;
    kept = first;
    merged = next;
  }
  lots_[kept].amount += lots_[merged].amount;
  lots_[kept].ends = std::max(lots_[kept].ends, lots_[merged].ends);
  erase(merged);
}

void Lots::use(double amount) {
  const double dust = amount * 1e-12;
  while (amount > dust && !empty()) {
    const double taken = math::at_most(amount, lots_[0].amount);
    amount -= taken;
    lots_[0].amount -= taken;
    if (lots_[0].amount <= dust) erase(0);
  }
}

}  // namespace ducat::model
