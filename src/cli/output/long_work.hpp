// Work of the store's that reports its progress, with a bar and a clean stop on Ctrl-C.
#pragma once

#include "cli/base/failure.hpp"
#include "cli/output/progress.hpp"
#include "store/records.hpp"

namespace ducat::cli {

/// `work` takes a store::Progress and returns a Result. `outcome` is what an interruption leaves.
template <class Work>
auto do_long_work(const char* label, const char* outcome, const Work& work) {
  catch_interrupts();
  Progress progress(label);
  auto result = work([&](std::int64_t done, std::int64_t total) {
    stop_if_interrupted(outcome);
    progress.show(static_cast<double>(done) / static_cast<double>(total));
  });
  if (!result) stop_if_interrupted(outcome);  // the store may have turned the first into an error of its own
  return must(std::move(result));
}

}  // namespace ducat::cli
