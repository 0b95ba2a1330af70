#include "cluster/outbox.hpp"

#include <algorithm>

#include "model/base/text.hpp"

namespace ducat::cluster {
namespace {

/// An idle node's empty messages are the cluster's ticks, and its own proof that it is in touch.
constexpr Duration heartbeat_interval{250};
constexpr Duration resend_interval{500};
/// Every node applies a message in one turn with its writer's lock.
constexpr std::size_t requests_per_message = 512;

Error unknown_outcome(const Error& reason) {
  return model::failure(Code::timed_out, "it was sent, and may still be carried out: ", reason.message());
}

template <class Requests>
bool holds_order(const Requests& requests, const std::string& id) {
  return std::any_of(requests.begin(), requests.end(), [&](const auto& each) { return each.order_id == id; });
}

Error put_off(const Error& reason) {
  return model::failure(Code::timed_out, "it is kept, and will be sent later: ", reason.message());
}

}  // namespace

bool Outbox::is_fresh(Steady::time_point now) const {
  return !closed_ && fresh_at_ && now - *fresh_at_ < limits_.timeout;
}

Error Outbox::obstacle(Steady::time_point now) const {
  if (closed_) return *closed_;
  std::string cause;
  for (const std::string* trouble : {&refusal_, &reading_trouble_}) {
    if (!trouble->empty()) cause += "; " + *trouble;
  }
  if (!is_welcome_ || !fresh_at_) return {Code::unavailable, "this node has not joined the cluster" + cause};
  return model::failure(Code::unavailable, "this node is cut off from the cluster, and its prices are up to ",
                        std::chrono::ceil<Duration>(now - *fresh_at_).count(), " ms old", cause);
}

bool Outbox::is_sent(const std::string& order_id) const {
  return holds_order(sent_, order_id) ||
         std::find(abandoned_.begin(), abandoned_.end(), order_id) != abandoned_.end();
}

// The retry of an order that is still open, or has traded meanwhile, must not hear that nothing happened.
void Outbox::refuse(const Pending& pending, const Error& reason, bool is_open) const {
  const std::string& id = pending.order_id;
  const bool may_trade = !id.empty() && (is_open || (pending.is_order && has_traded_(id)));
  pending.done(may_trade ? unknown_outcome(reason) : reason);
}

void Outbox::queue_presences() {
  for (auto& [player, bytes] : presences_) queued_.push_back({std::move(bytes)});
  presences_.clear();
}

void Outbox::add(Pending pending) {
  Lock lock(mutex_);
  const Steady::time_point now = Steady::now();
  const bool fits = pending.bytes.size() <= limits_.message_bytes;
  if (is_in_touch(now) && fits && queued_.size() < limits_.requests) {
    queue_presences();
    pending.deadline = now + limits_.timeout;
    queued_.push_back(std::move(pending));
    const bool wakes = !under_way_;
    lock.unlock();
    if (wakes) work_.notify_one();
    return;
  }
  const Error reason =
      !fits ? model::failure(Code::bad_argument, "this takes ", pending.bytes.size(),
                             " bytes, and NATS's max_payload leaves room for ", limits_.message_bytes)
      : is_in_touch(now)
          ? model::failure(Code::unavailable, queued_.size(), " requests already wait for the cluster")
          : obstacle(now);
  const bool is_kept = !pending.presence_of.empty() && fits && !closed_;
  if (is_kept) presences_[pending.presence_of] = std::move(pending.bytes);
  const std::string& id = pending.order_id;
  const bool is_open = !id.empty() && (is_sent(id) || holds_order(queued_, id));
  lock.unlock();
  refuse(pending, is_kept ? put_off(reason) : reason, is_open);
}

void Outbox::expire() {
  for (;;) {
    Lock lock(mutex_);
    const Steady::time_point now = Steady::now();
    const auto first = std::find_if(queued_.begin(), queued_.end(), [](const Pending& each) {
      return each.deadline != Steady::time_point::max();
    });
    if (first == queued_.end() || first->deadline > now) return;
    Pending late = std::move(*first);
    const bool is_kept = !late.presence_of.empty();
    if (is_kept) {
      *first = {std::move(late.bytes)};
    } else {
      queued_.erase(first);
    }
    const Error reason = is_kept ? put_off(obstacle(now)) : obstacle(now);
    const bool is_open = is_sent(late.order_id);
    lock.unlock();
    refuse(late, reason, is_open);
  }
}

Header Outbox::header(Header::Kind kind) const {
  Header made = kind == Header::Kind::join ? join_ : Header{kind, join_.lineage, session_, number_};
  made.applied = applied_;
  made.mark = mark_;
  return made;
}

std::string Outbox::next_message() {
  Lock lock(mutex_);
  const auto may_start = [this] { return session_ != 0 && !under_way_; };
  const auto is_due = [&] {
    if (may_start() && !queued_.empty()) return true;
    return Steady::now() - last_sent_ >= (may_start() ? heartbeat_interval : resend_interval);
  };
  if (!work_.wait_for(lock, Duration(50), [&] { return closed_ || is_due(); }) || closed_) return {};
  last_sent_ = Steady::now();
  if (session_ == 0) return encode(header(Header::Kind::join));
  if (!under_way_) {
    for (std::size_t bytes = 0; !queued_.empty() && sent_.size() < requests_per_message;
         queued_.pop_front()) {
      bytes += queued_.front().bytes.size();
      if (bytes > limits_.message_bytes) break;
      sent_.push_back(std::move(queued_.front()));
    }
    under_way_ = true;
    ++number_;
    first_sent_ = last_sent_;
  }
  std::string message = encode(header(Header::Kind::requests));
  for (const Pending& pending : sent_) message += pending.bytes;
  return message;
}

bool Outbox::note_refusal(const std::string& reason) {
  const Lock lock(mutex_);
  return std::exchange(refusal_, reason) != reason;
}

Outbox::Standing Outbox::standing() const {
  const Lock lock(mutex_);
  const Steady::time_point now = Steady::now();
  return {session_, fresh_at_ ? std::optional(std::chrono::ceil<Duration>(now - *fresh_at_)) : std::nullopt,
          is_in_touch(now) ? "" : obstacle(now).message(), closed_.has_value(), is_fresh(now)};
}

void Outbox::welcomed() {
  const Lock lock(mutex_);
  is_welcome_ = true;
}

bool Outbox::note_reading(const std::string& trouble) {
  const Lock lock(mutex_);
  return std::exchange(reading_trouble_, trouble) != trouble;
}

void Outbox::limit_messages(std::size_t bytes) {
  const Lock lock(mutex_);
  limits_.message_bytes = bytes;
}

void Outbox::advanced(Position position, std::uint64_t mark) {
  const Lock lock(mutex_);
  applied_ = position;
  mark_ = mark;
}

void Outbox::joined(Position session) {
  const Lock lock(mutex_);
  session_ = session;
  number_ = 0;
  last_sent_ = {};
  work_.notify_one();
}

void Outbox::came_back(std::vector<Result<Receipt>> outcomes) {
  Lock lock(mutex_);
  const std::vector<Pending> answered = std::exchange(sent_, {});
  under_way_ = false;
  fresh_at_ = first_sent_;
  if (is_welcome_) queue_presences();
  const bool has_more = !queued_.empty();
  lock.unlock();
  has_more ? work_.notify_one() : settled_.notify_all();
  for (std::size_t index = 0; index < answered.size(); ++index)
    answered[index].done(std::move(outcomes.at(index)));
}

void Outbox::dismissed(std::vector<Pending> first) {
  const Lock lock(mutex_);
  session_ = 0;
  under_way_ = false;
  if (closed_) return;
  std::move(sent_.begin(), sent_.end(), std::back_inserter(first));
  sent_.clear();
  queued_.insert(queued_.begin(), std::move_iterator(first.begin()), std::move_iterator(first.end()));
}

void Outbox::drain() {
  Lock lock(mutex_);
  if (!is_in_touch(Steady::now())) return;
  settled_.wait_for(lock, limits_.timeout, [this] { return queued_.empty() && sent_.empty(); });
}

std::string Outbox::close(const Error& reason) {
  Lock lock(mutex_);
  closed_ = reason;
  const std::vector<Pending> sent = std::exchange(sent_, {});
  const std::deque<Pending> queued = std::exchange(queued_, {});
  presences_.clear();
  for (const Pending& pending : sent) abandoned_.push_back(pending.order_id);
  std::string farewell = session_ == 0 ? "" : encode(header(Header::Kind::leave));
  lock.unlock();
  work_.notify_one();
  for (const Pending& pending : sent) pending.done(unknown_outcome(reason));
  for (const Pending& pending : queued) refuse(pending, reason, holds_order(sent, pending.order_id));
  return farewell;
}

}  // namespace ducat::cluster
