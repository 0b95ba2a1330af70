#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <utility>

namespace ducat::system {

/// Of a new database and the files beside it.
constexpr mode_t private_mode = 0640;

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }
  void reset(int number = -1) {
    if (const int old = std::exchange(number_, number); old >= 0) close(old);
  }

 private:
  int number_;
};

}  // namespace ducat::system
