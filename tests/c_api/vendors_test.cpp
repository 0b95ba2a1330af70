// Vendors, by the prices in tests/hosts/vendors.toml.
#include <cmath>
#include <vector>

#include "../bench/bench.hpp"
#include "c_api/shop.hpp"

using ducat::test::c_line;
using ducat::test::CShop;
using namespace std::string_literals;

namespace {

std::string spelled(const ducat_amount* const* amounts, size_t count) {
  std::string text;
  for (size_t at = 0; at < count; ++at)
    text += amounts[at]->name + ":"s + std::to_string(amounts[at]->amount) + " ";
  return text;
}

std::string spelled(const ducat_bill& bill) {
  std::string text;
  for (size_t at = 0; at < bill.line_count; ++at) text += std::to_string(bill.lines[at]) + " ";
  return text + "= " + spelled(bill.totals, bill.total_count) + "+ " + spelled(bill.costs, bill.cost_count);
}

ducat_options with_source(const ducat_source& source) {
  ducat_options options = ducat::test::c_options();
  options.economy_file = nullptr;
  options.source = &source;
  return options;
}

struct CVendor : CShop {
  CVendor()
      : CShop(with_source(
            {.size = sizeof(ducat_source), .file = DUCAT_SOURCE_DIR "/tests/hosts/vendors.toml"})) {
    CHECK_OK(ducat_find_vendor(economy, "bertha", &terms.vendor));
    CHECK_OK(ducat_find_listing(economy, "barter", &barter));
  }

  ducat_listing barter{};
};

}  // namespace

TEST_CASE_FIXTURE(CVendor, "vendors and listings have names") {
  const ducat_vendor* vendors = nullptr;
  size_t count = 0;
  ducat_vendor numbered{};
  const char* name = "";
  CHECK_OK(ducat_vendors(economy, &vendors, &count));
  REQUIRE(count == 2);
  CHECK_OK(ducat_find_vendor_id(economy, 42, &numbered));
  CHECK(vendors[1].bits == numbered.bits);
  CHECK_OK(ducat_vendor_name(economy, vendors[0], &name));
  CHECK(name == "bertha"s);
  CHECK_OK(ducat_listing_name(economy, barter, &name));
  CHECK(name == "barter"s);
  CHECK(ducat_find_vendor(economy, "nobody", &numbered) == DUCAT_UNKNOWN_VENDOR);
}

TEST_CASE_FIXTURE(CVendor, "a window fills what fits, and shows stock, bundles and costs") {
  CHECK_OK(buy(2));
  size_t count = 0;
  CHECK_OK(ducat_wares(economy, alice, terms.vendor, nullptr, 0, nullptr, &count));
  REQUIRE(count == 5);
  std::vector<ducat_ware> wares(5, {.size = sizeof(ducat_ware)});
  CHECK_OK(ducat_wares(economy, alice, terms.vendor, wares.data(), 4, nullptr, &count));
  CHECK((count == 5 && wares[4].item.bits == 0));
  CHECK((wares[0].item.bits == potion.bits && wares[0].buy.price == 80 && wares[0].sell.price == 30));
  CHECK((wares[0].buy.limited == 1 && wares[0].buy.left == 5 - 2 && wares[0].buy.currency == "gold"s));
  CHECK(wares[0].buy.more_at_ms == ducat::test::c_start_ms + 3600000);
  CHECK((wares[1].bundle == 200 && wares[1].buy.limited == 0 && wares[1].sell.code == DUCAT_NOT_TRADED));
  CHECK((wares[3].listing.bits == barter.bits && wares[3].buy.base_price == 500 && wares[3].cost_count == 2));
  ducat_cost cost{.size = sizeof cost};
  CHECK_OK(ducat_ware_cost(economy, &wares[3], 1, &cost));
  CHECK((cost.name == "iron"s && cost.amount == 2 && cost.is_item == 1));
  CHECK(ducat_ware_cost(economy, &wares[3], 2, &cost) == DUCAT_BAD_ARGUMENT);

  CHECK_OK(ducat_set_stock(economy, terms.vendor, potion, 0, {}));
  CHECK(ducat_wares(economy, alice, {}, wares.data(), 5, nullptr, &count) == DUCAT_BAD_HANDLE);
  CHECK_OK(ducat_wares(economy, alice, terms.vendor, wares.data(), 5, nullptr, &count));
  CHECK((wares[0].buy.code == DUCAT_LIMIT_REACHED && wares[0].buy.price == 80 && wares[0].buy.left == 0));
}

TEST_CASE_FIXTURE(CVendor, "a window of any length allocates nothing, and nor does a plain trade") {
  constexpr size_t length = 1000;
  std::string items = "name,price\n", listings = "vendor,item\n";
  for (size_t at = 1; at <= length; ++at) {
    items += "good" + std::to_string(at) + "," + std::to_string(at) + "\n";
    listings += "bertha,good" + std::to_string(at) + "\n";
  }
  const ducat_sheet item_sheet{.size = sizeof item_sheet, .csv = items.c_str()};
  const ducat_sheet listing_sheet{.size = sizeof listing_sheet, .csv = listings.c_str()};
  const ducat_source source{
      .size = sizeof source, .text = "# no rules", .items = &item_sheet, .listings = &listing_sheet};
  CHECK_OK(ducat_apply_source(economy, &source, nullptr, nullptr));
  potion = item("good1");
  for (int warm_up = 0; warm_up < 3; ++warm_up) CHECK_OK(buy(1));

  std::vector<ducat_ware> wares(length, {.size = sizeof(ducat_ware)});
  size_t count = 0;
  const size_t before = bench::allocations();
  const ducat_code listed = ducat_wares(economy, alice, terms.vendor, wares.data(), length, nullptr, &count);
  const ducat_code bought = buy(1);
  const size_t after = bench::allocations();
  CHECK((listed == DUCAT_OK && bought == DUCAT_OK && count == length));
  CHECK(after == before);
  for (size_t at = 0; at < length; ++at) REQUIRE(wares[at].buy.price == at + 1);
}

TEST_CASE_FIXTURE(CVendor, "a bill is the same in a quote, a receipt and a callback") {
  ducat_line cart[] = {c_line(item("helm"), 2), c_line(item("cape"), 3), c_line(potion, 1)};
  cart[0].listing = barter;
  cart[1].flags = DUCAT_HAS_LIMIT;
  cart[1].limit = 3 * 6 - 1;
  cart[2].flags = DUCAT_HAS_BASE_PRICE;
  cart[2].base_price = 250;
  CHECK(ducat_buy_cart(economy, alice, cart, 3, &terms, &receipt) == DUCAT_PRICE_CHANGED);
  ++cart[1].limit;
  const std::string expected = "1000 18 250 = gold:1250 honor:18 + badge:6 iron:4 ";
  ducat_bill bill{.size = sizeof bill};
  CHECK_OK(ducat_quote_bill(economy, DUCAT_BUY, alice, cart, 3, &terms, &bill));
  CHECK_OK(ducat_buy_cart(economy, alice, cart, 3, &terms, &receipt));
  const ducat_bill* of_cart = receipt.bill;
  CHECK_OK(buy(1));
  CHECK(spelled(*receipt.bill) == "80 = gold:80 + ");
  CHECK(spelled(bill) == expected);
  CHECK(spelled(*of_cart) == expected);

  std::string heard;
  const ducat_on_receipt hear = [](void* text, ducat_code, const ducat_receipt* done, const char* message) {
    *static_cast<std::string*>(text) = done != nullptr ? spelled(*done->bill) : message;
  };
  CHECK_OK(ducat_buy_async(economy, alice, cart, 3, &terms, hear, &heard));
  CHECK_OK(ducat_close(economy));
  CHECK(heard == expected);
}

TEST_CASE_FIXTURE(CVendor, "wallets and buy-backs") {
  terms.flags = DUCAT_HAS_WALLET;
  CHECK(buy(1) == DUCAT_CANNOT_AFFORD);
  terms.flags = 0;
  terms.id = "sale";
  CHECK_OK(ducat_sell(economy, alice, potion, 3, &terms, &receipt));
  const int64_t wallet = 30;
  CHECK(ducat_buy_back(economy, "sale", DUCAT_ALL_UNITS, &wallet, &receipt) == DUCAT_CANNOT_AFFORD);
  CHECK_OK(ducat_buy_back(economy, "sale", 1, &wallet, &receipt));
  CHECK_OK(ducat_buy_back(economy, "sale", 3, nullptr, &receipt));  // counts the one above
  CHECK(receipt.total == 2 * 30);
}

TEST_CASE_FIXTURE(CVendor, "offers and explanations name their listings") {
  ducat_offer offer{};
  const ducat_offer_line* const* lines = nullptr;
  size_t count = 0;
  CHECK_OK(ducat_offer_wares(economy, DUCAT_BUY, alice, terms.vendor, nullptr, &offer, &lines, &count));
  REQUIRE(count == 5);
  CHECK((lines[1]->bundle == 200 && lines[1]->price == 10 && lines[3]->listing.bits == barter.bits));
  ducat_line line = c_line(lines[3]->item, 1);
  line.listing = barter;
  CHECK_OK(ducat_take(economy, offer, &line, 1, nullptr, &receipt));
  CHECK(spelled(*receipt.bill) == "500 = gold:500 + badge:3 iron:2 ");

  terms.listing = barter;
  ducat_explanation why{.size = sizeof why};
  CHECK_OK(ducat_explain(economy, DUCAT_BUY, alice, line.item, &terms, &why));
  CHECK((why.vendor == "bertha"s && why.bundle == 1 &&
         spelled(why.costs, why.cost_count) == "badge:3 iron:2 "));
}

TEST_CASE_FIXTURE(CVendor, "a purchase delivers what fits, once") {
  terms.listing = barter;
  ducat_purchase purchase{
      .size = sizeof purchase, .id = "p", .item = item("helm"), .quantity = 3, .shown_total = 1500};
  ducat_delivery delivery{.size = sizeof delivery};
  int64_t wallet = 1499;
  const auto attempt = [&] {
    return ducat_make_purchase(economy, alice, &purchase, &terms, &wallet, 2, &delivery);
  };
  CHECK(attempt() == DUCAT_CANNOT_AFFORD);
  wallet = 2000;
  CHECK_OK(attempt());
  CHECK((delivery.units == 2 && wallet == 2000 - 2 * 500 && purchase.stage == DUCAT_DELIVERED));
  CHECK(spelled(delivery.costs, delivery.cost_count) == "badge:6 iron:4 ");
  CHECK_OK(attempt());
  CHECK((delivery.units == 0 && delivery.cost_count == 0 && wallet == 2000 - 2 * 500));
  purchase.stage = 3;
  CHECK(attempt() == DUCAT_BAD_ARGUMENT);
}

TEST_CASE_FIXTURE(CVendor, "accounts and renames") {
  ducat_player other{};
  CHECK_OK(ducat_find_player(economy, "bob", &other));
  CHECK_OK(ducat_buy(economy, other, item("ticket"), 2, nullptr, &receipt));
  CHECK_OK(ducat_set_account(economy, other, "home"));
  CHECK(price("ticket") == 10);
  CHECK_OK(ducat_set_account(economy, alice, "home"));
  CHECK(price("ticket") == -DUCAT_LIMIT_REACHED);
  CHECK_OK(ducat_rename(economy, alice, "alicia"));
  CHECK_OK(ducat_find_player(economy, "alicia", &other));
  CHECK(other.bits == alice.bits);
}

TEST_CASE("text and rows") {
  const char* columns[] = {"vendor", "item", "listing", "price", "sell_price"};
  const char* cells[] = {"gorn", "potion", "cheap", nullptr, nullptr};
  double numbers[] = {0, 0, 0, 70, NAN};
  ducat_sheet sheet{.size = sizeof sheet,
                    .columns = columns,
                    .column_count = 5,
                    .cells = cells,
                    .numbers = numbers,
                    .row_count = 1};
  const ducat_source source{.size = sizeof source, .text = "items.potion.price = 100", .listings = &sheet};
  CShop shop(with_source(source));
  CHECK_OK(ducat_find_vendor(shop.economy, "gorn", &shop.terms.vendor));
  CHECK(shop.price("potion", &shop.terms) == 70);

  cells[3] = "75";
  ducat_config_change change{.size = sizeof change};
  CHECK_OK(ducat_preview_source(shop.economy, &source, &change));
  REQUIRE(change.price_count == 1);
  const ducat_price_change& moved = *change.prices[0];
  CHECK((moved.vendor == "gorn"s && moved.listing == "cheap"s && moved.before == 70 && moved.after == 75));
  CHECK_OK(ducat_apply_source(shop.economy, &source, nullptr, nullptr));
  cells[3] = "dear";
  CHECK(ducat_apply_source(shop.economy, &source, nullptr, nullptr) == DUCAT_BAD_CONFIG);
  CHECK(std::string_view(ducat_last_error()).find(":2") != std::string_view::npos);
  sheet.csv = "vendor,item";
  CHECK(ducat_apply_source(shop.economy, &source, nullptr, nullptr) == DUCAT_BAD_ARGUMENT);
  CHECK(shop.price("potion", &shop.terms) == 75);
}
