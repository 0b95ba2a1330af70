#include "lab/assign/assign.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

using namespace ducat;
using namespace ducat::lab::assign;

namespace {

WeightTable blank_table(std::size_t options, std::size_t slots, double weight = 0) {
  WeightTable table{"table"};
  for (std::size_t slot = 0; slot < slots; ++slot) table.slots.push_back("s" + std::to_string(slot));
  for (std::size_t option = 0; option < options; ++option)
    table.options.push_back("o" + std::to_string(option));
  table.weights.assign(options, std::vector<double>(slots, weight));
  return table;
}

/// Weights are small whole numbers with many ties, tenths that do not add up exactly, or far apart.
WeightTable random_table(std::mt19937& random, std::size_t slots) {
  WeightTable table = blank_table(1 + random() % 5, slots);
  const auto style = random() % 3;
  const auto forbidden_tenths = random() % 6;
  for (auto& row : table.weights) {
    for (double& weight : row) {
      const auto value = static_cast<double>(1 + random() % (style == 0 ? 3 : 30));
      weight = style == 0 ? value : style == 1 ? value / 10 : std::exp(value / 2 - 7);
      if (random() % 10 < forbidden_tenths) weight = 0;
    }
  }
  table.min_uses = random() % 5 / 2;
  table.max_uses = table.min_uses + random() % 4;
  return table;
}

/// The score of every allowed assignment.
std::map<Choices, double> every_assignment(const WeightTable& table) {
  std::map<Choices, double> allowed;
  Choices choices(table.slots.size());
  for (bool more = true; more;) {
    double score = 0;
    bool fits = true;
    for (std::size_t slot = 0; slot < choices.size(); ++slot) {
      score += table.weights[choices[slot]][slot];
      fits = fits && table.weights[choices[slot]][slot] > 0;
    }
    for (std::size_t option = 0; fits && option < table.options.size(); ++option) {
      const auto uses = static_cast<std::size_t>(std::count(choices.begin(), choices.end(), option));
      fits = table.min_uses <= uses && uses <= table.max_uses;
    }
    if (fits) allowed[choices] = score;
    more = false;
    for (std::size_t& choice : choices) {
      choice = (choice + 1) % table.options.size();
      more = choice != 0;
      if (more) break;
    }
  }
  return allowed;
}

std::vector<double> best_scores(std::vector<double> scores, std::size_t count) {
  std::sort(scores.rbegin(), scores.rend());
  scores.resize(std::min(count, scores.size()));
  return scores;
}

std::vector<double> scores_of(const std::map<Choices, double>& assignments) {
  std::vector<double> scores;
  scores.reserve(assignments.size());
  for (const auto& assignment : assignments) scores.push_back(assignment.second);
  return scores;
}

doctest::Approx nearly(double score) { return doctest::Approx(score).epsilon(1e-14); }

/// A conflict must be a proof that can be read off the table.
void check_proof(const WeightTable& table, const Conflict& conflict) {
  for (std::size_t option = 0; option < table.options.size(); ++option) {
    for (std::size_t slot = 0; slot < table.slots.size(); ++slot) {
      const bool has_slot = std::count(conflict.slots.begin(), conflict.slots.end(), slot) == 1;
      const bool has_option = std::count(conflict.options.begin(), conflict.options.end(), option) == 1;
      const bool escapes = conflict.too_many_slots ? has_slot && !has_option : has_option && !has_slot;
      if (escapes) CHECK(table.weights[option][slot] == 0);
    }
  }
  CHECK(std::adjacent_find(conflict.slots.begin(), conflict.slots.end()) == conflict.slots.end());
  CHECK(std::adjacent_find(conflict.options.begin(), conflict.options.end()) == conflict.options.end());
  if (conflict.too_many_slots) CHECK(conflict.slots.size() > table.max_uses * conflict.options.size());
  if (!conflict.too_many_slots) CHECK(conflict.slots.size() < table.min_uses * conflict.options.size());
}

}  // namespace

TEST_CASE("assignments, alternatives and conflicts match brute force") {
  std::mt19937 random(1);
  std::map<std::string, int> seen;
  for (int round = 0; round < 1200; ++round) {
    const WeightTable table = random_table(random, 1 + random() % 5);
    const std::size_t count = round % 10 == 0 ? 200 : 1 + random() % 12;
    const std::map<Choices, double> allowed = every_assignment(table);
    const std::vector<double> scores = best_scores(scores_of(allowed), count);

    const std::vector<Assignment> found = best_assignments(table, count);
    REQUIRE(found.size() == scores.size());
    std::set<Choices> distinct;
    for (std::size_t rank = 0; rank < found.size(); ++rank) {
      REQUIRE(allowed.contains(found[rank].choices));
      CHECK(allowed.at(found[rank].choices) == nearly(scores[rank]));
      CHECK(found[rank].score == nearly(scores[rank]));
      CHECK(distinct.insert(found[rank].choices).second);
    }

    const std::optional<Conflict> conflict = find_conflict(table);
    REQUIRE(conflict.has_value() == allowed.empty());
    if (conflict) check_proof(table, *conflict);
    ++seen[conflict             ? (conflict->too_many_slots ? "slots" : "options")
           : table.min_uses > 0 ? "min"
                                : "plain"];
  }
  for (const char* kind : {"slots", "options", "min", "plain"}) CHECK(seen[kind] > 100);
}

TEST_CASE("plans over several tables are the best sums") {
  std::mt19937 random(2);
  int possible = 0;
  for (int round = 0; round < 60; ++round) {
    std::vector<WeightTable> tables;
    std::vector<double> sums{0};
    for (int count = 0; count < 3; ++count) {
      WeightTable& table = tables.emplace_back(random_table(random, 2));
      table.min_uses = 0;
      table.max_uses = 2;
      std::vector<double> longer;
      for (const double score : scores_of(every_assignment(table))) {
        for (const double sum : sums) longer.push_back(sum + score);
      }
      sums = longer;
    }
    const Result<std::vector<Plan>> plans = best_plans(tables, 20);
    REQUIRE(plans.code() == (sums.empty() ? Code::bad_argument : Code::ok));
    if (!plans) continue;
    ++possible;
    sums = best_scores(sums, 21);
    REQUIRE(plans->size() == sums.size());
    std::set<std::vector<Choices>> distinct;
    for (std::size_t rank = 0; rank < sums.size(); ++rank) {
      const std::vector<Assignment>& parts = (*plans)[rank].parts;
      CHECK((*plans)[rank].score == nearly(sums[rank]));
      CHECK(parts.at(0).score + parts.at(1).score + parts.at(2).score == nearly(sums[rank]));
      CHECK(distinct.insert({parts[0].choices, parts[1].choices, parts[2].choices}).second);
    }
  }
  CHECK(possible > 20);
}

TEST_CASE("small weights decide beside huge ones, at any scale") {
  for (const double scale : {1e-290, 1.0, 1e280}) {
    WeightTable table = blank_table(3, 3);
    table.weights = {
        {1e15 * scale, 0, 0}, {0, 0.001 * scale, 0.002 * scale}, {0, 0.002 * scale, 0.0029 * scale}};
    CHECK(best_assignments(table, 1).at(0).choices == Choices{0, 2, 1});
  }
}

TEST_CASE("a larger table of products is matched in order") {
  // By the rearrangement inequality, and the next best swaps two neighbours at a loss of 0.01.
  constexpr std::size_t size = 40;
  WeightTable table = blank_table(size, size);
  for (std::size_t option = 0; option < size; ++option) {
    for (std::size_t slot = 0; slot < size; ++slot) {
      table.weights[option][slot] = static_cast<double>((option + 1) * (slot + 1)) / 100;
    }
  }
  const std::vector<Assignment> found = best_assignments(table, 2);
  CHECK(std::is_sorted(found.at(0).choices.begin(), found.at(0).choices.end()));
  CHECK(found.at(0).score == nearly(40.0 * 41 * 81 / 6 / 100));
  CHECK(found.at(1).score == nearly(found[0].score - 0.01));
}

TEST_CASE("too much work is refused before it starts") {
  const WeightTable large = blank_table(500, 500, 1);
  CHECK(std::string(best_plans({large}, 2).error().message()) ==
        "for tables of this size, --alternatives can be at most 1");
  CHECK(best_plans({large, large, large}, 0).code() == Code::too_large);
}
