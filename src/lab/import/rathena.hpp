// An rAthena folder, read in the order that its map server reads it.
#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "lab/import/shops.hpp"
#include "lab/import/yaml.hpp"

namespace ducat::importing {

/// A fault that ends the import.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Paths are relative to the folder. `from` is the line that names the file: one that is missing is left out
/// there, as the server goes on without it. With no such line the file is required.
class Rathena {
 public:
  Rathena(const std::string& folder, bool renewal);

  bool has(const std::string& path) const;
  using TextReader = std::function<void(const std::string& file, std::string_view text)>;
  void read_text(std::string path, const Place& from, const TextReader& read);

  using Setting = std::function<void(const Place&, const std::string& key, const std::string& value)>;
  /// Each `key: value` of a file and its imports.
  void read_settings(const std::string& path, const Place& from, const Setting& use);

  struct Database {
    const char* type;
    std::function<void()> clear;
    /// An entry for which it throws a YamlFault is left out.
    std::function<void(const Place&, const Yaml&)> add;
  };
  void read_database(const std::string& path, const Place& from, const Database& database);

  /// The name, changed if a sheet or a terminal would not keep it as text.
  std::string plain_name(const Place& place, std::string_view name);
  void add_vendor(const Place& place, Vendor vendor);

  Shops shops;
  std::map<std::string, std::int64_t> item_ids;  ///< by AegisName, in lower case
  std::int64_t least_price = 1;
  std::int64_t least_sell_price = 0;

 private:
  std::filesystem::path folder_;
  bool renewal_;
  std::set<std::filesystem::path> being_read_;
  std::set<std::string> vendor_names_;
};

void read_item_database(Rathena& server);
void read_shop_scripts(Rathena& server, const std::string& main_list);
void read_barters(Rathena& server);

std::string lower_case(std::string_view text);
/// Takes a number off the front, after any spaces, and leaves what follows it.
std::optional<std::int64_t> take_number(std::string_view& text);

}  // namespace ducat::importing
