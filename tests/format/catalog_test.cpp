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

TEST_CASE("money, thousands and a row of totals read as the clean catalog does") {
  const auto expected = loaded(with_catalog, "name,price,sell_price\na,15000,6000\nb,1250.5,0\n").items;
  for (const char* csv : {"name,price,sell_price\na,\"$15,000\",\"$6,000\"\nb,\"$1,250.50\",$0\n",
                          "name,price,sell_price\na,\" $ 15,000.00 \",\"US$6,000\"\nb,$1250.5, US$ -   \n",
                          "name;price;sell_price\na;15 000 €;6\u00A0000\u00A0€\nb;1\u202F250,50\u202F€;- €\n",
                          "name,price,sell_price\na,15.000 zł,6.000\nb,\"1250,50 zł\",0\n",
                          "name;price;sell_price\na;CHF 15'000;6000 gp\nb;CHF 1'250.50;0 gp\n",
                          "name,price,sell_price\na,\"15,000\",\"6,000\"\nb,\"1,250.5\",0\n",
                          "name,price,sell_price\na,\"15,000\",\"6,000\"\nb,1250.5,0\n",
                          "name;price;sell_price\na;15.000;6.000\nb;1.250,5;0\n",
                          "name;price;sell_price\na;15,000;6,000\nb;1,250.5;0\n",
                          "name\tprice\tsell_price\na\t15.000\t6.000\nb\t1.250,5\t0\n",
                          "name,price,sell_price\na,15000,6000\nb,1250.5,0\nTotal,16250.5,6000\n",
                          "name,price,sell_price\na,15000,6000\nb,1250.5,0\n\nTOTAL:,\"$16,251\"\n,,\n",
                          "id;name;price;sell_price\n;a;15.000;6.000\n;b;1.250,5;0\nSumme;;16.250,5;3.000"}) {
    INFO(std::string(csv));
    CHECK(complaints(with_catalog, csv) == "");
    CHECK(loaded(with_catalog, csv).items == expected);
  }
}

TEST_CASE("money alone settles its thousands") {
  for (const char* csv :
       {"name,price\na,\"$15,000\"\n", "name;price\na;$15,000\n", "name;price\na;15.000 €\n",
        "name,price\na,15.000 €\n", "name;price\na;R$ 15.000\n", "name\tprice\na\t15,000円\n"}) {
    CHECK_MESSAGE(loaded(with_catalog, csv).items[0].price == 15000, std::string(csv));
  }
}

TEST_CASE("only columns of numbers settle a mark, and only a last row of sums is left out") {
  CHECK(loaded(with_catalog, "name,price,family,note\na,1.250,\"1.000,5\",\"2.000,5\"\n").items[0].price ==
        1.25);
  for (const char* rows :
       {"a,1\nb,2\nc,3\n", "a,1\nb,2\nTotal,4\n", "a,1\nTotal,1\nb,2\n", "a,0\nb,0\nSum,0\n"})
    CHECK(loaded(with_catalog, model::text("name,price\n", rows)).items.size() == 3);

  format::Report report("s.csv");
  format::CsvReader sheet("name,price\na,1\nTotal,1\n", {"name"}, report);
  sheet.survey(0, {1}, false);
  CHECK((sheet.next() && sheet.next() && sheet.cells()[0] == "Total"));
}

TEST_CASE("what a faulty catalog has lost is not reported again as unknown") {
  const std::string toml =
      model::text(with_catalog, "rules.r = { type = 'demand', items = ['b', 7], families = ['f'] }");
  for (const auto& [row, message] : Cases{{"b,7,f,1", "has 4 cells"},
                                          {"\"b,7,f", "a quote"},
                                          {",7,f", "name is empty"},
                                          {"b,7.5,f", "not all the digits"}}) {
    check_refused(toml, message, "name,id,family\na,1,g\n" + row);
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
           {"name;price\na;1,234,567\nb;12,500\nc;0,5\n",
            "'12,500' on line 3 could have a thousands separator"},
           {"name,price\na,\"15,00\"\nb,\"6,000\"\nc,\"7,000\"\n",
            "beside '15,00' on line 2, '6,000' on line 3"},
           {"name,price\n" + repeated("a#,\"6,000\"\n", 300), ":2: error: price: '6,000' could have"},
           {"name,price\n" + repeated("a#,#k\n", 300), ":2: error: price: '0k' is not a number, nor is any"},
           {"name,price\na,$1.250\n", "write 1250 or 1.250"},
           {"name;price\na;1,250 €\n", "write 1250 or 1,250"},
           {"name,price\na,$5\nb,5 €\nc,6 €\n", ":3: error: price: '5 €' is in a column of '$'"},
           {"name,price\na,$5\nb,50¢\n", "'50¢' is not a number"},
           {"name,price\na,($5.00)\n", "of 0 or more, not -5"},
           {"name,price\na,-1\n", ":2: error: a.price must be a finite number of 0 or more"},
           {"name,price\n,1\n", ":2: error: the row's name is empty"},
           {"name,price\na,1\nA,1\na,2\n", ":4: error: the item 'a' is already listed (line 2)"},
           {"name,id\na,1.23457E+17\n", "format the column as text"},
           {"name,for_sale\na,maybe\n", "'maybe' is not true or false"},
           {"name\na" + repeated(",", 20'000), "limit of 20000 cells"}}) {
    check_refused(with_catalog, message, csv);
  }
  check_says(complaints(with_catalog, "name,price\na,1\nTotal,9\n"),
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
  sheet.survey(0, {1});
  REQUIRE(sheet.next());
  CHECK(sheet.line() == 4);
  CHECK(sheet.number(1) == 2.5);
  CHECK(!sheet.next());
  CHECK(report.result(Code::malformed));
}

}  // namespace ducat::test
