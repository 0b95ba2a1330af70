// Where a counter is, as one number.
#pragma once

#include "model/spec/config.hpp"

namespace ducat::model {

/// Where counters are kept: an item, a family or everything, in one market or (0) in all.
struct CounterAddress {
  Id index = 0;
  std::uint16_t market = 0;
  Scope scope = Scope::item;
};

/// One rule's counter at one address. Checkpoints store this number.
struct CounterKey {
  static constexpr std::uint32_t edition_limit = 1U << 20;
  static constexpr std::uint32_t market_limit = 1U << 12;

  static std::uint64_t of(std::uint32_t edition, CounterAddress address) {
    return std::uint64_t{edition} << 44 | std::uint64_t{address.market} << 32 |
           std::uint64_t{static_cast<std::uint8_t>(address.scope)} << 30 | address.index;
  }
  static std::uint32_t edition(std::uint64_t key) { return static_cast<std::uint32_t>(key >> 44); }
  static CounterAddress address(std::uint64_t key) {
    return {static_cast<Id>(key % (1U << 30)), static_cast<std::uint16_t>((key >> 32) % market_limit),
            static_cast<Scope>(key >> 30 & 3)};
  }
};

}  // namespace ducat::model
