#include "runtime/reporter.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "runtime/guarded.hpp"
#include "system/forks.hpp"

namespace ducat::runtime {
namespace {

constexpr std::size_t most_posted = 1024;

/// By LogLevel.
constexpr std::array spdlog_levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                   spdlog::level::err, spdlog::level::off};

spdlog::level::level_enum spdlog_level(LogLevel level) {
  return spdlog_levels.at(static_cast<std::size_t>(level));
}

/// Unlike spdlog's own sinks it holds no lock, since the host may call ducat from its callback.
class HostSink final : public spdlog::sinks::sink {
 public:
  explicit HostSink(const Options& options) : options_(options) {}

  void log(const spdlog::details::log_msg& line) override {
    const auto level =
        std::find(spdlog_levels.begin(), spdlog_levels.end(), line.level) - spdlog_levels.begin();
    options_.on_log(static_cast<LogLevel>(level), {line.payload.data(), line.payload.size()});
  }
  void flush() override {}
  void set_pattern(const std::string&) override {}
  void set_formatter(std::unique_ptr<spdlog::formatter>) override {}

 private:
  const Options& options_;
};

spdlog::sink_ptr sink_for(const Options& options) {
  if (options.on_log) return std::make_shared<HostSink>(options);
  return std::make_shared<spdlog::sinks::stderr_sink_mt>();
}

LogLevel level_of(AlertKind kind) {
  return kind == AlertKind::storage_failed ? LogLevel::error : LogLevel::warning;
}

}  // namespace

Reporter::Reporter(const Options& options)
    : options_(options), logger_(std::make_shared<spdlog::logger>("ducat", sink_for(options))) {
  logger_->set_level(spdlog_level(options.log_level));
}

void Reporter::log(LogLevel level, std::string_view text) noexcept {
  try {
    if (logger_->should_log(spdlog_level(level))) {
      std::optional<system::ForkDelay> delay;  // spdlog has one lock on standard error for the process
      if (!options_.on_log) delay.emplace();
      logger_->log(spdlog_level(level), spdlog::string_view_t(model::printable(text)));
    }
  } catch (...) {
    // spdlog has already written to standard error that its sink failed.
  }
}

template <class Callback, class Argument>
void Reporter::call(const char* name, const Callback& callback, const Argument& argument) noexcept {
  try {
    if (callback) callback(argument);
  } catch (...) {
    log(LogLevel::error,
        model::refusal(Code::internal, name, " threw: ", current_failure().message()).message());
  }
}

void Reporter::alert(const Finding& finding) noexcept {
  const Result<bool> is_news = guarded([&]() -> Result<bool> { return alerts_.admit(finding); });
  if (!is_news || *is_news) tell(finding.alert);
}

void Reporter::tell(const Alert& alert) noexcept {
  log(level_of(alert.kind), alert.message);
  call("on_alert", options_.on_alert, alert);
}

void Reporter::durable(EventNumber event) noexcept {
  if (event <= told_durable_) return;
  told_durable_ = event;
  call("on_durable", options_.on_durable, event);
}

void Reporter::deliver_posted() noexcept {
  std::vector<Message> messages;
  {
    const std::lock_guard lock(mutex_);
    messages.swap(posted_);
  }
  for (const Message& message : messages) {
    if (const auto* line = std::get_if<LogLine>(&message)) log(line->level, line->text);
    if (const auto* raised = std::get_if<Alert>(&message)) tell(*raised);
  }
}

void Reporter::post(LogLevel level, std::string text) {
  if (level >= options_.log_level) keep(LogLine{level, std::move(text)});
}

void Reporter::post(Finding finding) {
  if (alerts_.admit(finding)) keep(std::move(finding.alert));
}

void Reporter::keep(Message message) {
  const std::lock_guard lock(mutex_);
  if (posted_.size() == most_posted) posted_.erase(posted_.begin());
  posted_.push_back(std::move(message));
}

}  // namespace ducat::runtime
