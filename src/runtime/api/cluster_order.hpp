// A host's order, on its way through the stream.
#pragma once

#include "runtime/core.hpp"

namespace ducat::runtime {

struct HostOrder {
  const std::vector<Line>& cart;
  const Terms& terms;
  Side side = Side::buy;
  Player player;
  const Offer* offer = nullptr;  ///< in place of the side and the player
};

Result<Receipt> trade_in_cluster(Core& core, const HostOrder& order) noexcept;
Result<Receipt> trade_in_cluster(Core& core, Side side, Player player, Item item, std::int64_t quantity,
                                 const Terms& terms) noexcept;
void submit_order(Core& core, const HostOrder& order, OnReceipt done);

}  // namespace ducat::runtime
