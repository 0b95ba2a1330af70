#include "system/console.hpp"

#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cwchar>

namespace ducat::system {

std::vector<std::string> start_command(int count, char** words) {
  std::setlocale(LC_CTYPE, "C.UTF-8");  // for the display widths of names, which are always UTF-8
  return {words + 1, words + count};
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t columns_of(char32_t letter) {
  const int columns = wcwidth(static_cast<wchar_t>(letter));
  return columns < 0 ? 1 : static_cast<std::size_t>(columns);
}

void catch_interrupts(std::atomic<bool>& seen) {
  static std::atomic<std::atomic<bool>*> flag;
  flag = &seen;
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { *flag = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void survive_closed_pipes() { std::signal(SIGPIPE, SIG_IGN); }

}  // namespace ducat::system
