// A game's shops as its own data has them, on their way to an economy file.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/base/text.hpp"

namespace ducat::importing {

/// Both games keep money in 32 bits.
constexpr std::int64_t most_money = 2'147'483'647;

struct Place {
  std::string file;
  std::uint32_t line = 0;  ///< 0: the file as a whole
};

struct Note {
  Place place;
  bool is_left_out = false;  ///< otherwise it is carried over, with a difference
  std::string cause;
};

struct Item {
  std::string name;
  std::string family;
  std::int64_t price = 0;  ///< of a bundle
  std::int64_t bundle = 1;
  std::optional<std::int64_t> sell_price;  ///< of a unit
};

struct Listing {
  Place place;
  std::int64_t item = 0;
  std::int64_t price = 0;  ///< of the item's bundle
  std::string name;
  std::string currency;  ///< empty: the game's money
  std::map<std::string, std::int64_t> cost;
  std::optional<std::int64_t> stock;
  std::int64_t restock_seconds = 0;
};

struct Vendor {
  std::string name;
  bool buys = false;  ///< everything, or nothing
  std::vector<Listing> listings;
};

struct Shops {
  std::string game;
  std::string currency;
  std::map<std::int64_t, Item> items;  ///< by the game's id
  std::vector<Vendor> vendors;
  std::vector<Note> notes;

  template <class... Parts>
  void leave_out(const Place& place, const Parts&... cause) {
    notes.push_back({place, true, model::text(cause...)});
  }
  template <class... Parts>
  void differ(const Place& place, const Parts&... cause) {
    notes.push_back({place, false, model::text(cause...)});
  }
};

/// From the folder that has rAthena's `db`, `npc` and `conf`.
Result<Shops> read_rathena(const std::string& folder, bool renewal);
/// From CSV exports of `item_template` and `npc_vendor`, in any order.
Result<Shops> read_world_tables(const std::vector<std::string>& paths);

/// Notes the listings that print money in the game, and puts all notes in order, once each.
void finish_notes(Shops& shops);
/// As "shops.txt:12: left out: …", and safe to print.
std::string to_string(const Note& note);

struct EconomyFiles {
  std::string toml;
  std::string catalog;
  std::string listings;
};

/// The TOML names the two sheets so.
EconomyFiles write_economy(const Shops& shops, const std::string& catalog_name,
                           const std::string& listings_name);

}  // namespace ducat::importing
