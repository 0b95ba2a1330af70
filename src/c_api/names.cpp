// Names as handles, and back.
#include "c_api/values.hpp"

using namespace ducat;
using namespace ducat::c_api;

namespace {

std::string_view lookup_key(const char* name) { return required(name, "name"); }
std::uint64_t lookup_key(std::uint64_t id) { return id; }

template <class Found, class Key, class Given, class Out>
ducat_code find_handle(ducat_economy economy, Result<Found> (Economy::*find)(Key) const, Given key,
                       Out* out) {
  return with_economy(economy, [&](Economy& open) {
    required(out, "the place for the handle");
    return report((open.*find)(lookup_key(key)), [&](Found found) { out->bits = found.bits; });
  });
}

template <auto function, class Found, class Out>
ducat_code hand_out_handles(Result<std::vector<Found>> result, const Out** list, size_t* count) {
  required(list, "the place for the list");
  required(count, "count");
  return report(std::move(result), [&](const std::vector<Found>& handles) {
    auto& kept = keep<function>(std::vector<Out>(handles.size()));
    std::transform(handles.begin(), handles.end(), kept.begin(), [](Found each) { return Out{each.bits}; });
    *list = kept.data();
    *count = kept.size();
  });
}

template <auto function, class Named>
ducat_code hand_out_name(ducat_economy economy, Named handle, const char** name) {
  return with_economy(economy, [&](Economy& open) {
    required(name, "name");
    return report(open.name(handle),
                  [&](std::string& text) { *name = keep<function>(std::move(text)).c_str(); });
  });
}

}  // namespace

ducat_code ducat_find_item(ducat_economy economy, const char* name, ducat_item* item) {
  return find_handle<Item, std::string_view>(economy, &Economy::item, name, item);
}

ducat_code ducat_find_item_id(ducat_economy economy, uint64_t id, ducat_item* item) {
  return find_handle<Item, std::uint64_t>(economy, &Economy::item, id, item);
}

ducat_code ducat_find_player(ducat_economy economy, const char* name, ducat_player* player) {
  return find_handle<Player, std::string_view>(economy, &Economy::player, name, player);
}

ducat_code ducat_find_player_id(ducat_economy economy, uint64_t id, ducat_player* player) {
  return find_handle<Player, std::uint64_t>(economy, &Economy::player, id, player);
}

ducat_code ducat_find_market(ducat_economy economy, const char* name, ducat_market* market) {
  return find_handle(economy, &Economy::market, name, market);
}

ducat_code ducat_find_vendor(ducat_economy economy, const char* name, ducat_vendor* vendor) {
  return find_handle<Vendor, std::string_view>(economy, &Economy::vendor, name, vendor);
}

ducat_code ducat_find_vendor_id(ducat_economy economy, uint64_t id, ducat_vendor* vendor) {
  return find_handle<Vendor, std::uint64_t>(economy, &Economy::vendor, id, vendor);
}

ducat_code ducat_find_listing(ducat_economy economy, const char* name, ducat_listing* listing) {
  return find_handle(economy, &Economy::listing, name, listing);
}

ducat_code ducat_find_stat(ducat_economy economy, const char* name, ducat_stat* stat) {
  return find_handle(economy, &Economy::stat, name, stat);
}

ducat_code ducat_find_mission(ducat_economy economy, const char* name, ducat_mission* mission) {
  return find_handle(economy, &Economy::mission, name, mission);
}

ducat_code ducat_find_group(ducat_economy economy, const char* name, ducat_group* group) {
  return find_handle(economy, &Economy::group, name, group);
}

ducat_code ducat_find_flow_source(ducat_economy economy, const char* name, ducat_flow_source* source) {
  return find_handle(economy, &Economy::source, name, source);
}

ducat_code ducat_items(ducat_economy economy, const char* family, const ducat_item** items, size_t* count) {
  return with_economy(economy, [&](Economy& open) {
    return hand_out_handles<ducat_items>(open.items(optional_text(family, "family")), items, count);
  });
}

ducat_code ducat_markets(ducat_economy economy, const ducat_market** markets, size_t* count) {
  return with_economy(economy, [&](Economy& open) {
    return hand_out_handles<ducat_markets>(open.markets(), markets, count);
  });
}

ducat_code ducat_vendors(ducat_economy economy, const ducat_vendor** vendors, size_t* count) {
  return with_economy(economy, [&](Economy& open) {
    return hand_out_handles<ducat_vendors>(open.vendors(), vendors, count);
  });
}

ducat_code ducat_item_name(ducat_economy economy, ducat_item item, const char** name) {
  return hand_out_name<ducat_item_name>(economy, Item{item.bits}, name);
}

ducat_code ducat_market_name(ducat_economy economy, ducat_market market, const char** name) {
  return hand_out_name<ducat_market_name>(economy, Market{market.bits}, name);
}

ducat_code ducat_vendor_name(ducat_economy economy, ducat_vendor vendor, const char** name) {
  return hand_out_name<ducat_vendor_name>(economy, Vendor{vendor.bits}, name);
}

ducat_code ducat_listing_name(ducat_economy economy, ducat_listing listing, const char** name) {
  return hand_out_name<ducat_listing_name>(economy, Listing{listing.bits}, name);
}
