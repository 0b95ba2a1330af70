#include "runtime/offer_book.hpp"

#include <algorithm>

#include "runtime/handles.hpp"

namespace ducat::runtime {
namespace {

/// In lines of 24 bytes: about 100 MB. Beyond it the oldest offers end early.
constexpr std::size_t most_offer_weight = std::size_t{1} << 22;
constexpr std::size_t weight_of_an_offer = 8;
constexpr std::size_t swept_at_once = 512;

}  // namespace

OfferBook::HeldLine* OfferBook::Open::find(model::ItemId item) {
  const auto found = std::partition_point(lines.begin(), lines.end(),
                                          [item](const HeldLine& line) { return line.item < item; });
  return found != lines.end() && found->item == item ? &*found : nullptr;
}

// After a correction, a price from before could be looped with the other side, or leave a mark that undoes
// it.
bool OfferBook::Open::is_outdated(const model::Engine& engine, const HeldLine& held) const {
  if (engine.last_correction() <= made_after || asker.bound) return false;
  const model::Holding other = engine.hold(model::opposite(side), held.item, asker);
  return other.price && (side == Side::buy ? held.unit < other.unit : held.unit > other.unit);
}

Result<void> OfferBook::Open::price(const model::Engine& engine, std::span<model::OrderLine> cart) {
  for (const model::OrderLine& line : cart) {
    if (HeldLine* const held = find(line.item)) held->asked = 0;
  }
  for (model::OrderLine& line : cart) {
    const std::string_view name = engine.name(model::Kind::item, line.item);
    HeldLine* const held = find(line.item);
    if (held == nullptr || held->refusal != Code::ok) {
      return model::refusal(held == nullptr ? Code::not_traded : held->refusal, "the offer has no price for ",
                            name);
    }
    if (line.quantity < 1)
      return model::refusal(Code::bad_quantity, "the quantity of ", name, " must be at least 1");
    if (line.quantity > held->left - held->asked) {
      return model::refusal(Code::too_many, "the offer holds at most ", held->left, " of ", name);
    }
    if (is_outdated(engine, *held))
      return model::refusal(Code::price_changed, "the offer for ", name,
                            " gave way to an operator's new price");
    held->asked += static_cast<std::int32_t>(line.quantity);
    line.held = held->unit;
  }
  return {};
}

void OfferBook::hold(const model::Engine& engine, Side side, model::Asker asker, Offer& offer) {
  if (asker.market == 0) asker.market = engine.markets().front();
  Open open{side, asker, engine.now() + engine.config()->settings.offer_lifetime, engine.last_event()};
  open.lines.reserve(offer.lines.size());
  for (OfferLine& line : offer.lines) {
    const model::Holding holding = engine.hold(side, id_of(line.item), asker);
    line.price = holding.price;
    line.quantity = holding.price ? std::min(holding.quantity, model::limits::quantity) : 0;
    open.lines.push_back(
        {id_of(line.item), line.price.code, holding.unit, static_cast<std::int32_t>(line.quantity)});
  }
  std::sort(open.lines.begin(), open.lines.end(),
            [](const HeldLine& a, const HeldLine& b) { return a.item < b.item; });
  offer.number = next_number_++;
  offer.expires = model::to_instant(open.expires);

  const auto key = open.key();
  if (const auto replaced = latest_.find(key); replaced != latest_.end()) drop(open_.find(replaced->second));
  open_.emplace(offer.number, std::move(open));
  weight_ += weight_of_an_offer + offer.lines.size();
  latest_.emplace(key, offer.number);
  sweep(engine.now());
}

Result<Receipt> OfferBook::take(model::Engine& engine, std::uint64_t number, model::Order order,
                                std::span<model::OrderLine> lines) {
  const Result<void> reserved = reserve(engine, number, order, lines);
  // Once the offer is gone, the engine tells a retry from a conflict by the lines alone.
  if (!reserved && (order.id.empty() || !engine.knows_order(order.id))) return reserved.error();
  Result<Receipt> receipt = engine.trade(order);
  if (reserved && (!receipt || receipt->duplicate)) release(number, lines);
  return receipt;
}

Result<void> OfferBook::reserve(const model::Engine& engine, std::uint64_t number, model::Order& order,
                                std::span<model::OrderLine> lines) {
  order.flat = order.offered = true;
  order.lines = lines;
  const auto found = open_.find(number);
  if (found != open_.end()) order.player = found->second.asker.player;
  if (found == open_.end() || engine.now() >= found->second.expires) {
    return model::refusal(Code::offer_expired, "the offer has expired, or a newer one has replaced it");
  }
  Open& open = found->second;
  if (Result<void> priced = open.price(engine, lines); !priced) return priced;
  order.side = open.side;
  order.market = open.asker.market;
  order.modifier = open.asker.modifier;
  order.bound = open.asker.bound;
  for (const model::OrderLine& line : lines)
    open.find(line.item)->left -= static_cast<std::int32_t>(line.quantity);
  return {};
}

void OfferBook::release(std::uint64_t number, std::span<const model::OrderLine> lines) {
  const auto found = open_.find(number);
  if (found == open_.end()) return;
  for (const model::OrderLine& line : lines)
    found->second.find(line.item)->left += static_cast<std::int32_t>(line.quantity);
}

void OfferBook::sweep(model::Time now) {
  for (std::size_t swept = 0; swept < swept_at_once && !open_.empty(); ++swept) {
    if (open_.begin()->second.expires > now && weight_ <= most_offer_weight) break;
    drop(open_.begin());
  }
}

void OfferBook::drop(OpenOffers::iterator offer) {
  const auto latest = latest_.find(offer->second.key());
  if (latest != latest_.end() && latest->second == offer->first) latest_.erase(latest);
  weight_ -= weight_of_an_offer + offer->second.lines.size();
  open_.erase(offer);
}

}  // namespace ducat::runtime
