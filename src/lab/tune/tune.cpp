#include "lab/tune/tune.hpp"

#include "format/economy_file.hpp"
#include "lab/tune/search.hpp"

namespace ducat::lab::tune {
namespace {

/// A literal for each dial, or none to leave it as the file has it.
using Choice = std::vector<std::optional<std::string>>;

struct Score {
  double loss = 0;
  std::vector<Standing> standings;
};

class Tuner {
 public:
  Tuner(simulate::Setup setup, const Goals& goals, const Effort& effort,
        const simulate::KeepGoing& keep_going)
      : setup_(std::move(setup)),
        original_(setup_.economy),
        goals_(goals),
        effort_(effort),
        keep_going_(keep_going) {
    focus_on(goals.goals, setup_);
  }

  Result<Tuning> run() {
    const Choice as_written(goals_.dials.size());
    Choice choice = as_written;
    Point start;
    for (const Dial& dial : goals_.dials) start.push_back(dial.position_in(original_->source.toml));
    Point point = start;
    if (tried(as_written).loss > 0 && !point.empty()) {
      const Loss loss = [&](const Point& at) {
        const double value = tried(choice_at(at)).loss;
        return failure_ ? std::nullopt : std::optional(value);
      };
      point = least_point(loss, start, effort_.trials);
      if (tried(choice_at(point)).loss < tried(as_written).loss) choice = least_changes(start, point);
    }

    const simulate::Seeds unseen{effort_.seeds.first + static_cast<std::uint64_t>(effort_.seeds.count),
                                 effort_.check_seeds, effort_.seeds.threads};
    runs_done_ = runs_planned() - 2 * effort_.check_seeds;
    const Score before = score(as_written, unseen);
    const Score after = choice == as_written ? before : score(choice, unseen);
    if (failure_) return *failure_;

    Tuning tuning{.toml = economy_for(choice).value()->source.toml,
                  .trials = static_cast<int>(scores_.size())};
    for (std::size_t i = 0; i < goals_.goals.size(); ++i) {
      const Goal& goal = goals_.goals[i];
      tuning.goals.push_back(
          {before.standings[i], after.standings[i], tried(choice).standings[i].average.meets(goal)});
      tuning.met = tuning.met && after.standings[i].average.meets(goal);
    }
    for (std::size_t i = 0; i < choice.size(); ++i) {
      const std::optional<WrittenValue> written = written_value(original_->source.toml, goals_.dials[i].path);
      tuning.dials.push_back({written ? std::optional(written->literal) : std::nullopt, choice[i],
                              choice[i] && (point[i] < 0.01 || point[i] > 0.99)});
    }
    return tuning;
  }

 private:
  static constexpr int halvings = 3;

  int runs_planned() const {
    return (effort_.trials + (halvings + 1) * static_cast<int>(goals_.dials.size()) + 1) *
               effort_.seeds.count +
           2 * effort_.check_seeds;
  }

  Choice choice_at(const Point& point) const {
    Choice choice;
    for (std::size_t i = 0; i < point.size(); ++i) choice.emplace_back(goals_.dials[i].literal_at(point[i]));
    return choice;
  }

  Result<std::shared_ptr<const model::Config>> economy_for(const Choice& choice) const {
    std::vector<std::pair<KeyPath, std::string>> values;
    for (std::size_t i = 0; i < choice.size(); ++i) {
      if (choice[i]) values.emplace_back(goals_.dials[i].path, *choice[i]);
    }
    return with_values(*original_, values);
  }

  /// Puts each key back as it was, or part of the way, as far as the goals do no worse. Moves `point`
  /// likewise.
  Choice least_changes(const Point& start, Point& point) {
    Choice choice = choice_at(point);
    const auto accept = [&](std::size_t dial, std::optional<std::string> literal) {
      Choice other = choice;
      other[dial] = std::move(literal);
      if (tried(other).loss > tried(choice).loss) return false;
      choice = other;
      return true;
    };
    for (std::size_t i = 0; i < choice.size(); ++i) {
      if (accept(i, std::nullopt)) continue;
      double too_far = start[i];
      for (int halving = 0; halving < halvings; ++halving) {
        const double middle = (point[i] + too_far) / 2;
        (accept(i, goals_.dials[i].literal_at(middle)) ? point[i] : too_far) = middle;
      }
    }
    return choice;
  }

  const Score& tried(const Choice& choice) {
    const auto known = scores_.find(choice);
    return known != scores_.end() ? known->second : scores_[choice] = score(choice, effort_.seeds);
  }

  Score score(const Choice& choice, simulate::Seeds seeds) {
    // Keys that are each in range may still clash, as a minimum above a maximum does.
    constexpr double worse_than_any_run = 1000;
    const auto economy = economy_for(choice);
    if (!economy || failure_) return {worse_than_any_run};
    setup_.economy = *economy;

    const std::vector<Goal>& goals = goals_.goals;
    Score result{0, std::vector<Standing>(goals.size(), {{0, 0}})};
    double weights = 0;
    const auto progress = [&](double done) {
      return !keep_going_ || keep_going_((runs_done_ + done * seeds.count) / runs_planned());
    };
    const Result<void> played = play_seeds(setup_, seeds, progress, [&](const simulate::Chronicle& run) {
      for (std::size_t i = 0; i < goals.size(); ++i) {
        const Reading reading = read_off(goals[i], run);
        Standing& standing = result.standings[i];
        standing.average.low += reading.low;
        standing.average.high += reading.high;
        standing.seeds_met += reading.meets(goals[i]) ? 1 : 0;
        result.loss += goals[i].weight * shortfall(goals[i], reading);
        weights += goals[i].weight;
      }
    });
    if (!played) {
      failure_ = played.error();
      return {worse_than_any_run};
    }
    runs_done_ += seeds.count;
    result.loss /= weights;
    for (Standing& each : result.standings)
      each.average = {each.average.low / seeds.count, each.average.high / seeds.count};
    return result;
  }

  simulate::Setup setup_;
  std::shared_ptr<const model::Config> original_;
  const Goals& goals_;
  const Effort& effort_;
  const simulate::KeepGoing& keep_going_;
  std::map<Choice, Score> scores_;  ///< on the seeds that are tuned on
  int runs_done_ = 0;
  std::optional<Error> failure_;
};

}  // namespace

Result<std::shared_ptr<const model::Config>> with_values(
    const model::Config& economy, const std::vector<std::pair<KeyPath, std::string>>& values) {
  model::ConfigSource source = economy.source;
  Result<std::string> edited = with_values(std::move(source.toml), values);
  if (!edited) return edited.error();
  source.toml = std::move(*edited);
  return format::parse_economy(std::move(source)).result();
}

Result<Tuning> tune(simulate::Setup setup, const Goals& goals, const Effort& effort,
                    const simulate::KeepGoing& keep_going) {
  return Tuner(std::move(setup), goals, effort, keep_going).run();
}

}  // namespace ducat::lab::tune
