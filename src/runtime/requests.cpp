// Commands by names, which go through the stream if there is one.
#include "runtime/core.hpp"

namespace ducat::runtime {

Result<Receipt> Core::run(const model::Command& command) noexcept {
  if (cluster_) return guarded([&] { return run_in_cluster({command}); });
  return record([&](model::Engine& engine) { return engine.run(command); });
}

Result<Receipt> Core::run_in_cluster(const Request& request) noexcept {
  Result<Receipt> outcome = guarded([&] { return cluster_->run(request); });
  if (!outcome) count_refusal(outcome.code());
  return outcome;
}

Result<Receipt> Core::run_all(std::span<const model::Command> commands) {
  struct Tally {
    std::mutex mutex;
    Result<Receipt> sum = Receipt{};
  };
  // Shared, because outcomes still arrive after a timeout.
  const auto tally = std::make_shared<Tally>();
  const auto add = [tally](const Result<Receipt>& outcome) {
    const std::lock_guard lock(tally->mutex);
    if (!tally->sum) return;
    if (!outcome) tally->sum = outcome.error();
    if (outcome && outcome->event != 0) tally->sum = Receipt{tally->sum->total + 1, outcome->event};
  };
  for (const model::Command& command : commands) {
    if (cluster_ && &command != &commands.back()) {
      submit_to_cluster({command}, add);
    } else {
      add(run(command));
    }
  }
  const std::lock_guard lock(tally->mutex);
  return tally->sum;
}

void Core::submit_to_cluster(const Request& request, OnReceipt done) {
  cluster_->submit(request, [this, tell = std::move(done)](Result<Receipt> outcome) {
    if (!outcome) count_refusal(outcome.code());
    tell(std::move(outcome));
  });
}

}  // namespace ducat::runtime
