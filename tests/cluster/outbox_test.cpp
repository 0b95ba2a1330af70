// What callers hear around an outage, with the test in the place of the stream.
#include "cluster/outbox.hpp"

#include "cluster/realm.hpp"

namespace ducat::test {
namespace {

/// An outbox in touch, whose order "sent" is under way.
struct Sending {
  static constexpr Duration timeout{300};

  Sending() {
    outbox.joined(1);
    outbox.welcomed();
    do {
      while (outbox.next_message().empty()) continue;
      outbox.came_back({});
    } while (order("sent") != unanswered);
    outbox.next_message();
  }

  Code add(cluster::Outbox::Pending pending) {
    const std::string key = pending.bytes;
    heard.erase(key);
    pending.done = [this, key](const Result<Receipt>& outcome) { heard[key] = outcome.code(); };
    outbox.add(std::move(pending));
    return heard.contains(key) ? heard[key] : unanswered;
  }
  Code order(const std::string& id) { return add({.bytes = id, .order_id = id, .is_order = true}); }
  Code presence(const std::string& player, const char* change) {
    return add({.bytes = '<' + player + change + '>', .presence_of = player});
  }

  static constexpr Code unanswered = Code::internal;
  std::map<std::string, Code> heard;
  cluster::Outbox outbox{{}, {timeout, 100, 1000}, [](const std::string& id) { return id == "traded"; }};
};

}  // namespace

TEST_CASE_FIXTURE(Sending, "an order is unavailable only if no copy of it has traded or still can") {
  const bool is_queued = order("queued") == unanswered;
  std::this_thread::sleep_for(timeout);
  CHECK(order("sent") == Code::timed_out);
  CHECK(order("traded") == Code::timed_out);
  CHECK(order("new") == Code::unavailable);
  CHECK(order("queued") == (is_queued ? Code::timed_out : Code::unavailable));
  outbox.expire();
  CHECK(heard["queued"] == Code::unavailable);
  CHECK(order("queued") == Code::unavailable);

  outbox.close({Code::unavailable, "halted"});
  CHECK(order("sent") == Code::timed_out);
  CHECK(order("traded") == Code::timed_out);
  CHECK(order("new") == Code::unavailable);
}

TEST_CASE_FIXTURE(Sending, "logins and logouts outlast an outage, and each player's latest comes last") {
  presence("ann", " out");
  std::this_thread::sleep_for(timeout);
  CHECK(presence("bob", " in") == Code::timed_out);
  CHECK(presence("bob", " out") == Code::timed_out);
  CHECK(presence("cy", " in") == Code::timed_out);
  outbox.expire();
  CHECK(heard["<ann out>"] == Code::timed_out);
  outbox.came_back({Receipt{}});
  CHECK(outbox.next_message().ends_with("<ann out><bob out><cy in>"));
}

}  // namespace ducat::test
