// monitored_game ECONOMY DATABASE: plays three days, prints a line, and serves until its input ends.
#include <iostream>
#include <span>

#include "runtime/town.hpp"

int main(int count, char** words) {
  using namespace ducat;
  const std::span arguments(words, static_cast<std::size_t>(count));
  if (arguments.size() != 3) return 2;
  try {
    Instant now{Duration(1'767'571'200'000)};
    Options options(arguments[1], arguments[2]);
    options.ticking = Ticking::manual;
    options.clock = [start = now] { return start; };
    Economy economy = Economy::open(options).value();
    test::Town town({});
    for (std::size_t hour = 0; hour < 72; ++hour) {
      town.play_hour(economy);
      const auto player = [&](std::size_t number) {
        return economy.player(town.citizens[number].name).value();
      };
      for (std::size_t buyer = 0; buyer < 100; ++buyer)
        economy.report_trade({economy.item("sword").value(), 1, 900, player(buyer), player(buyer + 100)})
            .value();
      now += std::chrono::hours(1);
      economy.tick(now).value();
    }
    economy.flush().value();
    std::cout << "ready" << std::endl;
    std::cin.get();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
