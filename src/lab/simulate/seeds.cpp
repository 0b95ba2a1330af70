#include <atomic>
#include <deque>
#include <future>

#include "lab/simulate/simulate.hpp"

namespace ducat::lab::simulate {

Result<void> play_seeds(const Setup& setup, Seeds seeds, const KeepGoing& keep_going,
                        const std::function<void(const Chronicle&)>& take) {
  std::atomic<bool> wanted{true};
  std::vector<std::atomic<double>> done(static_cast<std::size_t>(seeds.count));
  const auto play_one = [&](std::size_t index) {
    return play(setup, seeds.first + index, [&](double share) {
      done[index] = share;
      return wanted.load();
    });
  };
  const auto report = [&] {
    double sum = 0;
    for (const std::atomic<double>& share : done) sum += share;
    if (keep_going && !keep_going(sum / seeds.count)) wanted = false;
  };

  std::deque<std::future<Result<Chronicle>>> running;
  for (std::size_t started = 0; started < done.size() || !running.empty(); running.pop_front()) {
    while (started < done.size() && std::ssize(running) < seeds.threads) {
      running.push_back(std::async(std::launch::async, play_one, started++));
    }
    do {
      report();
    } while (running.front().wait_for(std::chrono::milliseconds(50)) != std::future_status::ready);
    const Result<Chronicle> chronicle = running.front().get();
    if (!chronicle || !wanted) {
      wanted = false;  // the futures wait for their threads as they go
      return chronicle ? stopped() : chronicle.error();
    }
    take(*chronicle);
  }
  return {};
}

Result<Study> study_seeds(const Setup& setup, Seeds seeds, const KeepGoing& keep_going) {
  Study study;
  const Result<void> played =
      play_seeds(setup, seeds, keep_going, [&](const Chronicle& run) { study.add(run); });
  if (!played) return played.error();
  return study;
}

}  // namespace ducat::lab::simulate
