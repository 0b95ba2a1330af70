// The manual's examples, with the figures that it gives for them.
#include <fstream>

#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// Every TOML example on the page, joined.
std::string examples_in(const std::string& page) {
  std::ifstream file(DUCAT_SOURCE_DIR "/docs/" + page);
  std::string toml;
  bool inside = false;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("```")) {
      inside = line == "```toml";
    } else if (inside) {
      toml += line + '\n';
    }
  }
  return toml;
}

}  // namespace

TEST_CASE("the examples of rules make one economy") {
  Shop shop(examples_in("rules.md"));
  CHECK(shop.run(buy("ann", "health_potion", 3)) == 304);
  CHECK(shop.run(buy("ann", "bank_slot", 4)) == 500 + 1500 + 3000 + 5000);
  shop.given({buy("ann", "iron_ore", 150)});
  CHECK(shop.price("iron_ore") == 60);
}

TEST_CASE("the examples of markets make one economy") {
  Shop shop(examples_in("markets.md"));
  shop.given({join("ann", "red_hand"), buy("ann", "grain", 100)});
  CHECK(shop.price("grain", "", "farmstead") == up(20 * std::pow(1.004, 20)));
  CHECK(shop.price("grain", "", "port") == up(40 * std::pow(1.004, 10)));
  CHECK(shop.price("banner", "ann") == 4250);
}

TEST_CASE("the example of vendors is one economy") {
  Shop shop(examples_in("vendors.md"));
  CHECK(shop.run(buy("ann", "arrow", 400).at("bertha")) == 22);
  CHECK(shop.bill(buy("ann", "helm").at("bertha")) == "gold:550 badge:3 iron_bar:2");
}

TEST_CASE("the examples of money make one economy") {
  Shop shop(examples_in("money.md"));
  shop.given({set_signal("siege", 1), login("ann"), set_stat("ann", "purse", 90'000)});
  CHECK(shop.price("bread") == 20);
  shop.wait(hour);
  CHECK(shop.run(buy("ann", "yacht").at("yacht_broker")) == 500'000);
}

TEST_CASE("the example of a governor is one economy") {
  Shop shop(examples_in("governor.md"));
  CHECK(shop.price("repair_kit") == 100);
}

}  // namespace ducat::model::test
