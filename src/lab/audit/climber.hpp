// Moves that improve a plan by some measure, within an allowance of work.
#pragma once

#include "lab/audit/plan.hpp"

namespace ducat::lab::audit {

struct Rated {
  Plan plan;
  double score = -model::infinity;  ///< minus infinity if it cannot be carried out
};

class Climber {
 public:
  /// Sees each completed trial. Higher is better.
  using Measure = std::function<double(const Plan&, const Trial&)>;

  Climber(const Scene& scene, std::int64_t allowance, Measure measure)
      : scene_(scene), allowance_(allowance), measure_(std::move(measure)) {}

  void stop() { allowance_ = 0; }
  bool stopped() const { return allowance_ <= 0; }

  Rated rate(const Plan& plan);
  /// The best number of batches, from 1 up.
  Rated sweep(Plan plan);
  /// Tries each other date, setting and manner in turn.
  Rated turn_knobs(Rated from);
  /// Makes small changes to the number of batches, the pushes and the surge.
  Rated refine(Rated from);
  /// The best use of one more lever.
  Rated pull(Plan plan, Side side, std::size_t lever);
  /// The best use of the item as its own pump.
  Rated surge(const Plan& plan);
  /// Drops or softens all that it can while the score stays above `least`.
  Rated simplify(Rated from, double least);

 private:
  /// A number of units in a plan.
  using Size = std::int64_t& (*)(Plan&);

  Rated grow(Plan plan, Size size);
  Rated with_fewer_visits(Rated from, Side side, double least);
  bool improve(Rated& best, const Plan& plan);
  template <class Field, class Values>
  void try_each(Rated& best, Field field, const Values& values);

  const Scene& scene_;
  std::int64_t allowance_;
  Measure measure_;
};

/// One batch, with the shortest wait that outlasts the guard.
Plan quickest_plan(const Scene& scene, Side first);
/// The same at the dates that suit a stranger best.
Plan opening_plan(const Scene& scene, Side first);

inline Rated better(Rated one, Rated other) {
  return other.score > one.score ? std::move(other) : std::move(one);
}

}  // namespace ducat::lab::audit
