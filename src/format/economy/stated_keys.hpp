// Definitions as the keys and values that a file would state, for comparing them.
#pragma once

#include "model/spec/config.hpp"

namespace ducat::format {

/// Always the same keys in the same order for one kind of definition.
using StatedKeys = std::vector<std::pair<std::string_view, std::string>>;

StatedKeys stated_keys(const model::Settings& settings);
StatedKeys stated_keys(const model::ItemDef& item);
StatedKeys stated_keys(const model::ItemDefaults& defaults);
StatedKeys stated_keys(const model::SegmentDef& segment);
StatedKeys stated_keys(const model::RuleDef& rule);
StatedKeys stated_keys(const model::MarketDef& market);
/// Without its listings.
StatedKeys stated_keys(const model::VendorDef& vendor);
StatedKeys stated_keys(const model::ListingDef& listing);
StatedKeys stated_keys(const model::Selector& selector);
StatedKeys stated_keys(const model::PlaceDef& place);
StatedKeys stated_keys(const model::RecipeDef& recipe);
StatedKeys stated_keys(const model::DieDef& die);
StatedKeys stated_keys(const model::LootDef& loot);

}  // namespace ducat::format
