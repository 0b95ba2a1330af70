#include "cli/views/tune_output.hpp"

#include <cmath>

#include "cli/inputs/study_input.hpp"
#include "cli/output/print.hpp"
#include "cli/output/table.hpp"

namespace ducat::cli {
namespace {

namespace tune = lab::tune;

std::string reading_text(const tune::Reading& reading) {
  if (std::isnan(reading.low)) return "no value";
  const auto shown = [](double value) {
    return decimal(value, std::abs(value) >= 1000 ? 0 : std::abs(value) >= 10 ? 1 : 3);
  };
  return reading.low == reading.high ? shown(reading.low) : shown(reading.low) + " to " + shown(reading.high);
}

std::string bounds_text(const tune::Goal& goal) {
  if (std::isinf(goal.min)) return "at most " + decimal(goal.max, 4);
  return std::isinf(goal.max) ? "at least " + decimal(goal.min, 4)
                              : decimal(goal.min, 4) + " to " + decimal(goal.max, 4);
}

std::string_view measure_text(const tune::Goal& goal) {
  return tune::measure_names.at(static_cast<std::size_t>(goal.measure));
}

/// A number, or a duration's text.
Json literal_json(const std::optional<std::string>& literal) {
  const auto value = literal ? tune::written_value("value = " + *literal, {"value"}) : std::nullopt;
  if (!value) return {};
  return value->number ? Json(*value->number) : Json(value->text);
}

void print_misses(const tune::Goals& goals, const tune::Tuning& tuning) {
  for (std::size_t i = 0; i < goals.goals.size(); ++i) {
    const tune::Goal& goal = goals.goals[i];
    const tune::GoalResult& result = tuning.goals[i];
    if (result.after.average.meets(goal)) continue;
    if (std::isnan(result.after.average.low)) {
      print_line("Not met: ", goal.name,
                 " could not be measured. Do those players play and earn in that time?");
    } else if (goals.dials.empty()) {
      print_line("Not met: ", goal.name, ". The goals file has no [change] table, so nothing was searched.");
    } else if (result.met_in_search) {
      print_line("Not met: ", goal.name,
                 " held only on the seeds that it was tuned on. Try more --seeds, or a wider goal.");
    } else {
      print_line("Not met: no values that were tried meet ", goal.name,
                 goals.goals.size() > 1 ? " along with the other goals" : "",
                 ". Try wider ranges, other keys or more --trials.");
    }
  }
}

}  // namespace

void print_tuning(const tune::Goals& goals, const tune::Effort& effort, const tune::Tuning& tuning) {
  const lab::simulate::Seeds& seeds = effort.seeds;
  print_line(counted(tuning.trials, "trial"), " on ", seeds_text(seeds.first, seeds.count),
             ". The figures below are from ",
             seeds_text(seeds.first + static_cast<std::uint64_t>(seeds.count), effort.check_seeds), ".");
  Table table({"goal", "measure", "wanted", "before", "after", "", ">seeds"});
  for (std::size_t i = 0; i < goals.goals.size(); ++i) {
    const tune::Goal& goal = goals.goals[i];
    const tune::GoalResult& result = tuning.goals[i];
    table.add({goal.name, std::string(measure_text(goal)), bounds_text(goal),
               reading_text(result.before.average), reading_text(result.after.average),
               result.after.average.meets(goal) ? "met" : "MISSED",
               model::text(result.after.seeds_met, " of ", effort.check_seeds)});
  }
  write_out("\n");
  table.print();
  Table keys({"key", "before", "after", ""});
  for (std::size_t i = 0; i < goals.dials.size(); ++i) {
    const tune::DialResult& dial = tuning.dials[i];
    keys.add({tune::spelled(goals.dials[i].path), dial.before.value_or("not set"),
              dial.after.value_or("unchanged"), dial.at_end ? "at the end of its range" : ""});
  }
  write_out("\n");
  if (!keys.empty()) {
    keys.print();
    write_out("\n");
  }
  print_misses(goals, tuning);
}

Json tuning_json(const tune::Goals& goals, const tune::Effort& effort, const tune::Tuning& tuning) {
  Json results = Json::object();
  for (std::size_t i = 0; i < goals.goals.size(); ++i) {
    const tune::Goal& goal = goals.goals[i];
    const auto standing = [&](const tune::Standing& each) {
      Json json = Json::object().set("met", each.average.meets(goal)).set("low", each.average.low);
      return json.set("high", each.average.high).set("seeds_met", each.seeds_met);
    };
    Json json = Json::object().set("measure", measure_text(goal)).set("min", goal.min).set("max", goal.max);
    json.set("before", standing(tuning.goals[i].before)).set("after", standing(tuning.goals[i].after));
    results.set(goal.name, json.set("met_in_search", tuning.goals[i].met_in_search));
  }
  Json keys = Json::object();
  for (std::size_t i = 0; i < goals.dials.size(); ++i) {
    const tune::DialResult& dial = tuning.dials[i];
    Json json = Json::object()
                    .set("before", literal_json(dial.before))
                    .set("after", literal_json(dial.after ? dial.after : dial.before));
    keys.set(tune::spelled(goals.dials[i].path),
             json.set("changed", dial.after.has_value()).set("at_end", dial.at_end));
  }
  Json json =
      Json::object().set("ok", tuning.met).set("trials", tuning.trials).set("first_seed", effort.seeds.first);
  return json.set("seeds", effort.seeds.count)
      .set("check_seeds", effort.check_seeds)
      .set("goals", results)
      .set("keys", keys);
}

void print_quota_advice(const std::vector<tune::QuotaAdvice>& all_advice) {
  Table table({"rule", ">quota", ">suggested", ">counters", ">lowest", ">highest", ">periods", ""});
  for (const tune::QuotaAdvice& advice : all_advice) {
    const auto shown = [&](double quota) { return advice.suggested ? decimal(quota, 4) : "-"; };
    table.add({advice.rule, decimal(advice.current, 4), shown(advice.suggested.value_or(0)),
               grouped(advice.counters), shown(advice.lowest), shown(advice.highest),
               decimal(advice.periods, 1), advice.problem});
  }
  table.print();
}

Json quota_advice_json(const std::vector<tune::QuotaAdvice>& all_advice) {
  Json rules = Json::object();
  for (const tune::QuotaAdvice& advice : all_advice) {
    const auto shown = [&](double quota) { return advice.suggested ? Json(quota) : Json(); };
    Json json = Json::object()
                    .set("quota", advice.current)
                    .set("suggested", advice.suggested)
                    .set("counters", advice.counters);
    json.set("lowest", shown(advice.lowest))
        .set("highest", shown(advice.highest))
        .set("periods", advice.periods);
    rules.set(advice.rule, json.set("problem", Json::name(advice.problem)));
  }
  return Json::object().set("ok", true).set("quotas", rules);
}

}  // namespace ducat::cli
