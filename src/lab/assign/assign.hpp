// One option for each slot, with the greatest total weight.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <ducat/result.hpp>

namespace ducat::lab::assign {

constexpr std::size_t max_tables = 32;
constexpr std::size_t max_slots = 1000;
constexpr std::size_t max_cells = 250'000;  ///< in one table
constexpr std::size_t max_alternatives = 1000;
/// Slots times cells times assignments wanted, over all tables.
constexpr std::size_t max_work = 250'000'000;
constexpr double max_weight = 1e300;

struct WeightTable {
  std::string name;
  std::vector<std::string> slots;
  std::vector<std::string> options;
  std::vector<std::vector<double>> weights;  ///< `[option][slot]`, from 0 to `max_weight`; 0 forbids
  std::size_t min_uses = 0;                  ///< of each option
  std::size_t max_uses = 1;
};

/// An option for each slot.
using Choices = std::vector<std::size_t>;

struct Assignment {
  Choices choices;
  double score = 0;
};

/// Why a table has no assignment.
struct Conflict {
  /// True: the slots allow only these options, which cannot be used often enough to fill them.
  /// False: the options are allowed only in these slots, which are too few for their `min_uses`.
  bool too_many_slots = false;
  std::vector<std::size_t> slots;
  std::vector<std::size_t> options;
};

/// None if the table has an assignment. Here and below, `min_uses` is at most `max_uses`.
std::optional<Conflict> find_conflict(const WeightTable& table);
std::string describe(const WeightTable& table, const Conflict& conflict);

/// Up to `count` different assignments, best first. Empty if there is a conflict.
std::vector<Assignment> best_assignments(const WeightTable& table, std::size_t count);

/// An assignment in each of several tables.
struct Plan {
  std::vector<Assignment> parts;
  double score = 0;
};

/// The best plan and up to `alternatives` more, best first. The first conflict is a `bad_argument`, and a
/// limit that is passed is `too_large`.
Result<std::vector<Plan>> best_plans(const std::vector<WeightTable>& tables, std::size_t alternatives);

}  // namespace ducat::lab::assign
