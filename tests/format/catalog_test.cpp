#include "format/csv.hpp"
#include "format/parsing.hpp"

namespace ducat::test {

const char* const with_catalog = "economy.catalog = 'items.csv'\n";

TEST_CASE("a catalog as people save it gives what the same items give in TOML") {
  const auto expected = loaded(R"([items]
    "épée, long" = { price = 1234.5, id = 501, tags = ["a", "b"], for_sale = false }
    egg = { price = 10, sell_price = false })")
                            .items;
  for (const char* csv :
       {"name,price,sell_price,id,tags,for_sale\n\"épée, long\",1234.5,,501,a b,false\negg,10,false,,,\n",
        "\xEF\xBB\xBFname,price,sell_price,id,tags,for_sale\r\n\"épée, long\",1234.5,,501,a "
        "b,FALSE\r\negg,10,FALSE",
        "name,price,sell_price,id,tags,for_sale\r\"épée, long\",\"1,234.50\",,501.0,a  b,0\regg,1e1,no,,,1\r",
        "sep=;\nShop \"prices\", 2026;;\n;;\nName;Price;Sell Price;ID;Tags;For-Sale;;\n\n"
        "épée, long;1.234,5;;501;a b;No;;\n;;;;;\n egg ; 10,00 ;False\n\n",
        "\t NAME \tprice\t\"sell\nprice\"\tid\ttags\tfor sale\n\tépée, long\t1 234.5\t\t501\ta b\tn\n"
        "\t\" egg\xC2\xA0\"\t10\tfalse\n"}) {
    INFO(std::string(csv));
    CHECK(complaints(with_catalog, csv).empty());
    CHECK(loaded(with_catalog, csv).items == expected);
  }
}

TEST_CASE("a table overrides single keys of its row, before defaults are derived") {
  const model::Config config = loaded(model::text(with_catalog, "items = { new.price = 2, b.price = 80 }"),
                                      "name,price,family,sell_price\nb,10,tools,\na,4,,0\n");
  REQUIRE(config.items.size() == 3);
  CHECK(config.items[0] == model::ItemDef{"b", "", "tools", {}, 80, true, 40});
  CHECK(config.items[1].sell_price == 0);
  CHECK(config.items[2].name == "new");
}

TEST_CASE("a faulty catalog is refused with its line and cause") {
  for (const auto& [csv, message] : Cases{
           {"", "items.csv: error: found no header row with a 'name' column"},
           {"name|price\na|1\n", "commas, semicolons or tabs"},
           {"name,price\na,1\ncaf\xE9,2\n", "items.csv:3: error: this is not UTF-8"},
           {"name,Price,price\n", ":1: error: the header has the column 'price' twice"},
           {"title\n\nname,family,price\n\"a\",\"x\ny\",1\nb,,lots\n",
            ":6: error: price: 'lots' is not a number"},
           {"name,price\na,1,5\n", ":2: error: the row has 3 cells but the header has 2"},
           {"name,price\n\"a,1\nb,2\n", ":2: error: a quote"},
           {"name,price\n\"a,1\n\"b\",2\n", ":2: error: a quote"},
           {"name,price\na,\"1,234\"\n", "write 1234 or 1.234"},
           {"name;price\na;1.234\n", "write 1234 or 1,234"},
           {"name\tprice\na\t12.500\nb\t0,4\nc\t1.250\n", "beside '0,4' on line 3, '12.500' on line 2 could"},
           {"name;price\na;1,234,567\nb;12,500\n", "'12,500' on line 3 could have a thousands separator"},
           {"name,price\na,-1\n", ":2: error: a.price must be a finite number of 0 or more"},
           {"name,price\n,1\n", ":2: error: the row's name is empty"},
           {"name,price\na,1\nA,1\na,2\n", ":4: error: the item 'a' is already listed (line 2)"},
           {"name,id\na,1.23457E+17\n", "format the column as text"},
           {"name,for_sale\na,maybe\n", "'maybe' is not true or false"},
           {"name\na" + repeated(",", 20'000), "limit of 20000 cells"}}) {
    check_refused(with_catalog, message, csv);
  }
  check_says(complaints(with_catalog, "name,price\na,1\nTotal,1\n"),
             ":3: warning: 'Total' is read as an item");
  check_says(complaints(with_catalog, "name,price\n"), "a header but no items");
  CHECK(
      complaints(with_catalog, "name,prize\na,1\n") ==
      "items.csv:1: warning: the column 'prize' is not an item key and is ignored; did you mean 'price'?\n");
}

TEST_CASE("numbers in cells") {
  for (const char mark : {'.', ','}) {
    for (const auto& [cell, value] : std::vector<std::pair<std::string, double>>{{"1,5", 1.5},
                                                                                 {"1.5", 1.5},
                                                                                 {"0,125", 0.125},
                                                                                 {"0.125", 0.125},
                                                                                 {"1234,567", 1234.567},
                                                                                 {"1,234,567", 1234567},
                                                                                 {"1.234.567,5", 1234567.5},
                                                                                 {"1'234.5", 1234.5},
                                                                                 {"1\u202F234", 1234},
                                                                                 {"-1,5E+3", -1500},
                                                                                 {"+.5", 0.5},
                                                                                 {"007", 7}}) {
      CHECK(format::parse_cell_number(cell, mark).value() == value);
    }
    for (const char* cell :
         {"", "-", "--1", "nan", "inf", "1e999", "5%", "$5", "1,2,3", "1.2,3", "12 34", "0x10"}) {
      CHECK_MESSAGE(!format::parse_cell_number(cell, mark), std::string(cell));
    }
    CHECK(format::parse_cell_number(model::text('1', mark, "125"), mark).value() == 1.125);
  }
}

TEST_CASE("a sheet without landmarks starts at its first row of two cells") {
  format::Report report("s.csv");
  format::CsvReader sheet("Players\n\nWho;Gold Earned\nann;2,5\n", {}, report);
  CHECK(sheet.headings() == std::vector<std::string>{"Who", "Gold Earned"});
  CHECK(sheet.column("gold_earned") == 1);
  REQUIRE(sheet.next());
  CHECK(sheet.line() == 4);
  CHECK(sheet.number(1) == 2.5);
  CHECK(!sheet.next());
  CHECK(report.result(Code::malformed));
}

}  // namespace ducat::test
