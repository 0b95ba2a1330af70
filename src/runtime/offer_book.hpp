// Prices that are held for players. They live in this process only.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include <ducat/ducat.hpp>

#include "model/engine.hpp"

namespace ducat::runtime {

/// Everything here needs the writer's lock.
class OfferBook {
 public:
  explicit OfferBook(std::uint64_t first_number) : next_number_(first_number) {}

  /// Prices the lines of `offer`, whose items are set, and gives it its number and expiry.
  void hold(const model::Engine& engine, Side side, model::Asker asker, Offer& offer);
  /// Completes an order that has only its limit and id, and trades it.
  Result<Receipt> take(model::Engine& engine, std::uint64_t number, model::Order order,
                       std::span<model::OrderLine> lines);
  /// The two halves of `take`, for a cluster, where the trade comes later. The first completes the order and
  /// takes its units off the offer; if it refuses, the order still has what a retry needs.
  Result<void> reserve(const model::Engine& engine, std::uint64_t number, model::Order& order,
                       std::span<model::OrderLine> lines);
  /// Puts back units that were not traded after all.
  void release(std::uint64_t number, std::span<const model::OrderLine> lines);
  /// Frees a bounded number of offers that are over, or that are too many.
  void sweep(model::Time now);

  std::size_t size() const { return open_.size(); }

 private:
  struct HeldLine {
    model::ItemId item = 0;
    Code refusal = Code::ok;
    double unit = 0;
    std::int32_t left = 0;
    std::int32_t asked = 0;  ///< by the cart that is being checked
  };
  struct Open {
    Side side = Side::buy;
    model::Asker asker;
    model::Time expires = 0;
    EventNumber made_after = 0;
    std::vector<HeldLine> lines;  ///< by item

    auto key() const { return std::tuple(asker.player, side, asker.market); }
    HeldLine* find(model::ItemId item);
    bool is_outdated(const model::Engine& engine, const HeldLine& held) const;
    Result<void> price(const model::Engine& engine, std::span<model::OrderLine> cart);
  };
  using OpenOffers = std::map<std::uint64_t, Open>;

  void drop(OpenOffers::iterator offer);

  std::uint64_t next_number_;
  std::size_t weight_ = 0;
  OpenOffers open_;  ///< by number, so the oldest first
  std::map<std::tuple<model::PlayerId, Side, model::MarketId>, std::uint64_t> latest_;
};

}  // namespace ducat::runtime
