#include "report/browser.hpp"

using namespace ducat::test;
using doctest::Approx;

TEST_CASE("two simulations of thousands of items are searched, sorted and charted, and names stay text") {
  const Studio studio;
  const std::string nasty = "</script><img src=x onerror=alert(1)><!--/*library*/";
  std::string catalog = "name,family,price\n" + nasty + ",<b>f</b>,7\n";
  for (int i = 1; i <= 3000; ++i)
    catalog +=
        "item" + std::to_string(i) + ",family" + std::to_string(i % 40) + ',' + std::to_string(10 * i) + '\n';
  studio.write("items.csv", catalog);
  studio.write("a.toml", "economy.catalog = 'items.csv'\n");
  studio.write("b.toml",
               "economy.catalog = 'items.csv'\nrules.'<i>tax</i>' = { type = 'fixed', factor = 1.5 }");
  studio.write("s.toml",
               "scenario.length = '3d'\nshocks.'<u>zone' = { after = '2d', income = 2 }\n"
               "players.'<s>p' = { count = 2, income = 100, wants.w = { items = ['item2'], per_hour = 1, "
               "elasticity = 0 } }");
  studio.ask("report a.toml b.toml --scenario s.toml --seeds 1 --no-audit --title <h2>Q&A");
  const Answer page = browse(studio, "report.html", R"js(
    const found = { title: texts("h1"), tiles: texts("#tiles p"), rows: document.querySelectorAll("#prices tbody tr").length,
      count: texts("#prices .pager .note"), first: texts("#prices tbody tr:first-child td"),
      supply: chartValues("#money", "b.toml").join(), share: chartValues("#prices", "<i>tax</i>").join(),
      events: texts("#events td:last-child"), license: texts("#license") };
    click("#prices th:nth-child(2) button");
    found.dearest = texts("#prices tbody tr:first-child td:first-child");
    click("#prices .pager button:last-child");
    found.next = texts("#prices .pager .note");
    search("#affordability", "<b>");
    found.hours = texts("#affordability td");
    search("#prices", "ONERROR");
    click("#prices tbody tr");
    found.nasty = texts("#prices h3");
    found.prices = chartValues("#prices", "b.toml").join();
    found.injected = document.querySelectorAll("img, i, u, s, h1 h2, td b").length;
    return found;)js");
  CHECK(page.text("title") == "<h2>Q&A");
  // 800 earned; 6 units at 20 or at 30.
  CHECK(page.text("tiles") == "680|620|15%|22.5%|0%|+50%|2|2|–|–");
  CHECK(page["rows"] < 50);
  CHECK(page.text("count") == "1–17 of 3,001");
  CHECK(page.text("first") == "item2 family2|20|20|30|+50%|20|30|120");
  CHECK(page.text("supply") == "140,280,620");
  CHECK(page.text("share") == "10,10,10");
  CHECK(page.text("events") == "<u>zone|<u>zone");
  CHECK(page.text("dearest") == "item3000 family0");
  CHECK(page.text("next") == "18–34 of 3,001");
  CHECK(page.text("hours") == "<b>f</b>|0.0583|0.0917");  // 7 and 11 coins, at 100, 100 and 200 an hour
  CHECK(page.text("nasty").starts_with(nasty));
  CHECK(page.text("prices") == "10.5,10.5,10.5,0,0,0");
  CHECK(page["injected"] == 0);
  check_says(page.text("license"), {"Chart.js Contributors", "Permission is hereby granted"});
}

TEST_CASE("a database is shown beside itself re-priced, with wallets, marks and the audit") {
  const Studio studio;
  const std::string items = "items.potion = { price = 100, family = 'potions' }\n";
  studio.write("old.toml", items);
  studio.write("new.toml", items +
                               "rules.tax = { type = 'fixed', factor = 2 }\nitems.gem = { price = 10, "
                               "sell_price = 40, resale_window = '0s' }");
  studio.write("events.jsonl", R"({"at":"2026-01-05T00:00:00Z","type":"login","player":"ann"}
{"type":"stats","player":"ann","set":{"purse":1000}}
{"at":"2026-01-05T00:10:00Z","type":"buy","player":"ann","item":"potion","quantity":3}
{"type":"stats","player":"ann","set":{"purse":1100}}
{"at":"2026-01-05T01:00:00Z","type":"mission","player":"ann","mission":"mine"}
{"at":"2026-01-05T01:30:00Z","type":"logout","player":"ann"}
)");
  REQUIRE(studio.run("replay old.toml events.jsonl --db game.db").exit_code == 0);
  REQUIRE(studio.run("freeze potion --db game.db --why dupe").exit_code == 0);
  studio.ask("report new.toml --db game.db --wallet-stat purse");
  const Answer page = browse(studio, "report.html", R"js(
    return { tiles: texts("#tiles p"), events: texts("#events td"), hours: texts("#affordability td"),
      elsewhere: chartValues("#money", "earned elsewhere")[0], audit: texts("#audit .finding summary, #audit td, #audit .note") };)js");
  // The purse rose by 100 while 300 was spent, so 400 came from elsewhere in the first hour.
  CHECK(page.text("tiles") == "1,100|800|75%|150%|0%|+100%|1|1|no exploit found|1 exploit");
  CHECK(page["elsewhere"] == Approx(400));
  check_says(page.text("hours"), {"potions|0.25|0.5"});
  check_says(page.text("events"), {"2026-01-05 01:00 UTC|game.db|mission|mine is first completed",
                                   "admin|freeze potion", ": dupe"});
  check_says(page.text("audit"), {"gem: ", "gem|exploitable", "Modifiers from 0.5 to 2"});
}

TEST_CASE("charts show true counts, what was really paid, and an operator's change before a mission") {
  const Studio studio;
  const std::string kit = "items.kit.price = 50\nrules.own = { type = 'player', stat = 'gold', add = ";
  studio.write("old.toml", kit + "0.1 }");
  studio.write("new.toml", kit + "1 }");
  studio.write("s.toml", "scenario.length = '20d'\nplayers.p.count = 1");
  studio.write("events.jsonl",
               R"({"at":"2026-01-05T00:00:00Z","type":"stats","player":"ann","set":{"gold":1000}}
{"type":"buy","player":"ann","item":"kit","quantity":3}
{"at":"2026-01-05T07:00:00Z","type":"buy","player":"ann","item":"kit","quantity":2}
{"at":"2026-01-24T00:00:00Z","type":"mission","player":"ann","mission":"mine"}
{"at":"2026-01-24T23:00:00Z","type":"login","player":"ann"}
)");
  REQUIRE(studio.run("replay old.toml events.jsonl --db game.db").exit_code == 0);
  REQUIRE(studio.run("freeze kit --db game.db --why dupe").exit_code == 0);
  const std::string look = R"js(
    return { row: texts("#prices tbody td"), headings: texts("h3"), notes: texts("p.note"), tiles: texts("#tiles p"),
      units: chartValues("#prices", "game.db").filter((y) => y > 0 && y < 50).join(), legend: texts("#legend small"),
      missions: chartValues("#population", "mine").filter(Boolean).join(), drawn: drawnTexts("#prices") };)js";

  // Ann pays 50 + 0.1 × 1000 for each, or 50 + 1000 when re-priced: 5 × 900 more than she had.
  studio.ask("report new.toml --db game.db --no-audit");
  const Answer repriced = browse(studio, "report.html", look);
  CHECK(repriced.text("row") == "kit|50|50|50|0%|150|1,050|750");
  CHECK(repriced.text("units") == "3,2");
  CHECK(repriced.text("missions") == "1");
  CHECK(repriced.text("legend") == "an operator's change|a mission's first completion");
  check_says(repriced.text("headings"), {"Units bought every 6 hours", "Missions completed every 6 hours"});
  check_says(repriced.text("notes"), {"really paid: 150 a unit", "Below zero"});
  check_says(repriced.text("tiles"), {"-3,500 overspent"});
  check_says(repriced.text("drawn"), {"freeze kit"});
  CHECK_FALSE(contains(repriced.text("drawn"), "mine is first"));

  // Beside a simulation, both count by the day.
  studio.ask("report old.toml --scenario s.toml --db game.db --no-audit --force");
  const Answer beside = browse(studio, "report.html", look);
  CHECK(beside.text("units") == "5");
  check_says(beside.text("headings"), {"Units bought a day"});
  check_says(beside.text("tiles"),
             {"1,000 held by all ever seen|0 held by all still playing", "1 ever seen|1 still playing"});
}

TEST_CASE("a report needs one source or two, and replaces no file unasked") {
  const Studio studio;
  studio.copy_examples();
  for (const char* words :
       {"", " economy.toml", " --scenario scenario.toml", " a b c --scenario s", " --db a --db b --db c",
        " --db a --seeds 2", " economy.toml --scenario scenario.toml --out economy.toml --force"}) {
    CHECK(studio.run(std::string("report") + words).exit_code == 2);
  }
  studio.write("report.html", "mine");
  check_says(studio.run("report economy.toml --scenario scenario.toml").err, {"already exists"});
  check_says(studio.run("report economy.toml --scenario scenario.toml --out no/r.html").err,
             {"cannot write no/r.html"});
  CHECK(studio.read("report.html") == "mine");
}
