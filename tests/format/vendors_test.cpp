#include "parsing.hpp"

namespace ducat::test {
namespace {

const std::string vendor_goods = R"(
items.ink = { price = 20, id = 501, family = "tools", tags = ["small"] }
items."iron bar" = { price = 40 }
items.relic = {}
)";

format::ParsedEconomy with_listings(const std::string& csv, const std::string& more = "") {
  return format::parse_economy(
      {.file_name = "e.toml", .toml = "economy.listings = 'l.csv'" + vendor_goods + more, .listings = csv});
}

}  // namespace

TEST_CASE("a sheet of listings means what the same tables do, however it was saved") {
  const model::Config tables = loaded(vendor_goods + R"([vendors.a]
    listings = [{ item = "ink", price = 1250.5, sell_price = false, bundle = 10, stock = 20, restock_every = "2h" },
                { item = "relic", listing = "x", cost = { "iron bar" = 2, "default:coin" = 3, ink = 1 }, chance = 0.5 }])");
  CHECK(tables.vendors[0].listings[0].terms().restock == 10);
  CHECK(tables.vendors[0].listings[1].prices[0] == 0);
  for (const char* const csv :
       {"vendor,item,price,sell_price,bundle,stock,restock_every,listing,cost,chance\n"
        "a,ink,1250.5,false,10,20,2h,,,\na,relic,,,,,,x,iron bar:2 default:coin:3 501:1,0.5\n",
        "\xEF\xBB\xBFShops\r\nVendor;Item;Price;Sell Price;Bundle;Stock;Restock Every;Listing;Cost;Chance\r\n"
        "a;501,0;1.250,5;FALSE;10;20;2h;;;\r\n;;;;;;;;;\r\n a ;relic;;;;;;x;iron bar: 2, default:coin:3, "
        "ink:1;0,5\r\n"}) {
    const format::ParsedEconomy parsed = with_listings(csv);
    REQUIRE_MESSAGE(parsed.config, all_of(parsed.diagnostics));
    CHECK(parsed.config->vendors == tables.vendors);
  }
}

TEST_CASE("a bad row is refused with its file, line and cause") {
  for (const auto& [row, cause] : Cases{{"a,inc,,,,", "unknown item 'inc'; did you mean 'ink'?"},
                                        {"a,ink,-1,,,", "a.price must be a number from 0"},
                                        {"a,ink,,1.5,,", "a.bundle must be a whole number"},
                                        {"a,ink,,10,5,", "less than one bundle"},
                                        {"a,ink,false,,5,", "has no price"},
                                        {"a,ink,,,,badge", "is not names with whole amounts"},
                                        {"a,ink,,,,\"badge:1,500\"", "is not names with whole amounts"},
                                        {"a,ink,,,,badge:0", "a.cost.badge must be a whole number from 1"},
                                        {"a,relic,,,,", "needs a 'price' or a 'sell_price'"},
                                        {"a,iron bar,5,,,", "already lists 'iron bar' (line 2)"},
                                        {"a,,5,,,", "needs 'item'"},
                                        {",ink,,,,", "the row's vendor is empty"}}) {
    const format::ParsedEconomy parsed =
        with_listings("vendor,item,price,bundle,stock,cost\na,iron bar,,,,\n" + row + '\n');
    CHECK(!parsed.config);
    CHECK_MESSAGE(parsed.diagnostics.size() == 1, all_of(parsed.diagnostics));
    check_says(all_of(parsed.diagnostics), "l.csv:3: error: ");
    check_says(all_of(parsed.diagnostics), cause);
  }
  check_says(all_of(with_listings("vendor,item,listing\n" + repeated("a,ink,n#\n", 255)).diagnostics),
             "past the limit of 254 listings of 'ink'");
}

TEST_CASE("faults in vendors' tables, limits and zones are named") {
  for (const auto& [toml, cause] :
       Cases{{"vendors.a.market = 'port'", "unknown market 'port'"},
             {"vendors.a.buys = 'tools'", R"(must be "all", or a list)"},
             {"vendors.a.buys = ['tool', 'small']", "did you mean 'tools'?"},
             {"vendors.a.sells = ['tool']", "did you mean 'tools'?"},
             {"vendors.a = { sells = 'all', resells = '1h' }", "sells does not go with 'resells'"},
             {"vendors.a.markup = 0", "markup must be a number"},
             {"vendors.a.listings = [{ item = 'ink', restock_every = '1h' }]", "needs 'stock'"},
             {"vendors.a.listings = [{ item = 'ink', every = '1d' }]", "needs both 'from' and 'until'"},
             {"vendors.a.listings = [{ item = 'ink', prise = 3 }]", "did you mean 'price'?"},
             {"vendors.anna = {}\nrules.r = { type = 'fixed', factor = 2, vendors = ['ana'] }",
              "did you mean 'anna'?"},
             {"rules.r = { type = 'limit', units = 1, coins = 5 }", "does not go with 'coins'"},
             {"rules.r = { type = 'limit', units = 1, period = '1.5mo' }", "must be whole months"},
             {"economy.timezone = 'Europe/Berlinn'", "not among this machine's zones"},
             {"economy.timezone = '/etc/localtime'", "not among this machine's zones"}})
    check_refused(vendor_goods + toml, cause);
}

TEST_CASE("differences name the listing that changed") {
  const auto before = with_listings("vendor,item,price\na,ink,10\na,iron bar,\nb,ink,\n").config;
  const auto after = with_listings("vendor,item,price\na,ink,100\nc,ink,\n", "vendors.a.markup = 2").config;
  CHECK(format::describe_differences(*before, *after) ==
        std::vector<std::string>{"vendor 'a': markup 1 -> 2", "vendor 'c': added",
                                 "vendor 'b': removed; its stock is dropped",
                                 "listing 'ink' at 'a': price 10 -> 100; a base price moves tenfold or more",
                                 "listing 'iron bar' at 'a': removed"});
}

TEST_CASE("a vendor may be called Sum, and a row of totals is still no listing") {
  CHECK(with_listings("vendor,item,price\nv,ink,10\nSum,ink,10\n").config->vendors.size() == 2);
  CHECK(with_listings("vendor,item,price\nv,ink,10\nSum,,10\n").config->vendors.size() == 1);
}

}  // namespace ducat::test
