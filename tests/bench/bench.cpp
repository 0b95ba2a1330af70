#include "bench.hpp"

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

double status_bytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return 1024 * std::stod(line.substr(field.size()));
  }
  throw std::runtime_error("/proc/self/status has no " + field);
}

}  // namespace

Figures in_child(const std::function<Figures()>& work) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("cannot start a process");
  if (child == 0) {
    for (const Figure& each : work()) dprintf(ends[1], "%s %.17g\n", each.key.c_str(), each.value);
    raise(SIGKILL);
  }
  close(ends[1]);
  Figures figures;
  FILE* const pipe_in = fdopen(ends[0], "r");
  std::array<char, 64> key{};
  for (double value = 0; std::fscanf(pipe_in, "%63s %lf", key.data(), &value) == 2;)
    figures.push_back({key.data(), value});
  std::fclose(pipe_in);
  waitpid(child, nullptr, 0);
  if (figures.empty()) throw std::runtime_error("a part of the benchmark failed");
  return figures;
}

double figure(const Figures& figures, const std::string& key) {
  for (const Figure& each : figures) {
    if (each.key == key) return each.value;
  }
  throw std::runtime_error("nothing measured " + key);
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.at(values.size() / 2);
}

Figures race(const Setting& setting, const std::vector<Contender>& contenders) {
  std::vector<std::vector<double>> rounds(contenders.size());
  for (int round = 0; round < (setting.quick ? 1 : 21); ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) rounds[i].push_back(contenders[i].round());
  }
  Figures figures;
  for (std::size_t i = 0; i < contenders.size(); ++i)
    figures.push_back({contenders[i].key, median(rounds[i])});
  return figures;
}

double resident_bytes() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
  return status_bytes("VmRSS:");
}

double peak_resident_bytes() { return status_bytes("VmHWM:"); }

Picks::Picks(std::size_t limit, std::uint64_t seed) : picks_(count) {
  std::mt19937_64 random(seed);
  for (std::uint32_t& pick : picks_) pick = static_cast<std::uint32_t>(random() % limit);
}

}  // namespace bench
