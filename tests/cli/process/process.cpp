#include "cli/process/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

namespace ducat::test {

DucatProcess::DucatProcess(std::vector<std::string> arguments, const Launch& launch) {
  arguments.insert(arguments.begin(), DUCAT_COMMAND_FILE);
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t index = 0; index < arguments.size(); ++index) words[index] = arguments[index].data();

  const std::string in = streams_.write("in", launch.input);
  const std::string out = streams_.write("out", "");
  const std::string err = streams_.write("err", "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  const int error = posix_spawn(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), arguments[0]);
}

DucatProcess::~DucatProcess() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool DucatProcess::wait_for_output(const std::string& text) const {
  for (int tries = 0; tries < 6000; ++tries) {
    siginfo_t ended{};
    waitid(P_PID, static_cast<id_t>(id_), &ended, WEXITED | WNOHANG | WNOWAIT);
    if (contains(streams_.read("out"), text)) return true;
    if (ended.si_pid != 0) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

void DucatProcess::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

Outcome DucatProcess::finish() {
  int status = 0;
  if (id_ == 0 || waitpid(id_, &status, 0) != id_)
    throw std::runtime_error("the command cannot be waited for");
  id_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), streams_.read("out"),
          streams_.read("err")};
}

Outcome run_ducat(std::vector<std::string> arguments, const Launch& launch) {
  return DucatProcess(std::move(arguments), launch).finish();
}

}  // namespace ducat::test
