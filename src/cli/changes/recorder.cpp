#include "cli/changes/recorder.hpp"

#include "cli/base/failure.hpp"

namespace ducat::cli {
namespace {

constexpr std::size_t batch_rows = 10'000;

}  // namespace

Recorder::Recorder(const std::string& path, model::Engine& engine)
    : engine_(engine), store_(must(store::Store::open(path, {}))) {
  must(store_->load(engine_));
  must(store_->begin_load());
}

void Recorder::keep_up() {
  if (engine_.pending_rows() >= batch_rows) drain(false);
}

void Recorder::finish() {
  drain(true);
  must(store_->finish());
  must(store_->end_load());
}

void Recorder::commit(const model::CheckpointPart* part) {
  engine_.take_batch(batch_);
  must(store_->commit(batch_, part));
}

void Recorder::drain(bool closing) {
  for (bool more = true; more; commit()) more = engine_.report_periods(batch_rows);
  const store::CheckpointNeed need = store_->checkpoint_need(closing);
  if (need != store::CheckpointNeed::none) {
    engine_.begin_checkpoint(need == store::CheckpointNeed::full, store_->stored_log_end());
    model::CheckpointPart part;
    while (!part.last && engine_.continue_checkpoint(part, batch_rows)) commit(&part);
  }
  while (must(store_->maintain())) {
  }
}

}  // namespace ducat::cli
