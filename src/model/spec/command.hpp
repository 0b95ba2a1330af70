// An event as files, operators and tools state it: by names, and not yet accepted.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <ducat/operations.hpp>

#include "model/spec/config.hpp"
#include "model/spec/event_types.hpp"

namespace ducat::model {

struct NamedLine {
  std::string item;
  double quantity = 1;  ///< real, because 1.5 is a `bad_quantity` and not a malformed line
  double quality = 1;
  std::string listing;
  std::optional<double> base_price;
  std::optional<Money> limit;
};

struct NamedStat {
  std::string name;
  double value = 0;
  bool add = false;
};

/// Each type reads the fields that its keys name. An empty name is one that was not given.
struct Command {
  EventType type = EventType::quote;
  std::optional<Time> at;
  std::string player;
  std::string market;
  std::string vendor;

  Side side = Side::buy;  ///< quote
  std::vector<NamedLine> lines;
  OrderTerms terms;
  std::string id;
  std::optional<std::int64_t> units;  ///< refund, buy_back: only the order's last units

  std::string mission;
  std::string segment;
  std::string rule;
  std::string group;
  std::string account;
  std::string listing;  ///< stock
  std::string new_name;
  std::string source;
  std::string signal;
  std::string seller;
  std::string currency;  ///< flow; empty: the economy's
  Money coins = 0;       ///< a flow's amount, or the total of a trade between players
  double value =
      0;  ///< a population's count, a quota, a stock, influence points; confirm_leap: the leap in ms

  /// stats: in order, so `set` first. import: all are set, and `missions.NAME` also counts as completions.
  std::vector<NamedStat> stats;
  std::optional<Time> last_seen;  ///< import

  std::string item;  ///< with `family` and `market`, an operator's target
  std::string family;
  Pin pin;
  std::shared_ptr<const Config> config;
  bool keeps_dormant = true;  ///< see ConfigRow
  Reason reason;
};

}  // namespace ducat::model
