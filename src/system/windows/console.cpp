#include "system/console.hpp"

#include <fcntl.h>
#include <io.h>

#include <cstdlib>
#include <utility>

#include "system/windows/win32.hpp"

// It needs windows.h first.
#include <shellapi.h>

namespace ducat::system {
namespace {

/// Windows has no call for this. They are the main blocks of East Asian letters, and of emoji.
constexpr std::pair<char32_t, char32_t> two_columns[] = {
    {0x1100, 0x115F},   {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},  {0xF900, 0xFAFF},
    {0xFE30, 0xFE6F},   {0xFF01, 0xFF60},   {0xFFE0, 0xFFE6},  {0x1F300, 0x1F64F},
    {0x1F680, 0x1F6FF}, {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD}};

std::atomic<std::atomic<bool>*> interrupt_flag;

BOOL WINAPI note_interrupt(DWORD event) {
  return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) && !interrupt_flag.load()->exchange(true);
}

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

}  // namespace

std::vector<std::string> start_command(int count, char** /*words*/) {
  for (std::FILE* const stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  for (std::FILE* const stream : {stdout, stderr}) {
    if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode))
      SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  // The code page is the console's, and outlasts this process.
  static const UINT page_before = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(page_before);
  });

  wchar_t** const wide_words = CommandLineToArgvW(GetCommandLineW(), &count);
  const LocalMemory memory(wide_words);
  std::vector<std::string> arguments;
  for (int index = 1; wide_words != nullptr && index < count; ++index)
    arguments.push_back(to_utf8(wide_words[index]));
  return arguments;
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  // A console that was opened by its name, only to write, will not tell its mode.
  return GetConsoleMode(handle_of(stream), &mode) ||
         (stream != stdout && stream != stderr && _isatty(_fileno(stream)) != 0);
}

std::size_t columns_of(char32_t letter) {
  const auto unit = static_cast<wchar_t>(letter);
  WORD type = 0;
  const bool is_mark =
      unit == letter && GetStringTypeW(CT_CTYPE3, &unit, 1, &type) && (type & C3_NONSPACING) != 0;
  // Windows also calls a letter with an accent of its own nonspacing.
  if (is_mark && (type & C3_ALPHA) == 0) return 0;
  for (const auto& [first, last] : two_columns) {
    if (letter >= first && letter <= last) return 2;
  }
  return 1;
}

void catch_interrupts(std::atomic<bool>& seen) {
  if (interrupt_flag.exchange(&seen) == nullptr) SetConsoleCtrlHandler(note_interrupt, TRUE);
}

void survive_closed_pipes() {}

}  // namespace ducat::system
