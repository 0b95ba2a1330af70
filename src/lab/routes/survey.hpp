// Everything that `ducat routes` reports.
#pragma once

#include "lab/routes/coverage.hpp"
#include "lab/routes/shortcuts.hpp"

namespace ducat::lab::routes {

struct Questions {
  HaulQuery hauls;
  std::optional<double> reach;          ///< none: no coverage
  std::optional<double> crowding_cost;  ///< none: half the reach
  std::vector<Proposal> proposals;
};

struct Survey {
  std::shared_ptr<const model::Config> config;
  Questions questions;
  Map map;
  Structure structure;
  RouteList no_return;
  Hauls hauls;
  std::optional<Coverage> coverage;
  std::vector<Shortcut> shortcuts;  ///< one a proposal
  std::optional<HubRanking> hubs;   ///< if any is proposed
};

Result<Survey> make_survey(const model::Engine& engine, const Questions& questions);

/// The map and its findings in Graphviz's language.
std::string to_dot(const Survey& survey);

}  // namespace ducat::lab::routes
