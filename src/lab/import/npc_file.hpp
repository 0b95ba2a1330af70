// The top level of an rAthena script file: lines of four fields between tabs, some with a body of code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lab/import/shops.hpp"

namespace ducat::importing {

struct NpcLine {
  Place place;
  std::string_view type;  ///< as "shop" or "duplicate(name)"
  std::string_view name;  ///< the unique one
  std::string_view rest;
};

/// Notes the code that changes shops, and the place where the file stops making sense.
std::vector<NpcLine> read_npc_lines(const std::string& file, std::string_view text, Shops& shops);

}  // namespace ducat::importing
