// Tables do not constrain each other, so the best plans are the best sums of each table's best assignments.
#include <algorithm>

#include "lab/assign/assign.hpp"
#include "model/base/text.hpp"

namespace ducat::lab::assign {
namespace {

/// A plan so far, as a rank in each table.
struct Pick {
  std::vector<std::size_t> ranks;
  double score = 0;
};

std::vector<Pick> extend(const std::vector<Pick>& picks, const std::vector<Assignment>& ranked,
                         std::size_t count) {
  std::vector<Pick> longer;
  for (std::size_t index = 0; index < picks.size(); ++index) {
    // A pair is no better than the (index + 1) × (rank + 1) - 1 pairs that rank higher in both lists.
    for (std::size_t rank = 0; rank < ranked.size() && (index + 1) * (rank + 1) <= count; ++rank) {
      Pick& pick = longer.emplace_back(picks[index]);
      pick.ranks.push_back(rank);
      pick.score += ranked[rank].score;
    }
  }
  std::stable_sort(longer.begin(), longer.end(),
                   [](const Pick& a, const Pick& b) { return a.score > b.score; });
  longer.resize(std::min(count, longer.size()));
  return longer;
}

Result<void> check_work(const std::vector<WeightTable>& tables, std::size_t alternatives) {
  std::size_t work = 0;
  for (const WeightTable& table : tables)
    work += table.slots.size() * table.slots.size() * table.options.size();
  if (work > max_work) {
    return model::failure(Code::too_large, "slots times cells, over all tables, come to ", work,
                          "; the most is ", max_work,
                          ". The tables are independent, so run them one at a time");
  }
  const std::size_t most = std::min(max_alternatives, max_work / std::max<std::size_t>(work, 1) - 1);
  if (alternatives > most) {
    return model::failure(Code::too_large, "for tables of this size, --alternatives can be at most ", most);
  }
  return {};
}

}  // namespace

Result<std::vector<Plan>> best_plans(const std::vector<WeightTable>& tables, std::size_t alternatives) {
  if (const Result<void> checked = check_work(tables, alternatives); !checked) return checked.error();
  std::vector<std::vector<Assignment>> ranked;
  std::vector<Pick> picks(1);
  for (const WeightTable& table : tables) {
    ranked.push_back(best_assignments(table, alternatives + 1));
    if (ranked.back().empty()) {
      return model::failure(Code::bad_argument, table.name,
                            ": no assignment is possible: ", describe(table, find_conflict(table).value()));
    }
    picks = extend(picks, ranked.back(), alternatives + 1);
  }
  std::vector<Plan> plans;
  for (const Pick& pick : picks) {
    Plan& plan = plans.emplace_back(Plan{{}, pick.score});
    for (std::size_t table = 0; table < tables.size(); ++table)
      plan.parts.push_back(ranked[table][pick.ranks[table]]);
  }
  return plans;
}

}  // namespace ducat::lab::assign
