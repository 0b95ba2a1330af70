#include "lab/tune/search.hpp"

#include <nlopt.h>

#include <algorithm>
#include <exception>
#include <limits>
#include <memory>

namespace ducat::lab::tune {
namespace {

class Search {
 public:
  Search(const Loss& loss, Point start, int calls)
      : loss_(loss), best_(std::move(start)), calls_left_(calls) {}

  /// Spends up to that share of the calls that are left.
  void run(nlopt_algorithm algorithm, double share, double first_step) {
    const auto calls = static_cast<int>(calls_left_ * share);
    if (over_ || calls < 1) return;
    const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimiser(
        nlopt_create(algorithm, static_cast<unsigned>(best_.size())), nlopt_destroy);
    running_ = optimiser.get();
    nlopt_set_min_objective(running_, evaluate, this);
    nlopt_set_lower_bounds1(running_, 0);
    nlopt_set_upper_bounds1(running_, 1);
    nlopt_set_initial_step1(running_, first_step);
    nlopt_set_xtol_abs1(running_, 0.001);
    nlopt_set_maxeval(running_, calls);
    Point point = best_;
    double value = 0;
    nlopt_optimize(running_, point.data(), &value);  // however it ends, `evaluate` has kept the best
    if (thrown_) std::rethrow_exception(thrown_);
  }

  const Point& best() const { return best_; }

 private:
  static double evaluate(unsigned size, const double* coordinates, double* /*gradient*/, void* self) {
    Search& search = *static_cast<Search*>(self);
    const Point point(coordinates, coordinates + size);
    std::optional<double> value;
    try {
      if (!search.over_ && search.calls_left_-- > 0) value = search.loss_(point);
    } catch (...) {
      search.thrown_ = std::current_exception();  // it must not pass through C
    }
    if (value && *value < search.least_) {
      search.least_ = *value;
      search.best_ = point;
    }
    search.over_ = !value || *value == 0;
    if (search.over_) nlopt_force_stop(search.running_);
    return value.value_or(0);
  }

  const Loss& loss_;
  Point best_;
  double least_ = std::numeric_limits<double>::infinity();
  int calls_left_;
  bool over_ = false;
  nlopt_opt running_ = nullptr;
  std::exception_ptr thrown_;
};

}  // namespace

Point least_point(const Loss& loss, const Point& start, int calls) {
  // Neither method needs gradients or draws random numbers, and both bear steps and flats.
  Search search(loss, start, calls);
  search.run(NLOPT_LN_SBPLX, 0.4, 0.2);
  search.run(NLOPT_GN_DIRECT_L, 0.55, 0.2);
  search.run(NLOPT_LN_SBPLX, 1, 0.08);
  return search.best();
}

}  // namespace ducat::lab::tune
