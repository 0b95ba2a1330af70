// Expected prices follow the map server's item loader, npc_buylist and npc_selllist.
#include "server_data.hpp"

namespace ducat::test {

TEST_CASE_FIXTURE(RathenaData, "rAthena: a shop charges its own price, or the database's for -1") {
  const Json report = import_all();
  CHECK(report.at("items") == 8);
  CHECK(report.at("vendors") == 8);
  CHECK(report.at("listings") == 5 + 5 + 2 + 3 + 2 + 1 + 1 + 2);
  check_notes({});
  text({"check", "--strict"});
  for (const char* const shop : {"Grocer", "Grocer#port"}) {
    CHECK(buy(shop, 601, 7) == 7 * 55);
    CHECK(buy(shop, 602) == 2 * 21);
    CHECK(buy(shop, 603) == 1500);
    CHECK(buy(shop, 607) == 900);
    CHECK(buy(shop, 606, 9) == 9);  // min_shop_buy
    CHECK(buy(shop, 604) == "not_traded");
  }
  CHECK(buy("Stern", 601) == 70);
  CHECK(buy("Stern", 606) == 0);
  CHECK(buy("Closed", 601) == "unknown_vendor");
  CHECK(buy("Old Grocer", 601) == "unknown_vendor");
  CHECK(buy(nullptr, 604) == "not_traded");
}

TEST_CASE_FIXTURE(RathenaData, "rAthena: plain shops buy everything at the server's sell price") {
  import_all();
  CHECK(sell("Grocer", 601, 3) == 3 * (55 / 2));
  CHECK(sell("Stern", 602) == 21);
  CHECK(sell("Grocer", 603) == 604);  // 1000 / 124 >= 604 / 75
  CHECK(sell("Grocer", 604) == 1);    // 1000 / 124 < 605 / 75
  CHECK(sell("Grocer", 605) == "not_traded");
  CHECK(sell("Grocer", 606) == 0);
  CHECK(sell("Grocer", 607) == 900 / 2);
  CHECK(sell("Grocer", 608) == 0);  // its last entry has no Buy to halve
  CHECK(sell("Stall", 601) == "not_traded");
  CHECK(sell("Boutique", 607) == "not_traded");
  CHECK(sell("Tinker", 603) == "not_traded");
}

TEST_CASE_FIXTURE(RathenaData, "rAthena: markets, points, tokens and barters") {
  import_all();
  const std::vector<Json> results = play(
      {order("buy", "Stall", 601, 3), order("buy", "Stall", 601, 1, {{"at", 1'800'900'000}}),
       order("buy", "Ferryman", 603, 2), order("buy", "Tinker", 603, 2, {{"listing", 0}}),
       order("buy", "Tinker", 603, 3, {{"listing", 1}}), order("buy", "Tinker", 603, 2, {{"listing", 1}})});
  CHECK(outcome(results.at(0)) == 3 * 55);
  CHECK(outcome(results.at(1)) == "limit_reached");
  CHECK(outcome(results.at(2)) == 0);
  CHECK(results.at(2).at("costs") == Json{{"Ferry_Token", 2 * 4}});
  CHECK(outcome(results.at(3)) == 2 * 250);
  CHECK(results.at(3).at("costs") == Json{{"Moth_Wing", 2 * 5}, {"Miller's_Hat", 2}});
  CHECK(outcome(results.at(4)) == "limit_reached");
  CHECK(outcome(results.at(5)) == 0);
  CHECK(buy("Stall", 603, 500) == 500 * 1200);
  CHECK(buy("Stall", 602) == "limit_reached");
  CHECK(buy("Boutique", 606) == 0);
  CHECK(contains(text({"quote", "economy.toml", "607", "--vendor", "Boutique"}), "15 #CASHPOINTS"));
  CHECK(contains(text({"quote", "economy.toml", "604", "--vendor", "Herald"}), "25 #FAME"));
}

TEST_CASE_FIXTURE(RathenaData, "rAthena: the mode, the settings and Clear choose the data") {
  sources.emplace_back("--pre-renewal");
  std::filesystem::create_directory(path("rathena/conf"));
  write("rathena/conf/battle_athena.conf", "min_shop_buy: 1\nimport: conf/mine.txt\n");
  write("rathena/conf/mine.txt", "min_shop_buy: 35 // dear\nmin_shop_sell: 16\n");
  write("rathena/conf/map_athena.conf", "npc: npc\\mine.txt\n");
  write("rathena/npc/mine.txt", "-\tshop\tMine\t-1,601:40");
  write("rathena/db/import/item_db.yml", "Header:\n  Type: ITEM_DB\nBody:\n");
  append("rathena/npc/barters.yml", "Footer:\n  Imports:\n  - Path: npc/none.yml\n");
  write("rathena/npc/none.yml", "Header:\n  Type: BARTER_DB\n  Clear: true\n");
  CHECK(import_all().at("vendors") == 2);
  CHECK(buy("Old Grocer", 601) == 35);
  CHECK(buy("Mine", 601) == 40);
  CHECK(sell("Mine", 601) == 16);
}

TEST_CASE_FIXTURE(RathenaData, "rAthena: what is not carried over is named with its file, line and cause") {
  append("rathena/db/import/item_db.yml", R"(  - Id: 700
    Name: No name for scripts
  - Id: 601
    Buy: cheap
  - {Id: 701, AegisName: pebble, Name: Twin}
)");
  append("rathena/npc/barters.yml", R"(  - Name: Dreamer
    Items: [{Index: 0, Item: Moon}]
  - Name: Smith
    Items: [{Index: 0, Item: Tin_Sword, Zeny: 5000, Refine: 7}]
)");
  append("rathena/npc/re/scripts_main.conf", "npc: npc/bad.txt\nnpc: npc/gone.txt\nnpc: npc/open.txt\n");
  write("rathena/npc/open.txt", "-\tscript\tOpen\t-1,{\n-\tshop\tLost\t-1,601:-1\n");
  write("rathena/npc/bad.txt",
        "-\tshop\tA\t-1,999:5,601:60,601:70,602,603:-1\n"
        "-\tshop\tB\t-1,999:5\n"
        "-\titemshop\tC\t-1,998,601:1\n"
        "-\tduplicate(Nobody)\tD\t-1\n"
        "-\tduplicate(Stall)\tE\t-1\n"
        "-\tshop\tGrocer\t-1,603:10\n"
        "-\tscript\tF\t-1,{\n npcshopadditem \"A\",602,5;\n}\n"
        "- shop\tG\t-1,601:-1\n"
        "-\tshop\tLong\t-1," +
            std::string(2038, ' ') +
            "601:909,602:-1\n"
            "- shop H -1,601:-1\n");
  const Json report = import_all();
  check_notes({"rathena/db/import/item_db.yml:10: left out: AegisName is missing",
               "rathena/db/import/item_db.yml:13: left out: Buy 'cheap' is not a whole number",
               "rathena/db/import/item_db.yml:14: left out: AegisName 'pebble' belongs to the item 606",
               "rathena/npc/barters.yml:28: left out: Item 'Moon' is not in the item database",
               "rathena/npc/barters.yml:30: differs: refine levels",
               "rathena/npc/re/scripts_main.conf:5: left out: there is no file npc/gone.txt",
               "rathena/npc/open.txt:1: left out: this script's braces",
               "rathena/npc/bad.txt:1: left out: the item database has no item 999",
               "rathena/npc/bad.txt:1: left out: the shop already has the item 601",
               "rathena/npc/bad.txt:1: left out: the game stops at '602,603:-1'",
               "rathena/npc/bad.txt:2: left out: the item database has no item 999",
               "rathena/npc/bad.txt:2: left out: the shop 'B' has no wares",
               "rathena/npc/bad.txt:3: left out: the shop takes '998'",
               "rathena/npc/bad.txt:4: left out: there is no earlier 'Nobody'",
               "rathena/npc/bad.txt:5: differs: it has a stock of its own",
               "rathena/npc/bad.txt:6: differs: another shop is 'Grocer', so this one is named 'Grocer#2'",
               "rathena/npc/bad.txt:6: differs: 'Tin_Sword' costs 10 and sells back for 604",
               "rathena/npc/bad.txt:8: left out: npcshopadditem changes",
               "rathena/npc/bad.txt:10: left out: 'G' is no kind of NPC",
               "rathena/npc/bad.txt:11: left out: the game cuts this long line before '9,602:-1'",
               "rathena/npc/bad.txt:12: left out: this line's fields are not separated by tabs"});
  CHECK(report.at("left_out").size() == 17);
  CHECK(report.at("differences").size() == 4);
  CHECK(buy("A", 601) == 60);
  CHECK(buy("Long", 601) == 90);
  CHECK(buy("Grocer", 601) == 55);
  const std::string shown = text(init("again.toml"));
  CHECK(contains(shown, "17 left out, 4 with a difference: again-notes.txt lists them all."));
}

TEST_CASE_FIXTURE(RathenaData,
                  "rAthena: files from Windows and in a client's code page give the same economy") {
  import_all();
  append("rathena/db/re/item_db.yml", "# caf\xE9\n");
  append("rathena/npc/town.txt", "-\tscript\tSign\t-1,{ mes \"\x95\\\"; }\n");
  for (const auto& file : std::filesystem::recursive_directory_iterator(path("rathena"))) {
    const std::string name = file.path().lexically_relative(folder()).string();
    if (file.is_regular_file()) write(name, "\xEF\xBB\xBF" + replaced_all(read(name), "\n", "\r\n"));
  }
  text(init("again.toml"));
  for (const std::string part : {"-items.csv", "-listings.csv", "-notes.txt"})
    CHECK(read("again" + part) == read("economy" + part));
}

TEST_CASE_FIXTURE(RathenaData, "rAthena: names stay text") {
  append("rathena/db/import/item_db.yml", R"(  - {Id: 700, AegisName: "=1+1", Name: a, Type: "@x", Buy: 8}
  - {Id: 701, AegisName: "601", Name: b, Buy: 12}
  - {Id: 702, AegisName: "a:1 b\e[2J", Name: c}
  - {Id: 703, AegisName: item_700, Name: d}
)");
  append(
      "rathena/npc/town.txt",
      "-\tshop\ta\", b\\\" = {} #\t-1,700:-1\n-\tshop\t=cmd()\t-1,701:-1\n-\tshop\t\x1b[2J\xE9\t-1,601:-1\n"
      "-\tpointshop\t Café\t-1,@points,601:3\n-\titemshop\tSwap\t-1,702,601:3\n");
  const std::string shown = text(init());
  text({"check"});
  CHECK(buy("a\", b\\\" = {} #", 700) == 8);
  CHECK(buy("_=cmd()", 701) == 12);
  CHECK(buy("\\x1b[2J\\xe9", 601) == 55);
  CHECK(buy("Café", 601) == 3);
  CHECK(play({order("buy", "Swap", 601)}).at(0).at("costs") == Json{{"item_702", 3}});
  const std::string sheets = read("economy-items.csv") + read("economy-listings.csv");
  for (const char* const formula : {"\n=", ",=", ",@", "\"="}) CHECK(!contains(sheets, formula));
  CHECK(!contains(shown + sheets + read("economy.toml") + read("economy-notes.txt"), "\x1b"));
}

TEST_CASE_FIXTURE(RathenaData, "rAthena: data that cannot be read stops the import") {
  const std::string mine = "rathena/db/import/item_db.yml";
  const std::string sound = read(mine);
  write(mine, sound + "  - Id: 1: 2\n");
  check_refusal(mine + ":10: error: this is not YAML");
  write(mine, replaced(sound, "ITEM_DB", "MOB_DB"));
  check_refusal(mine + ":2: error: Type is not ITEM_DB");
  write(mine, "");
  check_refusal(mine + ": error: Header is missing");
  write(mine, sound + "Footer:\n  Imports:\n  - Path: db/item_db.yml\n");
  check_refusal(mine + ":12: error: db/item_db.yml imports itself");
  write(mine, std::string("\xFF\xFEH\0e\0", 6));
  check_refusal("this is not UTF-8 text");
  sources = {"--from", "rathena/db"};
  check_refusal("rathena/db/db/item_db.yml: error: there is no such file");
}

}  // namespace ducat::test
