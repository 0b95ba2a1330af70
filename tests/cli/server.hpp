// A game server for the command to talk to.
#pragma once

#include <ducat/ducat.hpp>

#include "cli/desk.hpp"

namespace ducat::test {

constexpr Instant opening{Duration(1'767'571'200'000)};  // the economy's start

/// A server in this process, whose clock stands still until the test moves it.
inline Economy open_server(const Desk& desk) {
  Options options(desk.path("shop.toml"), desk.path("game.db"));
  options.ticking = Ticking::manual;
  options.clock = [] { return opening; };
  options.log_level = LogLevel::off;
  return Economy::open(options).value();
}

}  // namespace ducat::test
