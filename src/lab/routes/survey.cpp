#include "lab/routes/survey.hpp"

#include <algorithm>

namespace ducat::lab::routes {

Result<Survey> make_survey(const model::Engine& engine, const Questions& questions) {
  Result<Map> map = map_of(*engine.config());
  if (!map) return map.error();
  if (Result<void> checked = check_proposals(*map, questions.proposals); !checked) return checked.error();

  Survey survey{engine.config(), questions, std::move(*map)};
  const TravelCosts costs = travel_costs(survey.map);
  Result<Hauls> hauls = find_hauls(engine, trips_between(survey.map.markets, costs), questions.hauls);
  if (!hauls) return hauls.error();
  survey.hauls = std::move(*hauls);
  survey.structure = structure_of(survey.map);
  survey.no_return = routes_of_no_return(survey.map, costs);
  if (questions.reach) {
    const double reach = *questions.reach;
    survey.coverage =
        find_coverage(*survey.config, costs, reach, questions.crowding_cost.value_or(reach / 2));
  }
  for (const Proposal& proposal : questions.proposals) {
    Result<Shortcut> shortcut = study_shortcut(engine, survey.map, costs, proposal, questions.hauls);
    if (!shortcut) return shortcut.error();
    survey.shortcuts.push_back(std::move(*shortcut));
  }
  const auto is_hub = [](const Proposal& proposal) { return !proposal.hub.empty(); };
  if (std::any_of(questions.proposals.begin(), questions.proposals.end(), is_hub)) {
    survey.hubs = rank_hubs(survey.map, questions.proposals);
  }
  return survey;
}

}  // namespace ducat::lab::routes
