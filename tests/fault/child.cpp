#include "fault/child.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <utility>

namespace ducat::test {
namespace {

constexpr int child_patience_s = 60;

}  // namespace

Child::Child(const std::function<void(Child&)>& work) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) != 0) throw std::runtime_error("no socket pair");
  std::fflush(nullptr);
  id_ = fork();
  if (id_ < 0) throw std::runtime_error("no fork");
  socket_ = ends[id_ == 0 ? 0 : 1];
  close(ends[id_ == 0 ? 1 : 0]);
  if (id_ > 0) return;
  for (const int fault : {SIGSEGV, SIGABRT}) std::signal(fault, SIG_DFL);
  alarm(2 * child_patience_s);
  try {
    work(*this);
  } catch (const std::exception& error) {
    say(error.what());
    _exit(1);
  }
  _exit(0);
}

Child::~Child() {
  kill();
  close(socket_);
}

void Child::say(const std::string& text) const { send(socket_, text.c_str(), text.size() + 1, MSG_NOSIGNAL); }

std::string Child::hear() const {
  pollfd waiting{socket_, POLLIN, 0};
  std::array<char, 8192> text{};
  const bool heard =
      poll(&waiting, 1, child_patience_s * 1000) == 1 && recv(socket_, text.data(), text.size() - 1, 0) > 0;
  return heard ? text.data() : "silence";
}

int Child::finish() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

void Child::kill() {
  if (id_ <= 0) return;
  ::kill(id_, SIGKILL);
  finish();
}

}  // namespace ducat::test
