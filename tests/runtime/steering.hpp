// What the tests of the admin channel share.
#pragma once

#include "runtime/admin.hpp"
#include "runtime/game.hpp"

namespace ducat::test {

using runtime::administer;
using runtime::ask_owner;

inline model::Command pin_potion(double price) {
  return {.type = model::EventType::pin, .item = "potion", .pin = {.buy = price}, .reason = {"cy", "a sale"}};
}

}  // namespace ducat::test
