#include "model/spec/journal.hpp"

#include <array>

namespace ducat::model {
namespace {

constexpr std::array event_type_names{
    "buy",   "sell",       "quote", "refund",         "mission",     "login",       "logout", "forget",
    "stats", "population", "quota", "join",           "influence",   "import",      "config", "pin",
    "unpin", "freeze",     "thaw",  "reset_counters", "reset_marks", "confirm_leap"};
static_assert(event_type_names.size() == static_cast<std::size_t>(EventType::confirm_leap) + 1);

}  // namespace

const char* name_of(EventType type) { return event_type_names.at(static_cast<std::size_t>(type)); }

std::optional<EventType> event_type_named(std::string_view name) {
  for (std::size_t i = 0; i < event_type_names.size(); ++i) {
    if (name == event_type_names[i]) return static_cast<EventType>(i);
  }
  return std::nullopt;
}

std::optional<Kind> subject_kind(EventType type) {
  switch (type) {
    case EventType::mission: return Kind::mission;
    case EventType::stats:
    case EventType::import: return Kind::stat;
    case EventType::population: return Kind::segment;
    case EventType::quota:
    case EventType::reset_counters: return Kind::rule;
    case EventType::join:
    case EventType::influence: return Kind::group;
    default: return std::nullopt;
  }
}

}  // namespace ducat::model
