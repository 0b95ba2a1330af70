#include "lab/import/rathena.hpp"

#include <algorithm>
#include <charconv>

#include "format/csv.hpp"
#include "format/limits.hpp"
#include "format/text_file.hpp"

namespace ducat::importing {
namespace {

[[noreturn]] void give_up(const Place& place, const std::string& cause) {
  throw Unreadable(format::to_string({format::Diagnostic::Severity::error, place.file, place.line, cause}));
}

/// Servers keep shown names and comments in their client's code page. No price depends on those.
std::string with_foreign_bytes_masked(std::string_view text) {
  std::string masked;
  while (!text.empty()) {
    const std::string_view line = format::take_line(text);
    const bool is_text = model::is_text(line);
    for (const char byte : line) masked += is_text || (byte & 0x80) == 0 ? byte : '_';
  }
  return masked;
}

void read_least_prices(Rathena& server) {
  constexpr const char* path = "conf/battle_athena.conf";
  if (!server.has(path)) return;
  server.read_settings(path, {}, [&](const Place& place, const std::string& key, std::string_view value) {
    if (key != "min_shop_buy" && key != "min_shop_sell") return;
    const std::int64_t least = take_number(value).value_or(-1);
    if (least < 0) return server.shops.leave_out(place, key, " is not a price");
    (key == "min_shop_buy" ? server.least_price : server.least_sell_price) = least;
  });
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::optional<std::int64_t> take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t+"), text.size()));
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc() ? std::optional<std::int64_t>(number) : std::nullopt;
}

Rathena::Rathena(const std::string& folder, bool renewal)
    : shops{.game = renewal ? "rAthena (renewal)" : "rAthena (pre-renewal)", .currency = "zeny"},
      folder_(folder),
      renewal_(renewal) {}

bool Rathena::has(const std::string& path) const {
  std::error_code missing;
  return std::filesystem::exists(folder_ / path, missing);
}

void Rathena::read_text(std::string path, const Place& from, const TextReader& read) {
  std::ranges::replace(path, '\\', '/');
  const std::string file = (folder_ / path).generic_string();
  if (!has(path) && !from.file.empty()) return shops.leave_out(from, "there is no file ", path);
  if (!has(path))
    give_up({file}, "there is no such file; --from takes the folder that has rAthena's db and npc");
  const Result<std::string> bytes = format::read_file(file, format::input_limits::csv_bytes);
  if (!bytes) give_up(from.file.empty() ? Place{file} : from, std::string(bytes.error().message()));
  if (bytes->find('\0') != std::string::npos) give_up({file}, std::string(format::not_utf8));
  const std::filesystem::path identity = std::filesystem::weakly_canonical(file);
  if (!being_read_.insert(identity).second) give_up(from, path + " imports itself");
  read(file, format::without_byte_order_mark(*bytes));
  being_read_.erase(identity);
}

void Rathena::read_settings(const std::string& path, const Place& from, const Setting& use) {
  read_text(path, from, [&](const std::string& file, std::string_view text) {
    for (Place place{file, 1}; !text.empty(); ++place.line) {
      std::string_view line = format::take_line(text);
      line = line.substr(0, std::min(line.find("//"), line.find_first_of("\r\n")));
      const std::size_t colon = line.find(':');
      if (colon == line.npos) continue;
      const std::string key = lower_case(format::trimmed_cell(line.substr(0, colon)));
      const std::string value(format::trimmed_cell(line.substr(colon + 1)));
      key == "import" ? read_settings(value, place, use) : use(place, key, value);
    }
  });
}

void Rathena::read_database(const std::string& path, const Place& from, const Database& database) {
  read_text(path, from, [&](const std::string& file, std::string_view text) {
    try {
      const Yaml root = Yaml::parse(with_foreign_bytes_masked(text));
      const Yaml header = root["Header"];
      if (!header) header.refuse("is missing");
      if (header["Type"].text() != database.type)
        header["Type"].refuse(model::text("is not ", database.type));
      if (header["Clear"] && header["Clear"].flag()) database.clear();
      for (const Yaml& entry : root["Body"].list()) {
        try {
          database.add({file, entry.line()}, entry);
        } catch (const YamlFault& fault) {
          shops.leave_out({file, fault.line}, fault.what(), ", so the game skips the entry of line ",
                          entry.line());
        }
      }
      for (const Yaml& next : root["Footer"]["Imports"].list()) {
        if (next["Mode"] && next["Mode"].text() != (renewal_ ? "Renewal" : "Prerenewal")) continue;
        if (next["Generator"] && next["Generator"].flag()) continue;
        read_database(next["Path"].text(), {file, next.line()}, database);
      }
    } catch (const YamlFault& fault) {
      give_up({file, fault.line}, fault.what());
    }
  });
}

std::string Rathena::plain_name(const Place& place, std::string_view name) {
  constexpr std::size_t longest = 200;
  std::string plain(format::trimmed_cell(model::printable(name)));
  if (plain.size() > longest) plain.clear();
  // A spreadsheet runs a cell that starts like a formula.
  if (plain.empty() || plain.find_first_of("=+-@") == 0) plain.insert(0, "_");
  if (plain != name) shops.differ(place, format::in_quotes(name), " is named ", format::in_quotes(plain));
  return plain;
}

void Rathena::add_vendor(const Place& place, Vendor vendor) {
  const std::string first_choice = vendor.name = plain_name(place, vendor.name);
  for (int count = 2; !vendor_names_.insert(vendor.name).second; ++count)
    vendor.name = model::text(first_choice, '#', count);
  if (vendor.name != first_choice) {
    shops.differ(place, "another shop is ", format::in_quotes(first_choice), ", so this one is named ",
                 format::in_quotes(vendor.name));
  }
  shops.vendors.push_back(std::move(vendor));
}

Result<Shops> read_rathena(const std::string& folder, bool renewal) {
  Rathena server(folder, renewal);
  try {
    read_least_prices(server);
    read_item_database(server);
    read_shop_scripts(server, renewal ? "npc/re/scripts_main.conf" : "npc/pre-re/scripts_main.conf");
    read_barters(server);
  } catch (const Unreadable& fault) {
    return Error(Code::malformed, fault.what());
  }
  return std::move(server.shops);
}

}  // namespace ducat::importing
