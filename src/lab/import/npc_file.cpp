#include "lab/import/npc_file.hpp"

#include <algorithm>
#include <array>

#include "lab/import/rathena.hpp"

namespace ducat::importing {
namespace {

class NpcScanner {
 public:
  NpcScanner(const std::string& file, std::string_view text, Shops& shops)
      : place_{file, 1}, rest_(text), shops_(shops) {}

  std::vector<NpcLine> lines() {
    std::vector<NpcLine> found;
    for (skip_space(); !rest_.empty(); skip_space()) {
      const Place start = place_;
      std::array<std::string_view, 3> fields;
      for (std::string_view& field : fields) {
        field = take(rest_.find_first_of("\t\r\n"));
        if (rest_.starts_with('\t')) take(1);
      }
      const auto [position, type, name] = fields;
      if (name.empty()) {
        shops_.leave_out(
            start, "this line's fields are not separated by tabs, so the game skips the rest of the file");
        break;
      }
      const bool has_code = lower_case(type).starts_with("script");
      if (has_code && !skip_code()) {
        shops_.leave_out(
            start, "this script's braces or quotes do not close, so the game skips the rest of the file");
        break;
      }
      const std::size_t colons = name.find("::");
      found.push_back({start, type, colons == name.npos ? name : name.substr(colons + 2),
                       has_code ? "" : take(rest_.find_first_of("\r\n"))});
    }
    return found;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    place_.line += static_cast<std::uint32_t>(std::ranges::count(taken, '\n'));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_space() {
    for (;;) {
      take(rest_.find_first_not_of(" \t\r\n\v\f"));
      if (rest_.starts_with("//")) {
        take(rest_.find_first_of("\r\n"));
      } else if (rest_.starts_with("/*")) {
        take(rest_.find("*/", 2));
        take(2);
      } else {
        return;
      }
    }
  }

  bool skip_string() {
    for (std::size_t at = 1; at < rest_.size() && rest_[at] != '\n'; ++at) {
      if (rest_[at] == '"') return !take(at + 1).empty();
      // After a high byte, a backslash is the second half of a character.
      if (rest_[at] == '\\' && static_cast<unsigned char>(rest_[at - 1]) <= 0x7E) ++at;
    }
    return false;
  }

  bool skip_code() {
    constexpr std::string_view letters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.@$#'";
    take(rest_.find('{'));
    for (std::size_t depth = 0; !rest_.empty(); skip_space()) {
      if (rest_.starts_with('"')) {
        if (!skip_string()) return false;
        continue;
      }
      const std::string word = lower_case(take(std::max<std::size_t>(rest_.find_first_not_of(letters), 1)));
      if (word == "{") ++depth;
      if (word == "}" && --depth == 0) return true;
      if (word.starts_with("npcshop") || word == "setiteminfo")
        shops_.leave_out(place_, word, " changes a shop or an item while the server runs");
    }
    return false;
  }

  Place place_;
  std::string_view rest_;
  Shops& shops_;
};

}  // namespace

std::vector<NpcLine> read_npc_lines(const std::string& file, std::string_view text, Shops& shops) {
  return NpcScanner(file, text, shops).lines();
}

}  // namespace ducat::importing
