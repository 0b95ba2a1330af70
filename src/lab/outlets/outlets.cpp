#include "lab/outlets/outlets.hpp"

#include <algorithm>
#include <unordered_map>

namespace ducat::lab {
namespace {

/// A vendor's listings of one item.
using Listings = std::vector<const model::ListingDef*>;

/// What a line that names no listing gets.
const model::ListingDef* default_listing(const Listings& listings, Side side) {
  Listings traded;
  for (const model::ListingDef* listing : listings) {
    if (listing->terms().name.empty()) return listing;
    if (listing->base(side)) traded.push_back(listing);
  }
  return traded.empty() || (side == Side::buy && traded.size() > 1) ? nullptr : traded[0];
}

/// The listing that a line must name, if any, to get past them to the item's own price. None if it cannot.
std::optional<std::string_view> way_past(const Listings& listings, Side side) {
  const auto lets_past = [side](const model::ListingDef* listing) {
    if (listing->base(side)) return side == Side::sell && Outlet{.listing = listing}.may_close();
    return side == Side::buy || listing->prices[model::index_of(side)] == model::ListingDef::unstated;
  };
  const model::ListingDef* const usual = default_listing(listings, side);
  if (usual == nullptr || lets_past(usual)) return "";
  // What players bring goes to the usual listing's stock, so no other has any to sell.
  const auto other = side == Side::sell ? std::ranges::find_if(listings, lets_past) : listings.end();
  if (other == listings.end()) return std::nullopt;
  return (*other)->terms().name;
}

class Indexer {
 public:
  Indexer(const model::Config& config, std::vector<std::array<std::vector<Outlet>, 2>>& by_item)
      : config_(config), by_item_(by_item) {
    for (const model::ItemDef& item : config.items) items_.emplace(item.name, items_.size());
    for (const model::MarketDef& market : config.markets) markets_.emplace(market.name, markets_.size());
    for (const model::RuleDef& rule : config.rules) {
      for (const std::string& vendor : rule.vendors) rules_naming_[vendor].push_back(&rule);
    }
  }

  void add(const model::VendorDef& vendor) {
    vendor_ = &vendor;
    market_ = markets_.at(vendor.market);
    listed_.clear();
    for (const model::ListingDef& listing : vendor.listings) {
      const std::size_t item = items_.at(listing.item);
      if (vendor.buys || vendor.sells || vendor.resells) listed_[item].push_back(&listing);
      for (const Side side : {Side::buy, Side::sell}) {
        if (listing.base(side))
          by_item_[item][model::index_of(side)].push_back(
              {item, market_, &vendor, &listing, listing.terms().name});
      }
    }
    if (vendor.buys) add_selected(*vendor.buys, Side::sell);
    if (vendor.sells) add_selected(*vendor.sells, Side::buy);
    if (!vendor.resells) return;
    if (vendor.buys) add_selected(*vendor.buys, Side::buy);
    for (const auto& [item, listings] : listed_) {
      if (std::ranges::any_of(listings, [](const auto* each) { return each->base(Side::sell).has_value(); }))
        add_unlisted(item, Side::buy);
    }
  }

 private:
  using Rules = std::vector<const model::RuleDef*>;

  /// Each of many vendors may buy everything, so one that is like an earlier one only fills its gaps.
  void add_selected(const model::Selector& selector, Side side) {
    const Outlet outlet{.vendor = vendor_};
    const auto [entry, is_new] =
        waiting_.try_emplace({side, market_, outlet.markup(side), outlet.is_second_hand(side), vendor_->gate,
                              selector, rules_naming_[vendor_->name]});
    if (is_new) entry->second = config_.items_in(selector);
    std::erase_if(entry->second, [&](std::size_t item) { return add_unlisted(item, side); });
  }

  /// Returns whether the vendor has all that one without listings would.
  bool add_unlisted(std::size_t item, Side side) {
    const model::ItemDef& def = config_.items[item];
    const bool is_second_hand = Outlet{.vendor = vendor_}.is_second_hand(side);
    if (!(is_second_hand ? def.price : def.base(side))) return true;
    const auto listed = listed_.find(item);
    if (side == Side::buy && !is_second_hand && listed != listed_.end()) return false;
    const auto name = listed == listed_.end() ? "" : way_past(listed->second, side);
    if (name) by_item_[item][model::index_of(side)].push_back({item, market_, vendor_, nullptr, *name});
    return listed == listed_.end();
  }

  const model::Config& config_;
  std::vector<std::array<std::vector<Outlet>, 2>>& by_item_;
  std::unordered_map<std::string_view, std::size_t> items_;
  std::unordered_map<std::string_view, std::size_t> markets_;
  std::unordered_map<std::string_view, Rules> rules_naming_;
  std::map<std::tuple<Side, std::size_t, double, bool, std::string_view, model::Selector, Rules>,
           std::vector<std::size_t>>
      waiting_;
  const model::VendorDef* vendor_ = nullptr;
  std::size_t market_ = 0;
  std::map<std::size_t, Listings> listed_;  ///< by item
};

}  // namespace

double Outlet::base(const model::ItemDef& def, Side side) const {
  const std::optional<double> own = side == Side::buy ? def.price : def.sell_price;
  return (listing != nullptr ? listing->base(side) : own).value_or(0) * markup(side);
}

bool Outlet::may_close() const {
  return terms().from || terms().until || terms().chance < 1 || !terms().for_segment.empty() ||
         !terms().gate.empty() || (vendor != nullptr && !vendor->gate.empty());
}

model::Asker Outlet::asker(const model::Engine& engine, model::PlayerId player, double modifier) const {
  return {.player = player,
          .market = engine.markets()[market],
          .modifier = modifier,
          .vendor = vendor != nullptr ? engine.find(model::Kind::vendor, vendor->name) : 0,
          .listing = listing_name.empty() ? 0 : engine.find(model::Kind::listing, listing_name)};
}

Outlets::Outlets(const model::Config& config) : config_(&config) {
  if (config.vendors.empty()) return;
  by_item_.resize(config.items.size());
  Indexer indexer(config, by_item_);
  for (const model::VendorDef& vendor : config.vendors) indexer.add(vendor);
  for (auto& sides : by_item_) {
    for (std::vector<Outlet>& outlets : sides) std::ranges::stable_sort(outlets, {}, &Outlet::market);
  }
}

std::span<const Outlet> Outlets::at_vendors(std::size_t item, Side side) const {
  if (by_item_.empty()) return {};
  return by_item_[item][model::index_of(side)];
}

std::span<const Outlet> Outlets::at_vendors(std::size_t item, Side side, std::size_t market) const {
  const std::span<const Outlet> all = at_vendors(item, side);
  return {std::ranges::lower_bound(all, market, {}, &Outlet::market),
          std::ranges::upper_bound(all, market, {}, &Outlet::market)};
}

std::vector<Outlet> Outlets::for_players(std::size_t item, Side side, std::size_t market) const {
  std::vector<Outlet> found;
  for (const Outlet& outlet : at_vendors(item, side, market)) {
    if (!outlet.is_second_hand(side)) found.push_back(outlet);
  }
  if (found.empty() && config_->items[item].base(side)) found.push_back({item, market});
  return found;
}

std::vector<Outlet> Outlets::typical(std::size_t item, Side side, std::size_t market) const {
  std::vector<Outlet> all = for_players(item, side, market);
  if (all.size() < 2) return all;
  const auto kind = [side](const Outlet& outlet) {
    return std::tuple<std::string_view, bool, bool>(outlet.terms().currency, outlet.is_barter(side),
                                                    outlet.may_close());
  };
  std::ranges::stable_sort(all, {}, [&](const Outlet& outlet) {
    return std::pair(kind(outlet), outlet.base(config_->items[item], side));
  });
  std::vector<Outlet> middles;
  for (auto first = all.begin(); first != all.end();) {
    const auto last =
        std::find_if(first, all.end(), [&](const Outlet& each) { return kind(each) != kind(*first); });
    if (middles.empty() || middles.back().terms().currency != first->terms().currency)
      middles.push_back(first[(last - first - 1) / 2]);
    first = last;
  }
  return middles;
}

bool Outlets::is_priced(std::size_t item, Side side, const std::string& currency) const {
  const model::ItemDef& def = config_->items[item];
  return (def.base(side) && def.currency == currency) ||
         std::ranges::any_of(at_vendors(item, side), [&](const Outlet& outlet) {
           return !outlet.is_second_hand(side) && outlet.currency(def) == currency;
         });
}

bool acts_at(const model::RuleDef& rule, std::string_view vendor) {
  return rule.vendors.empty() || std::ranges::find(rule.vendors, vendor) != rule.vendors.end();
}

}  // namespace ducat::lab
