#include "model/state/controls.hpp"

#include <algorithm>

namespace ducat::model {
namespace {

bool encloses_goods(Reach outer, Reach inner, const Controls::FamilyOf& family_of) {
  if (outer.item != 0) return inner.item == outer.item;
  return outer.family == 0 || outer.family == (inner.item != 0 ? family_of(inner.item) : inner.family);
}

bool overlap(Reach a, Reach b, const Controls::FamilyOf& family_of) {
  return (a.market == 0 || b.market == 0 || a.market == b.market) &&
         (encloses_goods(a, b, family_of) || encloses_goods(b, a, family_of));
}

}  // namespace

bool encloses(Reach outer, Reach inner, const Controls::FamilyOf& family_of) {
  return (outer.market == 0 || outer.market == inner.market) && encloses_goods(outer, inner, family_of);
}

bool Controls::frozen(ItemId item, FamilyId family, MarketId market) const {
  for (const Reach goods : {Reach{item, 0, 0}, Reach{0, family, 0}, Reach{}}) {
    for (const MarketId where : {market, MarketId{0}}) {
      const auto found = freezes.find({goods.item, goods.family, where});
      if (found != freezes.end()) return found->second;
    }
  }
  return false;
}

double Controls::pinned(ItemId item, Side side, MarketId market) const {
  auto found = pins.find({item, side, market});
  if (found == pins.end()) found = pins.find({item, side, 0});
  return found != pins.end() ? found->second : -1;
}

void Controls::set_frozen(Reach reach, bool value, const FamilyOf& family_of) {
  std::erase_if(freezes, [&](const auto& each) { return encloses(reach, each.first, family_of); });
  freezes[reach] = value;
  std::erase_if(freezes, [&](const auto& thaw) {
    return !thaw.second && std::none_of(freezes.begin(), freezes.end(), [&](const auto& freeze) {
      return freeze.second && overlap(freeze.first, thaw.first, family_of);
    });
  });
}

void Controls::pin(ItemId item, Side side, MarketId market, double price) {
  if (market == 0)
    pins.erase(pins.lower_bound({item, side, 0}), pins.upper_bound({item, side, ~MarketId{0}}));
  pins[{item, side, market}] = price;
}

void Controls::unpin(Reach reach, const FamilyOf& family_of, const std::vector<MarketId>& markets) {
  std::map<PinKey, double> kept;
  for (const auto& [key, price] : pins) {
    const auto [item, side, market] = key;
    if (encloses(reach, {item, 0, market}, family_of)) continue;
    if (!overlap(reach, {item, 0, market}, family_of)) {
      kept[key] = price;
      continue;
    }
    for (const MarketId other : markets) {
      if (other != reach.market) kept[{item, side, other}] = price;
    }
  }
  pins = std::move(kept);
}

void Controls::refresh_filter() {
  everything_ = false;
  items_.reset();
  families_.reset();
  for (const auto& [key, price] : pins) items_.set(std::get<0>(key) % filter_bits);
  for (const auto& [reach, value] : freezes) {
    if (reach.item != 0) items_.set(reach.item % filter_bits);
    if (reach.family != 0) families_.set(reach.family % filter_bits);
    everything_ |= reach.item == 0 && reach.family == 0;
  }
}

}  // namespace ducat::model
