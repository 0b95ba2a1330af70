// A folder with the samples, in which the tests import them and trade.
#pragma once

#include "cli/desk.hpp"

namespace ducat::test {

struct ServerData : Desk {
  explicit ServerData(Words given) : sources(std::move(given)) {
    std::filesystem::copy(DUCAT_SOURCE_DIR "/tests/import/samples", folder(),
                          std::filesystem::copy_options::recursive);
  }

  Words init(const std::string& file = "economy.toml") const {
    Words words{"init", file};
    words.insert(words.end(), sources.begin(), sources.end());
    return words;
  }
  /// Whatever the data, what is written must pass the check.
  Json import_all() const {
    Json report = json(init());
    CHECK(json({"check"}).at("errors").empty());
    return report;
  }
  void append(const std::string& name, const std::string& text) const { write(name, read(name) + text); }

  /// The results of these orders, made in turn in a new economy.
  std::vector<Json> play(const std::vector<Json>& orders) const {
    std::string events;
    for (Json order : orders) {
      order.emplace("at", 1'800'000'000);
      order["player"] = "ann";
      events += order.dump() + '\n';
    }
    return json_lines(text({"replay", "economy.toml", "-", "--json"}, events));
  }
  static Json order(const char* type, const Json& vendor, int item, int quantity = 1,
                    Json more = Json::object()) {
    more.update({{"type", type}, {"item", item}, {"quantity", quantity}});
    if (!vendor.is_null()) more["vendor"] = vendor;
    return more;
  }
  /// A total, or the name of a refusal.
  static Json outcome(const Json& result) { return result.at(result.at("ok") ? "total" : "error"); }
  Json buy(const Json& vendor, int item, int quantity = 1) const {
    return outcome(play({order("buy", vendor, item, quantity)}).at(0));
  }
  Json sell(const Json& vendor, int item, int quantity = 1) const {
    return outcome(play({order("sell", vendor, item, quantity)}).at(0));
  }

  /// Each note is there, by the start of its line in the file of notes, and there is no other.
  void check_notes(const Words& expected) const {
    const std::string notes = '\n' + read("economy-notes.txt");
    for (const std::string& note : expected) CHECK_MESSAGE(contains(notes, '\n' + note), note, notes);
    CHECK_MESSAGE(lines_of(notes).size() == expected.size() + 1, notes);
  }
  void check_refusal(const std::string& message) const {
    const Outcome refusal = run(init());
    CHECK(refusal.exit_code == 1);
    CHECK_MESSAGE(contains(refusal.err, message), refusal.err);
    for (const char* const name :
         {"economy.toml", "economy-items.csv", "economy-listings.csv", "economy-notes.txt"})
      CHECK(!has(name));
  }

  Words sources;
};

struct RathenaData : ServerData {
  RathenaData() : ServerData({"--from", "rathena"}) {}
};

struct WorldData : ServerData {
  WorldData() : ServerData({"--from", "npc_vendor.csv", "--from", "item_template.csv"}) {}
};

inline std::string replaced_all(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace ducat::test
