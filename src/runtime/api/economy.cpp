// Opening, closing, time and durability.
#include "runtime/core.hpp"

namespace ducat {

const char* version() noexcept { return DUCAT_RELEASE; }

Result<Economy> Economy::open(Options options) {
  auto core = runtime::Core::open(std::move(options), runtime::Core::Role::server);
  if (!core) return runtime::guarded([&]() -> Result<Economy> { return core.error(); });
  return Economy(std::move(*core));
}

Economy::Economy(std::shared_ptr<runtime::Core> core) noexcept : core_(std::move(core)) {}
Economy::Economy(const Economy& other) noexcept = default;
Economy& Economy::operator=(const Economy& other) noexcept = default;
Economy::~Economy() = default;

Result<void> Economy::close() { return core_->close(); }

Result<void> Economy::tick(Instant now) { return core_->tick(now); }
Result<void> Economy::tick() { return core_->tick(); }
Instant Economy::now() const noexcept { return core_->now(); }

Result<void> Economy::flush() { return core_->flush(); }
Result<void> Economy::wait_durable(EventNumber event, Duration timeout) {
  return core_->wait_durable(event, timeout);
}
EventNumber Economy::durable_event() const noexcept { return core_->durable_event(); }

Result<Status> Economy::status() const { return core_->status(); }
Result<std::string> Economy::metrics() const { return core_->metrics(); }

}  // namespace ducat
