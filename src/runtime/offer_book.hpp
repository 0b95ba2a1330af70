// Prices that are held for players. They live in this process only.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include <ducat/ducat.hpp>

#include "model/engine/engine.hpp"

namespace ducat::runtime {

/// What may be held at once. Both together take about 900 MB.
struct OfferLimits {
  std::size_t offers = 1'000'000;
  std::size_t lines = 40'000'000;
};

/// Everything here needs the writer's lock.
class OfferBook {
 public:
  explicit OfferBook(std::uint64_t first_number, OfferLimits limits = {})
      : next_number_(first_number), limits_(limits) {}

  /// Prices the lines of `offer`, whose items are set, and gives it its number and expiry. Past a limit it
  /// refuses, and every offer that is held stays.
  Result<void> hold(const model::Engine& engine, Side side, model::Asker asker, Offer& offer);
  /// Completes an order that has only its limit and id, and trades it.
  Result<Receipt> take(model::Engine& engine, std::uint64_t number, model::Order order,
                       std::span<model::OrderLine> lines);
  /// The two halves of `take`, for a cluster, where the trade comes later. The first completes the order and
  /// takes its units off the offer; if it refuses, the order still has what a retry needs.
  Result<void> reserve(const model::Engine& engine, std::uint64_t number, model::Order& order,
                       std::span<model::OrderLine> lines);
  /// Puts back units that were not traded after all.
  void release(std::uint64_t number, std::span<const model::OrderLine> lines);
  /// Frees a bounded number of offers that are over.
  void sweep(model::Time now);

  /// None once the offer is gone.
  std::optional<Side> side_of(std::uint64_t number) const;
  std::size_t size() const { return open_.size(); }

 private:
  struct HeldLine {
    std::uint64_t item : 24 = 0;
    std::uint64_t listing : 19 = 0;
    std::int64_t left : 21 = 0;  ///< or, for a line with no price, minus the code that says why
    double unit = 0;

    auto key() const { return std::pair<model::ItemId, model::Id>(item + 0U, listing + 0U); }
  };
  static_assert(model::limits::listing_names < 1 << 19 && model::limits::quantity < 1 << 20);
  static_assert(sizeof(HeldLine) == 16);
  struct Open {
    Side side = Side::buy;
    model::Asker asker;
    model::Time expires = 0;
    EventNumber made_after = 0;
    std::vector<HeldLine> lines;  ///< by item and listing

    auto key() const { return std::tuple(asker.player, side, asker.market, asker.vendor); }
    HeldLine* find(const model::OrderLine& line);
    bool beats(const model::Engine& engine, const HeldLine& held, Side other) const;
    Result<void> take_off(const model::Engine& engine, model::OrderLine& line);
    void put_back(std::span<const model::OrderLine> cart);
  };
  using OpenOffers = std::map<std::uint64_t, Open>;

  Result<void> make_room(const Open& wanted, std::size_t lines, model::Time now);
  bool drop_one_expired(model::Time now);
  void drop(OpenOffers::iterator offer);

  std::uint64_t next_number_;
  OfferLimits limits_;
  std::size_t lines_ = 0;
  OpenOffers open_;
  /// Expiry and number. A new `offer_lifetime` makes this differ from the order of numbers.
  std::set<std::pair<model::Time, std::uint64_t>> endings_;
  std::map<std::tuple<model::PlayerId, Side, model::MarketId, model::VendorId>, std::uint64_t> latest_;
};

}  // namespace ducat::runtime
