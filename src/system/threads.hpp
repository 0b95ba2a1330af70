// Starting ducat's own threads, and ordering memory across all of the process's.
#pragma once

#include <functional>
#include <thread>

namespace ducat::system {

/// A thread that takes none of the host's signals. Linux shows its name.
std::thread start_thread(const char* name, std::function<void()> work);

/// Whether `barrier_on_every_cpu` may be used from now on.
bool prepare_barrier();
/// As if every thread of the process had run a full fence. False if the system refused.
bool barrier_on_every_cpu();

}  // namespace ducat::system
