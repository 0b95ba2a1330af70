// What holds for any vendors, after any history.
#include <algorithm>
#include <map>

#include "generate/generate.hpp"
#include "shop.hpp"

namespace ducat::model::test {
namespace {

/// The guarantee's own accounts, kept from the receipts alone.
class Books {
 public:
  explicit Books(Shop& shop) : shop_(shop) {}

  /// Runs the event, unless it sells more than the players have bought in that currency.
  void play(Command event) {
    shop_.engine.advance(*event.at);
    if (event.type == EventType::buy_back) return take_back(event);
    if (!is_trade(event)) return static_cast<void>(shop_.run(event));
    event.lines.resize(1);
    NamedLine& line = event.lines[0];
    line.base_price.reset();
    Command quote = event;
    quote.type = EventType::quote;
    const Result<Receipt> quoted = shop_.engine.run(quote);
    if (!quoted) return;
    Account& account = accounts_[{line.item, quoted->bill.totals[0].name}];
    const bool buys = event.type == EventType::buy;
    if (!buys && account.held < line.quantity * line.quality) return;
    const Receipt receipt = shop_.engine.run(event).value();
    REQUIRE(receipt.total == quoted->total);
    if (!receipt.bill.costs.empty()) return;
    account.held += (buys ? 1 : -1) * line.quantity * line.quality;
    account.kept += buys ? receipt.total : -receipt.total;
    if (!buys) sales_[event.id] = {&account, line};
    sold += buys ? 0 : 1;
    has_lost = has_lost || account.kept < 0;
  }

  int sold = 0;
  int bought_back = 0;
  bool has_lost = false;

 private:
  struct Account {
    double held = 0;
    Money kept = 0;
  };
  struct Sale {
    Account* account;
    NamedLine line;
    double returned = 0;
  };

  void take_back(const Command& event) {
    const Outcome outcome = shop_.run(event);
    if (!outcome.ok() || outcome.duplicate) return;
    Sale& sale = sales_.at(event.id);
    const double returned = event.units ? static_cast<double>(*event.units) : sale.line.quantity;
    sale.account->held += (returned - std::exchange(sale.returned, returned)) * sale.line.quality;
    sale.account->kept += outcome.total;
    ++bought_back;
  }

  Shop& shop_;
  std::map<std::pair<std::string, std::string>, Account> accounts_;
  std::map<std::string, Sale> sales_;
};

std::vector<Money> all_totals(const Shop& shop) {
  std::vector<Money> totals;
  for (const VendorDef& vendor : shop.engine.config()->vendors) {
    for (const auto& [name, ware] : shop.wares(vendor.name, "ann"))
      totals.insert(totals.end(), {ware.buy.price.total, ware.buy.left.value_or(-1)});
  }
  return totals;
}

}  // namespace

TEST_CASE(
    "vendors never pay more in a currency than they took, with buy-backs too, and without the guard they "
    "do") {
  int sold = 0;
  int bought_back = 0;
  int unguarded_losses = 0;
  for_seeds(150, [&](std::uint64_t seed) {
    for (const Flavor::Guard guard : {Flavor::Guard::unstated, Flavor::Guard::off}) {
      const Story story = random_story(seed, {.guard = guard, .vendors = true}, 300);
      Shop shop(story.config);
      Books books(shop);
      for (const Command& event : story.events) books.play(event);
      if (guard == Flavor::Guard::off) {
        unguarded_losses += books.has_lost ? 1 : 0;
        continue;
      }
      REQUIRE_MESSAGE(!books.has_lost, story.files(story.events.size()));
      sold += books.sold;
      bought_back += books.bought_back;
    }
  });
  MESSAGE(sold, " sales, ", bought_back, " buy-backs, ", unguarded_losses, " losses without the guard");
  CHECK(sold > 2000);
  CHECK(bought_back > 200);
  CHECK(unguarded_losses > 50);
}

TEST_CASE(
    "a sale that is bought back at once costs what it fetched, and leaves no window better for a buyer" *
    doctest::test_suite("searches") * doctest::skip()) {
  int cycles = 0;
  int unchanged = 0;
  for_seeds(60, [&](std::uint64_t seed) {
    const Story story = random_story(seed, {.vendors = true}, 150);
    INFO(story.files(story.events.size()));
    Shop shop(story.config);
    for (Command event : story.events) {
      shop.engine.advance(*event.at);
      const std::vector<Money> before = all_totals(shop);
      const Outcome sale = shop.run(event);
      if (event.type != EventType::sell || event.id.empty() || !sale.ok()) continue;
      REQUIRE(shop.run(buy_back(event.id)) == sale.total);
      const std::vector<Money> after = all_totals(shop);
      REQUIRE(after.size() == before.size());
      for (std::size_t i = 0; i < after.size(); i += 2) REQUIRE(after[i] >= before[i]);
      ++cycles;
      unchanged += after == before ? 1 : 0;
    }
  });
  // Lots that a sale made merge stay merged.
  CHECK(cycles > 500);
  CHECK(unchanged > 0.97 * cycles);
}

TEST_CASE("a window shows what an order gets, and its units left are the most that pass") {
  int limited = 0;
  for_seeds(40, [&](std::uint64_t seed) {
    const Story story = random_story(seed, {.operators = true, .vendors = true}, 80);
    INFO(story.files(story.events.size()));
    Shop shop(story.config);
    for (const Command& event : story.events) shop.run(event);
    for (const VendorDef& vendor : shop.engine.config()->vendors) {
      for (const auto& [name, ware] : shop.wares(vendor.name, "ann")) {
        const std::string item = name.substr(0, name.find('/'));
        const std::string listing = name.substr(std::min(item.size() + 1, name.size()));
        for (const Side side : {Side::buy, Side::sell}) {
          const WareSide& shown = side == Side::buy ? ware.buy : ware.sell;
          const std::int64_t bundle = side == Side::buy ? ware.bundle : 1;
          const auto ask = [&, where = vendor.name](std::int64_t units) {
            return order(side, "ann", item, static_cast<double>(units)).listing(listing).at(where).quoted();
          };
          const Outcome one = shop.run(ask(bundle));
          REQUIRE(one.code == shown.price.code);
          if (one.ok()) REQUIRE(one == shown.price.total);
          REQUIRE(shop.run(ask(bundle).flat()) == one);
          if (!shown.left || *shown.left > 5000) continue;
          const std::int64_t most = *shown.left / bundle * bundle;
          if (most > 0) REQUIRE(shop.run(ask(most)).ok());
          REQUIRE(shop.run(ask(most + bundle)) == Code::limit_reached);
          ++limited;
        }
      }
    }
  });
  CHECK(limited > 200);
}

}  // namespace ducat::model::test
