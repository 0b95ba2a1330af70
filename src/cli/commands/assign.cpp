#include "lab/assign/assign.hpp"

#include <algorithm>

#include "cli/base/command.hpp"
#include "cli/output/json.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"
#include "lab/assign/weight_file.hpp"

namespace ducat::cli {
namespace {

using WeightTables = std::vector<lab::assign::WeightTable>;

/// `--min` or `--max`, which is given once for all tables or once for each.
std::size_t uses_asked(const Arguments& arguments, const std::string& name, std::size_t table,
                       std::int64_t fallback) {
  const std::vector<std::string> given = arguments.texts(name);
  if (given.size() > 1 && given.size() != arguments.texts("WEIGHTS").size()) {
    fail_usage("give ", name, " once, or once for each table");
  }
  Arguments::Values chosen;
  if (!given.empty()) chosen[name] = {given[given.size() == 1 ? 0 : table]};
  return static_cast<std::size_t>(Arguments(chosen).integer(name, 0, 1'000'000).value_or(fallback));
}

WeightTables tables_asked(const Arguments& arguments) {
  WeightTables tables = must(lab::assign::read_weight_tables(arguments.texts("WEIGHTS")));
  for (std::size_t index = 0; index < tables.size(); ++index) {
    lab::assign::WeightTable& table = tables[index];
    table.min_uses = uses_asked(arguments, "--min", index, 0);
    table.max_uses = uses_asked(arguments, "--max", index, 1);
    if (table.min_uses > table.max_uses) {
      fail_usage("--min ", table.min_uses, " is above --max, which is ", table.max_uses);
    }
    if (const std::optional<std::string> total = total_row(table))
      print_note(table.name, ": warning: '", *total,
                 "' is the sum of the rows above it, yet counts as an option");
  }
  return tables;
}

/// One option for each table.
std::vector<std::string> options_in_slot(const WeightTables& tables, const lab::assign::Plan& plan,
                                         std::size_t slot) {
  std::vector<std::string> options;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    options.push_back(tables[index].options[plan.parts[index].choices[slot]]);
  }
  return options;
}

Json plan_json(const WeightTables& tables, const lab::assign::Plan& plan) {
  Json choices = Json::object();
  for (std::size_t slot = 0; slot < tables[0].slots.size(); ++slot) {
    const std::vector<std::string> options = options_in_slot(tables, plan, slot);
    choices.set(tables[0].slots[slot], options.size() == 1 ? Json(options[0]) : Json(options));
  }
  return Json::object().set("score", plan.score).set("choices", choices);
}

void print_plans_json(const WeightTables& tables, const std::vector<lab::assign::Plan>& plans,
                      bool with_others) {
  Json json = plan_json(tables, plans[0]);
  Json others = Json::array();
  for (std::size_t rank = 1; rank < plans.size(); ++rank) others.push(plan_json(tables, plans[rank]));
  print_json(with_others ? json.set("alternatives", others) : json);
}

/// Leaves out the slots that are as in `base`, if there is one.
void print_plan(const WeightTables& tables, const lab::assign::Plan& plan, const lab::assign::Plan* base) {
  Table rows(std::vector<std::string>(1 + 2 * tables.size()));
  for (std::size_t slot = 0; slot < tables[0].slots.size(); ++slot) {
    const std::vector<std::string> options = options_in_slot(tables, plan, slot);
    if (base != nullptr && options == options_in_slot(tables, *base, slot)) continue;
    std::vector<std::string> cells{tables[0].slots[slot]};
    for (std::size_t index = 0; index < tables.size(); ++index) {
      cells.push_back(options[index]);
      cells.push_back(model::text('(', tables[index].weights[plan.parts[index].choices[slot]][slot], ')'));
    }
    rows.add(std::move(cells));
  }
  rows.print("  ");
}

Json conflict_json(const lab::assign::WeightTable& table, const lab::assign::Conflict& conflict) {
  Json slots = Json::array();
  Json options = Json::array();
  for (const std::size_t slot : conflict.slots) slots.push(table.slots[slot]);
  for (const std::size_t option : conflict.options) options.push(table.options[option]);
  Json json = Json::object().set("file", table.name).set("bound", conflict.too_many_slots ? "max" : "min");
  return json.set("slots", slots).set("options", options);
}

Exit report_conflict(const Arguments& arguments, const WeightTables& tables, std::string_view message) {
  print_note("ducat: ", message);
  for (const lab::assign::WeightTable& table : tables) {
    const std::optional<lab::assign::Conflict> conflict =
        arguments.json() ? find_conflict(table) : std::nullopt;
    if (!conflict) continue;
    Json json = Json::object().set("ok", false).set("error", "no_assignment").set("message", message);
    print_json(json.set("conflict", conflict_json(table, *conflict)));
    break;
  }
  return Exit::failed;
}

Exit run_assign(const Arguments& arguments) {
  const auto alternatives = static_cast<std::size_t>(
      arguments.integer("--alternatives", 0, lab::assign::max_alternatives).value_or(0));
  const WeightTables tables = tables_asked(arguments);
  auto best = lab::assign::best_plans(tables, alternatives);
  if (best.code() == Code::bad_argument) return report_conflict(arguments, tables, best.error().message());
  const std::vector<lab::assign::Plan> plans = must(std::move(best));
  if (arguments.json()) {
    print_plans_json(tables, plans, arguments.has("--alternatives"));
    return Exit::fine;
  }
  print_line("Best score: ", plans[0].score);
  print_plan(tables, plans[0], nullptr);
  for (std::size_t rank = 1; rank < plans.size(); ++rank) {
    write_out("\n");
    print_line("Alternative ", rank, " scores ", plans[rank].score, " and changes:");
    print_plan(tables, plans[rank], plans.data());
  }
  if (plans.size() <= alternatives) write_out("\nNo other assignment is possible.\n");
  return Exit::fine;
}

}  // namespace

CommandSpec assign_command() {
  return {
      .summary = "Give each slot an option, for the greatest total weight",
      .section = Section::design,
      .order = 70,
      .details =
          "In a table, the first row names the slots and the first column the options. A weight of 0 "
          "forbids.\n"
          "With several tables, give --min and --max once for all, or once for each.",
      .examples = {"ducat assign specialities.csv", "ducat assign rules.csv --min 1 --max 3 --alternatives 5",
                   "ducat assign specialities.csv taxes.csv --max 1 --max 4"},
      .parameters = {positional("WEIGHTS", "CSV tables over the same slots").required().repeated(),
                     option("--min", "N", "Use each option at least this often (default: 0)").repeated(),
                     option("--max", "N", "Use each option at most this often (default: 1)").repeated(),
                     option("--alternatives", "N", "Also list the next best")},
      .run = run_assign};
}

}  // namespace ducat::cli
