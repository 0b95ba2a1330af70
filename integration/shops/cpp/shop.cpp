// A visit to a shop. Try it twice: ducat init && ./shop economy.toml economy.db
#include <iostream>

#include <ducat/ducat.hpp>

namespace {

std::string shown(ducat::Price price) { return price ? std::to_string(price.total) : "-"; }

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: shop ECONOMY.toml DATABASE\n";
    return 2;
  }
  auto opened = ducat::Economy::open({argv[1], argv[2]});
  if (!opened) {
    std::cerr << opened.error().message() << '\n';
    return 1;
  }
  ducat::Economy& economy = *opened;
  const ducat::Player player = economy.player("alice").value();
  const ducat::Item potion = economy.item("health_potion").value();
  const ducat::Vendor alchemist = economy.vendor("alchemist").value();
  ducat::Money wallet = 1000;

  economy.login(player).value();
  for (const ducat::Ware& ware : economy.wares(player, alchemist).value()) {
    std::cout << economy.name(ware.item).value() << ": buy " << shown(ware.buy.price) << ", sell "
              << shown(ware.sell.price) << '\n';
  }
  for (const int quantity : {5, 50}) {
    if (const auto receipt =
            economy.buy(player, potion, quantity, ducat::at(alchemist).with_wallet(wallet))) {
      wallet -= receipt->total;
      std::cout << "bought " << quantity << " for " << receipt->total << '\n';
    } else {
      std::cout << "cannot buy " << quantity << ": " << ducat::to_string(receipt.code()) << '\n';
    }
  }
  if (const auto receipt = economy.sell(player, potion, 2, ducat::at(alchemist))) {
    wallet += receipt->total;
    std::cout << "sold 2 for " << receipt->total << '\n';
  }
  std::cout << "wallet: " << wallet << '\n';
  economy.logout(player).value();
  economy.close().value();
}
