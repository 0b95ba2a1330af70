#include "cluster/servers/servers.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <list>
#include <span>

#include "model/base/text.hpp"
#include "system/linux/descriptor.hpp"

namespace ducat::test {
namespace {

constexpr int most_tries = 900;
constexpr Duration try_interval{100};

std::vector<int> free_ports(std::size_t count) {
  std::list<system::Descriptor> held;
  std::vector<int> ports;
  while (ports.size() < count) {
    const int probe = held.emplace_back(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)).number();
    // Below the range of outgoing connections, one of which could take the port of a server that is down.
    const int port = 10'000 + static_cast<int>(cluster::random_number() % 20'000);
    const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
    if (bind(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
      ports.push_back(port);
    } else if (errno != EADDRINUSE) {
      throw std::runtime_error("cannot bind to loopback");
    }
  }
  return ports;
}

}  // namespace

Child::Child(std::vector<std::string> words, const std::string& log) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t index = 0; index < words.size(); ++index) pointers[index] = words[index].data();
  const system::Descriptor output(open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot start " + words[0]);
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(output.number(), STDOUT_FILENO);
  dup2(output.number(), STDERR_FILENO);
  execvp(pointers[0], pointers.data());
  _exit(127);
}

Child::~Child() {
  signal(SIGKILL);
  finish();
}

void Child::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

void Child::pause() const {
  signal(SIGSTOP);
  siginfo_t stopped{};
  waitid(P_PID, static_cast<id_t>(id_), &stopped, WSTOPPED | WEXITED | WNOWAIT);
}

bool Child::finish() {
  int status = -1;
  if (id_ != 0) waitpid(std::exchange(id_, 0), &status, 0);
  return status == 0;
}

NatsServers::NatsServers(std::string folder, std::size_t count, const std::string& settings)
    : folder_(std::move(folder)), ports_(free_ports(2 * count)), running_(count) {
  if (access(DUCAT_NATS_SERVER, X_OK) != 0) throw std::runtime_error("nats-server is not installed");
  restart(settings);
}

void NatsServers::restart(const std::string& settings) {
  for (std::size_t index = 0; index < running_.size(); ++index) kill(index);
  configure(settings);
  for (std::size_t index = 0; index < running_.size(); ++index) start(index);
}

void NatsServers::reload(const std::string& settings) const {
  configure(settings);
  for (std::size_t index = 0; index < running_.size(); ++index) signal(index, SIGHUP);
}

void NatsServers::configure(const std::string& settings) const {
  const std::size_t count = running_.size();
  for (std::size_t index = 0; index < count; ++index) {
    std::ofstream file(model::text(folder_, "/nats", index, ".conf"));
    file << "server_name: s" << index << "\nlisten: \"127.0.0.1:" << ports_[index] << "\"\n"
         << "jetstream: true\nstore_dir: \"" << folder_ << "/nats" << index << "\"\n";
    if (count > 1) {
      file << "cluster {\nname: test\nlisten: \"127.0.0.1:" << ports_[count + index] << "\"\nroutes: [\n";
      for (const int port : std::span(ports_).subspan(count)) file << "\"nats://127.0.0.1:" << port << "\"\n";
      file << "]\n}\n";
    }
    file << settings << '\n';
  }
}

std::string NatsServers::urls(const std::string& before_port) const {
  std::string all;
  for (std::size_t index = 0; index < running_.size(); ++index)
    all += model::text(index > 0 ? "," : "", before_port, ':', ports_[index]);
  return all;
}

void NatsServers::start(std::size_t index) {
  const std::string name = model::text(folder_, "/nats", index);
  running_[index] = std::make_unique<Child>(std::vector<std::string>{DUCAT_NATS_SERVER, "-c", name + ".conf"},
                                            name + ".log");
}

std::size_t NatsServers::leader(const std::string& stream) const {
  const BareClient client(urls());
  for (int tries = 0; tries < most_tries; ++tries, std::this_thread::sleep_for(try_interval)) {
    jsStreamInfo* info = nullptr;
    if (js_GetStreamInfo(&info, client.jetstream.get(), stream.c_str(), nullptr, nullptr) != NATS_OK)
      continue;
    const cluster::Owned<jsStreamInfo, jsStreamInfo_Destroy> owned(info);
    if (info->Cluster == nullptr || info->Cluster->Leader == nullptr) continue;
    const std::span replicas(info->Cluster->Replicas, static_cast<std::size_t>(info->Cluster->ReplicasLen));
    if (std::all_of(replicas.begin(), replicas.end(), [](const jsPeerInfo* peer) { return peer->Current; }))
      return std::stoul(info->Cluster->Leader + 1);
  }
  throw std::runtime_error(stream + " has not recovered");
}

BareClient::BareClient(const std::string& urls) {
  natsConnection* made = nullptr;
  for (int tries = 0; natsConnection_ConnectTo(&made, urls.c_str()) != NATS_OK; ++tries) {
    if (tries == most_tries) throw std::runtime_error("NATS has not started");
    std::this_thread::sleep_for(try_interval);
  }
  connection.reset(made);
  jsCtx* context = nullptr;
  if (natsConnection_JetStream(&context, made, nullptr) != NATS_OK) throw std::runtime_error("no JetStream");
  jetstream.reset(context);
}

}  // namespace ducat::test
