// npc/barters.yml and its imports. A later entry changes an earlier one of that Name, Index by Index.
#include <algorithm>

#include "format/diagnostics.hpp"
#include "lab/import/rathena.hpp"
#include "model/base/basics.hpp"

namespace ducat::importing {
namespace {

struct BarterOffer {
  struct Part {
    std::int64_t item = 0;
    std::int64_t amount = 1;
  };

  Listing listing;
  std::map<std::int64_t, Part> parts;
  bool has_refine = false;
};

struct Barter {
  Place place;
  std::map<std::int64_t, BarterOffer> offers;
};

std::int64_t named_item(const Rathena& server, const Yaml& name) {
  const auto found = server.item_ids.find(lower_case(name.text()));
  if (found == server.item_ids.end())
    name.refuse(format::in_quotes(name.text()) + " is not in the item database");
  return found->second;
}

void read_offer(const Rathena& server, const Yaml& yaml, bool is_new, BarterOffer& offer) {
  constexpr std::int64_t largest_stack = 30'000;
  if (is_new || yaml["Item"]) offer.listing.item = named_item(server, yaml["Item"]);
  if (yaml["Zeny"]) offer.listing.price = std::min(yaml["Zeny"].whole(), most_money);
  if (yaml["Stock"]) offer.listing.stock = yaml["Stock"].whole();
  if (offer.listing.stock == 0) offer.listing.stock.reset();
  if (yaml["Refine"]) offer.has_refine = true;
  for (const Yaml& required : yaml["RequiredItems"].list()) {
    const auto [part, is_new_part] = offer.parts.try_emplace(required["Index"].whole());
    if (is_new_part || required["Item"]) part->second.item = named_item(server, required["Item"]);
    if (required["Amount"]) part->second.amount = std::min(required["Amount"].whole(), largest_stack);
    if (required["Refine"]) offer.has_refine = true;
  }
  if (offer.parts.size() > model::limits::costs_per_listing) yaml["RequiredItems"].refuse("is too long");
}

}  // namespace

void read_barters(Rathena& server) {
  constexpr const char* path = "npc/barters.yml";
  if (!server.has(path)) return;
  std::map<std::string, Barter> barters;
  const auto add = [&](const Place& place, const Yaml& yaml) {
    const std::string name = yaml["Name"].text();
    Barter barter = barters.contains(name) ? barters[name] : Barter{place};
    for (const Yaml& each : yaml["Items"].list()) {
      const auto [offer, is_new] = barter.offers.try_emplace(each["Index"].whole());
      offer->second.listing.place = {place.file, each.line()};
      read_offer(server, each, is_new, offer->second);
    }
    barters[name] = std::move(barter);
  };
  server.read_database(path, {}, {"BARTER_DB", [&] { barters.clear(); }, add});

  for (auto& [name, barter] : barters) {
    Vendor vendor{.name = name};
    for (auto& [index, offer] : barter.offers) {
      offer.listing.name = std::to_string(index);
      for (const auto& [order, part] : offer.parts) {
        if (part.amount > 0) offer.listing.cost[server.shops.items.at(part.item).name] += part.amount;
      }
      if (offer.has_refine) server.shops.differ(offer.listing.place, "refine levels are left to the server");
      vendor.listings.push_back(std::move(offer.listing));
    }
    server.add_vendor(barter.place, std::move(vendor));
  }
}

}  // namespace ducat::importing
