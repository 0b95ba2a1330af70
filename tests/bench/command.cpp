#include "command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "bench.hpp"

namespace bench {

double command_ms(const std::string& database_file, std::vector<std::string> words) {
  words.insert(words.begin(), DUCAT_COMMAND_FILE);
  words.insert(words.end(), {"--db", database_file});
  std::vector<char*> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  int status = -1;
  const double taken = seconds([&] {
    pid_t child = 0;
    if (posix_spawn(&child, arguments[0], &silence, nullptr, arguments.data(), environ) == 0)
      waitpid(child, &status, 0);
  });
  posix_spawn_file_actions_destroy(&silence);
  if (status != 0) throw std::runtime_error("ducat " + words[1] + " failed");
  return 1000 * taken;
}

double largest_command_bytes() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return 1024 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace bench
