// What shops remember of one side's trades in an item: how much went at which price.
#pragma once

#include <array>
#include <span>

#include "model/pricing/unit_price.hpp"

namespace ducat::model {

struct Lot {
  double price;   ///< before quality
  double amount;  ///< units times quality; infinite for a mark of format 1
  Time ends;
  EventNumber event;  ///< the trade that set the price
};

/// Prices and amounts this close count as equal, so that the error of arithmetic decides nothing.
constexpr double lot_tolerance = 1e-10;

/// Whether a trade on that side, at the rules' price, uses up a lot of the other. A price of 0 is never
/// raised.
inline bool reaches_lot(Side side, double price, double lot_price) {
  return side == Side::sell ? price >= lot_price * (1 - lot_tolerance)
                            : price <= lot_price * (1 + lot_tolerance) && price > 0;
}

/// They are in the order in which they are used up: the price that was best for the player first.
class Lots {
 public:
  static constexpr std::size_t capacity = 6;

  /// Of the trades that leave them.
  explicit Lots(Side side) : side_(side) {}

  Side side() const { return side_; }
  bool empty() const { return count_ == 0; }
  std::span<const Lot> all() const { return {lots_.data(), count_}; }
  const Lot& front() const { return lots_[0]; }
  /// The price that the other side's trades are held to.
  double limit() const { return empty() ? no_limit(opposite(side_)) : front().price; }
  /// Of all that have the first one's price.
  double amount_at_limit() const;

  void clear() { count_ = 0; }
  /// For lots that are already in order, and fit.
  void append(const Lot& lot) { lots_[count_++] = lot; }
  /// If that makes too many, it merges the neighbours that lose least, at the price that is safer for the
  /// shop.
  void add(Lot lot);
  /// From the front.
  void use(double amount);

 private:
  bool is_before(double price, double other) const {
    return side_ == Side::buy ? price < other : price > other;
  }
  void erase(std::size_t place);
  void drop_covered();
  void merge_neighbours();

  Side side_;
  std::size_t count_ = 0;
  std::array<Lot, capacity + 1> lots_;
};

}  // namespace ducat::model
