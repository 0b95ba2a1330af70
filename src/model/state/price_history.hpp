// What the rules have made of a price over the last day. It is for shop windows, and no price depends on it.
#pragma once

#include "model/state/market_tables.hpp"

namespace ducat::model {

/// Samples of the price as a multiple of the base price. One is kept only if it differs from the one before.
class PriceHistory {
 public:
  static constexpr Span interval = 3 * hour;
  struct alignas(8) Sample {
    std::uint32_t minute;  ///< since the economy's start, from 1; 0: since ever
    float ratio;           ///< 0: there is no sample
  };

  /// 1 before any sample.
  float ratio_at(std::int64_t minute_asked) const {
    float ratio = 1;
    for (const Shared<Sample>& each : samples_) {
      const Sample sample = each.get();
      if (sample.ratio == 0) return 1;
      ratio = sample.ratio;
      if (sample.minute == 0 || sample.minute <= minute_asked) break;
    }
    return ratio;
  }
  void add(Sample sample) {
    for (std::size_t i = samples_.size() - 1; i > 0; --i) samples_[i] = samples_[i - 1];
    samples_[0].set(sample);
  }

  void save(ByteWriter& out) const {
    for (const Shared<Sample>& each : samples_) {
      out.put(std::bit_cast<std::uint32_t>(each.get().ratio));
      if (each.get().ratio == 0) return;
      out.put(each.get().minute);
    }
  }
  void load(ByteReader& in) {
    samples_ = {};
    for (Shared<Sample>& each : samples_) {
      const auto ratio = std::bit_cast<float>(in.next<std::uint32_t>());
      if (ratio == 0) return;
      each.set({in.next<std::uint32_t>(), ratio});
    }
  }

 private:
  std::array<Shared<Sample>, day / interval + 3> samples_;  ///< the latest first
};

using PriceHistories = MarketTables<PriceHistory>;

}  // namespace ducat::model
