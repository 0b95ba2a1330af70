// Expected prices follow Player::BuyItemFromVendorSlot: BuyPrice for each BuyCount, and SellPrice for each
// unit.
#include "server_data.hpp"

namespace ducat::test {

TEST_CASE_FIXTURE(WorldData, "world tables: prices are the game's, also through references") {
  const Json report = import_all();
  CHECK(report.at("items") == 8);
  CHECK(report.at("listings") == 4 + 3 + 5 + 5);
  check_notes({});
  text({"check", "--strict"});
  for (const int vendor : {10, 30, 40}) {
    CHECK(buy(vendor, 101, 7 * 5) == 7 * 26);
    CHECK(buy(vendor, 102, 3 * 200) == 3 * 10);
    CHECK(buy(vendor, 108, 2 * 3) == 2 * 100);
    CHECK(buy(vendor, 103) == 12500);
  }
  CHECK(buy(10, 102, 199) == "bad_quantity");
  CHECK(buy(40, 106, 3) == 3 * 40);  // a BuyCount of 0 is 1
  CHECK(buy(10, 106) == "not_traded");
  CHECK(buy(nullptr, 107) == "not_traded");
  CHECK(sell(10, 101, 4) == 4 * 1);
  CHECK(sell(20, 107, 3) == 3 * 7);
  CHECK(sell(20, 105) == 10000);
  CHECK(sell(10, 102) == "not_traded");
  CHECK(contains(read("economy-items.csv"), "\nthe_lucky_helm_104,104,armor,"));
}

TEST_CASE_FIXTURE(WorldData, "world tables: every size of bundle costs its BuyPrice to the copper") {
  std::vector<Json> orders;
  std::vector<std::int64_t> totals;
  std::string items, rows;
  for (int bundle = 1; bundle <= 255; ++bundle) {
    const std::int64_t price = bundle % 2 == 0 ? bundle / 2 + 1 : 8'000'003 + bundle;
    const std::string id = std::to_string(1000 + bundle);
    items.append(id).append(",0,x,0,0,").append(std::to_string(bundle)).append(",");
    items.append(std::to_string(price)).append(",0\n");
    rows.append("50,0,").append(id).append(",0,0,0\n");
    for (const int count : {1, 7, 255}) {
      orders.push_back(order("buy", 50, 1000 + bundle, count * bundle));
      totals.push_back(count * price);
    }
  }
  append("item_template.csv", items);
  append("npc_vendor.csv", rows);
  import_all();
  const std::vector<Json> results = play(orders);
  for (std::size_t i = 0; i < totals.size(); ++i) CHECK(outcome(results.at(i)) == totals[i]);
}

TEST_CASE_FIXTURE(WorldData, "world tables: an ExtendedCost replaces the gold, unless FlagsExtra keeps it") {
  import_all();
  const std::vector<Json> results =
      play({order("buy", 20, 104), order("buy", 20, 104, 1, {{"listing", 31}}), order("buy", 20, 105, 2)});
  CHECK(outcome(results.at(0)) == 90000);
  CHECK(!results.at(0).contains("costs"));
  CHECK(outcome(results.at(1)) == 0);
  CHECK(results.at(1).at("costs") == Json{{"extended_cost#31", 1}});
  CHECK(outcome(results.at(2)) == 2 * 50000);
  CHECK(results.at(2).at("costs") == Json{{"extended_cost#32", 2}});
}

TEST_CASE_FIXTURE(WorldData, "world tables: maxcount is in units, and a bundle returns each incrtime") {
  import_all();
  const auto after = [](int seconds, int vendor, int units) {
    return order("buy", vendor, 108, units, {{"at", 1'800'000'000 + seconds}});
  };
  Json outcomes;
  for (const Json& result : play({after(0, 10, 9), after(0, 10, 6), after(0, 30, 6), after(599, 10, 3),
                                  after(600, 10, 6), after(600, 10, 3)}))
    outcomes.push_back(outcome(result));
  CHECK(outcomes == Json{"limit_reached", 200, 200, "limit_reached", "limit_reached", 100});
}

TEST_CASE_FIXTURE(WorldData, "world tables: rows that are not carried over are named once each") {
  append("item_template.csv", "101,0,Again,0,0,1,1,1\n109,0,Loop,0,0,5,9,2\n");
  append("npc_vendor.csv",
         "10,9,999,0,0,0\n50,0,101,5,0,0\n50,0,103,0,60,0\n50,0,102,5,60,0\n50,0,-77,0,0,0\n"
         "50,0,-50,0,0,0\n40,1,106,1,60,0\n50,0,109,0,0,0\n");
  const Json report = import_all();
  check_notes({"item_template.csv:10: left out: the item 101 is already defined",
               "npc_vendor.csv:12: left out: item_template has no item 999",
               "npc_vendor.csv:13: left out: it has only one of maxcount and incrtime",
               "npc_vendor.csv:14: left out: it has only one of maxcount and incrtime",
               "npc_vendor.csv:15: left out: maxcount is less than one bundle of 200",
               "npc_vendor.csv:16: left out: it refers to the vendor 77",
               "npc_vendor.csv:17: left out: the vendor 50 already has the rows of 50",
               "npc_vendor.csv:18: left out: the vendor 40 already has the item 106",
               "npc_vendor.csv:19: differs: 'loop_109' costs 9 and sells back for 10"});
  CHECK(report.at("left_out").at(0) ==
        Json{{"file", "item_template.csv"}, {"line", 10}, {"message", "the item 101 is already defined"}});
}

TEST_CASE_FIXTURE(WorldData, "world tables: an export that stops at a client's row limit is pointed out") {
  std::string rows;
  for (int vendor = 100; vendor < 1090; ++vendor) rows += std::to_string(vendor) + ",0,101,0,0,0\n";
  append("npc_vendor.csv", rows);
  import_all();
  check_notes({"npc_vendor.csv: differs: it has exactly 1,000 rows"});
}

TEST_CASE_FIXTURE(WorldData, "world tables: each client's way of saving gives the same economy") {
  import_all();
  const std::string plain = read("npc_vendor.csv");
  const std::string all_quoted =
      '"' + replaced_all(replaced_all(plain, ",", "\",\""), "\n", "\"\n\"") + "\"\n";
  const std::string semicolons =
      replaced_all(replaced_all(replaced_all(plain, ",", ";"), "NULL", "\\N"), "\n", "\r\n");
  write("item_template.csv", replaced(read("item_template.csv"), "12500,3125", R"("12,500","3,125.00")"));
  int count = 0;
  for (const std::string& saved : {all_quoted, "\xEF\xBB\xBF" + semicolons, replaced_all(plain, ",", "\t")}) {
    write("npc_vendor.csv", saved);
    const std::string name = std::to_string(++count);
    text(init(name + ".toml"));
    for (const std::string part : {"-items.csv", "-listings.csv"})
      CHECK(read(name + part) == read("economy" + part));
  }
}

TEST_CASE_FIXTURE(WorldData, "world tables: names stay text, in any script") {
  append("item_template.csv",
         "201,0,=HYPERLINK(1),0,0,1,1,0\n202,0,\x1b[2J,0,0,1,1,0\n203,0,Хлеб,0,0,1,1,0\n");
  import_all();
  for (const char* const row : {"\nhyperlink_1_201,201,", "\nitem_202,202,", "\nХлеб_203,203,"})
    CHECK(contains(read("economy-items.csv"), row));
}

TEST_CASE_FIXTURE(WorldData, "world tables: a broken export stops the import") {
  const std::string items = read("item_template.csv");
  write("item_template.csv", replaced(items, "FlagsExtra", "Other"));
  check_refusal("item_template.csv:1: error: item_template needs the column 'FlagsExtra'");
  write("item_template.csv", replaced(items, "12500", "12.5"));
  check_refusal("item_template.csv:4: error: BuyPrice: '12.5' is not a whole number");
  write("item_template.csv", items + "109,0,Cut short,0,0,1");
  check_refusal("item_template.csv:10: error: BuyPrice: ''");
  write("item_template.csv", items.substr(items.find('\n')));
  check_refusal("as CSV with column names");
  sources.resize(2);
  check_refusal("found no rows of item_template");
}

TEST_CASE_FIXTURE(WorldData, "an import replaces nothing") {
  for (const char* const name :
       {"economy.toml", "economy-items.csv", "economy-listings.csv", "economy-notes.txt"}) {
    write(name, "mine");
    CHECK(error(init()) == "io_error");
    Words forced = init();
    forced.emplace_back("--force");
    CHECK(error(forced, 2) == "usage");
    CHECK(read(name) == "mine");
    std::filesystem::remove(path(name));
    CHECK(!has("economy.toml"));
  }
  // The economy's own name fits, and that of its listings does not.
  const std::string stem(243, 'x');
  CHECK(error(init(stem + ".toml")) == "io_error");
  CHECK(!has(stem + ".toml"));
  std::filesystem::create_directory(path("new folder"));
  text(init("new folder/my world.toml"));
  text({"check", "new folder/my world.toml"});
}

}  // namespace ducat::test
