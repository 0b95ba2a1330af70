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

void Core::submit_to_cluster(const Request& request, OnReceipt done) {
  cluster_->submit(request, [this, tell = std::move(done)](Result<Receipt> outcome) {
    if (!outcome) count_refusal(outcome.code());
    tell(std::move(outcome));
  });
}

}  // namespace ducat::runtime
