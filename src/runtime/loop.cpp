#include "runtime/loop.hpp"

#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include <ducat/asio.hpp>

#include "runtime/threads.hpp"

namespace ducat::runtime {

struct Loop::Parts {
  boost::asio::io_context context{1};
  std::vector<std::shared_ptr<detail::Metronome>> metronomes;
  std::thread thread;
};

Loop::Loop() : parts_(std::make_unique<Parts>()) {}

Loop::~Loop() { stop(); }

void Loop::every(Duration interval, std::function<void()> task) {
  auto beat = [run = std::move(task)] {
    run();
    return true;
  };
  parts_->metronomes.push_back(
      std::make_shared<detail::Metronome>(parts_->context.get_executor(), interval, beat));
}

void Loop::start() {
  parts_->thread = system::start_thread("ducat-tick", [&parts = *parts_] {
    while (!parts.context.stopped()) {
      try {
        for (const auto& metronome : parts.metronomes) metronome->wait();
        parts.context.run();
      } catch (const std::bad_alloc&) {
        std::this_thread::sleep_for(Duration(10));  // a timer could not be set, so all are set again
      }
    }
  });
}

bool Loop::is_running() const noexcept { return parts_->thread.joinable(); }

void Loop::post(std::function<void()> task) { boost::asio::post(parts_->context, std::move(task)); }

bool Loop::is_this_thread() const noexcept { return parts_->context.get_executor().running_in_this_thread(); }

void Loop::stop() {
  parts_->context.stop();
  if (parts_->thread.joinable()) parts_->thread.join();
}

}  // namespace ducat::runtime
