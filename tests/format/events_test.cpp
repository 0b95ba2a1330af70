#include "format/event_json.hpp"
#include "format/lines.hpp"
#include "format/parsing.hpp"
#include "model/spec/event_rows.hpp"
#include "support/scratch.hpp"

namespace ducat::test {
namespace {

/// So that JSON can be written with apostrophes.
std::string as_json(std::string text) {
  std::replace(text.begin(), text.end(), '\'', '"');
  return text;
}

Result<model::Command> event_of(const std::string& text) { return format::parse_event(as_json(text)); }

}  // namespace

TEST_CASE("an order's keys reach the command") {
  const model::Command order =
      event_of(
          "{'at':1767571200.123,'type':'buy','player':18446744073709551617,'id':-7,'market':'port','note':'',"
          "'lines':[{'item':501},{'item':'axe','quantity':1.5,'quality':0.25}],'modifier':0.8,'flat':true,"
          "'bound':true,'limit':9007199254740993,'paid':12.0}")
          .value();
  CHECK(order.at == 1'767'571'200'123);
  CHECK(order.player == "18446744073709551617");
  CHECK(order.id == "-7");
  CHECK(order.market == "port");
  REQUIRE(order.lines.size() == 2);
  CHECK((order.lines[0].item == "501" && order.lines[0].quantity == 1 && order.lines[0].quality == 1));
  CHECK((order.lines[1].item == "axe" && order.lines[1].quantity == 1.5 && order.lines[1].quality == 0.25));
  CHECK((order.terms.modifier == 0.8 && order.terms.flat && order.terms.bound));
  CHECK(order.terms.limit == 9'007'199'254'740'993);
  CHECK(order.terms.paid == 12);
}

TEST_CASE("Unix seconds keep each millisecond, and drop what is finer") {
  for (int ms = 0; ms < 1000; ++ms) {
    const std::string line =
        "{'type':'quote','item':1,'at':1767571200." + std::to_string(1000 + ms).substr(1);
    CHECK(event_of(line + "}").value().at == 1'767'571'200'000 + ms);
    CHECK(event_of(line + "9}").value().at == 1'767'571'200'000 + ms);
  }
}

TEST_CASE("stats are set before they are added to, and imported missions are stats") {
  const auto stats = event_of("{'type':'stats','player':'a','add':{'x':1},'set':{'x':2}}").value().stats;
  REQUIRE(stats.size() == 2);
  CHECK((stats[0].value == 2 && !stats[0].add && stats[1].value == 1 && stats[1].add));
  const model::Command import =
      event_of("{'type':'import','player':'a','missions':{'mine':3},'last_seen':5}").value();
  CHECK(
      (import.stats.at(0).name == "missions.mine" && import.stats[0].value == 3 && import.last_seen == 5000));
}

TEST_CASE("every type is written as it is read") {
  for (const char* text :
       {"{'at':'2026-01-05T00:00:00.001Z','type':'login','player':'\\u00e9\\u001b\\n'}",
        "{'type':'sell','player':'a','id':'1','item':'a','quantity':2,'quality':0.30000000000000004}",
        "{'type':'buy','player':'a','item':'a','quantity':1,'modifier':1e-300,'flat':true}",
        "{'type':'buy','player':'a','item':'a','quantity':1,'limit':0,'paid':3}",
        "{'type':'quote','side':'sell','lines':[{'item':'a','quantity':1},{'item':'b','quantity':1000000}]}",
        "{'type':'buy','player':'a','market':'m','item':'a','quantity':1,'bound':true}",
        "{'type':'refund','id':'x','quantity':2,'who':'root','why':'lost'}",
        "{'type':'mission','player':'a','mission':'m'}",
        "{'type':'login','player':'a'}",
        "{'type':'logout','player':'a'}",
        "{'type':'forget','player':'a'}",
        "{'type':'stats','player':'a','set':{'z':1,'b':0},'add':{'z':-9e+18}}",
        "{'type':'population','segment':'s','count':0}",
        "{'type':'quota','rule':'r','quota':0.5}",
        "{'type':'join','player':'a','group':'g'}",
        "{'type':'join','player':'a','group':null}",
        "{'type':'influence','group':'g','market':'m','points':-2}",
        "{'type':'import','player':'a','set':{'missions.m':2},'last_seen':'2026-01-05T00:00:00Z'}",
        "{'type':'config','file':'e.toml','toml':'economy.catalog = \\'c\\'','catalog':'name\\na'}",
        "{'type':'pin','item':'a','market':'m','buy':1.5,'sell':0}",
        "{'type':'unpin','family':'f'}",
        "{'type':'freeze'}",
        "{'type':'thaw','item':'a'}",
        "{'type':'reset_counters','rule':'r','item':'a'}",
        "{'type':'reset_marks','market':'m'}",
        "{'type':'confirm_leap','leap_ms':4000000000}"}) {
    const Result<model::Command> command = format::parse_operator_event(as_json(text));
    CHECK((command ? format::write_event(*command) : command.error().message()) == as_json(text));
  }
  CHECK(format::parse_operator_event(as_json("{'type':'config','toml':'x = 1'}")).code() == Code::bad_config);
}

TEST_CASE("an event's keys reach their columns, and come back from them") {
  const std::vector<std::string> names{"", "a", "b", "c", "d", "e"};
  const auto id_of = [&](model::Kind, const std::string& name) {
    return static_cast<model::Id>(std::ranges::find(names, name) - names.begin());
  };
  // Each row is its player, market, item, family, subject, value and amount.
  for (const auto& [text, columns] :
       Cases{{"{'type':'mission','player':'a','mission':'b'}", "1000200;"},
             {"{'type':'stats','player':'a'}", "1000000;"},
             {"{'type':'stats','player':'a','set':{'b':7},'add':{'c':8}}", "1000270;1000380;"},
             {"{'type':'import','player':'a','set':{'b':7},'last_seen':'1970-01-01T00:00:00.009Z'}",
              "1000009;1000270;"},
             {"{'type':'population','segment':'b','count':7}", "0000270;"},
             {"{'type':'quota','rule':'b','quota':7}", "0000270;"},
             {"{'type':'join','player':'a','group':null}", "1000000;"},
             {"{'type':'influence','group':'b','market':'c','points':7}", "0300270;"},
             {"{'type':'reset_counters','player':'a','rule':'b','item':'c','family':'d','market':'e'}",
              "1534200;"},
             {"{'type':'confirm_leap','leap_ms':9}", "0000009;"}}) {
    const auto rows = model::rows_of(format::parse_operator_event(as_json(text)).value(), id_of);
    std::string found;
    for (const model::EventRow& row : rows)
      found +=
          model::text(row.player, row.market, row.item, row.family, row.subject, row.value, row.amount, ';');
    CHECK(found == columns);
    const model::Command back =
        model::command_of(rows, [&](model::Kind, model::Id id) { return names.at(id); });
    CHECK(format::write_event(back) == as_json(text));
  }
}

TEST_CASE("a malformed line names its cause") {
  const std::string buy = "{'type':'buy','player':'a',";
  const std::string cart = buy + "'lines':[" + repeated("{'item':#},", 2047) + "{'item':1}";
  CHECK(event_of(cart + "]}").value().lines.size() == 2048);
  for (const auto& [text, message] :
       Cases{{"{", "not valid JSON"},
             {buy + "'item':1}{}", "one whole object"},
             {"[{'type':'login'}]", "must be one JSON object"},
             {"{'player':'caf\xE9'}", "not UTF-8"},
             {buy + std::string("'item':1}\0x", 11), "not UTF-8"},
             {"{}", "the event needs 'type'"},
             {"{'type':'by'}", "did you mean 'buy'?"},
             {"{'type':'pin'}", "only an operator"},
             {buy + "'item':1,'who':'me'}", "unknown key 'who'"},
             {"{'type':'buy','item':1}", "the buy event needs 'player'"},
             {"{'type':'quote','item':1,'id':1}", "unknown key 'id'"},
             {"{'type':'sell','player':1,'item':1,'bound':true}", "for buys only"},
             {buy + "'item':1,'quantty':2}", "did you mean 'quantity'?"},
             {buy + "'item':1,'item':2}", "has the key 'item' twice"},
             {buy + "'item':1,'quantity':'2'}", "quantity must be a finite number, not the text '2'"},
             {buy + "'item':1,'quantity':1e999}", "overflow"},
             {buy + "'item':1,'market':null}", "not null"},
             {buy + "'item':1.0}", "an integer, not 1.0"},
             {buy + "'item':''}", "item is empty"},
             {buy + "'item':'a\\u0000'}", "NUL"},
             {buy + "'item':'" + repeated("a", 256) + "'}", "limit of 255 bytes"},
             {buy + "'item':1,'limit':0.5}", "whole number"},
             {buy + "'item':1,'limit':9223372036854775808}", "fits 64 bits"},
             {buy + "'item':1,'paid':-1}", "from 0 to"},
             {buy + "'item':1,'at':1767571200000}", "not milliseconds"},
             {buy + "'item':1,'at':'5 Jan'}", "a date and time"},
             {buy + "'item':1,'lines':[{'item':1}]}", "belongs inside"},
             {buy + "'lines':[]}", "from 1 to 2048 entries"},
             {cart + ",{'item':1}]}", "not 2049"},
             {buy + "'lines':[{'item':1},{'item':1,'quality':0}]}", "lines[2].quality must be"},
             {"{'type':'join','player':'a'}", "needs 'group'"},
             {"{'type':'refund','id':1,'quantity':0}", "from 1 to"},
             {"{'type':'stats','player':1,'add':{'x':1,'x':2}}", "add.x is given twice"},
             {"{'type':'stats','player':1,'set':{'x':1e19}}", "to 9e+18"},
             {"{'type':'stats','player':1,'set':{" + repeated("'s#':1,", 16'384) + "'x':1}}", "16384 stats"},
             {"{'type':'import','player':1,'set':{'missions.m':1},'missions':{'m':1}}", "also in 'set'"},
             {repeated("[", 100'000), "deeper than the limit of 16"},
             {'[' + repeated("0,", 70'000), "limit of 65536 values"}}) {
    const Result<model::Command> command = event_of(text);
    check_says(command.code() == Code::malformed ? command.error().message() : "", message);
  }
}

TEST_CASE("lines are numbered whatever ends them, and one that is too long spoils no other") {
  const Scratch scratch;
  const std::string contents =
      "\xEF\xBB\xBFone\r\n\r\n \t\ntwo\r" + std::string((16 << 20) + 99, 'x') + "\r\nlast";
  format::LineReader lines = format::LineReader::open(scratch.write("e.jsonl", contents)).value();
  std::string seen;
  while (lines.next()) {
    seen += model::text(lines.number(), lines.text().substr(0, 4), ' ');
    if (lines.number() == 5)
      check_says(format::parse_event(lines.text()).error().message(), "limit of 16 MiB");
  }
  CHECK(seen == "1one 4two 5xxxx 6last ");
  CHECK(lines.status());
  CHECK(lines.bytes_read() == contents.size());
  CHECK(lines.size() == contents.size());

  CHECK(format::LineReader::open(scratch.path("absent")).code() == Code::io_error);
  format::LineReader folder = format::LineReader::open(scratch.folder()).value();
  CHECK(!folder.next());
  CHECK(folder.status().code() == Code::io_error);
}

}  // namespace ducat::test
