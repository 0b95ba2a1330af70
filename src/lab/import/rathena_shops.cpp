// The shops in the script files that the server loads.
#include <algorithm>

#include "format/csv.hpp"
#include "lab/import/npc_file.hpp"
#include "lab/import/rathena.hpp"
#include "model/base/basics.hpp"

namespace ducat::importing {
namespace {

using format::in_quotes;

std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

std::optional<std::int64_t> take_number_field(std::string_view& text) {
  std::string_view field = take_field(text, ':');
  return take_number(field);
}

/// How one shop line prices its wares.
struct ShopTerms {
  bool takes_zeny = false;
  bool has_stock = false;
  std::int64_t least_price = 0;
  std::string currency;
  std::string token;  ///< an item that it takes in place of money
};

class ShopReader {
 public:
  explicit ShopReader(Rathena& server) : server_(server), shops_(server.shops) {}

  void read(const NpcLine& line) {
    const std::string type = lower_case(line.type);
    std::optional<Vendor> vendor;
    if (type.starts_with("duplicate(") && type.ends_with(')')) {
      vendor = copy_of(line.place, std::string(line.type.substr(10, type.size() - 11)));
    } else if (type == "shop" || type == "marketshop" || type == "cashshop" || type == "itemshop" ||
               type == "pointshop") {
      vendor = read_shop(line, type);
      if (!vendor) return;
    } else if (!type.starts_with("script") && !type.starts_with("warp")) {
      if (type != "monster" && type != "boss_monster" && type != "mapflag")
        shops_.leave_out(line.place, in_quotes(line.type), " is no kind of NPC; a tab may be missing");
      return;
    }
    std::optional<Vendor>& known = npcs_[std::string(line.name)];
    if (!vendor) return;
    if (!known) known = vendor;
    vendor->name = line.name;
    server_.add_vendor(line.place, std::move(*vendor));
  }

 private:
  std::optional<Vendor> copy_of(const Place& place, const std::string& original) {
    const auto found = npcs_.find(original);
    if (found == npcs_.end()) {
      shops_.leave_out(place, "there is no earlier ", in_quotes(original), " to duplicate");
      return std::nullopt;
    }
    const auto is_limited = [](const Listing& listing) { return listing.stock.has_value(); };
    if (found->second && std::ranges::any_of(found->second->listings, is_limited))
      shops_.differ(place, "it has a stock of its own, apart from that of ", in_quotes(original));
    return found->second;
  }

  /// Takes what stands between the sprite and the wares.
  std::optional<ShopTerms> read_terms(const Place& place, const std::string& type, std::string_view& rest) {
    ShopTerms terms{.takes_zeny = type == "shop" || type == "marketshop", .has_stock = type == "marketshop"};
    std::string_view after = rest;
    std::string_view first = take_field(after, ',');
    const std::string word = lower_case(first);
    if (type == "shop" && word != "no")
      terms.least_price = server_.least_price;  // it comes with the discount
    if (type == "itemshop" || type == "pointshop" || word == "yes" || word == "no") rest = after;
    if (type == "cashshop") terms.currency = "#CASHPOINTS";
    if (type == "pointshop") terms.currency = server_.plain_name(place, take_field(first, ':'));
    if (type == "itemshop") {
      const auto token = shops_.items.find(take_number(first).value_or(-1));
      if (token == shops_.items.end()) {
        shops_.leave_out(place, "the shop takes ", in_quotes(word), ", which is not in the item database");
        return std::nullopt;
      }
      terms.token = token->second.name;
    }
    return terms;
  }

  std::optional<Vendor> read_shop(const NpcLine& line, const std::string& type) {
    constexpr std::size_t longest = 2047;
    std::string_view rest = line.rest.substr(0, longest);
    if (line.rest.size() > longest)
      shops_.leave_out(line.place, "the game cuts this long line before ",
                       in_quotes(line.rest.substr(longest)));
    take_field(rest, ',');
    const std::optional<ShopTerms> terms = read_terms(line.place, type, rest);
    if (!terms) return std::nullopt;
    Vendor vendor{.buys = type == "shop"};
    std::set<std::int64_t> listed;
    while (!format::trimmed_cell(rest).empty()) {
      const std::string_view unread = rest;
      std::string_view ware = take_field(rest, ',');
      const std::optional<std::int64_t> id = take_number_field(ware);
      const std::optional<std::int64_t> price = take_number_field(ware);
      const std::optional<std::int64_t> stock = terms->has_stock ? take_number_field(ware) : -1;
      if (!id || !price || !stock) {
        shops_.leave_out(line.place, "the game stops at ", in_quotes(unread), ", which does not start with ",
                         terms->has_stock ? "id:price:stock" : "id:price");
        break;
      }
      if (!shops_.items.contains(*id)) {
        shops_.leave_out(line.place, "the item database has no item ", *id);
      } else if (!terms->token.empty() && *price > model::limits::cost) {
        shops_.leave_out(line.place, "the item ", *id, " costs more than the limit of ", model::limits::cost);
      } else if (!listed.insert(*id).second) {
        shops_.leave_out(line.place, "the shop already has the item ", *id,
                         ", and the game charges the first price");
      } else {
        vendor.listings.push_back(listing_at(line.place, *terms, *id, *price, *stock));
      }
    }
    if (!vendor.listings.empty()) return vendor;
    shops_.leave_out(line.place, "the shop ", in_quotes(line.name), " has no wares, so the game skips it");
    return std::nullopt;
  }

  Listing listing_at(const Place& place, const ShopTerms& terms, std::int64_t id, std::int64_t price,
                     std::int64_t stock) const {
    if (price < 0) price = terms.takes_zeny ? shops_.items.at(id).price : 0;
    Listing listing{.place = place, .item = id, .currency = terms.currency};
    if (terms.token.empty()) listing.price = std::max(price, terms.least_price);
    if (!terms.token.empty() && price > 0) listing.cost[terms.token] = price;
    if (stock >= 0) listing.stock = stock;
    return listing;
  }

  Rathena& server_;
  Shops& shops_;
  std::map<std::string, std::optional<Vendor>> npcs_;  ///< all that a duplicate may name, shop or not
};

}  // namespace

void read_shop_scripts(Rathena& server, const std::string& main_list) {
  using Named = std::pair<std::string, Place>;
  std::vector<Named> files;
  const auto list = [&](const Place& place, const std::string& key, const std::string& path) {
    const auto is_it = [&](const Named& each) { return each.first == path; };
    if ((key == "npc" && path == "clear") || (key == "delnpc" && path == "all")) return files.clear();
    if (key == "delnpc") std::erase_if(files, is_it);
    if (key == "npc" && std::ranges::none_of(files, is_it)) files.emplace_back(path, place);
  };
  if (server.has("conf/map_athena.conf")) server.read_settings("conf/map_athena.conf", {}, list);
  server.read_settings(main_list, {}, list);

  ShopReader reader(server);
  for (const auto& [path, place] : files) {
    server.read_text(path, place, [&](const std::string& file, std::string_view text) {
      for (const NpcLine& line : read_npc_lines(file, text, server.shops)) reader.read(line);
    });
  }
}

}  // namespace ducat::importing
