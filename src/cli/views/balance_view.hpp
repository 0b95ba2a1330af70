// The whole balance of a period: money by source, and what wallets hold.
#pragma once

#include "cli/output/json.hpp"
#include "store/reader.hpp"

namespace ducat::cli {

struct BalanceView {
  /// `shops` has one row a currency. It comes from candles, which go back further than flows do.
  BalanceView(store::Reader& reader, const store::Period& period, const std::vector<store::Flow>& shops,
              bool by_day);

  Json json() const;
  void print() const;

  std::vector<store::SourceFlow> sources;  ///< by currency, the shops first
  std::vector<store::Balance> days;
  std::vector<store::Balance> totals;
};

}  // namespace ducat::cli
