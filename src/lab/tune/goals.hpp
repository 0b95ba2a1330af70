// A goals file as plain data, and how far a run is from each goal.
#pragma once

#include "format/diagnostics.hpp"
#include "lab/simulate/simulate.hpp"
#include "lab/tune/dial.hpp"

namespace ducat::lab::tune {

enum class Measure : std::uint8_t {
  price,
  price_ratio,
  paid,
  sink_share,
  hours_to_afford,
  time_at_bounds,
  units_per_day,
  wallet,
  unmet_wants,
};

/// As the file spells them.
constexpr std::array<std::string_view, 9> measure_names{"price",         "price_ratio",     "paid",
                                                        "sink_share",    "hours_to_afford", "time_at_bounds",
                                                        "units_per_day", "wallet",          "unmet_wants"};

/// Whether it is measured on some of the items.
constexpr bool is_about_items(Measure measure) {
  return measure != Measure::sink_share && measure < Measure::wallet;
}

struct Goal {
  std::string name;
  Measure measure = Measure::price;
  double min = -model::infinity;
  double max = model::infinity;
  double weight = 1;
  simulate::Window window;
  std::set<std::string> items;
  std::string market;  ///< empty: all
  Side side = Side::buy;
  std::string players;  ///< a kind
  std::string currency;
};

struct Goals {
  std::vector<Goal> goals;
  std::vector<Dial> dials;
  std::vector<format::Diagnostic> warnings;
};

/// Its names are checked against the economy and the scenario. A `bad_config` lists every error.
Result<Goals> read_goals(const std::string& path, const model::Config& economy,
                         const simulate::Scenario& scenario);

/// The lowest and highest value that a goal's measure took. They are equal for one that is an average.
struct Reading {
  double low = simulate::no_value;
  double high = simulate::no_value;

  bool meets(const Goal& goal) const { return low >= goal.min && high <= goal.max; }
};

/// Has a run record what the goals read, and no more.
void focus_on(const std::vector<Goal>& goals, simulate::Setup& setup);
Reading read_off(const Goal& goal, const simulate::Chronicle& run);

/// 0 if the reading is well inside the goal, which leaves room for the luck of other seeds.
double shortfall(const Goal& goal, const Reading& reading);

}  // namespace ducat::lab::tune
