#include "system/forks.hpp"

namespace ducat::system {

OnFork::OnFork(std::function<void()> /*give_up*/) {
  // Never freed, since a host's static economy may close after ducat's statics have gone.
  static auto* const never_run = new std::list<Entry>(1);
  entry_ = never_run->begin();
}

OnFork::~OnFork() = default;

ForkDelay::ForkDelay() noexcept = default;

ForkDelay::~ForkDelay() = default;

void ForkDelay::give_way() noexcept {}

bool ForkDelay::was_overrun() noexcept { return false; }

}  // namespace ducat::system
