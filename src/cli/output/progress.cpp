#include "cli/output/progress.hpp"

#include <algorithm>
#include <atomic>

#include "cli/base/failure.hpp"
#include "cli/output/print.hpp"
#include "system/console.hpp"

namespace ducat::cli {
namespace {

std::atomic<bool> interrupt_seen{false};

}  // namespace

Progress::Progress(std::string label)
    : label_(std::move(label)),
      on_terminal_(system::is_terminal(stderr)),
      next_draw_(std::chrono::steady_clock::now() + std::chrono::milliseconds(300)) {}

void Progress::show(double fraction) {
  if (!on_terminal_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  constexpr std::size_t width = 30;
  const auto percent = static_cast<std::size_t>(fraction > 0 ? std::min(fraction, 1.0) * 100 : 0);
  const std::size_t filled = percent * width / 100;
  write_error(model::text('\r', model::printable(label_), " [", std::string(filled, '#'),
                          std::string(width - filled, '.'), "] ", percent, "%\x1b[K"));
  drawn_ = true;
}

void Progress::clear() {
  if (drawn_) write_error("\r\x1b[K");
  drawn_ = false;
}

void catch_interrupts() { system::catch_interrupts(interrupt_seen); }

bool interrupted() { return interrupt_seen.load(); }

void stop_if_interrupted(const char* outcome) {
  if (interrupted()) throw Failure(Exit::interrupted, "interrupted", model::text("interrupted; ", outcome));
}

}  // namespace ducat::cli
