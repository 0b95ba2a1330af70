// A game server that trades until SIGTERM, and notes in a ledger all that it is told. After a kill it goes on
// from its ledger, as a host would.
#include <csignal>
#include <fstream>
#include <future>
#include <iostream>
#include <thread>

#include <ducat/ducat.hpp>

namespace {

volatile std::sig_atomic_t stopping = 0;

constexpr ducat::Duration rest{10};

bool may_pass(ducat::Code code) { return code == ducat::Code::unavailable || code == ducat::Code::timed_out; }

ducat::Receipt buy_once(ducat::Economy& economy, ducat::Player player, const std::string& id) {
  for (;; std::this_thread::sleep_for(rest)) {
    const auto receipt = economy.buy(player, *economy.item("potion"), 1, ducat::Terms{}.with_id(id));
    if (!may_pass(receipt.code())) return *receipt;
  }
}

/// With no id, only the numbering of messages keeps it from being doubled.
ducat::Code sell_without_id(ducat::Economy& economy, ducat::Player player) {
  const auto told = std::make_shared<std::promise<ducat::Code>>();
  economy
      .sell_async(player, {{*economy.item("pelt")}}, {},
                  [told](const auto& sale) { told->set_value(sale.code()); })
      .value();
  return told->get_future().get();
}

}  // namespace

int main(int count, char** words) try {
  if (count != 4) throw std::runtime_error("usage: cluster_trader SERVERS FOLDER NAME");
  std::signal(SIGTERM, [](int) { stopping = 1; });
  const std::string folder = words[2];
  const std::string name = words[3];
  ducat::Options options(folder + "/economy.toml", folder + '/' + name + ".db");
  options.cluster = {.servers = words[1],
                     .node = name,
                     .timeout = ducat::Duration(2000),
                     .join_timeout = ducat::Duration(120'000),
                     .node_timeout = ducat::Duration(4000),
                     .hash_interval = ducat::Duration(1000),
                     .snapshot_bytes = 500'000};
  ducat::Economy economy = ducat::Economy::open(options).value();
  const ducat::Player player = *economy.player(name);
  while (may_pass(economy.login(player).code())) std::this_thread::sleep_for(rest);

  const std::string ledger_file = folder + '/' + name + ".ledger";
  int bought = 0;
  std::ifstream earlier(ledger_file);
  for (std::string line; std::getline(earlier, line);) bought += line.starts_with("bought") ? 1 : 0;
  std::ofstream ledger(ledger_file, std::ios::app);
  do {
    const std::string id = name + '-' + std::to_string(bought++);
    const ducat::Receipt receipt = buy_once(economy, player, id);
    ledger << "bought " << id << ' ' << receipt.event << ' ' << receipt.total << "\nselling" << std::endl;
    const ducat::Code sold = sell_without_id(economy, player);
    ledger << ducat::to_string(sold) << std::endl;
    std::this_thread::sleep_for(rest);
  } while (stopping == 0);
  economy.close().value();
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
