#include "system/threads.hpp"

#include <windows.h>

#include "system/cpu/cpu.hpp"

namespace ducat::system {

std::thread start_thread(const char* /*name*/, std::function<void()> work) {
  // Otherwise FreeLibrary could unmap code that the thread is still running.
  static const wchar_t in_this_module = 0;
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, &in_this_module,
                     &module);
  return std::thread(std::move(work));
}

std::uintptr_t this_thread() noexcept { return GetCurrentThreadId(); }

bool prepare_barrier() { return true; }

bool barrier_on_every_cpu() {
  FlushProcessWriteBuffers();
  return true;
}

}  // namespace ducat::system
