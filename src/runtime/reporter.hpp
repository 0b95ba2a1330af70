// All that an economy tells its host unasked: log lines, alerts and durability.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

#include <ducat/options.hpp>

#include "runtime/alert_log.hpp"

namespace spdlog {
class logger;
}

namespace ducat::runtime {

/// Any thread may use it. A callback that throws is logged and otherwise ignored.
class Reporter {
 public:
  explicit Reporter(const Options& options);

  // These run the host's callbacks, so no lock may be held.

  void log(LogLevel level, std::string_view text) noexcept;
  void alert(const Finding& finding) noexcept;
  /// One thread calls it at a time. A number is told only once.
  void durable(EventNumber event) noexcept;
  void deliver_posted() noexcept;

  // These wait for `deliver_posted`, so they suit a caller's thread or one that holds a lock.

  void post(LogLevel level, std::string text);
  void post(Alert alert) { post(Finding{std::move(alert)}); }
  void post(Finding finding);

  /// Every alert passes through it.
  AlertLog& alerts() { return alerts_; }

 private:
  struct LogLine {
    LogLevel level;
    std::string text;
  };
  using Message = std::variant<LogLine, Alert>;

  void keep(Message message);
  void tell(const Alert& alert) noexcept;
  template <class Callback, class Argument>
  void call(const char* name, const Callback& callback, const Argument& argument) noexcept;

  const Options& options_;
  std::shared_ptr<spdlog::logger> logger_;
  AlertLog alerts_;
  EventNumber told_durable_ = 0;
  std::mutex mutex_;
  std::vector<Message> posted_;
};

}  // namespace ducat::runtime
